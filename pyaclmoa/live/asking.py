"""Rows pass, and some are asked for."""

from collections import deque
from collections.abc import Callable, Iterator, MutableSequence
from typing import Any, NamedTuple

import numpy as np

from pyaclmoa.bridge.headers import count_clusters
from pyaclmoa.live import tallies
from pyaclmoa.live.elsewhere import take_probabilities
from pyaclmoa.live.intake import Chunk, Intake
from pyaclmoa.live.model import Choice, Model
from pyaclmoa.live.project import Project, now
from pyaclmoa.live.reports import Predictions, Step
from pyaclmoa.live.source import Source
from pyaclmoa.live.store.records import KeptRow, Pending, Receipt, SeenFile
from pyaclmoa.live.tails import kept_rows
from pyaclmoa.streams import Block


class Outlet(NamedTuple):
    """Takes what a `Step` would hold: each chunk's predictions and index, and the requests' ids."""

    hear: Callable[[Block, Any], None]
    ids: MutableSequence[int]


def observe(
    project: Project,
    model: Model,
    source: Source,
    quota: int | None,
    probabilities: Any,
    outlet: Outlet | None = None,
) -> Step:
    if not source.open(project):
        return Step(project, Predictions(project, [], source.index), [])
    tables, first_row = project.tables, project.progress.rows_seen
    intake = Intake(project, source, write=True, need_key=True)
    elsewhere = take_probabilities(project, source, probabilities)
    digest = source.digest() if project.options.id is None else None
    for seen in tables.select(SeenFile, "WHERE digest = ?", digest) if digest else ():
        return observe_again(project, model, intake, seen, elsewhere, outlet)
    round = Round(project, model, quota, outlet)
    codes, indexes = round.observe(intake, elsewhere)
    requests = round.end()
    if digest:
        tables.put([SeenFile(digest, first_row, project.progress.rows_seen)])
    predictions = Predictions(project, codes, _joined(source, indexes), elsewhere is not None)
    return Step(project, predictions, requests, round.repeats)


def flush(project: Project, model: Model) -> Step:
    requests = []
    if project.progress.waiting_rows:
        model.resume_stream()
        requests = Round(project, model, None).end(flush=True)
    return Step(project, Predictions(project, [], None), requests)


def predict(project: Project, model: Model, source: Source) -> tuple[Block, Any]:
    """The opinions of a model that has caught up, NaN before any label, and the rows' index."""
    opinions, indexes = zip(*predict_chunks(project, model, source), strict=True)
    return np.concatenate(opinions), _joined(source, list(indexes))


def predict_chunks(project: Project, model: Model, source: Source) -> Iterator[tuple[Block, Any]]:
    """Each chunk's opinions, with its keys if they index the rows. There is at least one."""
    width = model.classes + 1
    if not source.open(project) or not project.has_started:
        yield np.full((source.count_rows(), width), np.nan), None
        return
    intake = Intake(project, source, write=False, need_key=False)
    for chunk in intake.chunks():
        has_labels = project.progress.labels
        opinions = model.predict(chunk.rows) if has_labels else np.full((len(chunk), width), np.nan)
        yield opinions, intake.index_of(chunk)


def observe_again(
    project: Project,
    model: Model,
    intake: Intake,
    seen: SeenFile | Receipt,
    elsewhere: Block | None,
    outlet: Outlet | None = None,
) -> Step:
    """Only predict rows that came before, and give their pending requests again."""
    model.catch_up()
    codes: list[Block] = []
    for chunk, given in _chunks(intake, elsewhere):
        found = _classes(model, chunk, given)
        if outlet:
            outlet.hear(found, intake.index_of(chunk))
        else:
            codes.append(found)
    clause = "WHERE asked_at_row BETWEEN ? AND ? ORDER BY row"
    ids = [
        each.row
        for each in project.tables.select(Pending, clause, seen.first_row + 1, seen.end_row)
    ]
    if outlet:
        outlet.ids.extend(ids)
    predictions = Predictions(project, codes, None, elsewhere is not None)
    return Step(project, predictions, [] if outlet else project.rows(ids), intake.rows)


def _joined(source: Source, indexes: list[Any]) -> Any:
    """The chunks' keys as one index, or else the source's own."""
    return indexes[0].append(indexes[1:]) if indexes and indexes[0] is not None else source.index


