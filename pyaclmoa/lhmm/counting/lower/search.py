"""Sizing the bank: start with too many chains, merge down to one, and score each size by BIC."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import get_args

import numpy as np
from numpy.random import RandomState
from sklearn.cluster import kmeans_plusplus
from sklearn.metrics import pairwise_distances_argmin

from pyaclmoa.lhmm.arrays import Floats, Ints, indicators, normalise
from pyaclmoa.lhmm.counting.lower.chains import Bank, Family, monomials

# Tuned on the public and generated sets of scripts/ablate_clusters.py.
MIN_CHAIN_ROWS = 2.5
STEPS_PER_SIZE = 3
STEPS_TO_POLISH = 20


@dataclass(frozen=True)
class Fit:
    """A bank, how well it explains the points, and the moments from which EM would go on."""

    bank: Bank
    family: Family
    log_likelihood: float
    moments: Floats

    @property
    def n_parameters(self) -> int:
        k, d = len(self.bank), len(self.bank.means[0])
        n_shapes = 1 if self.family.startswith("tied") else k
        return k - 1 + k * d + n_shapes * (d * (d + 1) // 2 if self.family.endswith("full") else 1)

    @property
    def bic(self) -> float:
        return float(self.n_parameters * np.log(self.bank.sizes.sum()) - 2 * self.log_likelihood)


class Search:
    """Fits banks of every size and covariance family to one set of points."""

    def __init__(self, points: Floats) -> None:
        self.d = points.shape[1]
        self.terms = monomials(points)

    def restarts(self, guide: Floats, k: int, count: int, rng: RandomState) -> list[list[Fit]]:
        """Runs from partitions of `guide`.

        The first is coarse: it starts from `k` chains and tries every family. The rest try its
        two best families, start nearer its best size and skip no size around it.
        """
        first = self.run(scatter_seeds(guide, k, rng), get_args(Family), aim=0)
        aim = len(first[0].bank)
        families = [*dict.fromkeys(fit.family for fit in first)][:2]
        starts = (scatter_seeds(guide, min(k, 2 * aim + 4), rng) for _ in range(count - 1))
        return [first, *(self.run(start, families, aim) for start in starts)]

    def run(self, start: Ints, families: Iterable[Family], aim: int) -> list[Fit]:
        """Every fit on the way down from the partition `start`, the best BIC first."""
        fits = (fit for family in families for fit in self.descend(start, family, aim))
        return sorted(fits, key=lambda fit: fit.bic)

    def descend(self, start: Ints, family: Family, aim: int) -> Iterator[Fit]:
        fit = self.train(self.moments(start), family, STEPS_PER_SIZE)
        yield fit
        while (k := len(fit.bank)) > 1:
            n_merges = max(1, min(k // 6, abs(k - aim) // 3))
            fit = self.train(merge_cheapest(fit, n_merges), family, STEPS_PER_SIZE)
            yield fit

    def polish(self, fit: Fit) -> Fit:
        return self.train(fit.moments, fit.family, STEPS_TO_POLISH)

    def moments(self, labels: Ints) -> Floats:
        return np.asarray(indicators(labels) @ self.terms.T)

    def train(self, moments: Floats, family: Family, steps: int) -> Fit:
        for _ in range(steps):
            viable = moments[:, 0] >= min(MIN_CHAIN_ROWS, moments[:, 0].max())
            bank = Bank.estimate(moments[viable], self.d, family)
            shares, log_densities = normalise(bank.log_joint(self.terms))
            moments = shares @ self.terms.T
        return Fit(bank, family, log_densities.sum(), moments)


def scatter_seeds(points: Floats, k: int, rng: RandomState) -> Ints:
    """A partition around `k` well-spread points."""
    seeds, _ = kmeans_plusplus(points, max(k, 1), random_state=rng)
    nearest: Ints = pairwise_distances_argmin(points, seeds)
    return nearest


def merge_cheapest(fit: Fit, n_merges: int) -> Floats:
    """The moments after merging the disjoint pairs that lose least likelihood."""
    first, second = np.triu_indices(len(fit.bank), 1)
    order = np.argsort(merge_losses(fit, first, second), kind="stable")
    merges: dict[int, int] = {}
    for a, b in zip(first[order], second[order], strict=True):
        if {a, b}.isdisjoint({*merges, *merges.values()}):
            merges[a] = b
            if len(merges) == n_merges:
                break
    moments = fit.moments.copy()
    moments[list(merges)] += moments[list(merges.values())]
    return np.delete(moments, list(merges.values()), axis=0)


def merge_losses(fit: Fit, first: Ints, second: Ints) -> Floats:
    """For each pair of chains, a number that grows with the likelihood lost by merging them."""
    sizes, means, shapes = fit.bank.sizes, fit.bank.means, fit.bank.covariances
    totals = sizes[first] + sizes[second]
    gaps = (means[first] - means[second]) * np.sqrt(sizes[first] * sizes[second] / totals)[:, None]
    if fit.family.startswith("tied"):
        ward: Floats = (gaps @ np.linalg.inv(shapes[0]) * gaps).sum(axis=1)
        return ward
    if fit.family == "spherical":  # One variance says it all, so work in one dimension.
        shapes, gaps = shapes[:, :1, :1], np.sqrt((gaps**2).mean(axis=1, keepdims=True))
    scatters = sizes[:, None, None] * shapes
    joined = scatters[first] + scatters[second] + gaps[:, :, None] * gaps[:, None, :]
    before: Floats = sizes * np.linalg.slogdet(shapes).logabsdet
    after: Floats = totals * np.linalg.slogdet(joined / totals[:, None, None]).logabsdet
    return np.subtract(after, before[first] + before[second])
