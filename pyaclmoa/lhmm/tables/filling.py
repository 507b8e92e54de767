"""Missing values, copied from similar rows.

A column's mean would pile the rows with gaps onto one line, and make a cluster of them.
"""

import numpy as np
from numpy.random import RandomState
from sklearn.metrics.pairwise import nan_euclidean_distances

from pyaclmoa.lhmm.arrays import Floats, Ints, in_blocks, sample

MAX_DONORS = 1_000


class Donors:
    """A sample of rows to copy from. The one-hot columns of one of the `sources` go together."""

    def __init__(self, rows: Floats, sources: Ints) -> None:
        self.sources = sources
        with_each_column = rows[np.unique(np.isnan(rows).argmin(axis=0))]
        self.rows = np.vstack([sample(rows, 3 * MAX_DONORS, RandomState(0)), with_each_column])
        self.centre, spreads = np.nanmean(self.rows, axis=0), np.nanstd(self.rows, axis=0)
        self.spreads = np.where(spreads > 0, spreads, np.inf)

    def filled(self, rows: Floats) -> Floats:
        gaps = np.isnan(rows)
        if not gaps.any():
            return rows
        complete = rows.copy()
        for source in np.unique(self.sources[gaps.any(axis=0)]):
            columns = np.flatnonzero(self.sources == source)
            needy = np.flatnonzero(gaps[:, columns[0]])
            donors = self.rows[~np.isnan(self.rows[:, columns[0]])][:MAX_DONORS]
            chosen = self.nearest(rows[needy], donors)
            complete[np.ix_(needy, columns)] = donors[np.ix_(chosen, columns)]
        return complete

    def nearest(self, rows: Floats, donors: Floats) -> Ints:
        """For each row, the donor nearest in the columns that both have. Chance breaks ties."""
        rng, scaled = RandomState(0), (donors - self.centre) / self.spreads

        def choose(block: Floats) -> Ints:
            distances = nan_euclidean_distances((block - self.centre) / self.spreads, scaled)
            distances = np.nan_to_num(distances, nan=1e6) + 1e-6 * rng.random(distances.shape)
            chosen: Ints = distances.argmin(axis=1)
            return chosen

        return in_blocks(choose, rows)
