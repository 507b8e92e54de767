"""The space in which chains are fitted: comparable units, no lattices, few dimensions."""

import numpy as np
from numpy.random import RandomState
from scipy.special import boxcox1p
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import PowerTransformer

from pyaclmoa.lhmm.arrays import Flags, Floats, smallest_cluster
from pyaclmoa.lhmm.counting.relevance import MAX_COLUMNS, has_valley, unrelated_columns

# Tuned on the public and generated sets of scripts/ablate_clusters.py.
MAX_DIMENSIONS = 20
UNLIKE_UNITS = 10.0
BLUR = 0.6
SHORT_SCALE = 5

# For `without_copies`. These were set by hand, on small tables with repeated rows.
FEW_VALUES = 20
N_NEIGHBOURS = 8
APART = 2.0


class Space:
    """Maps rows to points of mean variance 1. It is learnt from a sample of the rows.

    `weights` say how much each column counts, once it is scaled. A `compact` space is for segments:
    it draws long tails in, and blurs short scales, lest one rating or code decide them.
    """

    def __init__(
        self,
        rows: Floats,
        rng: RandomState,
        weights: Floats | None = None,
        *,
        compact: bool = False,
        keep_unrelated: bool = False,
    ) -> None:
        self.low, self.high = fences(rows)
        rows = np.clip(rows, self.low, self.high)
        n_values = np.array([len(np.unique(column)) for column in rows.T])
        self.two_valued, varying = n_values == 2, (n_values > 1) & (rows.std(axis=0) > 0)
        self.blurred = n_values <= (SHORT_SCALE if compact else 2)
        self.unskewing = Unskewing(rows, varying & (n_values > 2) & compact, rng)
        rows = self.unskewing(rows)
        self.centre = np.median(rows, axis=0)
        self.steps = lattice_steps(rows)
        self.unrelated = np.zeros(len(varying), bool)
        if not keep_unrelated:
            noise = self.noise(rows, rng)
            self.unrelated[varying] = unrelated_columns(rows[:, varying], noise[:, varying])
        used = varying & ~self.unrelated
        self.is_wide = bool(used.sum() > MAX_DIMENSIONS)
        self.axes: Floats = np.zeros((len(used), 1))
        if not used.any():
            return
        scales = units(rows[:, used]) if weights is None else rows[:, used].std(0) / weights[used]
        scaled = (rows - self.centre)[:, used] / scales
        if self.is_wide:
            axes = PCA(min(MAX_DIMENSIONS, len(rows)), random_state=rng).fit(scaled).components_.T
        else:
            axes = np.eye(used.sum())
        self.axes = np.zeros((len(used), axes.shape[1]))
        self.axes[used] = axes / scales[:, None] / np.sqrt((scaled @ axes).var(axis=0).mean())

    def __call__(self, rows: Floats, flag_weight: float = 1) -> Floats:
        offsets = self.unskewing(np.clip(rows, self.low, self.high)) - self.centre
        return np.asarray(
            offsets @ (self.axes * np.where(self.two_valued, flag_weight, 1)[:, None])
        )

    def jittered(self, rows: Floats, rng: RandomState) -> Floats:
        """The points of rows spread over their lattice cells, lest each value be a cluster."""
        return np.asarray(self(rows) + self.noise(rows, rng) @ self.axes)

    def noise(self, rows: Floats, rng: RandomState) -> Floats:
        """Two-valued columns are blurred beyond their cells, or every category would be a cluster.

        It then takes several of them, in agreement, to part two clusters.
        """
        blurred, spread = rng.normal(0, BLUR, rows.shape), rng.uniform(-0.5, 0.5, rows.shape)
        return np.where(self.blurred, blurred, spread) * self.steps


class Unskewing:
    """Yeo and Johnson's power transform of the `allowed` columns, which keep their spread.

    One with a valley is left alone: its lesser peak is a segment, and no tail.
    """

    def __init__(self, rows: Floats, allowed: Flags, rng: RandomState) -> None:
        chosen = allowed & (len(allowed) <= MAX_COLUMNS)
        if chosen.any():
            untied = rows + rng.uniform(-0.5, 0.5, rows.shape) * lattice_steps(rows)
            chosen &= [not has_valley(column) for column in untied.T]
        self.chosen, columns = chosen, rows[:, chosen]
        if chosen.any():
            self.means, self.spreads = columns.mean(axis=0), columns.std(axis=0)
            self.powers = PowerTransformer().fit((columns - self.means) / self.spreads).lambdas_
            bent = self.bent(columns)
            self.centres, self.scales = bent.mean(axis=0), self.spreads / bent.std(axis=0)

    def __call__(self, rows: Floats) -> Floats:
        if self.chosen.any():
            rows = rows.copy()
            rows[:, self.chosen] = (self.bent(rows[:, self.chosen]) - self.centres) * self.scales
        return rows

    def bent(self, columns: Floats) -> Floats:
        """All columns in one call, which on small blocks is far quicker than the transformer."""
        scores = (columns - self.means) / self.spreads
        powers = np.where(scores < 0, 2 - self.powers, self.powers)
        return np.asarray(np.copysign(boxcox1p(abs(scores), powers), scores))


def fences(rows: Floats) -> tuple[Floats, Floats]:
    """Bounds that no cluster crosses, and that keep a wild value from setting the scale."""
    stray = min(smallest_cluster(len(rows)) // 2, len(rows) // 10)
    low, high = np.sort(rows, axis=0)[[stray, -1 - stray]]
    return low - (high - low), high + (high - low)


def units(rows: Floats) -> Floats:
    """What to divide each column by: one number for all, unless their spreads are far apart.

    A rare flag has little spread, and its jitter would drown the rest: half its step is its least.
    """
    spreads: Floats = np.maximum(rows.std(axis=0), lattice_steps(rows) / 2)
    widest = spreads.max() or 1.0
    spreads[spreads == 0] = widest
    return spreads if widest > UNLIKE_UNITS * spreads.min() else np.full_like(spreads, widest)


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
    """Thin out repeated rows, such as a default value, since a copy is no new evidence.

    A row keeps about as many copies as its neighbours have. Repeats stay where they are the data:
    among columns with few values, and at a point that stands far from all others.
    """
    distinct, counts = np.unique(rows, axis=0, return_counts=True)
    if counts.max() == 1 or max(len(np.unique(column)) for column in distinct.T) <= FEW_VALUES:
        return rows
    if not lattice_steps(distinct)[np.ptp(distinct, axis=0) > 0].all():
        counts = np.ceil(counts / np.median(counts)).astype(int)
    neighbours = NearestNeighbors(n_neighbors=N_NEIGHBOURS).fit(distinct / units(distinct))
    distances, near = neighbours.kneighbors()
    is_apart = distances[:, 0] > APART * np.median(distances[near, -1], axis=1)
    usual = np.ceil(2 * np.median(counts[near], axis=1)).astype(int)
    return np.repeat(distinct, np.where(is_apart, counts, np.minimum(counts, usual)), axis=0)
