"""The categories of a live column, whose spelling may change from one file to the next."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
import pandas as pd

from pyaclmoa.streams.columns.missing import category
from pyaclmoa.streams.reading import listing, quote

_NUMBER = re.compile(r"(?P<sign>-?)\+?0*(?P<whole>\d+)(?:\.(?P<part>\d*?)0*)?")
_TRUTHS = {"true": "1", "false": "0"}


def plain(value: Any) -> Any:
    """A category, class or key as a value that JSON holds, or None if it is missing."""
    if isinstance(value, str):
        return category(str(value))
    if type(value) is int:
        return value
    if not pd.api.types.is_scalar(value):
        raise ValueError(f"{value!r} is not a single value: give a text or a number.")
    if pd.isna(value):
        return None
    value = value.item() if isinstance(value, np.number | np.bool_) else value
    if isinstance(value, float) and value.is_integer():  # pandas makes floats of ints near a gap.
        return int(value)
    return value if isinstance(value, int | float) else str(value)


def shortest_number(value: Any) -> str | None:
    """The number or truth value that a value spells, as a spreadsheet or pandas would keep it."""
    text = str(value).lower()
    if number := _NUMBER.fullmatch(text):
        return number["sign"] + number["whole"] + (f".{number['part']}" if number["part"] else "")
    return _TRUTHS.get(text)


class Vocabulary:
    """Values in the order of their codes. A number and its text are the same value."""

    def __init__(self) -> None:
        self.values: list[Any] = []
        self.codes: dict[str, int] = {}
        self._by_number: defaultdict[str | None, list[Any]] = defaultdict(list)

    def extend(self, values: Iterable[Any], most: float = math.inf) -> list[Any]:
        """Add the values that are new, up to `most` in all, and return them."""
        known = len(self.values)
        for value in values:
            if value is not None and str(value) not in self.codes and len(self.values) < most:
                self.codes[str(value)] = len(self.values)
                self.values.append(value)
                if number := shortest_number(value):
                    self._by_number[number].append(value)
        return self.values[known:]

    def encode(self, values: Iterable[Any]) -> list[float]:
        """The codes; NaN for a value that is missing or has none."""
        return [math.nan if v is None else self.codes.get(str(v), math.nan) for v in values]

    def respelt(self, values: Collection[Any], column: str) -> list[Any]:
        """One table's distinct values, each as it is known if it is known in another spelling.

        Two spellings that the table holds side by side are two categories.
        """
        texts = set(map(str, values))
        return [
            value
            if value is None or str(value) in self.codes
            else self._meant(value, texts, column)
            for value in values
        ]

    def _meant(self, value: Any, beside: set[str], column: str) -> Any:
        alike = self._by_number.get(shortest_number(value), [])
        alike = [known for known in alike if str(known) not in beside and _may_be(value, known)]
        if len(alike) > 1:
            raise ValueError(
                f"{quote(value)} in the column {quote(column)} may be any of the categories "
                f"{listing(alike)}: give the column as text, spelt as before."
            )
        return alike[0] if alike else value


def _may_be(value: Any, known: Any) -> bool:
    """Whether one of two spellings of a number is what a program would make of the other."""
    texts = {str(value).lower(), str(known).lower()}
    if texts & _TRUTHS.keys() or not (isinstance(value, str) and isinstance(known, str)):
        return True
    # Between texts, 1.1 and 1.10 are versions or sections, and 01 and 001 are two codes.
    number = str(shortest_number(value))
    return "." not in number and not texts.isdisjoint({number, f"{number}.0"})
