"""What the owner's page shows, beyond the status."""

import time

from pydantic import BaseModel

from pyaclmoa.live import leases
from pyaclmoa.live.doubts import Doubt, doubts
from pyaclmoa.live.project import Project
from pyaclmoa.live.roster import Roster
from pyaclmoa.live.store.records import ANSWERED, Answer, Label
from pyaclmoa.live.teaching import standing_answers
from pyaclmoa.live.timeline import Point, timeline
from pyaclmoa.service import rows
from pyaclmoa.service.handle import Handle

ROWS_TO_REVIEW = 50
# An open page asks again and again, so the timeline may take only this share of the time.
TIMELINE_SHARE = 0.02


class Labeller(BaseModel):
    name: str | None
    labels: int
    last_answer: int | None
    at_work: bool


class Activity(BaseModel):
    timeline: list[dict[str, float | bool | None]]
    labellers: list[Labeller]
    disagreements: int


class Opinion(BaseModel):
    by: str | None
    label: str


class Case(BaseModel):
    """A labelled row to look at again."""

    row: rows.Card
    label: str
    answers: list[Opinion]
    probability: float | None = None
    rival: str | None = None
    rival_probability: float | None = None


class Overview:
    """It remembers what is slow to work out. Only the reader's thread uses it."""

    def __init__(self) -> None:
        self._roster = Roster()
        self._points: list[Point] = []
        self._points_of, self._points_due = (0, 0), 0.0

    def activity(self, handle: Handle) -> Activity:
        roster = self._roster
        with handle.glance() as project:
            roster.catch_up(project)
            self._redraw(project, handle.model.classes)
            busy = leases.at_work(project)
        names = sorted({*+roster.labels, *busy}, key=lambda n: (-roster.labels[n], n or ""))
        return Activity(
            timeline=[point._asdict() for point in self._points],
            labellers=[
                Labeller(
                    name=name,
                    labels=roster.labels[name],
                    last_answer=roster.last_answer.get(name),
                    at_work=name in busy,
                )
                for name in names
            ],
            disagreements=len(roster.disputed),
        )

    def disagreements(self, handle: Handle) -> list[Case]:
        with handle.glance() as project:
            self._roster.catch_up(project)
        with handle.call(write=False) as project:
            return _cases(project, sorted(self._roster.disputed)[-ROWS_TO_REVIEW:][::-1], {})

    def _redraw(self, project: Project, classes: int) -> None:
        start, state = time.monotonic(), (project.progress.answers, project.progress.rows_seen)
        if state != self._points_of and start >= self._points_due:
            self._points, self._points_of = timeline(project, classes), state
            self._points_due = start + (time.monotonic() - start) / TIMELINE_SHARE


def doubted(handle: Handle) -> list[Case]:
    with handle.glance() as project:
        found = {doubt.row: doubt for doubt in doubts(project)[:ROWS_TO_REVIEW]}
    with handle.call(write=False) as project:
        return _cases(project, list(found), found)


def _cases(project: Project, ids: list[int], found: dict[int, Doubt]) -> list[Case]:
    names = [str(name) for name in project.classes.names]
    labels = {label.row: label.class_code for label in project.tables.among(Label, "row", ids)}
    answers = project.tables.among(Answer, "row", ids)
    latest_by = {a.row: a.labeller for a in sorted(answers) if a.action == ANSWERED}
    opinions, cases = standing_answers(answers), []
    for card in rows.cards(project, [id for id in ids if id in labels]):
        id = card.request_id
        given = opinions[id] if len(opinions[id]) > 1 else {latest_by[id]: labels[id]}
        said = [Opinion(by=by, label=names[code or 0]) for by, code in given.items()]
        case = Case(row=card, label=names[labels[id]], answers=said)
        if doubt := found.get(id):
            case.probability, case.rival = doubt.probability, str(doubt.rival)
            case.rival_probability = doubt.rival_probability
        cases.append(case)
    return cases
