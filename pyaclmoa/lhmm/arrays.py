"""Array types and the few numerical helpers that every layer shares."""

from collections.abc import Callable

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray
from sklearn.utils.random import sample_without_replacement

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]

BLOCK_ROWS = 1_000


def normalise(log_scores: Floats, floor: float = -60) -> tuple[Floats, Floats]:
    """Turn each column of log scores into probabilities; also return the log of its total."""
    top = log_scores.max(axis=0)
    shares = log_scores - top
    np.maximum(shares, floor, out=shares)  # Spares the slow arithmetic of denormal numbers.
    np.exp(shares, out=shares)
    totals = shares.sum(axis=0)
    shares /= totals
    return shares, top + np.log(totals)


def in_blocks[Scalar: np.generic](
    function: Callable[[Floats], NDArray[Scalar]], rows: Floats, size: int = BLOCK_ROWS
) -> NDArray[Scalar]:
    """Apply a function to a block of rows at a time, so that its scratch memory stays bounded."""
    return np.concatenate([function(rows[at : at + size]) for at in range(0, len(rows), size)])


def indicators(labels: Ints) -> Floats:
    """One row for each label that occurs, with 1 where it does."""
    matches: Flags = np.unique(labels)[:, None] == labels
    return matches.astype(np.float64)


def sample(rows: Floats, size: int, rng: RandomState) -> Floats:
    """At most `size` of the rows, drawn at random."""
    if len(rows) <= size:
        return rows
    drawn: Ints = sample_without_replacement(len(rows), size, random_state=rng)
    return rows[drawn]


def smallest_cluster(n_rows: int) -> int:
    """Fewer rows than this are outliers, not a cluster."""
    return max(5, n_rows // 100)
