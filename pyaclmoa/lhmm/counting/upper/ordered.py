"""The upper layer for rows in time order: an HMM whose emissions are the chains' likelihoods."""

import numpy as np
from numpy.random import RandomState
from scipy.ndimage import uniform_filter1d

from pyaclmoa.lhmm.arrays import Floats, Ints, indicators, normalise
from pyaclmoa.lhmm.counting.lower.chains import Bank
from pyaclmoa.lhmm.counting.lower.search import Search
from pyaclmoa.lhmm.counting.upper.proposals import Partition, Proposal, chain_proposals, rank
from pyaclmoa.lhmm.layers.hmms import RowHMM, train

MAX_ROWS = 6_000
STRETCH_ROWS = 300
MAX_REGIMES = 24
TYPICAL_STAY = 50
SHORTEST_STAY = 8
ALIKE_DEVIATIONS = 1.5
N_RESTARTS = 2
RIVALS_WEIGHT = 0.9
RIVALS_TEMPERATURE = 10


def sticky_hmm(k: int) -> RowHMM:
    """An HMM that stays in a state for about `TYPICAL_STAY` rows, then moves to any."""
    hmm = RowHMM(k, params="t", init_params="", implementation="scaling")
    hmm.startprob_ = np.full(k, 1 / k)
    hmm.transmat_ = (1 - 1 / TYPICAL_STAY) * np.eye(k) + 1 / TYPICAL_STAY / k
    return hmm


def stretches(rows: Floats) -> Floats:
    """A sample that keeps the order: runs of consecutive rows, evenly spread."""
    if len(rows) <= MAX_ROWS:
        return rows
    starts = np.linspace(0, len(rows) - STRETCH_ROWS, MAX_ROWS // STRETCH_ROWS).astype(int)
    return np.concatenate([rows[start : start + STRETCH_ROWS] for start in starts])


def successive_rows(bank: Bank, terms: Floats) -> tuple[Floats, float]:
    """The E-step when each row tends to come from the same chain as the row before."""
    likelihoods, log_totals = normalise(bank.log_joint(terms) - bank.log_weights[:, None])
    log_likelihood, shares = sticky_hmm(len(bank)).score_samples(np.log(likelihoods.T))
    return shares.T, log_likelihood + log_totals.sum()


def read_ordered(points: Floats, unordered: list[Proposal], rng: RandomState) -> list[Proposal]:
    """The regimes that time reveals, unless the rows alone show more clusters."""
    search = Search(points, successive_rows)
    smoothed = uniform_filter1d(points, SHORTEST_STAY, axis=0)
    k = min(MAX_REGIMES, len(points) // (2 * SHORTEST_STAY))
    fits = [fit for restart in search.restarts(smoothed, k, N_RESTARTS, rng) for fit in restart]
    best = search.polish(min(fits, key=lambda fit: fit.bic))
    regimes = join_alike(lingering(best.bank, search.terms), points)
    if len(regimes.membership) < rank(unordered)[0].n_clusters:
        return unordered
    rivals = [rival.scaled(RIVALS_WEIGHT) for rival in chain_proposals(fits, RIVALS_TEMPERATURE)]
    return [Proposal(len(regimes.membership), 1.0, lambda: regimes), *rivals]


def lingering(bank: Bank, terms: Floats) -> Bank:
    """The chains in which the rows stay a while. The others only mop up outliers."""
    states = successive_rows(bank, terms)[0].argmax(axis=0)
    visits = np.bincount(states[np.diff(states, prepend=-1) != 0], minlength=len(bank))
    stays = np.bincount(states, minlength=len(bank)) / np.maximum(visits, 1)
    return bank[stays >= min(SHORTEST_STAY, stays.max())]


def join_alike(bank: Bank, points: Floats) -> Partition:
    """Join chains that explain the rows better mixed than in turns, as in one skewed regime."""

    def score(regimes: Ints) -> float:
        partition = Partition(bank, indicators(regimes))
        return float(sticky_hmm(len(partition.membership)).score(partition.log_likelihoods(points)))

    regimes = np.arange(len(bank))
    distances = bank.squared_distances(bank.means)
    for a, b in sorted(np.argwhere(distances < ALIKE_DEVIATIONS**2), key=lambda at: distances[*at]):
        if regimes[a] != regimes[b]:
            joined = np.where(regimes == regimes[a], regimes[b], regimes)
            regimes = max(joined, regimes, key=score)
    return Partition(bank, indicators(regimes))


class Timeline:
    """Labels rows by their clusters' likelihoods and the learnt moves between clusters."""

    def __init__(self, partition: Partition, points: Floats) -> None:
        self.partition = partition
        self.hmm = train(sticky_hmm(len(partition.membership)), [partition.log_likelihoods(points)])

    def labels(self, points: Floats) -> Ints:
        posteriors: Floats = self.hmm.predict_proba(self.partition.log_likelihoods(points))
        likeliest: Ints = posteriors.argmax(axis=1)
        return likeliest
