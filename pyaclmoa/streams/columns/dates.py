"""Dates and times as people write them, as milliseconds since 1970 UTC."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pyaclmoa.streams.columns.cells import Cells, Misfit, to_numpy
from pyaclmoa.streams.columns.missing import is_missing
from pyaclmoa.streams.stream import Block

_MONTH = (
    r"(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    r"|oct(ober)?|(nov|dec)(ember)?)\.?"
)
_DAY = "|".join(
    [
        r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d{4}-(0\d|1[012])",
        r"\d\d?[-/.] ?\d\d?[-/.] ?\d{4}|\d\d?[-/]\d\d?[-/]\d\d|\d\d\.\d\d\.\d\d",
        rf"(\d\d?(st|nd|rd|th|\.)?|\d{{4}})[-/ ]?{_MONTH}[-/, ]*(\d{{4}}|\d\d?)",
        rf"{_MONTH}[-/ ](\d\d?(st|nd|rd|th)?[-/, ]+)?\d{{4}}",
    ]
)
LOOKS_LIKE_DATE = re.compile(
    rf"(?i)(((mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?P<day>{_DAY})([T, ]+(?=\d)|$))?"
    r"(?P<time>\d\d?:\d\d.{0,30})?"
)
_TIME = re.compile(
    r"(?i)(?P<hour>[01]?\d|2[0-4]):(?P<minute>[0-5]\d)(:(?P<second>[0-5]\d)([.,](?P<part>\d+))?)?"
    r"\s?(?P<half>[ap]m)?\s?(z|utc|gmt)?((?P<sign>[-+])(?P<hours>\d\d):?(?P<minutes>\d\d)?)?"
)
_YEAR_LAST = r"^(\d\d)[-/.](\d\d)[-/.](\d{4})"
_CLEAR_ORDERS = ["%Y %m %d", "%Y %m", "%d %b %Y", "%d %b %y", "%b %d %Y", "%Y %b %d", "%b %Y"]


def parse_dates(cells: Cells, day_first: bool) -> Block:
    """A time with no zone is in UTC, and one with no day is on 1970-01-01."""
    if (parsed := _arrow_dates(cells.text(), day_first)) is not None:
        return parsed
    codes, values = cells.distinct
    moments = np.full(len(values), np.nan)
    for code, value in enumerate(values):
        if not is_missing(value):
            try:
                moments[code] = moment_of(str(value), day_first)
            except ValueError:
                raise Misfit(cells.first_row(code), "is not a date") from None
    return np.asarray(moments[codes])


def _arrow_dates(text: Any, day_first: bool) -> Block | None:
    """The fast way, if every cell is empty or in ISO 8601, once 31/01/2024 is turned round."""
    filled = pc.binary_length(text).cast(pa.bool_())
    dates = text.filter(filled)
    if len(dates) and re.match(_YEAR_LAST, dates[0].as_py()):
        year_first = r"\3-\2-\1" if day_first else r"\3-\1-\2"
        dates = pc.replace_substring_regex(dates, _YEAR_LAST, year_first)
    for iso in (pa.timestamp("us"), pa.timestamp("us", "UTC")):
        with suppress(pa.ArrowInvalid):
            dates[:1].cast(iso)  # Failing on every cell would be slow.
            moments = np.full(len(text), np.nan)
            moments[to_numpy(filled)] = to_numpy(dates.cast(iso).cast(pa.int64())) // 1000
            return moments
    return None


def moment_of(text: str, day_first: bool) -> float:
    if not (parts := LOOKS_LIKE_DATE.fullmatch(text)):
        raise ValueError(text)
    day, time = parts["day"], parts["time"]
    if not day and "-" in time:  # A span such as 10:00-11:00, not a time zone.
        raise ValueError(text)
    return (_midnight(day, day_first) if day else 0) + (_since_midnight(time) if time else 0)


@lru_cache(1 << 14)
def _midnight(day: str, day_first: bool) -> float:
    # Only the numbers and the start of a month's name count: not separators, nor the th of 4th.
    words = " ".join(re.findall(r"(?i)\d+|(?<![a-z])[a-z]{3}", day))
    order = "%d %m" if day_first else "%m %d"
    for form in [*_CLEAR_ORDERS, f"{order} %Y", f"{order} %y"]:
        with suppress(ValueError):
            return 1000 * datetime.strptime(words, form).replace(tzinfo=UTC).timestamp()
    raise ValueError(day)


@lru_cache(1 << 14)
def _since_midnight(time: str) -> int:
    if not (parts := _TIME.fullmatch(time)):
        raise ValueError(time)
    hour, minute, second, zone_hours, zone_minutes = (
        int(parts[name] or 0) for name in ("hour", "minute", "second", "hours", "minutes")
    )
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"].lower() == "pm")
    ahead = (60 * zone_hours + zone_minutes) * (-1 if parts["sign"] == "-" else 1)
    milliseconds = int(f"{parts['part'] or ''}000"[:3])
    return 1000 * (60 * (60 * hour + minute - ahead) + second) + milliseconds
