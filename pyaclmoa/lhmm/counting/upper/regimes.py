"""HMMs over rows in time order, whose emissions are the chains' likelihoods."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.signal import lfilter

from pyaclmoa.lhmm.arrays import Floats, normalise
from pyaclmoa.lhmm.counting.lower.chains import Bank, Family, monomials
from pyaclmoa.lhmm.counting.upper.proposals import Labeller, Partition
from pyaclmoa.lhmm.layers.hmms import RowHMM, train

# These were tuned on generated series.
TYPICAL_STAY = 50
RECENT_ROWS = 4
SHORT_SERIES = 200


def sticky_hmm(k: int, stay: float = TYPICAL_STAY) -> RowHMM:
    """An HMM that stays in a state for about `stay` rows, then moves to any."""
    hmm = RowHMM(k, params="t", init_params="", implementation="scaling")
    hmm.startprob_ = np.full(k, 1 / k)
    hmm.transmat_ = (1 - 1 / stay) * np.eye(k) + 1 / stay / k
    return hmm


def jumping_hmm(k: int, stay: float) -> RowHMM:
    """A sticky HMM with one more state, the jump. It starts the series and half of the moves."""
    hmm = sticky_hmm(k + 1)
    hmm.startprob_ = np.eye(k + 1)[k]
    elsewhere = np.column_stack([(1 - np.eye(k)) / max(k - 1, 1), np.ones(k)])
    hmm.transmat_[:k] = (1 - 1 / stay) * np.eye(k, k + 1) + elsewhere / elsewhere[0].sum() / stay
    hmm.transmat_[k] = [*[0.9 / k] * k, 0.1]
    return hmm


def pasts(points: Floats) -> Floats:
    """For each point, the one before it and a fading mean of all before it."""
    previous = np.vstack([points[:1], points[:-1]])
    rate = 1 / RECENT_ROWS
    recent = lfilter([rate], [1, rate - 1], previous - points[0], axis=0) + points[0]
    return np.hstack([previous, recent])


@dataclass(frozen=True)
class Regimes:
    """A switching autoregression: point = `pasts` times `carry`, plus a draw from the regime.

    What the past explains is thus no evidence for a regime, and a series that only wanders has
    one. A jump is a point that owes nothing to the past: a sudden change of level, or a spike.
    """

    carry: Floats
    partition: Partition
    jump: Bank
    stay: float

    @classmethod
    def estimate(cls, points: Floats, shares: Floats, family: Family, jump: Bank) -> Self:
        """The M-step: regress the points on their pasts within the chains, then fit the rest."""
        d, past = points.shape[1], pasts(points)
        if len(points) < SHORT_SERIES:  # A second regressor would mostly fit its noise.
            past[:, d:] = 0
        both = np.hstack([past, points])
        sums = shares @ both
        scatter = (both.T * shares.sum(axis=0)) @ both - (sums.T / shares.sum(axis=1)) @ sums
        ridge = 1e-3 * np.eye(2 * d)
        carry = np.linalg.solve(scatter[:-d, :-d] + ridge, scatter[:-d, -d:])
        bank = Bank.estimate(shares @ monomials(points - past @ carry).T, d, family)
        moves = np.abs(np.diff(shares)).sum() / 2
        # Shorter stays would let chains take turns at the tails of one skewed regime.
        stay = max(TYPICAL_STAY, len(points) / max(moves, 1))
        return cls(carry, Partition.of_chains(bank), jump, stay)

    def news(self, points: Floats) -> Floats:
        """What the past leaves unexplained."""
        return np.asarray(points - pasts(points) @ self.carry)

    def posteriors(self, points: Floats) -> tuple[Floats, float]:
        """The regimes and the jump by points, and the series' log-likelihood."""
        staying = self.partition.log_likelihoods(self.news(points))
        emissions, log_totals = normalise(np.vstack([staying.T, self.jump.log_density(points)]))
        score, shares = jumping_hmm(staying.shape[1], self.stay).score_samples(np.log(emissions.T))
        return shares.T, score + log_totals.sum()

    def probabilities(self, points: Floats) -> Floats:
        """A jump counts toward the regime before it or after it, whichever's point is nearer."""
        *regimes, jumps = self.posteriors(points)[0]
        shares, rows = np.array(regimes) + 1e-12, np.arange(len(points))
        if len(settled := rows[jumps < 0.5]):
            after = np.searchsorted(settled, rows)
            sides = np.take(settled, np.array([after - 1, after]), mode="clip")
            nearer = np.linalg.norm(points[sides] - points, axis=2).argmin(axis=0)
            shares += jumps * shares[:, sides[nearer, rows]]
        probabilities: Floats = shares / shares.sum(axis=0)
        return probabilities

    def log_density(self, points: Floats) -> Floats:
        return self.partition.log_density(self.news(points))


class Timeline:
    """Clusters that were found without regard to order, and the learnt moves between them."""

    def __init__(self, partition: Partition, points: Floats) -> None:
        self.partition, self.log_density = partition, partition.log_density
        hmm = sticky_hmm(len(partition.membership))
        self.hmm = train(hmm, [self.emissions(points)], "the moves between clusters")

    def emissions(self, points: Floats) -> Floats:
        return np.log(normalise(self.partition.log_likelihoods(points).T)[0].T)

    def probabilities(self, points: Floats) -> Floats:
        posteriors: Floats = self.hmm.predict_proba(self.emissions(points)).T
        return posteriors


def in_time(labeller: Labeller, points: Floats) -> Labeller:
    """The labeller, made to heed each row's neighbours if it does not yet."""
    return Timeline(labeller, points) if isinstance(labeller, Partition) else labeller
