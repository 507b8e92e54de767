"""The two calls that the labelling link allows."""

from fastapi import APIRouter, BackgroundTasks, HTTPException

from pyaclmoa.live import filing
from pyaclmoa.live.tails import kept_rows
from pyaclmoa.service.desk import Brief, Hand, Visit, brief
from pyaclmoa.service.handle import Handle
from pyaclmoa.service.hub import Served
from pyaclmoa.service.rows import Card

router = APIRouter(tags=["Labelling"])

MOST_ROUNDS_A_VISIT = 20


@router.get("/labelling")
async def read_brief(hub: Served) -> Brief:
    """The classes, and the owner's instructions."""
    return await hub.desk.handle.run(_brief)


@router.post("/labelling")
async def visit(hub: Served, visit: Visit, later: BackgroundTasks) -> Hand:
    """Hand in answers, and lease the next rows. The reply comes once the answers are durable."""
    if visit.project not in (None, hub.project_id):
        raise HTTPException(409, "The server now has another project: open its labelling link.")
    hand = await hub.desk.receive(visit)
    if (lacking := visit.size - len(hand.rows)) and hand.brief.to_come:
        if hand.rows:  # The labeller has work, so the reply need not wait for the model.
            later.add_task(hub.keeper.run, _ask_ahead, lacking, hand.brief.to_come)
        else:
            await hub.keeper.run(ask_from_files, lacking)
            again = await hub.desk.receive(visit.model_copy(update={"actions": []}))
            hand = again.model_copy(update={"refused": hand.refused})
    if hand.rows and hand.brief.show_guess:
        await hub.keeper.run(_guess, hand.rows)
    return hand


def ask_from_files(handle: Handle, wanted: int) -> None:
    for _ in range(MOST_ROUNDS_A_VISIT):
        with handle.call(write=True) as project:
            if wanted <= 0 or not filing.requests_to_come(project):
                return
            wanted -= filing.observe_next(project, handle.model)


def _ask_ahead(handle: Handle, wanted: int, to_come: int) -> None:
    """A whole team may notice one shortage, and only the first of them need act on it."""
    if _brief(handle).to_come == to_come:
        ask_from_files(handle, wanted)


def _brief(handle: Handle) -> Brief:
    with handle.call(write=False) as project:
        return brief(project)


def _guess(handle: Handle, cards: list[Card]) -> None:
    with handle.call(write=False) as project:
        if project.progress.labels:
            handle.model.catch_up()
            inputs = kept_rows(project, project.rows([card.request_id for card in cards]))
            for card, opinion in zip(cards, handle.model.predict(inputs), strict=True):
                card.guess = str(project.classes.names[int(opinion[-1])])
