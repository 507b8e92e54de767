"""CapyMOA's classifiers. Those that only wrap one of MOA's run as that, wholly in Java."""

import copy
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pyaclmoa.bridge.headers import java_header, sizes_of
from pyaclmoa.bridge.jvm import java_class
from pyaclmoa.methods.guests.models import GuestModel, RowByRow
from pyaclmoa.methods.guests.rows import GuestRows
from pyaclmoa.streams import Block


class Recipe(NamedTuple):
    """How a classifier was made. It cannot be copied itself, as it holds a stream's Java header."""

    kind: Any
    options: dict[str, Any]


def is_classifier(kind: type) -> bool:
    return "capymoa.base" in sys.modules and issubclass(
        kind, sys.modules["capymoa.base"].Classifier
    )


def with_defaults(kind: Any) -> Any:
    return kind.from_params(_schema([None, 2]))


def moa_command(classifier: Any) -> str | None:
    from capymoa.base import MOAClassifier

    methods = ("train", "predict", "predict_proba")
    if any(getattr(type(classifier), name) is not getattr(MOAClassifier, name) for name in methods):
        return None
    kind = java_class("moa.classifiers.Classifier")
    return str(classifier.moa_learner.getCLICreationString(kind)).strip()


def fresh(template: Recipe, classes: Sequence[Any], seed: int, warmup: int) -> GuestModel:
    return CapyModel(template, classes, seed)


class CapyModel(RowByRow):
    predicts_in_blocks = False

    def __init__(self, recipe: Recipe, classes: Sequence[Any], seed: int) -> None:
        super().__init__(classes)
        self._recipe, self._seed = recipe, seed

    def learn_row(self, row: GuestRows, label: int) -> None:
        from capymoa.core import LabeledInstance

        if not self._has_learnt:
            if row.rows.texts or row.rows.sparse is not None:
                raise ValueError("CapyMOA cannot use text or sparse columns: ignore them.")
            self._schema = _schema([*sizes_of(row.dense_columns), len(self.classes)])
            kind, options = self._recipe
            self._model = kind.from_params(self._schema, copy.deepcopy(options), self._seed)
        self._model.train(LabeledInstance.from_array(self._schema, row.rows.block[0], label))

    def trained_votes(self, rows: GuestRows) -> Block:
        from capymoa.core import Instance

        votes = np.zeros((len(rows), len(self.classes)))
        for place, values in enumerate(rows.rows.block):
            found = self._model.predict_proba(Instance.from_array(self._schema, values))
            votes[place] = 0 if found is None else found
        return votes


def _schema(sizes: Sequence[int | None]) -> Any:
    from capymoa.stream import Schema

    return Schema(java_header(sizes).forMoa())
