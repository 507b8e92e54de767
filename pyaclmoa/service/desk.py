"""A labeller's tab visits: it hands in what was done, and is dealt the rows to do next."""

import asyncio
from collections import deque
from concurrent.futures import Future
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from pyaclmoa.live import answers, filing, leases, receipts, teaching
from pyaclmoa.live.options import MOST_ROWS
from pyaclmoa.live.project import Project
from pyaclmoa.service import rows, settings
from pyaclmoa.service.handle import Handle
from pyaclmoa.service.settings import LONGEST_NAME, Body
from pyaclmoa.streams.reading import MAX_CLASSES

LARGEST_HAND, MOST_COUNTED = 5, 10_000

Short = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
RequestId = Annotated[int, Field(ge=0, lt=MOST_ROWS)]


class Action(Body):
    """Something that a labeller did. It counts once, however often its `id` is sent."""

    id: Short
    by: Short
    kind: Literal["answer", "undo", "skip", "unskip"]
    request_id: RequestId | None = Field(
        default=None, description="`unskip` without one means all."
    )
    label: str | None = None


class Visit(Body):
    tab: Short
    by: Short
    project: Short | None = Field(
        default=None, description="Refuses the visit if another is served."
    )
    actions: list[Action] = Field(default=[], max_length=100)
    holding: list[RequestId] = Field(default=[], max_length=100, description="The rows to keep.")
    size: int = Field(default=1, ge=0, le=LARGEST_HAND, description="0 gives every row back.")


class Brief(BaseModel):
    """What a labeller needs to know of the project."""

    project: str
    classes: list[str]
    takes_new_classes: bool
    instructions: str
    show_guess: bool
    waiting: int = Field(description=f"The pending requests, up to {MOST_COUNTED:,}.")
    to_come: int = Field(description="About how many more requests the added files will bring.")


class Hand(BaseModel):
    brief: Brief
    rows: list[rows.Card]
    refused: list[str] = Field(description="Why any of the actions had no effect.")
    skipped: int


class Desk:
    """Visits that wait together share a transaction, so a slow disk is synced once for all."""

    def __init__(self, handle: Handle) -> None:
        self.handle = handle
        self._waiting = deque[tuple[Visit, Future[Hand]]]()

    async def receive(self, visit: Visit) -> Hand:
        """Returns once the visit's actions are durable."""
        self._waiting.append((visit, reply := Future[Hand]()))
        self.handle.start(self._receive_waiting)
        return await asyncio.shield(asyncio.wrap_future(reply))

    def _receive_waiting(self) -> None:
        if not self._waiting:
            return
        taken = [self._waiting.popleft()]
        try:
            with self.handle.call(write=True) as project:
                taken += [self._waiting.popleft() for _ in range(len(self._waiting))]
                hands = _receive(project, [visit for visit, _ in taken])
        except Exception as error:
            for _, reply in taken:
                reply.set_exception(error)
        else:
            for (_, reply), hand in zip(taken, hands, strict=True):
                reply.set_result(hand)


def brief(project: Project) -> Brief:
    page = settings.read(project)
    return Brief(
        project=project.progress.project,
        classes=settings.class_names(project),
        takes_new_classes=not project.options.only_known_classes,
        instructions=page.instructions,
        show_guess=page.show_guess,
        waiting=project.count_unanswered(expired=False, most=MOST_COUNTED),
        to_come=filing.requests_to_come(project),
    )


def _receive(project: Project, visits: list[Visit]) -> list[Hand]:
    refusals = [[_act(project, action) for action in visit.actions] for visit in visits]
    twice = settings.read(project).second_opinions
    hands = [leases.deal(project, v.tab, v.by, v.holding, v.size, twice) for v in visits]
    cards = iter(rows.cards(project, [id for hand in hands for id in hand]))
    common = brief(project)
    return [
        Hand(
            brief=common,
            rows=[next(cards) for _ in hand],
            refused=list(filter(None, refused)),
            skipped=0 if hand else leases.skipped(project, visit.by),
        )
        for visit, hand, refused in zip(visits, hands, refusals, strict=True)
    ]


def _act(project: Project, action: Action) -> str | None:
    """Do it, unless it has been done, or else say why it cannot be."""
    if receipts.find(project, mark := f"action {action.id}"):
        return None
    id, by = action.request_id, action.by
    if action.kind == "unskip":
        leases.unskip(project, id, by)
    elif id is None or not teaching.answerable(project, [id]):
        return f"Row {id} is no longer asked for, so that was not counted."
    elif action.kind == "skip":
        leases.skip(project, id, by)
    elif action.kind == "undo":
        teaching.take_back(project, id, by)
    elif not _is_class(project, label := answers.as_label(action.label)):
        return f"{action.label!r} is not one of the classes, so row {id} will be asked again."
    else:
        teaching.teach(project, [(id, label)], by, add_classes=False)
    receipts.write(project, mark)
    return None


def _is_class(project: Project, label: str | None) -> bool:
    if label is None:
        return False
    has_room = not project.options.only_known_classes and len(project.classes.names) < MAX_CLASSES
    try:
        is_known = project.classes.meant_by(label) is not None
    except ValueError:  # It may mean either of two.
        return False
    return is_known or (has_room and len(label) <= LONGEST_NAME)
