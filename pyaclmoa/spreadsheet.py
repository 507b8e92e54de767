"""CSV for people: users' text must not run as a formula when they open it."""

import csv
import re
from collections.abc import Iterable
from typing import TextIO

_FORMULA = re.compile(r"'*[\s]*[=+\-@]|'*[\t\r]")
_ERROR_VALUE = re.compile(r"#(N/A|NV|DIV/0!|[A-Z]+[!?]|#+)|Err:\d{3}")
_NEGATIVE_NUMBER = re.compile(r"-(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def protect(cell: object) -> object:
    """Put the apostrophe that marks text before anything a spreadsheet would evaluate."""
    risky = isinstance(cell, str) and _FORMULA.match(cell) and not _NEGATIVE_NUMBER.fullmatch(cell)
    return f"'{cell}" if risky else cell


def unprotect(cell: str) -> str:
    """The text that `protect` was given, whether or not a spreadsheet kept the apostrophe."""
    return cell[1:] if protect(cell[1:]) == cell else cell


def is_error_value(cell: object) -> bool:
    """Whether a cell holds what a spreadsheet shows for a failed formula, such as #N/A."""
    return isinstance(cell, str) and _ERROR_VALUE.fullmatch(cell.strip()) is not None


def write_rows(file: TextIO, rows: Iterable[Iterable[object]]) -> None:
    csv.writer(file, lineterminator="\n").writerows(map(protect, row) for row in rows)
