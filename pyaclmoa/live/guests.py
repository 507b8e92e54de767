"""The Python learner and strategy that one handle has brought. The store knows only their names."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyaclmoa.live.project import Project
from pyaclmoa.methods import Method
from pyaclmoa.methods.guests.blame import blaming
from pyaclmoa.methods.guests.hosting import java_learner
from pyaclmoa.methods.guests.models import GuestModel
from pyaclmoa.methods.guests.numbers import MOST_CATEGORIES
from pyaclmoa.methods.guests.rows import GuestRows, Window
from pyaclmoa.methods.spec import Spec, no_guests
from pyaclmoa.streams import Block, Column
from pyaclmoa.streams.stream import Part

FEWEST_CLASSES = 2


class LiveGuests:
    def __init__(self, project: Project, brought: Iterable[Spec]) -> None:
        self._project, self._brought = project, {spec: spec for spec in brought}
        self._model: GuestModel | None = None
        self.window = Window()

    def require[S: Spec](self, spec: S, role: str) -> S:
        """The spec with the user's object in it, if it is a guest."""
        if not (found := self._brought.get(spec, spec)).is_at_hand:
            raise ValueError(
                f"This project's {role} is the Python object {spec.name!r}, which is never stored: "
                f"give it again as {role}= (--{role} MODULE:NAME), or give another {role}. "
                "The labels can be read and taught without it."
            )
        return found  # type: ignore[return-value]

    def basis(self) -> object:
        """What a Python learner has read of the columns, so that a change rebuilds it."""
        return [replace(c, categories=c.categories[:MOST_CATEGORIES]) for c in self._columns()]

    def start_model(self, method: Method) -> None:
        learner, names = self.require(method.learner, "learner"), [*self._project.classes.names]
        can_learn = len(names) >= FEWEST_CLASSES
        self._model = learner.fresh_model(names, method.seed, method.warmup) if can_learn else None

    def for_java(self, method: Method) -> Any:
        # Java keeps what it is given, so that must not lead back to the engine.
        project, window = self._project, self.window
        strategy: Any = self._brought.get(method.strategy, method.strategy)
        guests = no_guests()
        if strategy.is_at_hand:  # Without it, the engine can still learn and predict.
            guests = strategy.hosted(window, lambda: class_count(project), method)
        if not method.learner.is_guest:
            return guests

        def votes(id: int) -> Block:
            return self._votes(window.take(range(id, window.end)))

        # The model learns straight from the store, so it has nothing more to hear from Java.
        return guests.withLearner(java_learner(method.learner.name, votes, lambda *_: True))

    def show(self, rows: Part, rows_waiting: int) -> None:
        self.window.add(self._shown(rows), rows_waiting)

    def learn(self, rows: Part, round_ends: Sequence[int]) -> None:
        if self._model:
            labels = rows.block[:, -1].astype(int).tolist()
            blaming(self._blamed, self._model.learn)(self._shown(rows), labels, round_ends)

    def votes(self, rows: Part) -> Block:
        return blaming(self._blamed, self._votes)(self._shown(rows))

    @property
    def _blamed(self) -> str:
        return f"the learner {self._project.options.method.learner.name!r}"

    def _votes(self, rows: GuestRows) -> Block:
        return self._model.votes(rows) if self._model else np.zeros((len(rows), FEWEST_CLASSES))

    def _shown(self, rows: Part) -> GuestRows:
        return GuestRows(self._columns(), rows._replace(block=rows.block[:, :-1].copy()))

    def _columns(self) -> list[Column]:
        schema = self._project.schema
        fields = {place: schema.fields[place] for place in sorted(schema.dense + schema.texts)}
        return [
            Column(field.name, field.kind or "numeric", tuple(schema.vocabularies[place].values))
            for place, field in fields.items()
        ]


def class_count(project: Project) -> int:
    return max(FEWEST_CLASSES, len(project.classes.names))
