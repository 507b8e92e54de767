"""How a CSV file sets its cells apart, and the standard CSV that its text stands for."""

import csv
import io
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pyarrow.compute as pc

from pyaclmoa.streams.columns.cells import to_arrow
from pyaclmoa.streams.formats.layout import Row, usual_width
from pyaclmoa.streams.reading import MAX_LINE

# Of separators that fit equally well the first wins: commas also occur inside numbers.
SEPARATORS = "\t;|,"
FEW_ROWS = 10
QUOTED = '"[^"]*(?:""[^"]*)*"'

csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_LINE))


@dataclass(frozen=True)
class Dialect:
    separator: str
    """A space stands for any run of spaces and tabs."""
    line_end: str = "\n"

    def standardised(self, lines: str) -> tuple[str, str]:
        """The whole rows as standard CSV, line for line, and the rest from an open quote on."""
        if self.line_end != "\n":
            lines = lines.replace(self.line_end, "\n")
        spaced = self.separator == " "
        ends, pad = (r" \t\n", "") if spaced else (rf"\{self.separator}\n", " *")
        bare = f'{pad}(?:[^" {ends}][^{ends}]*)?'
        if not spaced and ('"' not in lines or _is(f"(?:(?:{QUOTED}|{bare})[{ends}])*", lines)):
            return lines, ""
        cell = f"(?>{pad}{QUOTED}{pad}|{bare})"
        whole = re.match(rf"(?:{cell}(?:(?!\n)[{ends}]{cell})*+\n)*+", lines)
        rows = whole[0] if whole else ""
        padded = f"(?<![^{ends}]){pad}({QUOTED}){pad}"
        if spaced:
            gaps = rf"(?m){padded}|^[ \t]++|[ \t]++$|([ \t]{{2,}}|\t)"
            return re.sub(gaps, lambda m: m[1] or " " * bool(m[2]), rows), lines[len(rows) :]
        return re.sub(padded, r"\1", rows), lines[len(rows) :]

    def evened(self, row: str, width: int) -> str:
        """A row of standard CSV, padded or cut to this many cells."""
        separator = re.escape(self.separator)
        cell = f"({QUOTED}|[^{separator}]*){separator}"
        return self.separator.join(re.findall(cell, row + self.separator * width)[:width]) + "\n"

    def rows(self, standard: str, lines_above: int = 0) -> Iterator[Row]:
        """The rows that are not blank. This is for a look at a few: Arrow reads the table."""
        reader = csv.reader(io.StringIO(standard), delimiter=self.separator)
        done = lines_above
        for cells in reader:
            first, done = done + 1, lines_above + reader.line_num
            if any(cells := [cell.strip() for cell in cells]):
                yield Row(first, done, cells)


Found = tuple[Dialect, list[Row]]


def find_dialect(head: str, separator: str | None, lines_above: int) -> Found:
    """The dialect that fits a file's first lines, and the rows that it makes of them."""
    # Some programs end each line with semicolons, whatever sets its cells apart.
    fewest = min(map(len, re.findall(r"(?m)^.*[^;\n](;*)$", head)), default=0)
    line_end = ";" * fewest + "\n"

    def tried(separator: str) -> Found:
        dialect = Dialect(separator, "\n" if separator == ";" else line_end)
        return dialect, list(dialect.rows(dialect.standardised(head)[0], lines_above))

    if separator:
        return tried(separator)
    best = max(map(tried, SEPARATORS), key=lambda found: _fit(found[1]))
    return best if _fit(best[1]) else _spaced_or_single(tried(" "), tried(","))


def _spaced_or_single(spaced: Found, single: Found) -> Found:
    """With no other separator, the lines hold cells set apart by spaces, or else one column."""
    if len(spaced[1]) < 2 or not single[1] or single[1][-1].measured():
        return single
    first, *below = spaced[1]
    if len(first.cells) < 2 or _fit(below) < 0.9 * len(below):
        return single
    header_fits = usual_width(below) - len(first.cells) in (0, 1)  # R names one column fewer.
    if header_fits and below[-1].measured():
        warnings.warn("Spaces are taken to set the cells apart.", stacklevel=2)
        return spaced
    if header_fits or len(below) > FEW_ROWS:
        raise ValueError(
            "the lines may each be one text, or cells set apart by spaces: "
            "give --separator ',' for the first, or --separator ' ' for the second."
        )
    return single


def _fit(rows: Sequence[Row]) -> int:
    """How many rows a separator splits into the usual number of cells."""
    if all(row.reach() < 2 for row in rows):
        return 0
    width = usual_width(rows)
    return sum(len(row.cells) == width > 1 for row in rows)


def _is(pattern: str, text: str) -> bool:
    """`re.fullmatch`, many times faster."""
    return bool(pc.match_substring_regex(to_arrow([text]), f"^{pattern}$")[0].as_py())
