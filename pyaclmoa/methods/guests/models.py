"""What the engine needs of a Python learner, and the two ways in which one learns."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from pyaclmoa.methods.guests.rows import GuestRows, joined
from pyaclmoa.streams import Block

# All the fits together then take about 21 times the rows of the last one.
GROWTH_BETWEEN_FITS = 1.05
FEWEST_LABELS_TO_FIT = 5


class GuestModel(ABC):
    """A fresh copy of a user's model. Labels are codes, which are places in `classes`."""

    predicts_in_blocks = True

    def __init__(self, classes: Sequence[Any]) -> None:
        self.classes = classes

    @abstractmethod
    def learn(self, rows: GuestRows, labels: Sequence[int], round_ends: Sequence[int]) -> bool:
        """Returns whether the model has changed. A round ends after each of so many rows."""

    @abstractmethod
    def votes(self, rows: GuestRows) -> Block:
        """A column for each class, on any scale."""


class RowByRow(GuestModel):
    """A model that learns each label as it comes."""

    _has_learnt = False

    @abstractmethod
    def learn_row(self, row: GuestRows, label: int) -> None: ...

    @abstractmethod
    def trained_votes(self, rows: GuestRows) -> Block: ...

    def learn(self, rows: GuestRows, labels: Sequence[int], round_ends: Sequence[int]) -> bool:
        for place, label in enumerate(labels):
            self.learn_row(rows.take([place]), label)
            self._has_learnt = True
        return True

    def votes(self, rows: GuestRows) -> Block:
        if self._has_learnt:
            return self.trained_votes(rows)
        return np.zeros((len(rows), len(self.classes)))


class Refitted(GuestModel):
    """A model that is fitted anew to all its labels: after the warm-up, and whenever they have
    grown by 5% at the end of a round. A fit waits until it is needed, so a replay costs one."""

    def __init__(self, classes: Sequence[Any], warmup: int) -> None:
        super().__init__(classes)
        self._warmup, self._due, self._fitted = warmup, 0, 0
        self._rows: list[GuestRows] = []
        self._labels: list[int] = []

    @abstractmethod
    def fit(self, rows: GuestRows, labels: Sequence[int]) -> None: ...

    @abstractmethod
    def trained_votes(self, rows: GuestRows) -> Block: ...

    def learn(self, rows: GuestRows, labels: Sequence[int], round_ends: Sequence[int]) -> bool:
        before = self._due
        for end in round_ends:
            count = len(self._labels) + end
            ends_warmup = self._due < self._warmup <= count
            if ends_warmup or count >= math.floor(GROWTH_BETWEEN_FITS * self._due):
                self._due = count
        self._rows.append(rows)
        self._labels += labels
        return self._due != before

    def votes(self, rows: GuestRows) -> Block:
        if self._fitted != self._due:
            labels = self._labels[: self._due]
            counts = np.bincount(labels, minlength=len(self.classes))
            if len(labels) < FEWEST_LABELS_TO_FIT or np.count_nonzero(counts) == 1:
                return np.tile(counts.astype(float), (len(rows), 1))
            self._rows = [joined(self._rows)]
            self.fit(self._rows[0].take(range(self._due)), labels)
            self._fitted = self._due
        return self.trained_votes(rows) if self._due else np.zeros((len(rows), len(self.classes)))
