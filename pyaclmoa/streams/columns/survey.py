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
        batch.each(self._coders, lambda coder, cells: coder.survey(cells))
        for coder, cells in zip(self._coders, batch.columns, strict=False):
            if isinstance(coder, Spelt) and coder.doubt and coder not in self._doubts:
                text = str(cells.at(coder.doubt.row))
                self._doubts[coder] = text, batch.describe(coder.doubt, cells, coder.name)

    def settle(self, decimal_commas_likely: bool = False) -> None:
        """Choose a spelling for each column that its own cells left in doubt.

        It follows the other columns, or else its spelling in earlier tables. Failing both, only
        1.234 has a default.
        """
        for family in (Numbers, Dates):
            spelt = [coder for coder in self._coders if isinstance(coder, family)]
            proven = {coder.ways[0] for coder in spelt if len(coder.ways) == 1}
            for coder in spelt:
                if len(coder.ways) == 1:
                    continue
                if len(proven) == 1 and (coder.doubt or coder.known.spelling is None):
                    coder.ways = list(proven)
                elif coder.doubt:
                    coder.ways = self._presumed(coder, decimal_commas_likely)

    def _presumed(self, coder: Spelt, decimal_commas_likely: bool) -> list[Any]:
        text, refusal = self._doubts[coder]
        earlier = coder.known.spelling
        if earlier is not None and not (earlier == "." and decimal_commas_likely):
            return [earlier]
        if isinstance(coder, Numbers) and "," not in text and not decimal_commas_likely:
            return coder.ways  # The first way is used, and is not remembered as proven.
        raise ValueError(refusal)
