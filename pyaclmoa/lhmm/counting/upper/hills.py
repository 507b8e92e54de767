"""Hills of likelihood, and the valleys between them.

The paper sorts rows by log-likelihood and cuts where a window is empty. Here rows are also taken
by falling log-likelihood, but join only their neighbours. Two clusters that are equally likely
then stay apart until the level sinks to the valley between them.
"""

import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from sklearn.metrics import pairwise_distances_argmin_min
from sklearn.neighbors import kneighbors_graph

from pyaclmoa.lhmm.arrays import Floats, Ints, smallest_cluster
from pyaclmoa.lhmm.counting.upper.gaps import parted_groups
from pyaclmoa.lhmm.counting.upper.landscape import Landscape

# Tuned on the public and generated sets of scripts/ablate_clusters.py.
N_NEIGHBOURS = 12
PEAK_ROWS = 30
EMPTY_WINDOW_DEPTH = 20.0


class Hills:
    """The tree of highest passes between points, with the depth of each valley that it crosses."""

    def __init__(self, points: Floats, landscape: Landscape) -> None:
        self.n = len(points)
        edges = neighbour_edges(points)
        passes = landscape.passes(edges)
        for one, other in parted_groups(points):
            crossing = np.isin(edges, one).any(axis=1) & np.isin(edges, other).any(axis=1)
            passes[crossing] -= EMPTY_WINDOW_DEPTH
        # A point's own level caps all its edges, so ties are common: the shortest edge wins them.
        lengths = np.linalg.norm(points[edges[:, 0]] - points[edges[:, 1]], axis=1)
        order = np.lexsort((lengths, -passes))
        ranks = coo_array((np.arange(1, len(edges) + 1), edges[order].T), (self.n, self.n))
        tree = order[np.sort(minimum_spanning_tree(ranks).data).astype(int) - 1]
        depths = valley_depths(edges[tree], passes[tree], landscape.levels)
        deepest_first = np.argsort(depths, kind="stable")[::-1]
        self.edges: Ints = edges[tree][deepest_first]
        self.depths: Floats = depths[deepest_first][: np.count_nonzero(depths > 0)]

    def labels(self, k: int) -> Ints:
        """The `k` hills that the deepest valleys leave."""
        return components(self.edges[k - 1 :], self.n)


def components(edges: Ints, n: int) -> Ints:
    labels: Ints = connected_components(
        coo_array((np.ones(len(edges)), edges.T), (n, n)), directed=False
    )[1]
    return labels


def neighbour_edges(points: Floats) -> Ints:
    """Pairs of near neighbours, and the shortest bridges that make their graph connected."""
    graph = kneighbors_graph(points, min(N_NEIGHBOURS, len(points) - 1))
    edges = np.column_stack(graph.nonzero())
    islands = components(edges, len(points))
    while (reached := islands == islands[0]).sum() < len(points):
        nearest, gaps = pairwise_distances_argmin_min(points[~reached], points[reached])
        shore = np.flatnonzero(~reached)[gaps.argmin()]
        edges = np.vstack([edges, [shore, np.flatnonzero(reached)[nearest[gaps.argmin()]]]])
        islands[islands == islands[shore]] = islands[0]
    return np.unique(np.sort(edges, axis=1), axis=0)


def valley_depths(edges: Ints, passes: Floats, levels: Floats) -> Floats:
    """Join points along the edges, highest first; score each edge by the lesser hill it joins."""
    hills = DisjointSet(range(len(levels)))
    smallest = smallest_cluster(len(levels))
    depths = np.zeros(len(edges))
    for at, ends in enumerate(edges.tolist()):
        if min(map(hills.subset_size, ends)) >= smallest:
            depths[at] = min(window_test(levels[[*hills.subset(end)]] - passes[at]) for end in ends)
        hills.merge(*ends)
    return depths


def window_test(heights: Floats) -> float:
    """How much fuller a window on a hill's top is than one as large in the valley, in deviations.

    `heights` are the rows' log densities above the valley's. The window takes the top rows only:
    a large flat shape would otherwise make the faintest ripple look certain.
    """
    top = np.sort(heights)[-PEAK_ROWS:]
    rows_in_valley = np.exp(-top).sum()
    return float(np.sqrt(2 * len(top)) - np.sqrt(2 * rows_in_valley))
