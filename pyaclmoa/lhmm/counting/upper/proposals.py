"""What the upper layer hands back: rival ways to read the chains as clusters."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Protocol, Self

import numpy as np

from pyaclmoa.lhmm.arrays import Floats, Ints, indicators, normalise
from pyaclmoa.lhmm.counting.lower.chains import Bank, monomials
from pyaclmoa.lhmm.counting.lower.search import Fit

MAX_CANDIDATES = 5


class Candidate(NamedTuple):
    """A plausible number of clusters, and its share of the evidence, from 0 to 1."""

    n_clusters: int
    evidence: float


class Labeller(Protocol):
    """A fitted way to part points into clusters."""

    def probabilities(self, points: Floats) -> Floats:
        """Clusters by points."""

    def log_density(self, points: Floats) -> Floats: ...


@dataclass(frozen=True)
class Partition:
    """A bank, and the share of each chain (columns) that belongs to each cluster (rows)."""

    bank: Bank
    membership: Floats

    @classmethod
    def of_chains(cls, bank: Bank) -> Self:
        return cls(bank, np.eye(len(bank)))

    @classmethod
    def of_labels(cls, bank: Bank, points: Floats, labels: Ints) -> Self:
        counts = indicators(labels) @ bank.shares(points).T
        return cls(bank, counts / counts.sum(axis=0))

    def probabilities(self, points: Floats) -> Floats:
        """Clusters by points: the chains pass up their whole distribution, not only the winner."""
        return np.asarray(self.membership @ self.bank.shares(points))

    def log_density(self, points: Floats) -> Floats:
        return self.bank.log_density(points)

    def log_likelihoods(self, points: Floats) -> Floats:
        """Points by clusters."""
        shares, log_densities = normalise(self.bank.log_joint(monomials(points)))
        weights = self.membership @ np.exp(self.bank.log_weights)
        return np.asarray(np.log((self.membership @ shares).T / weights) + log_densities[:, None])


class Proposal(NamedTuple):
    """One way to cluster the points. Its labeller is built only if it is chosen."""

    n_clusters: int
    weight: float
    labeller: Callable[[], Labeller]

    def scaled(self, factor: float) -> Proposal:
        return self._replace(weight=self.weight * factor)


def chains_as_clusters(fit: Fit) -> Partition:
    return Partition.of_chains(fit.bank)


def chain_proposals(
    fits: Iterable[Fit], temperature: float, read: Callable[[Fit], Labeller] = chains_as_clusters
) -> list[Proposal]:
    """Read each size's best fit as one cluster a chain, weighted by exp(-BIC / temperature)."""
    best = {len(fit.bank): fit for fit in sorted(fits, key=lambda fit: -fit.bic)}.values()
    weights, _ = normalise(np.array([-fit.bic / temperature for fit in best]))
    return [
        Proposal(len(fit.bank), weight, partial(read, fit))
        for fit, weight in zip(best, weights, strict=True)
    ]


def rank(proposals: Iterable[Proposal]) -> list[Candidate]:
    """The counts with most weight behind them, the best first."""
    counts, weights, _ = zip(*proposals, strict=True)
    evidence = np.bincount(counts, weights) / sum(weights)
    best = np.argsort(-evidence, kind="stable")[:MAX_CANDIDATES]
    return [Candidate(int(k), float(evidence[k])) for k in best if evidence[k] > 0]
