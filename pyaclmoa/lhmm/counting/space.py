"""The space in which chains are fitted: comparable units, no lattices, few dimensions."""

import numpy as np
from numpy.random import RandomState
from sklearn.decomposition import PCA

from pyaclmoa.lhmm.arrays import Floats, smallest_cluster

MAX_DIMENSIONS = 20
UNLIKE_UNITS = 10.0
FEW_DISTINCT_ROWS = 20


class Space:
    """Maps rows to points of mean variance 1. It is learnt from a sample of the rows."""

    def __init__(self, rows: Floats, rng: RandomState) -> None:
        self.low, self.high = fences(rows)
        rows = np.clip(rows, self.low, self.high)
        self.centre = np.median(rows, axis=0)
        self.units = units(rows)
        self.steps = lattice_steps(rows)
        self.two_valued = np.array([len(np.unique(column)) == 2 for column in rows.T])
        scaled = (rows - self.centre) / self.units
        varying = self.high > self.low
        self.axes: Floats = np.eye(len(varying))[:, varying]
        if not varying.any():
            self.axes = np.zeros((len(varying), 1))
            return
        if varying.sum() > MAX_DIMENSIONS:
            principal = PCA(min(MAX_DIMENSIONS, len(rows)), random_state=rng).fit(scaled)
            self.axes = principal.components_.T
        self.axes /= np.sqrt((scaled @ self.axes).var(axis=0).mean())

    def __call__(self, rows: Floats) -> Floats:
        return (np.clip(rows, self.low, self.high) - self.centre) / self.units @ self.axes

    def jittered(self, rows: Floats, rng: RandomState) -> Floats:
        """The points of rows spread over their lattice cells, lest each value be a cluster.

        Two-valued columns are blurred further, so that it takes several of them, in agreement,
        to part two clusters. Otherwise every category would be one.
        """
        noise = np.where(
            self.two_valued, rng.normal(0, 0.6, rows.shape), rng.uniform(-0.5, 0.5, rows.shape)
        )
        return self(rows) + noise * self.steps / self.units @ self.axes


def fences(rows: Floats) -> tuple[Floats, Floats]:
    """Bounds that no cluster crosses, and that keep a wild value from setting the scale."""
    stray = min(smallest_cluster(len(rows)) // 2, len(rows) // 10)
    low, high = np.sort(rows, axis=0)[[stray, -1 - stray]]
    return low - (high - low), high + (high - low)


def occupied_width(column: Floats) -> float:
    """The length that a column's values fill: the exponential of their entropy, by spacings.

    Unlike a standard deviation it leaves out the gaps between clusters, so dividing by it does
    not shrink the very columns that separate them.
    """
    values = np.unique(column)
    if len(values) < 2:
        return 0.0
    lag = int(np.sqrt(len(values)) / 2) or 1
    return float(len(values) / lag * np.median(values[lag:] - values[:-lag]))


def units(rows: Floats) -> Floats:
    """What to divide each column by: one number for all, unless their widths are far apart."""
    widths = np.array([occupied_width(column) for column in rows.T])
    widest = widths.max() or 1.0
    widths[widths == 0] = widest
    if widest <= UNLIKE_UNITS * widths.min():
        return np.full_like(widths, widest)
    # A long, thin tail fills little width, and would outweigh every other column.
    scales: Floats = np.maximum(widths, rows.std(axis=0))
    return scales


def lattice_steps(rows: Floats) -> Floats:
    """The step of each column that is counted, coded or rounded, and 0 for the others."""
    n_distinct = len(np.unique(rows, axis=0))

    def step(column: Floats) -> float:
        gaps = np.diff(np.unique(column))
        if len(gaps) == 0:
            return 0.0
        tied = len(gaps) + 1 < n_distinct / 2
        regular = len(gaps) >= 4 and np.median(gaps) < 1.5 * gaps.min()
        return float(np.median(gaps)) if tied or regular else 0.0

    return np.array([step(column) for column in rows.T])


def without_copies(rows: Floats) -> Floats:
    """Thin a table whose rows are mostly repeated, since a copy is no new evidence.

    Repeats are kept where they are the data: on a lattice, or among a handful of distinct rows.
    """
    distinct, counts = np.unique(rows, axis=0, return_counts=True)
    copies = np.median(counts)
    if copies == 1 or len(distinct) <= FEW_DISTINCT_ROWS:
        return rows
    if lattice_steps(distinct)[np.ptp(distinct, axis=0) > 0].all():
        return rows
    return np.repeat(distinct, np.ceil(counts / copies).astype(int), axis=0)
