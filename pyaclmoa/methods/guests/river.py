"""River's classifiers."""

import inspect
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

import numpy as np

from pyaclmoa.methods.guests.models import GuestModel, RowByRow
from pyaclmoa.methods.guests.rows import GuestRows
from pyaclmoa.streams import Block

_EPOCH = datetime(1970, 1, 1)


def fresh(template: Any, classes: Sequence[Any], seed: int, warmup: int) -> GuestModel:
    return RiverModel(template, classes, seed)


class RiverModel(RowByRow):
    predicts_in_blocks = False

    def __init__(self, template: Any, classes: Sequence[Any], seed: int) -> None:
        super().__init__(classes)
        self._template, self._seed = template, seed
        is_binary = not getattr(template, "_multiclass", True)
        if is_binary and len(classes) > 2:
            raise ValueError(
                f"This River model takes two classes, and there are {len(classes)}: "
                "put it in river.multiclass.OneVsRestClassifier."
            )
        self._labels = [False, True] if is_binary else classes

    def learn_row(self, row: GuestRows, label: int) -> None:
        if not self._has_learnt:
            self._model = _seeded(self._template, self._seed)
            if getattr(self._model, "nominal_attributes", ()) is None:  # Trees must be told.
                nominal = [column.name for column in row.columns if column.kind == "nominal"]
                self._model = self._model.clone({"nominal_attributes": nominal or None})
        self._model.learn_one(_dicts(row)[0], self._labels[label])

    def trained_votes(self, rows: GuestRows) -> Block:
        opinions = map(self._opinion, _dicts(rows))
        return np.array(
            [[each.get(label, 0) for label in self._labels] for each in opinions], float
        )

    def _opinion(self, row: dict[str, Any]) -> Any:
        with suppress(NotImplementedError):
            return self._model.predict_proba_one(row)
        return {self._model.predict_one(row): 1}


def _seeded(value: Any, seed: int) -> Any:
    """An untrained copy, with the seed set at every depth."""
    if isinstance(value, list):
        return [_seeded(each, seed) for each in value]
    if not hasattr(value, "clone") or isinstance(value, type):
        return value
    for attribute in ("steps", "transformers"):
        if isinstance(parts := getattr(value, attribute, None), Mapping):
            return type(value)(*((name, _seeded(part, seed)) for name, part in parts.items()))
    names = [name for name in inspect.signature(type(value)).parameters if hasattr(value, name)]
    inner = {
        name: getattr(value, name) for name in names if name in ("model", "models", "classifier")
    }
    options = {name: _seeded(each, seed) for name, each in inner.items()}
    return value.clone(options | ({"seed": seed} if "seed" in names else {}))


def _dicts(rows: GuestRows) -> list[dict[str, Any]]:
    """The rows as River takes them, without their missing values and their sparse zeros."""
    dicts, columns, (block, texts, sparse, _) = [], rows.dense_columns, rows.rows
    for place, values in enumerate(block.tolist()):
        row: dict[str, Any] = {name: cells[place] or "" for name, cells in texts.items()}
        for column, value in zip(columns, values, strict=True):
            if value == value and column.kind == "nominal":
                row[column.name] = column.categories[int(value)]
            elif value == value:
                is_date = column.kind == "date"
                row[column.name] = _EPOCH + timedelta(milliseconds=value) if is_date else value
        if sparse is not None:
            held = slice(*sparse.indptr[place : place + 2])
            names = map("x{}".format, sparse.indices[held].tolist())
            row.update(zip(names, sparse.data[held].tolist(), strict=True))
        dicts.append(row)
    return dicts
