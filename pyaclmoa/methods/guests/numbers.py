"""Rows as a matrix, for the methods that take nothing else."""

from typing import Any

import numpy as np

from pyaclmoa.methods.guests.rows import GuestRows
from pyaclmoa.streams import Block

MOST_CATEGORIES = 50


class Numbers:
    """Gives a column to each of the first 50 categories of a column, and fills gaps with means."""

    def __init__(self, fills_gaps: bool = True) -> None:
        self._fills_gaps = fills_gaps
        self._sums, self._counts = np.zeros(1), np.zeros(1)

    def learn(self, rows: GuestRows) -> None:
        """Count these rows in the means."""
        self._sums = self._sums + np.nansum(rows.rows.block, axis=0)
        self._counts = self._counts + np.isfinite(rows.rows.block).sum(axis=0)

    def of(self, rows: GuestRows) -> Block:
        """The columns that are neither text nor sparse, then any embedding."""
        block, columns = rows.rows.block, rows.dense_columns
        means = self._sums / np.maximum(self._counts, 1)
        filled = np.where(np.isnan(block), means, block) if self._fills_gaps else block
        parts: list[Any] = [filled[:, [column.kind != "nominal" for column in columns]]]
        for place, column in enumerate(columns):
            if column.kind == "nominal":
                parts.append(block[:, [place]] == range(len(column.categories[:MOST_CATEGORIES])))
        embeddings = [] if rows.rows.embeddings is None else [rows.rows.embeddings]
        return np.hstack([*parts, *embeddings], dtype=float)
