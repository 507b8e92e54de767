"""The Java engine of a live project, kept in step with the labels in its store."""

import json
from typing import Any, NamedTuple

import numpy as np

from pyaclmoa.bridge.buffers import SharedBuffer
from pyaclmoa.bridge.headers import java_header
from pyaclmoa.bridge.jvm import java_class, java_errors
from pyaclmoa.live.schema import Chunk, Schema
from pyaclmoa.live.settings import MOST_ROWS, Counters, Options
from pyaclmoa.live.store import Store, features_of
from pyaclmoa.methods import LEARNERS, ACLStream
from pyaclmoa.streams import Block, Kind

FEWEST_CLASSES = 2


class Header(NamedTuple):
    """Each nominal column's size reaches just to the highest code that has been taught."""

    kinds: tuple[Kind | None, ...]
    classes: int
    sizes: list[int | None]


class Model:
    """A function of the options and the ordered labels, which it replays only when it must."""

    def __init__(self, store: Store, options: Options, counters: Counters, schema: Schema) -> None:
        self._store, self._options, self._counters, self._schema = store, options, counters, schema
        self._failing = f"The learner {options.method.learner_name!r} failed: "
        self._header = Header((), 0, [])
        self._learnt = 0
        self._sizes: dict[int, int] = {}
        self._restored = False

    def predict(self, chunk: Chunk) -> Block:
        """Each row's probabilities."""
        self._catch_up()
        return self._ask(self._blocks.predict, chunk)

    def observe(self, chunk: Chunk) -> Block:
        """Like `predict`, and the strategy sees the rows."""
        self._restore()
        return self._ask(self._blocks.observe, chunk)

    def flush(self) -> None:
        self._restore()
        self._blocks.flush()

    def decisions(self) -> tuple[list[int], int]:
        """The ids asked for since the last call, and the number of rows still waiting."""
        self._counters.strategy = np.array(self._strategy.counters()).tolist()
        return np.array(self._blocks.takeRequests()).tolist(), int(self._strategy.waiting())

    def drifts(self) -> int:
        self._catch_up()
        return int(self._engine.learner().drifts())

    def counters_changed(self) -> None:
        self._restored = False

    def _catch_up(self) -> None:
        kinds, news = tuple(self._schema.kinds.values()), None
        if self._learnt < self._counters.labels:
            news = self._labelled(self._learnt)
            for field, kind in enumerate(kinds):
                if kind == "nominal":
                    size = int(np.nanmax(news[:, field], initial=-1)) + 1
                    self._sizes[field] = max(size, self._sizes.get(field, 0))
        sizes = [self._sizes.get(f, 0) if k == "nominal" else None for f, k in enumerate(kinds)]
        header = Header(kinds, max(FEWEST_CLASSES, len(self._schema.classes.values)), sizes)
        if header != self._header:
            if not self._survives(header):
                news = self._labelled(0) if self._learnt else news
                self._build()
            self._layout = java_header([*sizes, header.classes])
            self._header, self._restored = header, False
        if news is not None:
            block = self._rows.holding(news)
            with java_errors(self._failing):
                while self._blocks.teach(self._layout, block):
                    pass
            self._learnt = self._counters.labels

    def _survives(self, header: Header) -> bool:
        """Whether the learner would be the same had it started with this header.

        `rolling` reads only the columns' kinds. The other named learners also read the number of
        classes. Any other may read the number of categories, too.
        """
        learner = self._options.method.learner_name
        parts = 1 if learner == "rolling" else 2 if learner in LEARNERS else 3
        return header[:parts] == self._header[:parts]

    def _build(self) -> None:
        method = self._options.method
        if method.counts_clusters:  # Until the warm-up ends, no batch needs the count.
            method = method.with_clusters(self._counters.n_clusters or int(ACLStream.n_clusters))
        classifier = method.build()
        classifier.setRandomSeed(method.seed)
        classifier.warmupOption.setValue(method.warmup)
        self._rows, self._opinions = SharedBuffer(), SharedBuffer()
        self._engine = classifier.newEngine()
        self._strategy = self._engine.strategy()
        self._blocks = java_class("pyaclmoa.bridge.BlockEngine")(self._engine)

    def _restore(self) -> None:
        self._catch_up()
        if self._restored:
            return
        counters, most = self._counters, self._options.max_labels
        left = max(0, (MOST_ROWS if most is None else most) - counters.requests)
        self._engine.restore(counters.rows_seen, counters.later_requests, left)
        batch = self._store.batch()
        waiting = self._encode(Chunk.of(features_of(batch)))
        opinions = np.zeros((len(batch), self._header.classes))
        for opinion, record in zip(opinions, batch, strict=True):
            known = json.loads(record.extra)
            opinion[: len(known)] = known
        first_id = counters.rows_seen - len(batch)
        buffers = self._rows.holding(waiting), self._opinions.holding(opinions)
        self._blocks.restoreStrategy(counters.strategy, first_id, self._layout, *buffers)
        self._restored = True

    def _labelled(self, skip: int) -> Block:
        records = self._store.labels(skip)
        block = self._schema.encode(Chunk.of(features_of(records)))
        block[:, -1] = [record.extra for record in records]
        return block

    def _encode(self, chunk: Chunk) -> Block:
        block = self._schema.encode(chunk)
        if self._options.method.learner_name not in LEARNERS:
            # An arbitrary learner may fail on a category that its header lacks.
            block[block >= np.array([*self._header.sizes, None], dtype=float)] = np.nan
        return block

    def _ask(self, method: Any, chunk: Chunk) -> Block:
        block = self._rows.holding(self._encode(chunk))
        probabilities = self._opinions.reserve(len(chunk), self._header.classes)
        with java_errors(self._failing):
            while method(self._layout, block, self._opinions.java):
                pass
        return probabilities.copy()
