"""An untyped table, which every source but ARFF and MOA is first made into."""

from collections.abc import Callable, Collection, Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pyaclmoa.streams.columns.cells import CellError, Cells
from pyaclmoa.streams.columns.coders import Coder
from pyaclmoa.streams.reading import quote
from pyaclmoa.streams.stream import blaming


class TotalRowError(ValueError):
    """Raised after a table's last batch, if that ended in a row of totals."""


@dataclass(frozen=True)
class Batch:
    """Some rows: the cells of each chosen column, and each row's number in the source."""

    columns: Sequence[Cells]
    numbers: Sequence[int]
    unit: str = "row"
    ends_abruptly: bool = False
    """Whether the last row is the end of a file, and has no line end."""
    places: Sequence[int] | None = None
    """Each row's place below the header, from 0, if the source's blank rows were passed over."""

    def describe(self, error: CellError, cells: Cells, name: str) -> str:
        place = f"{self.unit} {self.numbers[error.row]}, column {quote(name)}"
        return f"{place}: {quote(cells.at(error.row))} {error.reason}."

    def each[C: Coder, T](self, coders: Sequence[C], action: Callable[[C, Cells], T]) -> list[T]:
        """Act on each coder's column. A cell that is refused gets its place in the message."""
        results = []
        for coder, cells in zip(coders, self.columns, strict=False):
            try:
                results.append(action(coder, cells))
            except CellError as error:
                raise ValueError(self.describe(error, cells, coder.name)) from None
        return results


Batches = Generator[Batch]


@dataclass(frozen=True)
class Table:
    """A source that can give its batches again, for chosen columns and up to a number of rows."""

    name: str
    label: str
    names: Sequence[str]
    batches: Callable[[Sequence[int], int | None], Batches]
    decimal_commas_likely: bool = False
    in_memory: bool = False
    folds_sparse: bool = False
    class_name: str | None = None
    """The column that the source itself marks as its class."""

    def columns(self, names: Collection[str], limit: int | None = None) -> list[list[Any]]:
        """Whole columns, each cell exactly as it came. A row of totals is given like any other."""
        places = {name: place for place, name in enumerate(self.names)}
        columns: list[list[Any]] = [[] for _ in names]
        with blaming(self.label), suppress(TotalRowError):
            for batch in self.batches([places[name] for name in names], limit):
                for column, cells in zip(columns, batch.columns, strict=True):
                    column += cells.take(range(len(batch.numbers)))
        return columns
