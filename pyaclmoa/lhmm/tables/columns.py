"""What each column of a table is, as far as clustering goes."""

from collections.abc import Hashable
from typing import Literal

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from pyaclmoa.streams.columns.looks import VALUES_WEIGHED, by_its_numbers, by_its_words
from pyaclmoa.streams.columns.schema import Field

Kind = Literal["number", "category", "flag", "text", "identifier", "dates", "constant", "empty"]


def kind_of(column: pd.Series) -> Kind:
    """A flag has one value and blanks, as a basket's item has. Ids and text go by `read`'s rule."""
    values = column.dropna()
    if values.empty:
        return "empty"
    if is_dated(values):
        return "dates"
    if (values == values.iloc[0]).all():
        return "constant" if len(values) == len(column) else "flag"
    if isinstance(values.dtype, pd.CategoricalDtype) or pd.api.types.is_bool_dtype(values):
        return "category"
    field, first = Field(str(column.name)), values.iloc[:VALUES_WEIGHED]
    if is_numeric_dtype(values):
        are_whole = np.isfinite(first).all() and (first % 1 == 0).all()
        is_id = are_whole and by_its_numbers(field, list(map(int, first))).role == "shown"
        return "identifier" if is_id else "number"
    field = by_its_words(field, set(map(str, first)), len(first))
    if field.role == "shown":
        return "identifier"
    return "text" if field.kind == "text" else "category"


def is_dated(column: pd.Series) -> bool:
    return is_datetime64_any_dtype(column) or isinstance(column.dtype, pd.PeriodDtype)


def clock_of(table: pd.DataFrame) -> Hashable | None:
    """The column that tells the time: dates in order, or else numbers such as years."""
    dated = [name for name, column in table.items() if is_dated(column)]
    for name in dated:
        times = table[name].dropna()
        if times.nunique() > 1 and (times.is_monotonic_increasing or times.is_monotonic_decreasing):
            return name
    numbers = table.select_dtypes("number")
    ticking = [name for name, column in numbers.items() if numbers.shape[1] > 1 and ticks(column)]
    return min(ticking, key=lambda name: table[name].min() <= 1, default=None)  # Row numbers last.


def ticks(column: pd.Series) -> bool:
    """Whether the numbers always move one way, and nearly always by the same step."""
    steps = np.diff(column.to_numpy(np.float64, na_value=np.nan))
    in_order = (steps > 0).all() or (steps < 0).all()
    return bool(in_order and np.isclose(steps, np.median(steps), rtol=0.15).mean() > 0.75)
