"""One of the service's handles on the store, with the thread that uses it."""

import asyncio
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Concatenate

import pandas as pd

from pyaclmoa.live import ActiveLearner
from pyaclmoa.live.frames import probabilities_frame
from pyaclmoa.live.model import Model
from pyaclmoa.live.project import Project
from pyaclmoa.live.reports import Predictions
from pyaclmoa.live.source import Source
from pyaclmoa.live.store import Store

NOTES_KEPT = 5


@dataclass
class Shared:
    """What the handles of one server have in common."""

    path: Path
    is_checked: bool = False
    turn: threading.RLock = field(default_factory=threading.RLock)
    """Its writers queue here, as SQLite would have them poll, and one could miss every gap."""
    notes: deque[str] = field(default_factory=lambda: deque(maxlen=NOTES_KEPT))


class Handle(ActiveLearner):
    """An `ActiveLearner` whose transactions can hold several steps."""

    def __init__(self, shared: Shared, **options: Any) -> None:
        self.shared, self._thread = shared, ThreadPoolExecutor(1)
        self._is_in_call = False
        super().__init__(shared.path, **options)
        self._model.turn = shared.turn

    async def run[**P, T](
        self, work: Callable[Concatenate[Handle, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Do some work in this handle's thread, after all that came before it."""
        return await asyncio.wrap_future(self._thread.submit(work, self, *args, **kwargs))

    def start(self, work: Callable[[], None]) -> None:
        """Like `run`, for work that reports its own outcome."""
        self._thread.submit(work)

    @property
    def model(self) -> Model:
        return self._model

    @property
    def notes(self) -> list[str]:
        """What the latest call had to tell."""
        return self._project.notes

    @contextmanager
    def call(self, write: bool) -> Iterator[Project]:
        """One transaction. The learner's own calls inside it become part of it."""
        if self._is_in_call:
            yield self._project
            return
        with self.shared.turn if write else nullcontext(), self._project.call(write):
            self._is_in_call = True
            try:
                yield self._project
            finally:
                self._is_in_call = False
        for note in self.notes:
            self.shared.notes.append(note)
            warnings.warn(note, stacklevel=1)

    _call = call

    @contextmanager
    def glance(self) -> Iterator[Project]:
        with self._project.glance():
            yield self._project

    def predict_both(self, rows: Any) -> "tuple[pd.Series[Any], pd.DataFrame]":
        """`predict` and `predict_proba`, by one and the same model."""
        opinions, index = self._opinions(Source(rows, {}))
        predictions = Predictions(self._project, [opinions[:, -1]], index)
        return predictions.series(), probabilities_frame(self._project, opinions, index)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        super().close()

    def _open(self, path: Path | None) -> Store:
        """Checking a store reads all of it, so only the first handle does."""
        store, self.shared.is_checked = Store(path, check=not self.shared.is_checked), True
        return store
