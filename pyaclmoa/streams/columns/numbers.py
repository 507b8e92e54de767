"""Numbers as people write them, read exactly."""

import re
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pyaclmoa.streams.columns.cells import Cells, Misfit, to_numpy
from pyaclmoa.streams.columns.missing import is_missing
from pyaclmoa.streams.stream import Block

MINUS = "\N{MINUS SIGN}"
SPACERS = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}'\N{RIGHT SINGLE QUOTATION MARK}"
_DIGITS = "|".join(
    [
        r"\d+([.,]\d*)?|[.,]\d+",
        rf"\d{{1,3}}(,\d\d)*([,{SPACERS}]\d{{3}})+(\.\d*)?",
        rf"\d{{1,3}}([.{SPACERS}]\d{{3}})+(,\d*)?",
    ]
)
# Wider than what is read: 12% or $5 must get a message, and never become categories.
LOOKS_LIKE_NUMBER = re.compile(
    rf"(?i)[-+{MINUS}(]?(([$€£¥₹]\s?-?)?({_DIGITS})(e[-+]?\d+)?(\s?[%$€£¥₹])?[-)]?|inf|infinity)"
)


def parse_numbers(cells: Cells, decimal: str) -> Block:
    """The cells as floats, when `decimal` is the decimal mark and the other one marks thousands."""
    text = cells.text()
    if decimal == "." or not has_marks(text):
        with suppress(pa.ArrowInvalid):
            return _cast(text)
    text = pc.utf8_trim_whitespace(text)
    is_number = pc.match_substring_regex(text, _number_pattern(decimal))
    found = to_numpy(is_number)
    _require_missing(text.filter(pc.invert(is_number)), np.flatnonzero(~found))
    values = np.full(len(text), np.nan)
    values[found] = _cast(_plain(text.filter(is_number), decimal))
    return values


def has_marks(text: Any) -> bool:
    """Whether the choice of a decimal mark could matter."""
    data = text.buffers()[2].to_pybytes()
    return b"." in data or b"," in data


def _number_pattern(decimal: str) -> str:
    thousands = f"[{_other(decimal)}{SPACERS}]"
    whole = rf"(\d+|[1-9]\d{{0,2}}({thousands}\d{{3}})+)"
    return (
        rf"^(?i)[-+{MINUS}]?(({whole}([{decimal}]\d*)?|[{decimal}]\d+)(e[-+]?\d+)?|inf|infinity)$"
    )


def _plain(text: Any, decimal: str) -> Any:
    data = text.buffers()[2].to_pybytes()
    changes = {**dict.fromkeys(_other(decimal) + SPACERS, ""), decimal: ".", MINUS: "-"}
    for old, new in changes.items():
        if old != new and old.encode() in data:
            text = pc.replace_substring(text, old, new)
    return text


def _require_missing(text: Any, rows: Any) -> None:
    words = text.dictionary_encode()
    for code, word in enumerate(words.dictionary):
        if not is_missing(word.as_py()):
            raise Misfit(rows[np.argmax(to_numpy(words.indices) == code)], "is not a number")


def _other(decimal: str) -> str:
    return "," if decimal == "." else "."


def _cast(text: Any) -> Block:
    return to_numpy(text.cast(pa.float64()))
