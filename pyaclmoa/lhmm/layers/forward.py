"""The paper's forward procedure (section 3.2), over many sequences of one length at once."""

from collections.abc import Iterator

import numpy as np

from pyaclmoa.lhmm.arrays import Floats, normalise


def forward(start: Floats, moves: Floats, log_emissions: Floats) -> Iterator[tuple[Floats, Floats]]:
    """For each step, the scaled forward variables and the log of the scale.

    `log_emissions` is steps by states by sequences.
    """
    predicted = start[:, None]
    for log_emission in log_emissions:
        with np.errstate(divide="ignore"):  # An impossible state has a log-probability of -inf.
            alpha, log_scale = normalise(np.log(predicted) + log_emission, floor=-np.inf)
        yield alpha, log_scale
        predicted = moves.T @ alpha


def forward_scores(start: Floats, moves: Floats, log_emissions: Floats) -> Floats:
    """log P(O | λ) of each sequence."""
    scores: Floats = np.sum([scale for _, scale in forward(start, moves, log_emissions)], axis=0)
    return scores
