"""An untyped table, which every source but ARFF and MOA is first made into."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from pyaclmoa.streams.columns.cells import CellError, Cells
from pyaclmoa.streams.reading import quote


@dataclass(frozen=True)
class Batch:
    """Some rows: the cells of each chosen column, and each row's number in the source."""

    columns: Sequence[Cells]
    numbers: Sequence[int]
    unit: str = "row"
    ends_abruptly: bool = False
    """Whether the last row is the end of a file, and has no line end."""

    def describe(self, error: CellError, cells: Cells, name: str) -> str:
        place = f"{self.unit} {self.numbers[error.row]}, column {quote(name)}"
        return f"{place}: {quote(cells.at(error.row))} {error.reason}."

    @contextmanager
    def locating(self, cells: Cells, name: str) -> Iterator[None]:
        try:
            yield
        except CellError as error:
            raise ValueError(self.describe(error, cells, name)) from None


Batches = Generator[Batch, None, None]


@dataclass(frozen=True)
class Table:
    """A source that can give its batches again, for chosen columns and up to a number of rows."""

    name: str
    label: str
    names: Sequence[str]
    batches: Callable[[Sequence[int], int | None], Batches]
    decimal_commas_likely: bool = False
