"""Find a CSV file's separator, and its header below any title."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import NamedTuple, TextIO

from pyaclmoa.streams.columns.kinds import guess
from pyaclmoa.streams.columns.missing import is_missing
from pyaclmoa.streams.reading import MAX_COLUMNS, MAX_LINE, listing

# Of separators that fit equally well the first wins: commas also occur inside numbers.
SEPARATORS = "\t;|,"
HEAD_LINES = 100
HEAD_CHARS = 1 << 20

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))


class CsvRow(NamedTuple):
    """The trimmed cells of a row, and the lines that it spans."""

    first_line: int
    last_line: int
    cells: list[str]

    def filled(self) -> int:
        return sum(map(bool, self.cells))

    def reach(self) -> int:
        """The number of cells, not counting empty ones at the end."""
        return max((count for count, cell in enumerate(self.cells, 1) if cell), default=0)


@dataclass(frozen=True)
class CsvShape:
    separator: str
    names: Sequence[str]
    """One for each cell of a usual row. A column with no name has an empty one."""
    lines_above: int


def find_shape(text: TextIO, header_line: int | None) -> CsvShape:
    skipped = sum(1 for _ in islice(lines_of(text, 0), max(0, (header_line or 0) - 1)))
    head = _head(text, skipped)
    readings = {separator: _readable(head, separator, skipped) for separator in SEPARATORS}
    separator = max(readings, key=lambda separator: _fit(readings[separator]))
    rows = readings[separator]
    if not _fit(rows):
        separator, rows = ",", list(islice(csv_rows(head, ",", skipped), HEAD_LINES))
    if not rows:
        raise ValueError("the file is empty: give one with a header and rows.")
    width = _usual_width(rows)
    reach = max(row.reach() for row in rows if len(row.cells) == width)
    if header_line == 0:
        names, above = [f"x{index}" for index in range(reach)], 0
    else:
        header = rows[0] if header_line else _find_header(rows, reach)
        names, above = header.cells[: header.reach()], header.last_line
    return CsvShape(separator, names + [""] * (width - len(names)), above)


def lines_of(text: TextIO, lines_above: int) -> Iterator[str]:
    for number, line in enumerate(iter(partial(text.readline, MAX_LINE + 1), ""), lines_above + 1):
        if len(line) > MAX_LINE:
            raise ValueError(
                f"line {number} is past the limit of {MAX_LINE:,} characters: put a row on each."
            )
        yield line


def csv_rows(lines: Iterable[str], separator: str, lines_above: int) -> Iterator[CsvRow]:
    """Every row that is not blank. This defines the format; Arrow only reads it faster."""
    unpad = partial(re.compile(rf'" +(?=[{separator}]|$)').sub, '"')
    reader = csv.reader(map(unpad, lines), delimiter=separator, skipinitialspace=True, strict=True)
    done = lines_above
    try:
        for cells in reader:
            first, done = done + 1, lines_above + reader.line_num
            if any(cells := [cell.strip() for cell in cells]):
                yield CsvRow(first, done, cells)
    except csv.Error as error:
        raise ValueError(
            f"line {done + 1}: a quote is left open, or the file is cut off ({error}): "
            'close it, and write a quote inside a quoted cell as "".'
        ) from None


def _head(text: TextIO, lines_above: int) -> list[str]:
    head, size, filled = [], 0, 0
    for line in lines_of(text, lines_above):
        if max(map(line.count, SEPARATORS)) > 2 * MAX_COLUMNS:
            raise ValueError(f"the file is past the limit of {MAX_COLUMNS:,} columns: keep fewer.")
        head.append(line)
        size, filled = size + len(line), filled + (not line.isspace())
        if filled == HEAD_LINES or (size > HEAD_CHARS and (filled > 5 or len(head) > HEAD_CHARS)):
            break
    return head


def _readable(head: list[str], separator: str, lines_above: int) -> list[CsvRow]:
    rows: list[CsvRow] = []
    with suppress(ValueError):  # The head may end inside a quote, or the separator be wrong.
        rows.extend(csv_rows(head, separator, lines_above))
    return rows


def _usual_width(rows: Sequence[CsvRow]) -> int:
    counts = Counter(len(row.cells) for row in rows)
    if len(counts) > 1 and 2 * counts[1] < len(rows) + 5:
        del counts[1]  # A few lines of title may outnumber the rows of a short table.
    return max(counts, key=lambda width: (counts[width], width))


def _fit(rows: Sequence[CsvRow]) -> int:
    """How many rows a separator splits into the usual number of cells."""
    width = _usual_width(rows) if rows else 0
    return sum(len(row.cells) == width > 1 for row in rows)


def _find_header(rows: Sequence[CsvRow], reach: int) -> CsvRow:
    """The first row that names most columns, unless a row of names stands below it."""
    wide = [row for row in rows if 2 * row.filled() > reach or _names_all_but_first(row, reach)]
    header, *below = wide or rows
    if header.reach() < reach:
        whole = [row for row in below if row.reach() >= reach]
        if len(whole) > 1 and not _measured(whole[0]) and _measured(whole[1]):
            header, *below = whole
    if below and _looks_like_data(header, below):
        raise ValueError(
            f"line {header.first_line} looks like data ({listing(header.cells[:4])}), not like "
            f"column names: give --header 0 if the file has none, or --header {header.first_line} "
            "if these are they."
        )
    return header


def _names_all_but_first(row: CsvRow, reach: int) -> bool:
    return not row.cells[0] and row.filled() == reach - 1


def _measured(row: CsvRow) -> set[int]:
    """The columns in which the row has a number or a date."""
    return {index for index, cell in enumerate(row.cells) if cell and guess({cell: 1}) != "nominal"}


def _looks_like_data(row: CsvRow, below: Sequence[CsvRow]) -> bool:
    measured = _measured(row)
    words = {
        index: cell
        for index, cell in enumerate(row.cells)
        if index not in measured and not is_missing(cell)
    }
    if words.keys() & _measured(below[0]):
        return False
    recurs = [
        any(other.cells[index : index + 1] == [word] for other in below)
        for index, word in words.items()
    ]
    # pandas names columns 0, 1, 2 and so on.
    numbers = [row.cells[index] for index in sorted(measured)]
    if len(numbers) > 1 and numbers == list(map(str, range(len(numbers)))):
        return any(recurs)
    return bool(measured) or (all(recurs) and len(recurs) > 1)
