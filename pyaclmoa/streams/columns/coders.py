"""Turn a column's cells into floats. A first pass surveys them all, a second one encodes them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, ClassVar

import numpy as np

from pyaclmoa.streams.columns.cells import CellError, Cells, Misfit
from pyaclmoa.streams.columns.dates import parse_dates
from pyaclmoa.streams.columns.numbers import has_marks, parse_numbers
from pyaclmoa.streams.reading import Kind, Reading, quote
from pyaclmoa.streams.stream import Block, Column


class Coder(ABC):
    kind: ClassVar[Kind]

    def __init__(self, name: str) -> None:
        self.name = name

    @abstractmethod
    def survey(self, cells: Cells) -> None:
        """Check the cells, and learn what encoding them will need."""

    @abstractmethod
    def encode(self, cells: Cells) -> Block: ...

    def column(self) -> Column:
        return Column(self.name, self.kind)


class Categories(Coder):
    """Codes in order of first appearance, or in the order that the source declares."""

    kind = "nominal"

    def __init__(self, name: str, most: float) -> None:
        super().__init__(name)
        self.codes: dict[Any, int] = {}
        self._most = most

    def survey(self, cells: Cells) -> None:
        for code, value in enumerate(cells.distinct[1]):
            if value is not None and self.codes.setdefault(value, len(self.codes)) >= self._most:
                raise CellError(
                    cells.first_row(code),
                    f"is past the limit of {self._most:,} categories: "
                    "leave the column out with --ignore",
                )

    def encode(self, cells: Cells) -> Block:
        codes, values = cells.distinct
        try:
            known = np.array([np.nan if value is None else self.codes[value] for value in values])
        except KeyError as unknown:
            row = cells.first_row(values.index(unknown.args[0]))
            raise CellError(row, "is new since the first pass: read the source again") from None
        return known[codes]

    def column(self) -> Column:
        return Column(self.name, self.kind, tuple(self.codes))


class Spelt(Coder):
    """Values that text can spell in two ways. A way is dropped once a cell does not fit it."""

    ways_differ_in: ClassVar[str]
    remedy: ClassVar[str]
    all_ways: ClassVar[Sequence[Any]]

    def __init__(self, name: str, way: Any) -> None:
        super().__init__(name)
        self.ways = list(self.all_ways) if way is None else [way]
        self.doubt: CellError | None = None

    @abstractmethod
    def parse(self, cells: Cells, way: Any) -> Block: ...

    def could_differ(self, cells: Cells) -> bool:
        return cells.floats() is None

    def survey(self, cells: Cells) -> None:
        if len(self.ways) > 1 and self.could_differ(cells):
            self._weigh_ways(cells)
        else:
            self.encode(cells)

    def encode(self, cells: Cells) -> Block:
        values = cells.floats()
        try:
            return _finite(self.parse(cells, self.ways[0]) if values is None else values)
        except Misfit as error:
            raise self._explained(error, cells) from None

    def _weigh_ways(self, cells: Cells) -> None:
        readings, errors = {}, []
        for way in self.ways:
            try:
                readings[way] = self.parse(cells, way)
            except Misfit as error:
                errors.append(error)
        if not readings:
            raise self._explained(max(errors, key=lambda error: error.row), cells)
        self.ways = list(readings)
        first, *others = map(_finite, readings.values())
        if others and not self.doubt and len(rows := np.flatnonzero(abs(first - others[0]) > 0)):
            remedy = f"give the {self.ways_differ_in}, {self.remedy}"
            self.doubt = CellError(rows[0], f"can be read in two ways: {remedy}")

    def _explained(self, error: Misfit, cells: Cells) -> CellError:
        reason = error.reason
        for way in self.all_ways:
            with suppress(Misfit):
                self.parse(cells[error.row : error.row + 1], way)
                reason = f"does not have the column's {self.ways_differ_in}"
        remedy = f"correct it, or take the column as categories with --nominal {quote(self.name)}"
        return CellError(error.row, f"{reason}: {remedy}")


class Numbers(Spelt):
    kind = "numeric"
    all_ways = (".", ",")
    ways_differ_in = "decimal mark"
    remedy = "--decimal '.' or --decimal ','"

    def parse(self, cells: Cells, way: str) -> Block:
        return parse_numbers(cells, way)

    def could_differ(self, cells: Cells) -> bool:
        return super().could_differ(cells) and has_marks(cells.text())


class Dates(Spelt):
    kind = "date"
    all_ways = (True, False)
    ways_differ_in = "order of day and month"
    remedy = "--day-first or --month-first"

    def parse(self, cells: Cells, way: bool) -> Block:
        return parse_dates(cells, way)


def coder_for(name: str, kind: Kind, reading: Reading) -> Coder:
    if kind == "nominal":
        return Categories(name, reading.max_categories)
    if kind == "numeric":
        return Numbers(name, reading.decimal)
    return Dates(name, reading.day_first)


def _finite(values: Block) -> Block:
    if (infinite := np.isinf(values)).any():
        raise CellError(int(infinite.argmax()), "is infinite: correct it, or leave it empty")
    return values