def _chunks(intake: Intake, elsewhere: Block | None) -> Iterator[tuple[Chunk, Block | None]]:
    """Each chunk, with its part of the probabilities if there are any."""
    start = 0
    for chunk in intake.chunks():
        yield chunk, None if elsewhere is None else elsewhere[start : start + len(chunk)]
        start += len(chunk)


def _classes(model: Model, chunk: Chunk, elsewhere: Block | None) -> Block:
    """The predictions on rows that were observed before."""
    if elsewhere is None:
        return model.predict(chunk.rows)[:, -1].copy()
    return np.asarray(elsewhere.argmax(axis=1), float)


class _Undecided(NamedTuple):
    first_id: int
    chunk: Chunk
    opinions: Block


class Round:
    """The rows of one call. They stay in memory only until the strategy has decided on them."""

    def __init__(
        self, project: Project, model: Model, quota: int | None, outlet: Outlet | None = None
    ) -> None:
        self._project, self._model, self._quota, self._outlet = project, model, quota, outlet
        self._warmup_end, self._sums = project.warmup_end(quota), list[Block]()
        self._first_id = self._next_id = project.progress.rows_seen
        self._undecided: deque[_Undecided] = deque()
        self._requests: list[KeptRow] = []
        self._chosen = self._stored = self.repeats = 0

    def observe(self, intake: Intake, elsewhere: Block | None) -> tuple[list[Block], list[Any]]:
        """Each chunk's predictions and index. A row whose key was seen before is only predicted."""
        self._intake, codes, indexes, repeated = intake, [], [], set[str]()
        self._count_clusters()
        self._model.resume_stream(self._quota)
        for chunk, given in _chunks(intake, elsewhere):
            if self._undecided:
                self._take_requests()
                self._forget_decided()
            if self._outlet:
                # The call's last row is not known yet: later repeats may bring it a little nearer.
                self._store_requests(self._first_id + intake.rows - self.repeats)
            found = self._observe_chunk(chunk, given, repeated)
            if self._outlet:
                self._outlet.hear(found, intake.index_of(chunk))
            else:
                codes.append(found)
                indexes.append(intake.index_of(chunk))
        intake.require_one_row_a_key(repeated)
        return codes, indexes

    def end(self, flush: bool = False) -> list[KeptRow]:
        """Store the requests and the rows that still wait, and return the requests."""
        project, tables, seen = self._project, self._project.tables, self._next_id
        self._model.end_round(flush)
        self._take_requests()
        state, was_waiting = self._model.stream_state(), project.waiting_ids()
        if waiting := state["waiting_rows"]:
            tables.put(self._kept(self._model.waiting_from(self._first_id)))
        requests = self._store_requests(seen)
        decided = [id for id in was_waiting if id < seen - waiting]
        asked = {pending.row for pending in tables.among(Pending, "row", decided)}
        tables.delete(KeptRow, "id", [id for id in decided if id not in asked])
        could_ask, warmup_rows = self._could_ask(), min(seen, self._warmup_end)
        made = project.progress.requests + self._stored
        project.update(rows_seen=seen, warmup_rows=warmup_rows, requests=made, **state)
        self._model.stream_was_stored()
        if self._sums and could_ask and project.has_model:
            tallies.add(project, max(self._first_id, warmup_rows), self._sums[0], self._stored)
        if refund := self._chosen - self._stored:
            project.update(labels_in_hand=project.progress.labels_in_hand + refund)
        return requests

    def _observe_chunk(self, chunk: Chunk, given: Block | None, repeated: set[str]) -> Block:
        are_new = self._project.tables.claim_keys(chunk.keys or (), self._next_id)
        if all(are_new):
            return self._observe_new(chunk, given)[:, -1].copy()
        repeated |= {key for key, new in zip(chunk.keys or (), are_new, strict=True) if not new}
        self.repeats += are_new.count(False)
        predictions = _classes(self._model, chunk, given)
        if new := np.flatnonzero(are_new).tolist():
            given = None if given is None else given[new]
            predictions[new] = self._observe_new(chunk.take(new), given)[:, -1]
        return predictions

    def _store_requests(self, asked_at_row: int) -> list[KeptRow]:
        time, from_quota = now(), int(self._quota is not None)
        requests = [
            row._replace(asked_at_row=asked_at_row, asked_at_time=time, from_quota=from_quota)
            for row in self._requests
            if not self._was_learnt_meanwhile(row)
        ]
        self._project.tables.put(requests)
        ranked = enumerate(requests, self._stored)
        self._project.tables.put([Pending(row.id, asked_at_row, rank) for rank, row in ranked])
        self._chosen += len(self._requests)
        self._stored += len(requests)
        self._requests = []
        if self._outlet:
            self._outlet.ids.extend(row.id for row in requests)
        return requests

    def _could_ask(self) -> bool:
        """Rows that had no chance of being asked for can have no part in an estimate."""
        project = self._project
        spending = project.options.method.budget if self._quota is None else self._quota
        return bool(spending or self._chosen) and project.labels_left != 0

    def _observe_new(self, chunk: Chunk, elsewhere: Block | None) -> Block:
        opinions = self._model.observe(chunk.rows, elsewhere)
        self._undecided.append(_Undecided(self._next_id, chunk, opinions))
        if len(judged := opinions[max(0, self._warmup_end - self._next_id) :]):
            self._sums = [sum(self._sums, tallies.sums_of(judged))]
        self._next_id += len(chunk)
        return opinions

    def _take_requests(self) -> None:
        if choices := self._model.take_requests():
            earlier = [choice for choice in choices if choice.id < self._first_id]
            stored = self._project.rows([choice.id for choice in earlier])
            for row, choice in zip(stored, earlier, strict=True):
                self._requests.append(row._replace(chance=choice.chance))
            kept = {row.id: row for row in self._kept(choices[len(earlier) :])}
            self._requests += [kept[choice.id] for choice in choices[len(earlier) :]]

    def _forget_decided(self) -> None:
        first_waiting, undecided = self._next_id - self._model.waiting_rows(), self._undecided
        while undecided and undecided[0].first_id + len(undecided[0].chunk) <= first_waiting:
            undecided.popleft()

    def _kept(self, choices: list[Choice]) -> list[KeptRow]:
        """The records of rows that came in this call."""
        records, has_model = [], self._project.has_model
        for first_id, chunk, opinions in self._undecided:
            here = [choice for choice in choices if 0 <= choice.id - first_id < len(chunk)]
            places = [choice.id - first_id for choice in here]
            rows = self._intake.kept(chunk.take(places), [c.id for c in here]) if here else []
            for row, choice, opinion in zip(
                rows, here, opinions[places].astype("<f8"), strict=True
            ):
                prediction = int(opinion[-1]) if has_model else None
                records.append(
                    row._replace(
                        prediction=prediction,
                        chance=choice.chance,
                        probabilities=opinion[:-1].tobytes(),
                        surroundings=choice.surroundings,
                    )
                )
        return records

    def _was_learnt_meanwhile(self, row: KeptRow) -> bool:
        """Whether a row's label was given freely while it waited in a batch."""
        waited = row.id < self._first_id and row.key is not None
        return waited and self._project.tables.row_of_key(str(row.key)) != row.id

    def _count_clusters(self) -> None:
        """Resolve n_clusters="auto" once these rows complete the warm-up."""
        project, method = self._project, self._project.options.method
        lacking = max(0, self._warmup_end - self._first_id)
        is_due = project.progress.n_clusters is None and self._intake.rows >= lacking
        if not (method.strategy.counts_clusters and is_due):
            return
        clause = "WHERE id < ? ORDER BY id DESC LIMIT ?"
        kept = project.tables.select(KeptRow, clause, project.progress.warmup_rows, method.warmup)
        rows = kept_rows(project, kept[::-1]).block
        for chunk in self._intake.chunks(for_model=False):
            if len(rows) >= len(kept) + lacking:
                break
            rows = np.concatenate([rows, chunk.rows.block])[: len(kept) + lacking]
        sizes = [0 if nominal else None for nominal in project.schema.nominal]
        project.update(n_clusters=count_clusters([*sizes, 0], rows, method.seed))


def cancel(project: Project, ids: list[int]) -> None:
    tables, progress = project.tables, project.progress
    pending = {record.row for record in tables.among(Pending, "row", ids)}
    if unknown := [id for id in ids if id not in pending]:
        raise ValueError(
            f"Request {unknown[0]} is unknown or already answered, so nothing was cancelled: "
            "give ids from `pending` or `expired`."
        )
    tables.delete(Pending, "row", ids)
    refund = sum(row.id >= progress.warmup_rows and not row.from_quota for row in project.rows(ids))
    project.update(
        requests=progress.requests - len(ids), labels_in_hand=progress.labels_in_hand + refund
    )
