"""Empty windows between groups of points.

Gaussian chains have tails, so they blur a narrow gap between two flat shapes into a faint valley.
The points themselves show such a gap plainly.
"""

from collections.abc import Iterator

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial import KDTree

from pyaclmoa.lhmm.arrays import Floats, Ints, smallest_cluster

# Chance parts points on a line only by gaps with few rows beside them, and points in a plane only
# by gaps no wider than the reach of their nearest few neighbours. A real gap passes both tests.
# Tuned on the public and generated sets of scripts/ablate_clusters.py.
ROWS_BESIDE_GAP = 20
NEIGHBOURS = 6
REACHES_PER_GAP = 1.3


def parted_groups(points: Floats) -> Iterator[tuple[Ints, Ints]]:
    """The pairs of neighbouring groups that have an empty window between them."""
    if len(points) < 2 * ROWS_BESIDE_GAP:
        return
    reaches = KDTree(points).query(points, NEIGHBOURS + 1)[0][:, -1]

    def is_full(side: Ints, other: Ints, gap: float) -> bool:
        """Whether the window next to the gap, and as wide, is full on this side."""
        distances = KDTree(points[other]).query(points[side], distance_upper_bound=2 * gap)[0]
        beside = reaches[side[np.isfinite(distances)]]
        return len(beside) >= ROWS_BESIDE_GAP and bool(gap > REACHES_PER_GAP * np.median(beside))

    least = max(ROWS_BESIDE_GAP, smallest_cluster(len(points)))
    groups = dict(enumerate(np.arange(len(points))[:, None]))
    for merged, (first, second, gap, _) in enumerate(linkage(points, "single"), len(points)):
        small, large = sorted((groups.pop(int(first)), groups.pop(int(second))), key=len)
        groups[merged] = np.concatenate([small, large])
        if len(small) >= least and is_full(small, large, gap) and is_full(large, small, gap):
            yield small, large
