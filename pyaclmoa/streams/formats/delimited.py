"""CSV files. Each chunk of text is brought to standard CSV, and Arrow splits it into cells."""

from collections.abc import Iterator, Sequence
from typing import Any, TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from pyaclmoa.streams.columns.cells import TextCells, to_indices, to_numpy
from pyaclmoa.streams.formats.dialect import SEPARATORS, Dialect, find_dialect
from pyaclmoa.streams.formats.files import File, lines_of, long_line
from pyaclmoa.streams.formats.layout import HEAD_ROWS, TOTAL, Layout, Row, find_layout, refuse_total
from pyaclmoa.streams.reading import MAX_COLUMNS, MAX_LINE, Reading
from pyaclmoa.streams.untyped import Batch, Batches, Table

CHUNK_CHARS = 1 << 20
WIDE_CHUNK_CHARS = 8 << 20
CHARS_PER_COLUMN = 1 << 13


def csv_table(file: File, reading: Reading) -> Table:
    skipped = max(0, (reading.header or 0) - 1)
    with file.text(reading.encoding, skipped) as text:
        head = _head(text, skipped)
    dialect, rows = find_dialect("".join(head), reading.separator, skipped)
    if not rows and (rest := dialect.standardised("".join(head))[1]):
        raise _open_quote(skipped + len(head) - rest.count("\n") + 1)
    quoted_first = bool(rows) and head[rows[-1].first_line - skipped - 1].startswith('"')
    layout = find_layout(rows, reading, quoted_first)

    def batches(kept: Sequence[int], limit: int | None) -> Batches:
        with file.text(reading.encoding, layout.lines_above) as text:
            yield from _Pass(text, dialect, layout).batches(kept, limit)

    return Table(file.name, file.label, layout.names(), batches, dialect.separator == ";")


class _Pass:
    """One pass over the text below the header."""

    def __init__(self, text: TextIO, dialect: Dialect, layout: Layout) -> None:
        self.text, self.dialect, self.layout = text, dialect, layout
        self.line, self.place = layout.lines_above + 1, 0

    def batches(self, kept: Sequence[int], limit: int | None) -> Batches:
        named, last = self.layout.named(), None
        for chunk, ends_abruptly in self._chunks():
            columns, numbers, places = self._rows(chunk, limit)
            if len(numbers):
                limit, last = limit and limit - len(numbers), (columns, numbers)
                cells = [TextCells(columns[named[index]]) for index in kept]
                yield Batch(cells, numbers, "line", ends_abruptly and limit != 0, places)
            if limit == 0:
                return
        if last and TOTAL.fullmatch(next(filter(None, _row(*last, -1).cells), "")):
            refuse_total([_row(*last, place) for place in range(len(last[1]))[-HEAD_ROWS:]])

    def _chunks(self) -> Iterator[tuple[str, bool]]:
        """Whole rows of standard CSV, and whether the last one had no line end."""
        size = min(max(CHUNK_CHARS, CHARS_PER_COLUMN * len(self.layout.header)), WIDE_CHUNK_CHARS)
        rest = ""
        while len(rest) <= MAX_LINE and (chunk := self.text.read(size)):
            chunk = rest + chunk + self.text.readline(MAX_LINE + 1)
            if len(chunk) - chunk.rfind("\n", 0, -1) > MAX_LINE + 1:
                raise long_line(self.line + chunk.count("\n", 0, -1))
            is_cut = not chunk.endswith("\n")
            rows, rest = self.dialect.standardised(chunk + "\n" * is_cut)
            if rows:
                yield rows, is_cut and not rest
        if rest:
            raise _open_quote(self.line)

    def _rows(self, chunk: str, limit: int | None) -> tuple[list[Any], Any, Any]:
        """The columns, line numbers and places of the rows that are not blank, up to the limit."""
        columns, uneven = self._columns(chunk)
        heights = np.ones(len(columns[0]), int)
        for cells in columns if '"' in chunk else ():
            if b"\n" in cells.buffers()[2].to_pybytes():
                heights += to_numpy(pc.count_substring(cells, "\n"))
        numbers = self.line + np.cumsum(heights) - heights
        self.line += int(heights.sum())
        places = np.flatnonzero(~_blank_rows(columns))[:limit]
        suspects = {p: row.cells for p, text in uneven.items() for row in self.dialect.rows(text)}
        for index in self.layout.unnamed():
            for place in np.flatnonzero(~_blank(columns[index]))[:1].tolist():
                suspects.setdefault(place, _row(columns, numbers, place).cells)
        for place in sorted(suspects):
            if len(places) != limit or place <= places[-1]:
                self.layout.check_width(numbers[place], suspects[place], self._advice())
        if len(places) < len(numbers):
            columns = [cells.take(to_indices(places)) for cells in columns]
        first, self.place = self.place, self.place + len(numbers)
        return columns, numbers[places], first + places

    def _columns(self, chunk: str) -> tuple[list[Any], dict[int, str]]:
        """The columns, and by place the rows that had to be padded or cut to fit them."""
        table, uneven = self._split(chunk)
        if uneven:
            width = len(self.layout.header)
            evened, _ = self._split(
                "".join(self.dialect.evened(row, width) for row in uneven.values())
            )
            even = np.delete(np.arange(len(table) + len(uneven)), list(uneven))
            table = (
                pa.concat_tables([table, evened])
                .take(to_indices(np.argsort([*even, *uneven])))
                .combine_chunks()
            )
        return [cells.chunk(0) for cells in table.columns], uneven

    def _split(self, rows: str) -> tuple[Any, dict[int, str]]:
        """Arrow's table of texts, and by place the rows that it left out for their width."""
        uneven: dict[int, str] = {}

        def set_aside(row: Any) -> str:
            uneven[row.number - 1] = row.text
            return "skip"

        data, names = rows.encode(), list(map(str, range(len(self.layout.header))))
        table = csv.read_csv(
            pa.py_buffer(data),
            csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
            csv.ParseOptions(
                delimiter=self.dialect.separator,
                newlines_in_values='"' in rows,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
        return table, uneven

    def _advice(self) -> str:
        if self.dialect.separator == "\t":
            return ", or give --separator ' ' if a run of tabs sets two cells apart"
        return f", quote a value that holds {self.dialect.separator!r}, or give another --separator"


def _head(text: TextIO, lines_above: int) -> list[str]:
    head: list[str] = []
    size = filled = 0
    for line in lines_of(text, lines_above):
        if max(map(line.count, SEPARATORS)) > 2 * MAX_COLUMNS:
            raise ValueError(f"the file is past the limit of {MAX_COLUMNS:,} columns: keep fewer.")
        head.append(line.removesuffix("\n") + "\n")
        size, filled = size + len(line), filled + (not line.isspace())
        if filled == HEAD_ROWS or (size > CHUNK_CHARS and (filled > 5 or len(head) > CHUNK_CHARS)):
            break
    return head


def _open_quote(line: int) -> ValueError:
    return ValueError(
        f"line {line}: a quote is left open, or the file is cut off: "
        'close it, and write a quote inside a quoted cell as "".'
    )


def _row(columns: Sequence[Any], numbers: Any, place: int) -> Row:
    return Row(numbers[place], numbers[place], [cells[place].as_py().strip() for cells in columns])


def _blank_rows(columns: Sequence[Any]) -> Any:
    blank = np.ones(len(columns[0]), bool)
    for cells in columns:
        if not (blank := blank & _blank(cells)).any():
            break
    return blank


def _blank(cells: Any) -> Any:
    return (to_numpy(pc.binary_length(cells)) == 0) | to_numpy(pc.utf8_is_space(cells))
