"""The Java engine of a live project, kept in step with the labels in its store."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import AbstractContextManager, closing
from dataclasses import replace
from struct import Struct
from typing import Any, NamedTuple

import numpy as np

from pyaclmoa.bridge.buffers import SharedBuffer
from pyaclmoa.bridge.headers import java_header
from pyaclmoa.bridge.jvm import java_class, java_errors
from pyaclmoa.bridge.tails import for_java
from pyaclmoa.live.guests import LiveGuests, class_count
from pyaclmoa.live.options import MOST_ROWS
from pyaclmoa.live.project import Project
from pyaclmoa.live.store.records import KeptRow, Label
from pyaclmoa.live.tails import has_tails, kept_rows
from pyaclmoa.methods import Method
from pyaclmoa.methods.spec import Spec
from pyaclmoa.streams import Block
from pyaclmoa.streams.stream import Part, read_ahead

LABELS_AT_ONCE, LABELS_IN_A_TURN = 5000, 400

_LENGTH, _CHOICE, _FACTS = Struct("<d"), Struct("<3d"), Struct("<4d")

Lessons = Generator[tuple[Part, Block, list[int]]]


class Choice(NamedTuple):
    """A row that the strategy has asked for, or has not decided on yet."""

    id: int
    chance: float | None
    surroundings: bytes


class Model:
    """A function of the options and the ordered labels, which it replays only when it must.

    Opinions are blocks that hold each row's probabilities, and then its predicted class.

    Attributes:
        corrections: The project's count of them when the model was built.
        overlooks_corrections: Whether it goes on as it is after one, while another is built.
        turn: A lock of threads that must not be slowed. A long replay reads in short turns of it.
    """

    _chooses_by: Method
    _engine: Any
    _blocks: Any
    _header: Any
    _state_class: Any
    _rows: SharedBuffer
    _notes: SharedBuffer

    def __init__(self, project: Project, brought: Iterable[Spec] = ()) -> None:
        self._project, self._guests = project, LiveGuests(project, brought)
        self._basis: tuple[object, ...] | None = None
        self._stream_at: tuple[object, ...] | None = None
        self.corrections: int | None = None
        self.overlooks_corrections = False
        self.turn: AbstractContextManager[Any] | None = None

    @property
    def classes(self) -> int:
        return class_count(self._project)

    def catch_up(self) -> None:
        """Learn the labels that are new, or all of them if what was learnt no longer holds."""
        progress, method = self._project.progress, self._project.options.method
        learner = method.learner
        basis = (
            *(progress.edition, learner, method.seed, self._project.schema.nominal),
            *(method.goal.find, method.goal.balanced),
            learner.reads_class_count and self.classes,
            learner.is_guest and ([*self._project.classes.names], self._guests.basis()),
        )
        is_current, self._basis = basis == self._basis, None  # A failure must leave it unusable.
        is_current &= self.overlooks_corrections or self.corrections == progress.corrections
        if not is_current or not self._learn_news():
            self.corrections = progress.corrections
            self._build(method)
            self._learn_news()
        self._fit_header()
        self._basis = basis

    def predict(self, rows: Part) -> Block:
        """The opinions on rows taken by themselves, as of the last `catch_up`."""
        if self._chooses_by.learner.is_guest:
            return self._ask(self._blocks.decide, rows, self._guests.votes(rows))
        return self._ask(self._blocks.predict, rows)

    def resume_stream(self, quota: int | None = None) -> None:
        """Catch up, and give the engine the stream's stored state unless it already has it."""
        self.catch_up()
        project, progress = self._project, self._project.progress
        stream_at, self._stream_at = self._stream_at, None
        method = self._choosing(project.options.method)
        self._guests.require(method.strategy, "strategy")
        if quota != method.goal.quota:
            method = replace(method, goal=replace(method.goal, quota=quota))
        if stream_at == self._position() and method == self._chooses_by:
            return
        if method != self._chooses_by:
            self._classifier(method).takeOver(self._engine)
            self._chooses_by = method
        self._engine.goal().modelIsElsewhere(project.options.elsewhere)
        left = project.labels_left
        self._engine.resume(
            progress.rows_seen, project.warmup_end(quota), MOST_ROWS if left is None else left
        )
        self._engine.budget().restore(progress.labels_in_hand, progress.budget_remainder)
        numbers = np.frombuffer(progress.state, "<f8").astype(float)
        self._engine.restore(self._state_class.of(progress.state_names, numbers))
        waiting = project.rows(project.waiting_ids())
        notes = [part for row in waiting for part in (self._opinion(row), self._surroundings(row))]
        rows, first = kept_rows(project, waiting), progress.rows_seen - len(waiting)
        if method.has_guests:
            self._guests.window.restart(first)
            self._guests.show(rows, 0)
        block = self._holding(rows)
        self._blocks.resume(first, self._header, block, self._notes.holding(_joined(notes)))

    def observe(self, rows: Part, elsewhere: Block | None) -> Block:
        """The opinions on the stream's next rows, which the strategy sees too."""
        if self._chooses_by.has_guests:
            self._guests.show(rows, self.waiting_rows())
        call = self._blocks.observe if elsewhere is None else self._blocks.observeFor
        return self._ask(call, rows, elsewhere)

    def end_round(self, flush: bool) -> None:
        with java_errors(self._failing):
            self._blocks.flush() if flush else self._blocks.endRound()

    def take_requests(self) -> list[Choice]:
        return list(_choices(self._blocks.takeRequests()))

    def waiting_from(self, first_id: int) -> list[Choice]:
        return list(_choices(self._blocks.waitingFrom(first_id)))

    def waiting_rows(self) -> int:
        return int(self._blocks.counts()[0])

    def stream_state(self) -> dict[str, Any]:
        """The fields of `Progress` from which the engine can resume."""
        waiting, in_hand, remainder = np.array(self._blocks.counts()).tolist()
        state = self._blocks.state()
        return {
            "waiting_rows": waiting,
            "labels_in_hand": in_hand,
            "budget_remainder": remainder,
            "state_names": str(state.names()),
            "state": np.asarray(state.numbers(), "<f8").tobytes(),
        }

    def stream_was_stored(self) -> None:
        """If the next call finds the project as it now is, nothing need be restored."""
        self._stream_at = self._position()

    def drifts(self) -> int:
        if self._project.options.method.learner.is_guest:
            return 0
        self.catch_up()
        return int(self._engine.learner().drifts())

    def _position(self) -> tuple[object, ...]:
        project = self._project  # A write that fails replaces its schema.
        return project.progress._replace(revision=0), project.options, project.schema

    def _build(self, method: Method) -> None:
        self._failing = f"The learner {method.learner.name!r} failed: "
        self._guests.start_model(method)
        self._chooses_by = self._choosing(method)
        self._engine = self._classifier(self._chooses_by).newEngine()
        self._blocks = java_class("pyaclmoa.bridge.BlockEngine")(self._engine)
        self._state_class = java_class("pyaclmoa.engine.State")
        self._rows, self._notes = SharedBuffer(), SharedBuffer()
        self._answers_known, self._stream_at = 0, None
        # Each nominal column's size reaches just to the highest code that has been taught.
        self._sizes = [0 if nominal else None for nominal in self._project.schema.nominal]
        self._has_tails = has_tails(self._project)
        self._header_sizes: list[int | None] = []

    def _choosing(self, method: Method) -> Method:
        if not method.strategy.counts_clusters:
            return method
        return method.with_clusters(self._project.progress.n_clusters or 1)  # Unused until then.

    def _classifier(self, method: Method) -> Any:
        classifier = method.build(self._project.classes.names)
        classifier.host(self._guests.for_java(method))
        classifier.begin(method.warmup, method.seed)
        return classifier

    def _learn_news(self) -> bool:
        """Returns False if the learner would differ had it started with the header they need."""
        project = self._project
        if self._answers_known == project.progress.answers:
            return True
        lessons = self._lessons()
        if project.options.method.learner.reads_category_counts:
            sizes = self._sizes
            for rows, *_ in self._lessons():
                self._grow_sizes(rows.block)
            if self._answers_known and sizes != self._sizes:
                return False
        elif project.progress.answers - self._answers_known > LABELS_AT_ONCE:
            # With nobody to make way for, Java learns one lesson while Python reads the next.
            lessons = self._in_turns(self.turn) if self.turn else read_ahead(self._lessons, 1)
        with closing(lessons), java_errors(self._failing):
            for rows, notes, round_ends in lessons:
                self._guests.learn(rows, round_ends)
                self._grow_sizes(rows.block)
                self._fit_header()
                buffers = self._holding(rows), self._notes.holding(notes)
                while self._blocks.teach(self._header, *buffers):
                    pass
        self._answers_known = project.progress.answers
        return True

    def _in_turns(self, turn: AbstractContextManager[Any]) -> Lessons:
        lessons = self._lessons(LABELS_IN_A_TURN)
        while True:
            with turn:
                lesson = next(lessons, None)
            if lesson is None:
                return
            yield lesson

    def _lessons(self, size: int = LABELS_AT_ONCE) -> Lessons:
        """The new labelled rows and their notes, as `BlockEngine.teach` takes them, and the
        counts of rows after which a round ends."""
        project, position = self._project, self._answers_known
        clause = "WHERE position > ? AND position <= ? ORDER BY position LIMIT ?"
        while position < (last := project.progress.answers):
            found = project.tables.select(Label, clause, position, last, size + 1)
            if not (labels := found[:size]):
                return
            rows = project.rows([label.row for label in labels])
            lesson = kept_rows(project, rows)
            lesson.block[:, -1] = [label.class_code for label in labels]
            next_rounds = [*(label.round for label in found[1:]), None]
            warmup_rows, notes = project.progress.warmup_rows, list[bytes]()
            for row, label, next_round in zip(rows, labels, next_rounds, strict=False):
                chance = np.nan if row.chance is None else row.chance
                is_warmup, ends_round = 0 <= row.id < warmup_rows, label.round != next_round
                notes += _FACTS.pack(row.id, chance, is_warmup, ends_round), self._surroundings(row)
            pairs = enumerate(zip(labels, next_rounds, strict=False), 1)
            yield lesson, _joined(notes), [n for n, (label, then) in pairs if label.round != then]
            position = labels[-1].position

    def _grow_sizes(self, block: Block) -> None:
        tops = np.fmax.reduce(block, axis=0, initial=-1).tolist()
        self._sizes = [
            None if size is None else max(size, int(top) + 1)
            for size, top in zip(self._sizes, tops, strict=False)
        ]

    def _surroundings(self, row: KeptRow) -> bytes:
        still_fit = row.id >= self._project.progress.surroundings_since
        return _sized(row.surroundings if still_fit else b"")

    def _opinion(self, row: KeptRow) -> bytes:
        """The row's probabilities on arrival, with 0 for the classes that came later."""
        return _sized(row.probabilities.ljust(8 * self.classes, b"\0"))

    def _fit_header(self) -> None:
        if (sizes := [*self._sizes, self.classes]) != self._header_sizes:
            self._header, self._header_sizes = java_header(sizes, self._has_tails), sizes
            self._hides_untaught = self._project.options.method.learner.reads_category_counts

    def _holding(self, rows: Part) -> Any:
        if self._hides_untaught:
            is_untaught = rows.block >= np.array(self._header_sizes, float)
            rows = rows._replace(block=np.where(is_untaught, np.nan, rows.block))
        return self._rows.holding(for_java(rows, self._has_tails))

    def _ask(self, method: Any, given: Part, votes: Block | None = None) -> Block:
        rows = self._holding(given)
        opinions = self._notes.reserve(len(given.block), self.classes + 1)
        if votes is not None:
            opinions[:, :-1] = votes
        with java_errors(self._failing):
            while method(self._header, rows, self._notes.java):
                pass
        return opinions.copy()


def _sized(numbers: bytes) -> bytes:
    return _LENGTH.pack(len(numbers) // 8) + numbers


def _joined(parts: list[bytes]) -> Block:
    return np.frombuffer(b"".join(parts), "<f8")


def _choices(java_array: Any) -> Iterator[Choice]:
    data, start = np.asarray(java_array, "<f8").tobytes(), 0
    while start < len(data):
        id, chance, length = _CHOICE.unpack_from(data, start)
        end = start + _CHOICE.size + 8 * int(length)
        yield Choice(
            int(id), chance if chance == chance else None, data[start + _CHOICE.size : end]
        )
        start = end
