"""The upper layer for `compact=True`: the best split into segments, gaps or no gaps."""

from functools import partial

import numpy as np
from numpy.random import RandomState
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances, silhouette_score

from pyaclmoa.lhmm.arrays import Floats, Ints, normalise
from pyaclmoa.lhmm.counting.lower.search import Search
from pyaclmoa.lhmm.counting.upper.proposals import Partition, Proposal

MAX_SEGMENTS = 24
N_STARTS = 4
EM_STEPS = 10
SILHOUETTE_ROWS = 800

# These were tuned on the 12 real tables, on Seeds and Penguins, and on generated customers.
FLAG_WEIGHT = 0.25
PRICE = 0.3
SILHOUETTE_WEIGHT = 1.5
TEMPERATURE = 0.1


def read_compact(points: Floats, guide: Floats, rng: RandomState) -> list[Proposal]:
    """For each count, k-means on `guide` starts chains that share one covariance.

    `guide` has the points with their categories at `FLAG_WEIGHT`. At full weight k-means would
    part the rows by any category, such as sex, before it looked at the measures.
    """
    search = Search(points)
    most = min(MAX_SEGMENTS, max(2, len(points) // 10), len(np.unique(guide, axis=0)))
    if most < 2:  # The rows are all alike.
        whole = search.train(search.moments(np.zeros(len(points), int)), "tied full", 1)
        return [Proposal(1, 1.0, partial(Partition.of_chains, whole.bank))]
    counts = np.arange(2, most + 1)
    starts = [KMeans(k, n_init=N_STARTS, random_state=rng).fit_predict(guide) for k in counts]
    fits = [search.train(search.moments(start), "tied full", EM_STEPS) for start in starts]
    gains = np.array([-fit.bic / len(points) for fit in fits])
    scores = (
        gains
        - PRICE * np.log(counts)
        - idle_gain(gains) * counts
        + SILHOUETTE_WEIGHT * silhouettes(points, starts, rng)
    )
    weights, _ = normalise(scores / TEMPERATURE)
    return [
        Proposal(int(k), weight, partial(Partition.of_chains, fit.bank))
        for k, fit, weight in zip(counts, fits, weights, strict=True)
    ]


def idle_gain(gains: Floats) -> float:
    """What one more chain gains in the upper half of the range, where it only adds detail."""
    span = len(gains) // 2
    return max(0.0, (gains[-1] - gains[-1 - span]) / span) if span else 0.0


def silhouettes(points: Floats, partitions: list[Ints], rng: RandomState) -> Floats:
    drawn = rng.permutation(len(points))[:SILHOUETTE_ROWS]
    distances = pairwise_distances(points[drawn])
    return np.array(
        [
            silhouette_score(distances, labels[drawn], metric="precomputed")
            if 1 < len(set(labels[drawn])) < len(drawn)
            else 0.0
            for labels in partitions
        ]
    )
