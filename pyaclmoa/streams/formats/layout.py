"""Where the table lies in a CSV file or a worksheet: below any title, and above no total."""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple

from pyaclmoa.streams.columns.classes import as_number
from pyaclmoa.streams.columns.kinds import guess
from pyaclmoa.streams.columns.missing import is_missing
from pyaclmoa.streams.reading import Reading, column_names, listing, quote
from pyaclmoa.streams.untyped import TotalRowError

HEAD_ROWS = 100
TOTAL = re.compile(r"(?i)((grand |sub-?)?total[es]?|sum(me)?|gesamt(ergebnis)?) ?:?")


class Row(NamedTuple):
    """The trimmed cells of a row, and the lines that it spans."""

    first_line: int
    last_line: int
    cells: list[str]

    def filled(self) -> int:
        return sum(map(bool, self.cells))

    def reach(self) -> int:
        """The number of cells, not counting empty ones at the end."""
        return max((count for count, cell in enumerate(self.cells, 1) if cell), default=0)

    def measured(self) -> set[int]:
        """The columns in which the row has a number or a date."""
        return {i for i, cell in enumerate(self.cells) if cell and guess({cell: 1}) != "nominal"}


@dataclass(frozen=True)
class Layout:
    header: Sequence[str]
    """A name for each cell of a usual row. A column with no name has an empty one."""
    lines_above: int

    def named(self) -> list[int]:
        return [index for index, name in enumerate(self.header) if name]

    def unnamed(self) -> list[int]:
        """The columns that must stay empty. The first may hold the row numbers of pandas or R."""
        return [index for index, name in enumerate(self.header) if index and not name]

    def names(self) -> list[str]:
        return column_names(filter(None, self.header))

    def check_width(self, line: int, cells: Sequence[str], or_else: str = "") -> None:
        if lacking := next(filter(None, self.header[len(cells) :]), None):
            raise ValueError(
                f"line {line}, column {quote(lacking)}: the row ends before this column: "
                "complete it, or remove it if it is a note or the file is cut off."
            )
        for index in chain(self.unnamed(), range(len(self.header), len(cells))):
            if index < len(cells) and cells[index].strip():
                before = next(filter(None, reversed(self.header[:index])), "")
                raise ValueError(
                    f"line {line}, column {index + 1}: {quote(cells[index])} follows "
                    f"{quote(before)} and has no name in the header: name its column{or_else}."
                )


def find_layout(rows: Sequence[Row], reading: Reading, quoted_first: bool = False) -> Layout:
    """The layout that a table's first rows show. With `header`, they start at that line."""
    if not rows:
        raise ValueError("the file is empty: give one with a header and rows.")
    width = usual_width(rows)
    reach = max(row.reach() for row in rows if len(row.cells) == width)
    header, *below = rows if reading.header is not None else _from_header(rows, reach)
    names, above = header.cells[: header.reach()], header.last_line
    if reading.header == 0 or (reading.header is None and _is_data(header, below, reading.missing)):
        names, above = [f"x{index}" for index in range(reach)], header.first_line - 1
    elif len(header.cells) == reach - 1 and _have_row_names(below, quoted_first):
        names = ["", *names]
        warnings.warn("The first column has no name, and is left out as row names.", stacklevel=2)
    return Layout(names + [""] * (width - len(names)), above)


def usual_width(rows: Sequence[Row]) -> int:
    counts = Counter(len(row.cells) for row in rows)
    if len(counts) > 1 and 2 * counts[1] < len(rows) + 5:
        del counts[1]  # A few lines of title may outnumber the rows of a short table.
    return max(counts, key=lambda width: (counts[width], width))


def refuse_total(rows: Sequence[Row]) -> None:
    """Refuse a table's last rows if they end in one with the word Total, and only numbers else."""
    *above, last = rows
    words = {i for i, cell in enumerate(last.cells) if re.search(r"\w", cell)} - last.measured()
    if above and len(words) == 1 and TOTAL.fullmatch(word := last.cells[column := min(words)]):
        # After other cells it would be a label or a category like any other.
        is_first = not any(last.cells[:column])
        if is_first and all(row.cells[column] != word for row in above):
            raise TotalRowError(
                f"line {last.first_line} looks like a total ({quote(word)}), not like data: "
                "remove it, or move it up if it is a row like the others."
            )


def _from_header(rows: Sequence[Row], reach: int) -> Sequence[Row]:
    """The rows from the first that names most columns, unless a row of names stands below it."""
    wide = [row for row in rows if 2 * row.filled() > reach or _names_all_but_first(row, reach)]
    header, *below = rows = wide or rows
    if header.reach() < reach:
        whole = [row for row in below if row.reach() >= reach]
        if len(whole) > 1 and not whole[0].measured() and whole[1].measured():
            return whole
    return rows


def _names_all_but_first(row: Row, reach: int) -> bool:
    return not row.cells[0] and row.filled() == reach - 1


def _have_row_names(rows: Sequence[Row], quoted: bool) -> bool:
    """R starts each row with a name of its own, in quotes, and gives that column no header."""
    return quoted and len({row.cells[0] for row in rows}) == len(rows)


def _is_data(row: Row, below: Sequence[Row], missing: frozenset[str]) -> bool:
    """Whether the first row is data and not names. One that could be either is refused."""
    measured = row.measured()
    words = {
        index: cell
        for index, cell in enumerate(row.cells)
        if index not in measured and not is_missing(cell) and cell not in {"-", *missing}
    }
    if not below or words.keys() & below[0].measured():
        return False
    recurs = [
        any(other.cells[index : index + 1] == [word] for other in below)
        for index, word in words.items()
    ]
    numbers = [as_number(row.cells[index]) for index in sorted(measured)]
    counted = len(numbers) > 1 and numbers == list(range(len(numbers)))  # As pandas names columns.
    if not (any(recurs) if counted else measured or (all(recurs) and len(recurs) > 1)):
        return False
    # Numbers that name columns, such as years, are in order. A header may come again further down.
    steps = [after - before for before, after in pairwise(numbers)]
    unordered = any(step >= 0 for step in steps) and any(step <= 0 for step in steps)
    repeated = not measured and any(other.cells == row.cells for other in below)
    seen = f"line {row.first_line} looks like data ({listing(row.cells[:4])})"
    names_it = f"--header {row.first_line} if these are the column names"
    if repeated or not (any(recurs) or unordered):
        raise ValueError(f"{seen}: give --header 0 if it is, or {names_it}.")
    warnings.warn(f"Read with no header, as {seen}: give {names_it}.", stacklevel=2)
    return True
