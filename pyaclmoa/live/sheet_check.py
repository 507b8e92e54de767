"""Tell whether a sheet's lines are the rows that their ids name.

A spreadsheet rounds numbers and respells dates, truths and codes. So a cell counts against its
line only if nothing of that kind could have made it from the stored value.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from decimal import Decimal, InvalidOperation
from typing import Any

import pandas as pd

from pyaclmoa.live.frames import cells_by_name
from pyaclmoa.live.project import Project
from pyaclmoa.live.vocabulary import plain, shortest_number
from pyaclmoa.spreadsheet import is_error_value
from pyaclmoa.streams.columns.dates import LOOKS_LIKE_DATE, moment_of
from pyaclmoa.streams.columns.missing import is_missing
from pyaclmoa.streams.columns.numbers import LOOKS_LIKE_NUMBER, MINUS
from pyaclmoa.streams.reading import quote

MINUTE, DAY = 60_000, 86_400_000
CENTURY = 36_525 * DAY
SPREADSHEET_DAY_OF_1970 = 25_569
# A spreadsheet keeps 15 digits of a whole number, and a float32 about 7 of any other.
WHOLE_TOLERANCE, FRACTION_TOLERANCE = 1e-14, 2e-7
# What a spreadsheet makes of a code such as 1-2 or SEPT2.
_DAY_AND_MONTH = re.compile(r"(?i)\d\d?[-. /]+[a-z]{3}\.?|[a-z]{3}[-. /]+\d\d?")


def require_same_rows(
    project: Project,
    sheet: str,
    cells: Mapping[str, Sequence[Any]],
    lines: Sequence[int],
    ids: list[int],
) -> None:
    stored = cells_by_name(project.schema.fields, project.rows(ids))
    dates = {field.name for field in project.schema.fields if field.kind == "date"}
    first: tuple[int, str] | None = None
    for name in filter(stored.__contains__, cells):  # Another handle may just have dropped one.
        column = cells[name]
        agree = _same_moment if name in dates else _same_value
        for row, (line, value) in enumerate(
            zip(lines[: first and first[0]], stored[name], strict=False)
        ):
            cell = column[line]
            if _tells_nothing(cell) or cell == value or agree(value, cell):
                continue
            first = row, name
            break
    if first:
        row, name = first
        value = stored[name][row]
        value = pd.Timestamp(value, unit="ms") if name in dates and _is_number(value) else value
        subject = f"request {ids[row]}" if ids[row] >= 0 else "its row"
        raise ValueError(
            f"{sheet} has {quote(cells[name][lines[row]])} in {quote(name)} for {subject}, which "
            f"has {'nothing' if value is None else quote(plain(value))} there, so nothing was "
            "changed. Is it another project's sheet, or was it sorted without its request_id "
            "column? If its ids are right, keep only request_id and label."
        )


def _tells_nothing(cell: Any) -> bool:
    if isinstance(cell, str):
        return is_missing(cell) or is_error_value(cell)
    return not pd.api.types.is_scalar(cell) or bool(pd.isna(cell))


def _same_value(value: Any, cell: Any) -> bool:
    if value is None:
        return False
    with suppress(ValueError, TypeError):
        if isinstance(value, float) and float(cell) == value:  # By far the commonest case.
            return True
    stored, shown = (unicodedata.normalize("NFC", str(each)).strip() for each in (value, cell))
    if LOOKS_LIKE_NUMBER.fullmatch(stored) and LOOKS_LIKE_NUMBER.fullmatch(shown):
        exact = [number for number, _ in _readings(stored, "." if _is_number(value) else ".,")]
        return any(_rounds_to(number, *each) for number in exact for each in _readings(shown))
    if moments := _moments(stored):
        return any(_same_moment(moment, cell) for moment in moments)
    if (truth := shortest_number(stored)) and truth == shortest_number(shown):
        return True
    became_date = _DAY_AND_MONTH.fullmatch(shown) or LOOKS_LIKE_DATE.fullmatch(shown)
    return _skeleton(stored, shown) == _skeleton(shown, stored) or bool(
        became_date and re.search(r"\d", stored)
    )


def _same_moment(value: Any, cell: Any) -> bool:
    if not _is_number(value):
        return _same_value(value, cell)
    if isinstance(cell, datetime):
        cell = pd.Timestamp(cell).isoformat()
    text = str(cell).strip()
    if LOOKS_LIKE_NUMBER.fullmatch(text) and not LOOKS_LIKE_DATE.fullmatch(text):
        serial = value / DAY + SPREADSHEET_DAY_OF_1970
        return any(abs(serial - number) < max(unit, 1e-5) for number, unit in _readings(text))
    parts = LOOKS_LIKE_DATE.fullmatch(text)
    if not parts:  # Perhaps in a language or a format that we do not read.
        return bool(re.search(r"\d", text))
    # A format may drop the seconds, the time, the day or the century.
    step = MINUTE if parts["time"] else DAY if len(re.findall(r"\w+", text)) > 2 else 31 * DAY
    gaps = [(value if parts["day"] else value % DAY) - moment for moment in _moments(text)]
    return any(-MINUTE < gap < step or gap % CENTURY < step for gap in gaps)


def _moments(text: str) -> list[float]:
    found = []
    for day_first in (True, False):
        with suppress(ValueError):
            found.append(moment_of(text, day_first))
    return found if text else []


def _readings(text: str, decimal_marks: str = ".,") -> Iterator[tuple[float, float]]:
    """The numbers that a text may stand for, each with the unit of its last digit."""
    sign = -1 if text.startswith(("-", "(", MINUS)) or re.search(r"[$€£¥₹]\s?-|-$", text) else 1
    for mark in decimal_marks:
        digits = re.sub(rf"(?i)^[^\d{mark}]+|[^\d{mark}e-]|-$", "", text).replace(mark, ".")
        with suppress(InvalidOperation):
            number = Decimal(digits)
            unit = float(Decimal(1).scaleb(int(number.as_tuple().exponent)))
            yield sign * float(number), unit
            if "%" in text:
                yield sign * float(number) / 100, unit / 100


def _rounds_to(exact: float, shown: float, unit: float) -> bool:
    tolerance = WHOLE_TOLERANCE if exact.is_integer() else FRACTION_TOLERANCE
    return abs(exact - shown) <= unit / 2 + tolerance * abs(exact)


def _skeleton(text: str, other: str) -> str:
    """A text's letters and digits. Only ASCII ones, if a wrong encoding has garbled either text."""
    is_garbled = re.search("[?\ufffdÃÂÐÑâ√]", text + other)
    return re.sub(r"[^a-z0-9]" if is_garbled else r"[\W_]", "", text.casefold())


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
