"""Whether a bank's chains are clusters in their own right, or only tiles on some other shape.

Overlapping Gaussians can leave no valley worth the name. They are still told apart, when the bank
shows that it is the true model and not an approximation.
"""

from itertools import starmap

import numpy as np

from pyaclmoa.lhmm.arrays import Floats, smallest_cluster
from pyaclmoa.lhmm.counting.lower.chains import Bank
from pyaclmoa.lhmm.counting.lower.search import Fit

RESOLVED_DEVIATIONS = 2.5
FAINT_ELBOW = 3.5
SHARP_ELBOW = 6.0
GAUSSIAN_KURTOSIS = 1.5


def clusters_among_chains(best: Fit, fits: list[Fit], points: Floats) -> Bank | None:
    """The chains of the best fit that are clusters, or None if they are tiles."""
    if not is_true_model(best, fits, points):
        return None
    return free_standing(without_halves(best.bank, points))


def without_halves(bank: Bank, points: Floats) -> Bank:
    """Merge pairs of round chains that one long Gaussian explains about as well."""

    def log_likelihood(candidate: Bank) -> float:
        return float(candidate.log_density(points).sum())

    while len(bank) > 1:
        shares = bank.shares(points)
        closest = (shares @ shares.T * (1 - np.eye(len(bank)))).argmax(axis=1)
        smaller = max(starmap(bank.merged, enumerate(closest)), key=log_likelihood)
        if log_likelihood(bank) - log_likelihood(smaller) > np.log(len(points)) / 2:
            break
        bank = smaller
    return bank


def free_standing(bank: Bank) -> Bank:
    """The chains that are not the skirt or background of a taller one, nor a few strays."""
    covers = bank.squared_distances(bank.means) < RESOLVED_DEVIATIONS**2
    taller = bank.log_heights > bank.log_heights[:, None]
    large = bank.sizes >= min(smallest_cluster(round(bank.sizes.sum())), bank.sizes.max())
    return bank[large & ~(covers & taller & large).any(axis=1)]


def is_true_model(best: Fit, fits: list[Fit], points: Floats) -> bool:
    """The likelihood must stop rising at this size, and the chains be Gaussian or well apart.

    The more they overlap, the sharper the stop must be: one unit of elbow for each percent.
    """
    sharpness = elbow(best, fits)
    if sharpness > SHARP_ELBOW and abs(excess_kurtosis(best.bank, points)) < GAUSSIAN_KURTOSIS:
        return True
    return sharpness > max(FAINT_ELBOW, 100 * overlap(best.bank, points))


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


def excess_kurtosis(bank: Bank, points: Floats) -> float:
    """Mardia's statistic within chains, in deviations. Tiles lack tails, so theirs is negative."""
    n, d = points.shape
    shares, squares = bank.shares(points), bank.squared_distances(points)
    typical = np.average(squares, axis=1, weights=shares, keepdims=True) / d
    kurtosis = (shares * (squares / np.maximum(typical, 1e-9)) ** 2).sum() / n
    return float((kurtosis - d * (d + 2)) / np.sqrt(8 * d * (d + 2) / n))
