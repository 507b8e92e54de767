"""A core inside a halo.

Chains blur a thin moat around a core, and a sudden fall in density leaves no valley at all. Both
show plainly in the paper's own picture: the rows sorted by their likelihood under one round chain,
which is to say by their distance from its centre.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from pyaclmoa.lhmm.arrays import Floats
from pyaclmoa.lhmm.counting.lower.chains import Bank

MAX_DIMENSIONS = 3
FEWEST_ROWS = 100

# These were tuned on generated halos, and on single clouds of many shapes.
CENTRES_TRIED = 40
ROWS_IN_MOAT = (2, 8, 32)
THINNEST_HALO = 1.1
LEAST_ROUNDNESS = 0.65
PLAIN_MOAT = 10
LARGEST_FALL = 2.0


@dataclass(frozen=True)
class Shell:
    """The border of a core, and how many deviations it stands out by."""

    depth: float
    centre: Floats
    axes: Floats
    radius: float
    bank: Bank

    def probabilities(self, points: Floats) -> Floats:
        # The border is blurred over about 2% of its radius.
        outside = expit(50 * (distances(points, self.centre, self.axes) / self.radius - 1))
        return np.array([1 - outside, outside])

    def surrounds(self, points: Floats) -> bool:
        """Whether the halo lies on all sides of the core, and is more than its skin."""
        radii = distances(points, self.centre, self.axes)
        halo = np.flatnonzero(radii > self.radius)
        if not len(halo) or np.median(radii[halo]) < THINNEST_HALO * self.radius:
            return False
        nearest = halo[np.argsort(radii[halo])[: len(points) // 4]]
        directions = (points[nearest] - self.centre) @ self.axes / radii[nearest, None]
        spreads = np.linalg.eigvalsh(np.cov(directions.T, bias=True))
        return bool(spreads[0] * len(spreads) > LEAST_ROUNDNESS)

    def log_density(self, points: Floats) -> Floats:
        return self.bank.log_density(points)


def best_shell(points: Floats, bank: Bank) -> Shell | None:
    """The sharpest border among spheres, and among ellipses of the whole cloud's shape."""
    n, d = points.shape
    if not 1 < d <= MAX_DIMENSIONS or n < FEWEST_ROWS:
        return None

    def shell(centre: Floats, axes: Floats) -> Shell:
        depth, volume = border(np.sort(distances(points, centre, axes) ** d))
        return Shell(depth, centre, axes, volume ** (1 / d), bank)

    def centred(start: Floats, axes: Floats) -> Shell:
        options = {"maxfev": CENTRES_TRIED, "initial_simplex": start + 0.05 * np.eye(d + 1, d)}
        best = minimize(
            lambda at: -shell(at, axes).depth, start, (), "Nelder-Mead", options=options
        )
        return shell(best.x, axes)

    whitening = np.linalg.cholesky(np.linalg.inv(np.cov(points.T) + 1e-6 * np.eye(d)))
    starts = np.median(points, axis=0), (points.min(axis=0) + points.max(axis=0)) / 2
    shells = (centred(start, axes) for start in starts for axes in (np.eye(d), whitening))
    return max((s for s in shells if s.surrounds(points)), key=lambda s: s.depth, default=None)


def distances(points: Floats, centre: Floats, axes: Floats) -> Floats:
    offsets = (points - centre) @ axes
    lengths: Floats = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
    return lengths


def border(volumes: Floats) -> tuple[float, float]:
    """The depth and place of the best moat or cliff, from the sorted volumes within the rows."""
    window = len(volumes) // 8
    widths = np.maximum(volumes[window:] - volumes[:-window], 1e-300)
    best_moat = max(moat(volumes, widths, seen) for seen in ROWS_IN_MOAT)
    return best_moat if best_moat[0] > PLAIN_MOAT else max(best_moat, cliff(volumes, widths))


def moat(volumes: Floats, widths: Floats, seen: int) -> tuple[float, float]:
    """Where `seen` rows stand in a shell in which even its sparser side would put far more."""
    window = len(volumes) - len(widths)
    at = np.arange(window, len(widths) - seen)
    sparser = np.maximum(widths[at - window], widths[at + seen])
    expected = window * (volumes[at + seen] - volumes[at]) / sparser
    depths = 2 * (np.sqrt(expected) - np.sqrt(seen)) / np.sqrt(1 + expected / window)
    return float(depths.max()), float(volumes[np.add(at[depths.argmax()], [0, seen])].mean())


def cliff(volumes: Floats, widths: Floats) -> tuple[float, float]:
    """Where the log density falls from a level core to a level halo. A tail only slopes."""
    window = len(volumes) - len(widths)
    at = np.arange(2 * window, len(widths) - window)
    inside, outside, beyond = np.log(widths[at + window * np.arange(-1, 2)[:, None]])
    half = np.maximum(volumes[at // 2], 1e-300)
    core_slope = np.log(np.maximum(volumes[at] / half - 1, 1e-300))
    fall = outside - inside
    excess = np.minimum(fall, LARGEST_FALL) - 2 * abs(core_slope) - abs(beyond - outside)
    sharpest = np.where(excess >= excess.max() - 0.5, fall, -np.inf).argmax()
    return float(excess.max() * np.sqrt(window / 2)), float(volumes[at[sharpest]])
