"""Who has labelled how many rows, and on which rows they differ."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from pyaclmoa.live.project import Project
from pyaclmoa.live.store.records import ANSWERED, WITHDRAWN, Answer
from pyaclmoa.live.teaching import differ, standing_answers

ANSWERS_AT_ONCE = 500


class Roster:
    """Answers are only ever appended, so it reads just the rows that have new ones."""

    def __init__(self) -> None:
        self.labels = Counter[str | None]()
        self.last_answer: dict[str | None, int | None] = {}
        self.disputed = set[int]()
        self._known = 0

    def catch_up(self, project: Project) -> None:
        rows = "SELECT row FROM answers WHERE position > ?1 AND position <= ?2"
        clause = f"WHERE row IN ({rows}) AND position <= ?2 ORDER BY position"
        while (known := self._known) < project.progress.answers:
            end = min(known + ANSWERS_AT_ONCE, project.progress.answers)
            answers = project.tables.select(Answer, clause, known, end)
            self.labels.subtract(_credits(a for a in answers if a.position <= known))
            self.labels.update(_credits(answers))
            for answer in answers:
                if answer.position > known and answer.action == ANSWERED:
                    self.last_answer[answer.labeller] = answer.time
            for row, opinions in standing_answers(answers).items():
                self.disputed.add(row) if differ(opinions) else self.disputed.discard(row)
            self._known = end


def _credits(answers: Iterable[Answer]) -> Counter[str | None]:
    """A row counts once for each who has answered it since it was last withdrawn."""
    labellers = defaultdict[int, set[str | None]](set)
    for answer in answers:
        if answer.action == WITHDRAWN:
            labellers[answer.row].clear()
        elif answer.action == ANSWERED:
            labellers[answer.row].add(answer.labeller)
    return Counter(name for names in labellers.values() for name in names)
