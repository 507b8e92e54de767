"""The first pass over a table: check every cell, and settle what could be read in two ways."""

from collections.abc import Sequence
from typing import Any

from pyaclmoa.streams.columns.coders import Coder, Dates, Numbers, Spelt
from pyaclmoa.streams.untyped import Batch


class Survey:
    def __init__(self, coders: Sequence[Coder]) -> None:
        self.rows = 0
        self._coders = coders
        # Each column's first ambiguous cell: its text, and the message that refuses it.
        self._doubts: dict[Spelt, tuple[str, str]] = {}

    def add(self, batch: Batch) -> None:
        self.rows += len(batch.numbers)
        for coder, cells in zip(self._coders, batch.columns, strict=True):
            with batch.locating(cells, coder.name):
                coder.survey(cells)
            if isinstance(coder, Spelt) and coder.doubt and coder not in self._doubts:
                text = str(cells.at(coder.doubt.row))
                self._doubts[coder] = text, batch.describe(coder.doubt, cells, coder.name)

    def settle(self, decimal_commas_likely: bool = False) -> None:
        """An ambiguous column follows the other columns. Failing that, only 1.234 has a default."""
        spelt = [coder for coder in self._coders if isinstance(coder, Spelt)]
        proven: dict[type[Spelt], set[Any]] = {
            family: {each.ways[0] for each in spelt if type(each) is family and len(each.ways) == 1}
            for family in (Numbers, Dates)
        }
        for coder, (text, refusal) in self._doubts.items():
            if len(coder.ways) == 1:
                continue
            if len(ways := proven[type(coder)]) == 1:
                coder.ways = list(ways)
            elif isinstance(coder, Numbers) and "," not in text and not decimal_commas_likely:
                coder.ways = ["."]
            else:
                raise ValueError(refusal)
