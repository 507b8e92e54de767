"""Rows given as dicts. One row must cost microseconds, so plain values never enter pandas."""

from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta
from typing import Any

import numpy as np
import pandas as pd

from pyaclmoa.streams.columns.cells import Cells, Distinct
from pyaclmoa.streams.formats.frames import SeriesCells
from pyaclmoa.streams.stream import Block
from pyaclmoa.streams.untyped import Batch, Batches, Table

_NUMBERS = {float, int, type(None), np.float64, np.float32, np.int64, np.int32}
_TRUTHS = {bool, type(None)}
_PLAIN = _NUMBERS | _TRUTHS | {str}


class ValueCells(Cells):
    def __init__(self, values: Sequence[Any], types: set[type]) -> None:
        self._values, self._types, self._floats = values, types, None
        if types <= _NUMBERS:
            self.kind, self._floats = "numeric", np.array(values, float)
        elif types <= _TRUTHS:
            self.kind = "nominal"

    def factorize(self) -> Distinct:
        found: dict[Any, int] = {}
        codes = [
            -1 if v is None or v != v else found.setdefault(v, len(found)) for v in self._values
        ]
        return np.array(codes, int), list(found)

    def floats(self) -> Block | None:
        return self._floats

    def take(self, rows: Sequence[int]) -> list[Any]:
        return [self._values[row] for row in rows]

    def __getitem__(self, rows: slice) -> Cells:
        return ValueCells(self._values[rows], self._types)

    def __len__(self) -> int:
        return len(self._values)


def dicts_table(rows: Sequence[Mapping[Any, Any]], expected: Collection[str]) -> Table:
    """A dict that lacks a column has a missing value there, also if all lack an expected one."""
    keys = {str(key): key for row in rows for key in row}
    if not keys.keys().isdisjoint(expected):
        keys |= {name: name for name in expected if name not in keys}
    columns = [_cells([row.get(key) for row in rows], name) for name, key in keys.items()]

    def batches(kept: Sequence[int], limit: int | None) -> Batches:
        cells = [columns[place][:limit] if limit else columns[place] for place in kept]
        yield Batch(cells, range(len(rows))[:limit])

    return Table("rows", "The rows", list(keys), batches, in_memory=True)


def saved_cells(values: list[Any], name: str) -> Cells:
    """The cells of a file that types each by itself, where 7 may stand beside the text "7"."""
    types = set(map(type, values))
    if not (types <= _NUMBERS or types <= _TRUTHS or types & {list, dict, timedelta}):
        values = [v if v is None or isinstance(v, float) else str(v) for v in values]
    return _cells(values, name)


def _cells(values: list[Any], name: str) -> Cells:
    types = set(map(type, values))
    if types <= _PLAIN:
        try:
            return ValueCells(values, types)
        except OverflowError:  # As text, the huge number is refused with its place, like 1e999.
            return ValueCells([None if v is None else str(v) for v in values], {str})
    return SeriesCells(pd.Series(values, name=name))
