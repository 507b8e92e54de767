"""Whether a bank's chains are clusters in their own right, or only tiles on some other shape.

Overlapping Gaussians can leave no valley worth the name. They are still told apart, when the bank
shows that it is the true model and not an approximation.
"""

import numpy as np
from scipy.special import expit

from pyaclmoa.lhmm.arrays import Floats, smallest_cluster
from pyaclmoa.lhmm.counting.lower.chains import Bank
from pyaclmoa.lhmm.counting.lower.search import Fit

# Tuned on the public and generated sets of scripts/ablate_clusters.py.
RESOLVED_DEVIATIONS = 2.5
SHARP_ELBOW = 3.3
CROWDING_POWER = 0.2
OVERLAP_PRICE = 8.0


def free_standing(bank: Bank) -> Bank:
    """The chains that are not the skirt or background of a taller one, nor a few strays."""
    covers = bank.squared_distances(bank.means) < RESOLVED_DEVIATIONS**2
    taller = bank.log_heights > bank.log_heights[:, None]
    large = bank.sizes >= min(smallest_cluster(round(bank.sizes.sum())), bank.sizes.max())
    return bank[large & ~(covers & taller & large).any(axis=1)]


def trust(best: Fit, fits: list[Fit], points: Floats) -> float:
    """The chance that the chains are no tiles: the likelihood must stop rising at their number.

    The stop must be sharper the more they overlap, and may be blunter among many.
    """
    needed = np.log(SHARP_ELBOW) + OVERLAP_PRICE * overlap(best.bank, points)
    needed -= CROWDING_POWER * np.log(len(best.bank))
    return float(expit(5 * (np.log(max(elbow(best, fits), 1e-3)) - needed)))


def elbow(best: Fit, fits: list[Fit]) -> float:
    """What the last chain gained over what one more would. Tiles gain about the same each."""
    kin = sorted((fit for fit in fits if fit.family == best.family), key=lambda fit: -fit.bic)
    curve = {len(fit.bank): fit.log_likelihood for fit in kin}
    k = len(best.bank)
    here = curve.pop(k, best.log_likelihood)
    slopes = {size: (there - here) / (size - k) for size, there in curve.items()}
    last = min((slope for size, slope in slopes.items() if size < k), default=0.0)
    return last / max([1.0, *(slope for size, slope in slopes.items() if size > k)])


def overlap(bank: Bank, points: Floats) -> float:
    """The share of a chain's rows that other chains claim, averaged over the chains."""
    shares = bank.shares(points)
    return float(1 - np.mean((shares**2).sum(axis=1) / shares.sum(axis=1)))
