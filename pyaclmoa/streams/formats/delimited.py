"""CSV files in batches: Arrow reads the regular stretches, and the `csv` module all others."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any, TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from pyaclmoa.streams.columns.cells import TextCells, to_arrow, to_numpy
from pyaclmoa.streams.formats.csv_shape import CsvRow, CsvShape, csv_rows, find_shape, lines_of
from pyaclmoa.streams.formats.files import File
from pyaclmoa.streams.reading import MAX_LINE, Reading, column_names, quote
from pyaclmoa.streams.stream import blaming
from pyaclmoa.streams.untyped import Batch, Batches, Table

CHUNK_CHARS = 1 << 20
WIDE_CHUNK_CHARS = 8 << 20
CHARS_PER_COLUMN = 1 << 13


def csv_table(file: File, reading: Reading) -> Table:
    with blaming(file.label), file.text(reading.encoding) as text:
        shape = find_shape(text, reading.header)
    named = [index for index, name in enumerate(shape.names) if name]

    def batches(kept: Sequence[int], limit: int | None) -> Batches:
        with file.text(reading.encoding) as text:
            yield from _Parser(shape, [named[index] for index in kept]).batches(text, limit)

    names = column_names(shape.names[index] for index in named)
    return Table(file.name, file.label, names, batches, shape.separator == ";")


@dataclass
class _Parser:
    shape: CsvShape
    kept: Sequence[int]

    def __post_init__(self) -> None:
        names = self.shape.names
        self.named = [index for index, name in enumerate(names) if name]
        # A first column with no name holds the row numbers that pandas and R write.
        self.unnamed = [index for index, name in enumerate(names) if index and not name]
        self.line = self.shape.lines_above

    def batches(self, text: TextIO, limit: int | None) -> Batches:
        size = min(max(CHUNK_CHARS, CHARS_PER_COLUMN * len(self.named)), WIDE_CHUNK_CHARS)
        for _ in range(self.line):
            text.readline()
        while limit != 0 and (chunk := text.read(size)):
            chunk += text.readline(MAX_LINE + 1)
            batch = self._regular(chunk, limit) or self._irregular(chunk, text, limit)
            if batch.numbers:
                limit = limit and limit - len(batch.numbers)
                yield replace(batch, ends_abruptly=not chunk.endswith("\n") and limit != 0)

    def _regular(self, chunk: str, limit: int | None) -> Batch | None:
        """The chunk's rows, if each is one whole line with the usual cells."""
        lines = chunk.rstrip("\n") + "\n"
        too_long = len(lines) - lines.rfind("\n", 0, -1) > MAX_LINE
        if too_long or ('"' in lines and not self._quotes_are_simple(lines)):
            return None
        try:
            columns = self._split(lines.encode())
        except pa.ArrowInvalid:
            return None
        rows = len(columns[0])
        if self._has_blank_row(columns) or not all(_blank(columns[i]).all() for i in self.unnamed):
            return None
        numbers = range(self.line + 1, self.line + 1 + rows)[:limit]
        self.line += rows + len(chunk) - len(lines)
        return Batch([TextCells(columns[i][: len(numbers)]) for i in self.kept], numbers, "line")

    def _split(self, lines: bytes) -> list[Any]:
        names = [str(index) for index in range(len(self.shape.names))]
        table = csv.read_csv(
            pa.py_buffer(lines),
            csv.ReadOptions(use_threads=False, block_size=len(lines) + 1, column_names=names),
            csv.ParseOptions(delimiter=self.shape.separator, ignore_empty_lines=False),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
        return [column.chunk(0) for column in table.columns]

    def _quotes_are_simple(self, lines: str) -> bool:
        ends = f"{self.shape.separator}\n"
        pattern = f'^(?:(?:"(?:[^"\n]|"")*"|[^"{ends}]*)[{ends}])*$'
        return bool(pc.match_substring_regex(to_arrow([lines]), pattern)[0].as_py())

    @staticmethod
    def _has_blank_row(columns: Sequence[Any]) -> bool:
        blank = np.ones(len(columns[0]), bool)
        return all((blank := blank & _blank(column)).any() for column in columns)

    def _irregular(self, chunk: str, text: TextIO, limit: int | None) -> Batch:
        """The chunk's rows, the last of which may run on into the text that follows."""
        last = self.line + chunk.count("\n", 0, -1) + 1
        lines = chain(lines_of(io.StringIO(chunk), self.line), lines_of(text, last))
        rows = list(islice(self._checked(lines, last), limit))
        columns = [TextCells(to_arrow([row.cells[index] for row in rows])) for index in self.kept]
        return Batch(columns, [row.first_line for row in rows], "line")

    def _checked(self, lines: Iterator[str], last: int) -> Iterator[CsvRow]:
        for row in csv_rows(lines, self.shape.separator, self.line):
            self._check_width(row)
            self.line = row.last_line
            yield row
            if self.line >= last:
                return

    def _check_width(self, row: CsvRow) -> None:
        names, cells = self.shape.names, row.cells
        if len(cells) <= self.named[-1]:
            lacking = next(names[index] for index in self.named if index >= len(cells))
            raise ValueError(
                f"line {row.first_line}, column {quote(lacking)}: the row ends before this column: "
                "complete it, or remove it if it is a note or the file is cut off."
            )
        for index in chain(self.unnamed, range(len(names), len(cells))):
            if index < len(cells) and cells[index]:
                before = next((name for name in reversed(names[:index]) if name), "")
                raise ValueError(
                    f"line {row.first_line}, column {index + 1}: {quote(cells[index])} follows "
                    f"{quote(before)} and has no name in the header: name its column, "
                    f"or quote a value that holds {self.shape.separator!r}."
                )


def _blank(cells: Any) -> Any:
    return (to_numpy(pc.binary_length(cells)) == 0) | to_numpy(pc.utf8_is_space(cells))
