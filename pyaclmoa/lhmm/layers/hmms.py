"""The hmmlearn models that layers are made of, and how they are trained.

The underscored methods are the hooks that hmmlearn documents for custom emissions.
"""

import warnings
from typing import Any

import numpy as np
from hmmlearn.base import BaseHMM, ConvergenceMonitor
from hmmlearn.hmm import GaussianHMM
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state

from pyaclmoa.lhmm.arrays import Floats

PSEUDO_COUNT = 0.1
MAX_STEPS = 100
TOLERANCE = 1e-4  # The gain in log-likelihood, for each input, at which training stops.


class PriorMonitor(ConvergenceMonitor):  # type: ignore[misc]
    """Stops when the likelihood does, with no warning if it slips: under a prior it may."""

    def report(self, log_prob: float) -> None:
        self.history.append(log_prob)
        self.iter += 1


def train[HMM: BaseHMM](hmm: HMM, sequences: list[Floats], name: str) -> HMM:
    """Baum-Welch with a light prior, so that a move unseen in training stays possible."""
    inputs = np.concatenate(sequences)
    hmm.startprob_prior = hmm.transmat_prior = 1 + PSEUDO_COUNT
    hmm.n_iter, hmm.tol = MAX_STEPS, max(0.01, TOLERANCE * len(inputs))
    hmm.monitor_ = PriorMonitor(hmm.tol, MAX_STEPS, verbose=False)
    hmm.fit(inputs, [len(sequence) for sequence in sequences])
    *_, before, after = hmm.monitor_.history
    if after - before >= hmm.tol:
        warnings.warn(
            f"The HMM of {name} was still improving after {MAX_STEPS} steps on {len(inputs):,} "
            "inputs, so it may fit poorly: use fewer states, or give more rows.",
            ConvergenceWarning,
            stacklevel=2,
        )
    return hmm


class RowHMM(BaseHMM):  # type: ignore[misc]
    """An HMM over rows that come already scored: one log-likelihood for each state."""

    def _compute_log_likelihood(self, X: Floats) -> Floats:
        return X

    def _get_n_fit_scalars_per_param(self) -> dict[str, int]:
        return {"t": 0}  # No warning of too few rows: the prior fills what they leave open.


class SignalHMM(GaussianHMM):  # type: ignore[misc]
    """hmmlearn's Gaussian HMM, able to hand its emissions to the batched forward procedure."""

    def in_units(self, centre: Floats, spread: Floats) -> None:
        """Having been trained on (signal - centre) / spread, read the signal itself."""
        self.means_ = self.means_ * spread + centre  # type: ignore[has-type]
        self.covars_ = np.diagonal(self.covars_, axis1=1, axis2=2) * spread**2  # type: ignore[has-type]

    def log_emissions(self, X: Floats) -> Floats:
        log_likelihoods: Floats = self._compute_log_likelihood(X)
        return log_likelihoods


class SymbolHMM(BaseHMM):  # type: ignore[misc]
    """Each observation is a distribution L over symbols, which state s emits with Σᵢ B[s, i] L[i].

    On one-hot observations it is hmmlearn's `CategoricalHMM`.
    """

    emissionprob_: Floats

    def log_emissions(self, X: Floats) -> Floats:
        return np.asarray(np.log(X @ self.emissionprob_.T))

    _compute_log_likelihood = log_emissions

    def _init(self, X: Floats, lengths: object = None) -> None:
        super()._init(X, lengths)
        if "e" in self.init_params:
            rng = check_random_state(self.random_state)
            self.emissionprob_ = rng.dirichlet(np.ones(X.shape[1]), self.n_components)

    def _get_n_fit_scalars_per_param(self) -> dict[str, int]:
        return dict.fromkeys(self.params, 0)  # No warning of too few rows: priors fill in.

    def _initialize_sufficient_statistics(self) -> dict[str, Any]:
        symbols = np.full_like(self.emissionprob_, PSEUDO_COUNT)
        return {**super()._initialize_sufficient_statistics(), "symbols": symbols}

    def _accumulate_sufficient_statistics(
        self, stats: dict[str, Any], X: Floats, lattice: Floats, posteriors: Floats, *passes: Floats
    ) -> None:
        super()._accumulate_sufficient_statistics(stats, X, lattice, posteriors, *passes)
        stats["symbols"] += self.emissionprob_ * ((posteriors / (X @ self.emissionprob_.T)).T @ X)

    def _do_mstep(self, stats: dict[str, Any]) -> None:
        super()._do_mstep(stats)
        self.emissionprob_ = stats["symbols"] / stats["symbols"].sum(axis=1, keepdims=True)
