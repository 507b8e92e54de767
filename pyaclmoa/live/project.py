"""What each call does to a live project. It runs inside a transaction, and knows no DataFrames."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from pyaclmoa.bridge.headers import count_clusters
from pyaclmoa.live.model import Model
from pyaclmoa.live.reports import Taught
from pyaclmoa.live.schema import Chunk, Schema
from pyaclmoa.live.settings import Counters, Options
from pyaclmoa.live.store import CLASS_COLUMN, Record, Store, features_of
from pyaclmoa.streams import Block
from pyaclmoa.streams.reading import MAX_CLASSES


class Project:
    """The store's contents at one revision, with the model that they imply."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.options = Options.from_json(store.get("options"))
        self.counters = Counters(**store.get("counters"))
        self.schema = Schema(store, self.options.id)
        self._forget_model()

    def predict(self, chunk: Chunk) -> Block:
        return self._hide_guesses(self.model.predict(chunk))

    def observe(self, chunk: Chunk) -> tuple[Block, list[Record]]:
        """Every row's probabilities, and the requests. A repeated key is only predicted."""
        if self.options.id is None:
            return self._observe_new(chunk)
        is_new = np.array(self.store.claim(map(str, chunk.keys)))
        if is_new.all():
            return self._observe_new(chunk)
        probabilities = self.predict(chunk)
        requests: list[Record] = []
        if is_new.any():
            probabilities[is_new], requests = self._observe_new(
                chunk.take(np.flatnonzero(is_new).tolist())
            )
        return probabilities, requests

    def flush(self) -> list[Record]:
        if not self.store.batch():
            return []
        self.model.flush()
        return self._keep_decided(Chunk([], []), np.empty((0, 0)))

    def teach(self, answers: Iterable[tuple[int, Any]]) -> Taught:
        known, corrected, taught = len(self.schema.classes.values), 0, []
        codes: dict[int, int] = {}
        for id, label in answers:
            code = self._class_code(label)
            if codes.setdefault(id, code) != code:
                raise ValueError(f"Request {id} is given two different labels: keep one of them.")
        for id, code in codes.items():
            if request := self.store.find("requests", id):
                self.store.remove("requests", id, id)
                taught.append(request._replace(extra=code))
            elif (earlier := self.store.find("labels", id)) is None:
                raise ValueError(
                    f"Request {id} is unknown (never made, or cancelled), so nothing was taught: "
                    "correct or remove it."
                )
            elif earlier.extra != code:
                self.store.correct(earlier._replace(extra=code))
                corrected += 1
        self._add_labels(taught)
        if corrected:
            self._forget_model()
        unchanged = len(codes) - len(taught) - corrected
        return Taught(len(taught), corrected, unchanged, self.schema.classes.values[known:])

    def learn(self, chunk: Chunk, labels: Sequence[Any]) -> None:
        self.store.claim(key for key in chunk.keys if key is not None)
        labelled = [(place, label) for place, label in enumerate(labels) if label is not None]
        self._add_labels(
            [
                Record(
                    None, chunk.keys[place], chunk.features(place), None, self._class_code(label)
                )
                for place, label in labelled
            ]
        )

    def cancel(self, ids: list[int]) -> None:
        for id in ids:
            if self.store.find("requests", id) is None:
                raise ValueError(
                    f"Request {id} is unknown or already answered, so nothing was cancelled: "
                    "give ids from `pending` or `expired`."
                )
            self.store.remove("requests", id, id)
        self.counters.count_requests(ids, self.options.warmup, sign=-1)
        self.model.counters_changed()

    def unanswered(self, expired: bool) -> list[Record]:
        lifetime = self.options.expire_after or np.inf
        deadline = self.counters.rows_seen - lifetime
        return [
            request for request in self.store.requests() if (request.extra <= deadline) == expired
        ]

    def _forget_model(self) -> None:
        self.model = Model(self.store, self.options, self.counters, self.schema)

    def _observe_new(self, chunk: Chunk) -> tuple[Block, list[Record]]:
        self.schema.remember(chunk, taught=False)
        self._count_clusters(chunk)
        probabilities = self.model.observe(chunk)
        self.counters.rows_seen += len(chunk)
        requests = self._keep_decided(chunk, probabilities)
        return self._hide_guesses(probabilities), requests

    def _keep_decided(self, chunk: Chunk, probabilities: Block) -> list[Record]:
        """Store the rows just asked for, and those of the latest chunk that still wait."""
        ids, waiting = self.model.decisions()
        seen = self.counters.rows_seen
        first = seen - len(chunk)

        def record(id: int, extra: object) -> Record:
            if id < first:
                earlier = self.store.find("batch", id)
                assert earlier, "the strategy asks only for rows that it has seen"
                return earlier._replace(extra=extra)
            place = id - first
            prediction = int(probabilities[place].argmax()) if self.counters.labels else None
            return Record(id, chunk.keys[place], chunk.features(place), prediction, extra)

        requests = [record(id, seen) for id in ids]
        self.store.add("requests", requests)
        self.counters.count_requests(ids, self.options.warmup)
        self.store.remove("batch", 0, seen - waiting - 1)
        undecided = range(max(first, seen - waiting), seen)
        opinions = (json.dumps(probabilities[id - first].tolist()) for id in undecided)
        self.store.add("batch", list(map(record, undecided, opinions)))
        return requests

    def _count_clusters(self, chunk: Chunk) -> None:
        """Resolve n_clusters="auto" once this chunk completes the warm-up."""
        counters, method = self.counters, self.options.method
        lacking = method.warmup - counters.rows_seen
        if method.counts_clusters and counters.n_clusters is None and len(chunk) >= lacking:
            kept = [*self.store.requests(), *self.store.labels()]
            earlier = sorted(record for record in kept if record.id is not None)
            chunks = Chunk.of(features_of(earlier)), chunk.take(range(lacking))
            rows = np.concatenate([self.schema.encode(each) for each in chunks])
            sizes = [0 if kind == "nominal" else None for kind in self.schema.kinds.values()]
            counters.n_clusters = count_clusters([*sizes, 0], rows, method.seed)
            self._forget_model()

    def _class_code(self, label: Any) -> int:
        classes = self.schema.classes
        if str(label) not in classes.codes:
            label = classes.spelling_of(label)
            self.schema.extend(CLASS_COLUMN, [label])
            if len(classes.values) > MAX_CLASSES:
                raise ValueError(
                    f"The label {label!r} passes the limit of {MAX_CLASSES:,} classes: "
                    "give classes, not ids or measurements."
                )
        return classes.codes[str(label)]

    def _add_labels(self, records: list[Record]) -> None:
        if records:
            self.schema.remember(Chunk.of(features_of(records)), taught=True)
            self.store.add("labels", records)
            self.counters.labels += len(records)
            self.model.counters_changed()  # A waiting row's category may only now have a code.

    def _hide_guesses(self, probabilities: Block) -> Block:
        return probabilities if self.counters.labels else np.full_like(probabilities, np.nan)
