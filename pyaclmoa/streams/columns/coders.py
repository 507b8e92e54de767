"""Turn a column's cells into floats. A first pass surveys them all, a second one encodes them."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from pyaclmoa.streams.columns.cells import CellError, Cells, Misfit, require_short
from pyaclmoa.streams.columns.dates import parse_dates
from pyaclmoa.streams.columns.numbers import has_marks, parse_numbers
from pyaclmoa.streams.columns.schema import Field, Kind
from pyaclmoa.streams.reading import Reading, quote
from pyaclmoa.streams.stream import Block, Column

_CODE = re.compile(r"(?i)[-+]?(\d+(\.\d\d?)?|inf|infinity)")


class Coder(ABC):
    kind: ClassVar[Kind]

    def __init__(self, known: Field) -> None:
        self.known, self.name = known, known.name

    @property
    def field(self) -> Field:
        """What was known of the column, with what its cells have added."""
        return self.known

    @abstractmethod
    def survey(self, cells: Cells) -> None:
        """Check the cells, and learn what encoding them will need."""

    @abstractmethod
    def encode(self, cells: Cells) -> Block: ...

    def column(self) -> Column:
        return Column(self.name, self.kind, role=self.known.role)


class Categories(Coder):
    """Codes in order of first appearance, or in the order that the source declares."""

    kind = "nominal"

    def __init__(self, known: Field, most: float) -> None:
        super().__init__(known)
        self.codes: dict[Any, int] = {}
        self._most = most

    def survey(self, cells: Cells) -> None:
        require_short(cells.distinct[1], cells.first_row)
        for code, value in enumerate(self._values(cells)):
            if value is not None and self.codes.setdefault(value, len(self.codes)) >= self._most:
                raise CellError(
                    cells.first_row(code),
                    f"is past the limit of {self._most:,} categories: "
                    "leave the column out with --ignore",
                )

    def encode(self, cells: Cells) -> Block:
        codes, values = cells.distinct[0], self._values(cells)
        try:
            known = np.array([np.nan if value is None else self.codes[value] for value in values])
        except KeyError as unknown:
            row = cells.first_row(values.index(unknown.args[0]))
            raise CellError(row, "is new since the first pass: read the source again") from None
        return known[codes]

    @property
    def field(self) -> Field:
        return replace(self.known, placeholders=()) if self.known.placeholders else self.known

    def column(self) -> Column:
        return Column(self.name, self.kind, tuple(self.codes))

    def _values(self, cells: Cells) -> list[Any]:
        values, missing = cells.distinct[1], self.known.missing
        return [None if str(value) in missing else value for value in values] if missing else values


class Verbatim(Coder):
    """Text, which stays in its cells, or the cells of sparse columns. Its floats are NaN."""

    kind = "text"

    def survey(self, cells: Cells) -> None:
        if cells.kind is None:
            require_short(cells.take(range(len(cells))))

    def encode(self, cells: Cells) -> Block:
        return np.full(len(cells), np.nan)

    def values(self, cells: Cells, rows: Sequence[int]) -> list[Any]:
        """Some cells as they came, with None for a missing one."""
        absent = ("", "?", *self.known.missing) if self.known.role == "learnt" else ("",)
        return [None if _is_absent(cell, absent) else cell for cell in cells.take(rows)]


def _is_absent(cell: Any, words: Sequence[str]) -> bool:
    if isinstance(cell, str):
        return cell.strip() in words
    return cell is None or str(cell) in ("nan", "NaT", "<NA>")


class Spelt(Coder):
    """Values that text can spell in two ways. A way is dropped once a cell does not fit it."""

    ways_differ_in: ClassVar[str]
    remedy: ClassVar[str]
    all_ways: ClassVar[Sequence[Any]]

    def __init__(self, known: Field, way: Any) -> None:
        super().__init__(known)
        self.ways = list(self.all_ways) if way is None else [way]
        self.doubt: CellError | None = None

    @property
    def field(self) -> Field:
        is_news = len(self.ways) == 1 and self.ways[0] != self.known.spelling
        return replace(self.known, spelling=self.ways[0]) if is_news else self.known

    @abstractmethod
    def parse(self, cells: Cells, way: Any) -> Block: ...

    def could_differ(self, cells: Cells) -> bool:
        return cells.kind != self.kind

    def survey(self, cells: Cells) -> None:
        if len(self.ways) > 1 and self.could_differ(cells):
            self._weigh_ways(cells.without(self.known.missing))
        else:
            self.encode(cells)

    def encode(self, cells: Cells) -> Block:
        if cells.kind == self.kind and (values := cells.floats()) is not None:
            return self._finite(values)
        try:
            return self._finite(self.parse(cells.without(self.known.missing), self.ways[0]))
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
        first, *others = map(self._finite, readings.values())
        if others and not self.doubt and len(rows := np.flatnonzero(abs(first - others[0]) > 0)):
            remedy = f"give the {self.ways_differ_in}, {self.remedy}"
            self.doubt = CellError(int(rows[0]), f"can be read in two ways: {remedy}")

    def _explained(self, error: Misfit, cells: Cells) -> CellError:
        reason = error.reason
        for way in self.all_ways:
            with suppress(Misfit):
                self.parse(cells[error.row : error.row + 1], way)
                reason = f"does not have the column's {self.ways_differ_in}"
        remedy = f"{_declare_missing(cells.at(error.row))}, or take the column as categories"
        return CellError(error.row, f"{reason}: {remedy} with --nominal {quote(self.name)}")

    def _finite(self, values: Block) -> Block:
        if self.known.missing:  # A code such as -999 may be stored as a number, or spelt -999.0.
            codes = [float(word) for word in self.known.missing if _CODE.fullmatch(word)]
            values = np.where(np.isin(values, codes), np.nan, values)
        if np.count_nonzero(infinite := np.isinf(values)):
            row = int(infinite.argmax())
            raise CellError(row, f"is infinite: {_declare_missing(values[row])}")
        return values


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


def coder_for(field: Field, reading: Reading) -> Coder:
    """A column that has held nothing yet is read as numbers."""
    if field.kind == "nominal":
        return Categories(field, reading.max_categories)
    if field.kind in ("text", "sparse"):
        return Verbatim(field)
    if field.kind == "date":
        return Dates(field, reading.day_first)
    return Numbers(field, reading.decimal)


def _declare_missing(cell: object) -> str:
    return f"correct it, give --missing {quote(cell)} if it stands for no value"
