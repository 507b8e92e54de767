"""The upper layer for rows in time order: the search for the number of regimes."""

from dataclasses import replace

import numpy as np
from numpy.random import RandomState
from scipy.ndimage import uniform_filter1d

from pyaclmoa.lhmm.arrays import Floats, Ints, indicators
from pyaclmoa.lhmm.counting.lower.chains import Bank, Family
from pyaclmoa.lhmm.counting.lower.search import MIN_CHAIN_ROWS, Fit, Search
from pyaclmoa.lhmm.counting.upper.proposals import Partition, Proposal, chain_proposals
from pyaclmoa.lhmm.counting.upper.regimes import Regimes

MAX_ROWS = 6_000
STRETCH_ROWS = 300
MAX_REGIMES = 24
N_RESTARTS = 2

# These were tuned on generated series.
SHORTEST_STAY = 8
ALIKE_DEVIATIONS = 1.5
RIVALS_WEIGHT = 0.9
RIVALS_TEMPERATURE = 10


def stretches(rows: Floats) -> Floats:
    """A sample that keeps the order: runs of consecutive rows, evenly spread."""
    if len(rows) <= MAX_ROWS:
        return rows
    starts = np.linspace(0, len(rows) - STRETCH_ROWS, MAX_ROWS // STRETCH_ROWS).astype(int)
    return np.concatenate([rows[start : start + STRETCH_ROWS] for start in starts])


class RegimeSearch(Search):
    """The same search, over regimes.

    What the past leaves unexplained changes with each step, so sums of it cannot be carried over.
    A fit's `moments` are its chains' shares of each point instead, which merge by adding too.
    """

    def __init__(self, points: Floats) -> None:
        super().__init__(points)
        self.points = points
        self.jump = Bank.estimate(self.terms.sum(axis=1)[None], self.d, "full")

    def moments(self, labels: Ints) -> Floats:
        return indicators(labels)

    def regimes(self, shares: Floats, family: Family) -> Regimes:
        return Regimes.estimate(self.points, shares + 1e-12, family, self.jump)

    def train(self, moments: Floats, family: Family, steps: int) -> Fit:
        for _ in range(steps):
            sizes = moments.sum(axis=1)
            regimes = self.regimes(moments[sizes >= min(MIN_CHAIN_ROWS, sizes.max())], family)
            shares, log_likelihood = regimes.posteriors(self.points)
            moments = shares[:-1]
        return Fit(regimes.partition.bank, family, log_likelihood, moments)


def read_ordered(points: Floats, rng: RandomState) -> list[Proposal]:
    search = RegimeSearch(points)

    def read(fit: Fit) -> Regimes:
        return search.regimes(fit.moments, fit.family)

    smoothed = uniform_filter1d(points, SHORTEST_STAY, axis=0)
    k = min(MAX_REGIMES, len(points) // (2 * SHORTEST_STAY))
    fits = [fit for restart in search.restarts(smoothed, k, N_RESTARTS, rng) for fit in restart]
    best = search.polish(min(fits, key=lambda fit: fit.bic))
    regimes = join_alike(read(best), points)
    rivals = chain_proposals(fits, RIVALS_TEMPERATURE, read)
    chosen = Proposal(len(regimes.partition.membership), 1.0, lambda: regimes)
    return [chosen, *(rival.scaled(RIVALS_WEIGHT) for rival in rivals)]


def flickers(groups: Proposal, points: Floats) -> bool:
    """Whether the rows leave most of the groups too soon for those to be regimes."""
    labels = groups.labeller().probabilities(points).argmax(axis=0)
    visits = np.bincount(labels[np.diff(labels, prepend=-1) != 0])
    return bool(np.median(np.bincount(labels) / np.maximum(visits, 1)) < SHORTEST_STAY / 2)


def join_alike(regimes: Regimes, points: Floats) -> Regimes:
    """Join chains that explain the rows better mixed than in turns, as in one skewed regime."""
    bank = regimes.partition.bank

    def grouped(groups: Ints) -> Regimes:
        return replace(regimes, partition=Partition(bank, indicators(groups)))

    groups = np.arange(len(bank))
    distances = bank.squared_distances(bank.means)
    for a, b in sorted(np.argwhere(distances < ALIKE_DEVIATIONS**2), key=lambda at: distances[*at]):
        if groups[a] != groups[b]:
            joined = np.where(groups == groups[a], groups[b], groups)
            groups = max(joined, groups, key=lambda each: grouped(each).posteriors(points)[1])
    return grouped(groups)
