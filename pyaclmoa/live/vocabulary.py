"""Append-only dictionaries of categories and classes."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyaclmoa.streams.columns.classes import as_number, folded
from pyaclmoa.streams.columns.missing import category


def plain(value: Any) -> Any:
    """A category, class or key as a value that JSON holds, or None if it is missing."""
    if isinstance(value, str):
        return category(str(value))
    if not pd.api.types.is_scalar(value):
        raise ValueError(f"{value!r} is not a single value: give a text or a number.")
    if pd.isna(value):
        return None
    value = value.item() if isinstance(value, np.number | np.bool_) else value
    if isinstance(value, float) and value.is_integer():  # pandas makes floats of ints near a gap.
        return int(value)
    return value if isinstance(value, int | float) else str(value)


def map_distinct(function: Callable[[Any], Any], values: Sequence[Any]) -> list[Any]:
    try:
        results = {value: function(value) for value in set(values)}
    except TypeError:  # A cell holds a list or the like, which the function may explain.
        return list(map(function, values))
    return list(map(results.__getitem__, values))


class Vocabulary:
    """Values in the order of their codes. A number and its text are the same value."""

    def __init__(self) -> None:
        self.values: list[Any] = []
        self.codes: dict[str, int] = {}

    def extend(self, values: Iterable[Any], most: float = math.inf) -> list[Any]:
        """Add the values that are new, up to `most` in all, and return them."""
        known = len(self.values)
        for value in values:
            if value is not None and str(value) not in self.codes and len(self.values) < most:
                self.codes[str(value)] = len(self.values)
                self.values.append(value)
        return self.values[known:]

    def encode(self, values: Sequence[Any]) -> list[float]:
        """The codes; NaN for a value that is missing or has none."""
        return map_distinct(
            lambda v: math.nan if v is None else self.codes.get(str(v), math.nan), values
        )

    def spelling_of(self, label: Any) -> Any:
        """The known class that a person meant by this label, or the label itself if it is new."""
        if str(label) in self.codes:
            return self.values[self.codes[str(label)]]
        alike = [known for known in self.values if folded(known) == folded(label)]
        equal = [known for known in self.values if as_number(known) == as_number(label)]
        meant = alike or [known for known in equal if not isinstance(known, str)]
        if len(meant) == 1:
            return meant[0]
        if alike or equal:
            raise ValueError(
                f"The label {label!r} may mean the class {(alike or equal)[0]!r}: spell it the "
                "same, or declare it as a class of its own with classes= (--classes)."
            )
        return label
