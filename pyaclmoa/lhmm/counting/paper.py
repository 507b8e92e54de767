"""`method="paper"`: the procedure of Murthy, Vijay Kumar, Krishna Chaitanya and Ravi Kishore.

It follows sections 3.1 to 3.4 of "Automation of Data Clusters based on Layered HMM". The paper
leaves the HMM open: here it is ergodic and Gaussian, with min(d, 8) states, and is trained on a
sample of at most 2,000 rows.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import RandomState

from pyaclmoa.lhmm.arrays import BLOCK_ROWS, Floats, in_blocks, sample
from pyaclmoa.lhmm.counting.upper.proposals import Candidate
from pyaclmoa.lhmm.layers.forward import forward, forward_scores

MAX_STATES = 8
MAX_ROWS = 2_000
MAX_STEPS = 100
TOLERANCE = 1e-3
TINY = 1e-100


@dataclass(frozen=True)
class AttributeHMM:
    """An HMM that reads a row as a sequence of its attributes."""

    start: Floats
    moves: Floats
    means: Floats
    variances: Floats

    @classmethod
    def train(cls, rows: Floats) -> Self:
        """Baum-Welch from states spread over the values, until a row gains under `TOLERANCE`."""
        k = min(rows.shape[1], MAX_STATES)
        variance = rows.var() or 1.0
        means = np.quantile(rows, (np.arange(k) + 0.5) / k)
        hmm = cls(np.full(k, 1 / k), np.full((k, k), 1 / k), means, np.full(k, variance))
        previous = -np.inf
        for _ in range(MAX_STEPS):
            hmm, score = hmm.baum_welch_step(rows, min_variance=1e-6 * variance)
            if score - previous < TOLERANCE:
                break
            previous = score
        return hmm

    def log_emissions(self, rows: Floats) -> Floats:
        """Attributes by states by rows."""
        means, variances = self.means[:, None], self.variances[:, None]
        values = np.ascontiguousarray(rows.T)[:, None]
        return -0.5 * ((values - means) ** 2 / variances + np.log(2 * np.pi * variances))

    def scores(self, rows: Floats) -> Floats:
        """Each row's natural-log likelihood."""
        return in_blocks(
            lambda block: forward_scores(self.start, self.moves, self.log_emissions(block)), rows
        )

    def baum_welch_step(self, rows: Floats, min_variance: float) -> tuple[Self, float]:
        """The re-estimated model, and the rows' mean log-likelihood under this one."""
        alphas, scales = zip(
            *forward(self.start, self.moves, self.log_emissions(rows)), strict=True
        )
        states = np.array(alphas)
        moves = np.full_like(self.moves, TINY)
        for t in reversed(range(len(states) - 1)):
            surprise = states[t + 1] / (self.moves.T @ alphas[t] + TINY)
            moves += self.moves * (alphas[t] @ surprise.T)
            states[t] *= self.moves @ surprise
        values = rows.T[:, None]
        weights = states / (states.sum(axis=(0, 2), keepdims=True) + TINY)
        means = (weights * values).sum(axis=(0, 2))
        variances = (weights * (values - means[:, None]) ** 2).sum(axis=(0, 2))
        moves /= moves.sum(axis=1, keepdims=True)
        hmm = type(self)(states[0].mean(axis=1), moves, means, np.maximum(variances, min_variance))
        return hmm, float(np.sum(scales) / len(rows))


def window_cuts(scores: Floats, width: float, min_frequency: int | None) -> Floats:
    """The log-likelihoods midway between runs of non-empty windows (section 3.4).

    `min_frequency` is taken off every window's count. By default it is the smallest count if no
    window is empty, and otherwise 0.
    """
    windows, counts = np.unique(np.floor(scores / width), return_counts=True)
    if min_frequency is None:
        min_frequency = 0 if (np.diff(windows) > 1).any() else int(counts.min())
    windows = windows[counts > min_frequency]
    cuts: Floats = ((windows[:-1] + 1 + windows[1:]) / 2 * width)[np.diff(windows) > 1]
    return cuts


def widest_breaks(scores: Floats, k: int) -> Floats:
    """The cuts at the `k - 1` widest breaks in the sorted log-likelihoods (section 3.3)."""
    levels = np.unique(scores)
    if k > len(levels):
        raise ValueError(
            f"n_clusters={k} is more than the rows' {len(levels)} distinct log-likelihoods. "
            "Ask for fewer clusters."
        )
    breaks = np.sort(np.argsort(-np.diff(levels), kind="stable")[: k - 1])
    return (levels[breaks] + levels[breaks + 1]) / 2


class PaperMethod:
    """Clusters that are ranges of one HMM's log-likelihood."""

    block_rows = BLOCK_ROWS

    def __init__(
        self,
        rows: Floats,
        n_clusters: int | None,
        window_width: float,
        min_frequency: int | None,
        rng: RandomState,
    ) -> None:
        self.hmm = AttributeHMM.train(sample(rows, MAX_ROWS, rng))
        scores = self.hmm.scores(rows)
        self.cuts = window_cuts(scores, window_width, min_frequency)
        self.candidates = [Candidate(len(self.cuts) + 1, 1.0)]
        if n_clusters not in (None, len(self.cuts) + 1):
            self.cuts = widest_breaks(scores, n_clusters)
        self.n_clusters = len(self.cuts) + 1
        self.unrelated = np.zeros(rows.shape[1], bool)

    def probabilities(self, rows: Floats) -> Floats:
        """Clusters by rows. The paper knows no doubt: each is 0 or 1."""
        labels = np.searchsorted(self.cuts, self.hmm.scores(rows))
        return np.equal.outer(np.arange(self.n_clusters), labels).astype(np.float64)

    def log_likelihoods(self, rows: Floats) -> Floats:
        return self.hmm.scores(rows)
