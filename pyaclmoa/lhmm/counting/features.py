"""From a table of mixed and missing values to rows that can be clustered."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import RandomState
from sklearn.metrics.pairwise import nan_euclidean_distances

from pyaclmoa.lhmm.arrays import Floats, Ints, in_blocks

MAX_CATEGORIES = 30
MAX_DONORS = 1_000


@dataclass(frozen=True)
class Features:
    """Numeric rows, the columns that they came from, and why each other column was left out."""

    rows: Floats
    used: list[str]
    left_out: dict[str, str]
    n_filled: int


def features(table: pd.DataFrame, rng: RandomState, set_aside: dict[str, str]) -> Features:
    """Numbers stay as they are, categories are one-hot, and gaps are filled from similar rows."""
    if len(table) < 2:
        raise ValueError(f"Clustering needs at least 2 rows, and the table has {len(table)}.")
    reasons = {name: reason_to_leave_out(table[name]) for name in table.columns}
    left_out = set_aside | {name: why for name, why in reasons.items() if why}
    used = [name for name in table.columns if name not in left_out]
    if not used:
        if "constant" in left_out.values():
            return Features(np.zeros((len(table), 1)), [], left_out, 0)
        listed = ", ".join(f"{name!r} ({why})" for name, why in left_out.items())
        raise ValueError(f"No column is left to cluster: {listed}. Give numbers or categories.")
    rows = filled(np.hstack([encode(table[name]) for name in used]), rng)
    n_filled = sum(int(table[name].isna().sum()) for name in used)
    return Features(rows, used, left_out, n_filled)


def reason_to_leave_out(column: pd.Series) -> str | None:
    values = column.dropna()
    if values.empty:
        return "empty"
    if (values == values.iloc[0]).all():
        return "constant"
    if pd.api.types.is_datetime64_any_dtype(values):
        return "dates"
    if not pd.api.types.is_numeric_dtype(values):
        return None
    if np.isinf(values).any():
        row = np.flatnonzero(np.isinf(column))[0] + 1
        raise ValueError(
            f"Column {column.name!r} is infinite in row {row}. Empty the cell or ignore the column."
        )
    return None


def encode(column: pd.Series) -> Floats:
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy(np.float64)[:, None]
    common = column.value_counts().index[:MAX_CATEGORIES]
    flags = np.column_stack([column == category for category in common])
    return np.where(column.isna().to_numpy()[:, None], np.nan, flags)


def filled(rows: Floats, rng: RandomState) -> Floats:
    """Copy each missing value from the nearest row that has it.

    A column's mean would pile the rows with gaps onto one line, and make a cluster of them.
    """
    gaps = np.isnan(rows)
    if not gaps.any():
        return rows
    scaled = (rows - np.nanmean(rows, axis=0)) / np.maximum(np.nanstd(rows, axis=0), 1e-300)
    complete = rows.copy()
    for j in np.flatnonzero(gaps.any(axis=0)):
        donors = rng.permutation(np.flatnonzero(~gaps[:, j]))[:MAX_DONORS]
        complete[gaps[:, j], j] = rows[donors[nearest(scaled[gaps[:, j]], scaled[donors], rng)], j]
    return complete


def nearest(rows: Floats, donors: Floats, rng: RandomState) -> Ints:
    """For each row, the donor nearest in the columns that both have. Chance breaks ties."""

    def choose(block: Floats) -> Ints:
        distances = np.nan_to_num(nan_euclidean_distances(block, donors), nan=1e6)
        chosen: Ints = (distances + 1e-6 * rng.random(distances.shape)).argmin(axis=1)
        return chosen

    return in_blocks(choose, rows)
