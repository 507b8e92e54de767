"""`method="layered"`: from rows to a space, to chains, to proposals, to the chosen partition."""

from collections.abc import Iterator

import numpy as np
from numpy.random import RandomState
from sklearn.cluster import KMeans

from pyaclmoa.lhmm.arrays import BLOCK_ROWS, Floats, Ints, in_blocks, sample
from pyaclmoa.lhmm.counting.lower.chains import Bank
from pyaclmoa.lhmm.counting.lower.search import Search
from pyaclmoa.lhmm.counting.space import Space, without_copies
from pyaclmoa.lhmm.counting.upper.ordered import Timeline, read_ordered, stretches
from pyaclmoa.lhmm.counting.upper.proposals import Partition, Proposal, rank
from pyaclmoa.lhmm.counting.upper.unordered import read_unordered

MAX_ROWS = 2_000
TIMELINE_BLOCK_ROWS = 20_000


class LayeredMethod:
    """A clustering learnt from a bounded sample of the rows, which can label any number."""

    def __init__(
        self, rows: Floats, n_clusters: int | None, ordered: bool, rng: RandomState
    ) -> None:
        drawn = sample(without_copies(sample(rows, 5 * MAX_ROWS, rng)), MAX_ROWS, rng)
        self.space = Space(drawn, rng)
        points = self.space.jittered(drawn, rng)
        proposals = read_unordered(points, rng)
        if ordered:
            points = self.space.jittered(stretches(rows), rng)
            proposals = read_ordered(points, proposals, rng)
        self.candidates = rank(proposals)
        self.n_clusters = n_clusters or self.candidates[0].n_clusters
        self.block_rows = TIMELINE_BLOCK_ROWS if ordered else BLOCK_ROWS
        for partition in partitions(proposals, self.n_clusters, points, rng):
            self.bank = partition.bank
            self.upper_layer = Timeline(partition, points) if ordered else partition
            if len(np.unique(self.upper_layer.labels(points))) == self.n_clusters:
                break  # Otherwise one of its clusters is outvoted at every point.

    def labels(self, rows: Floats) -> Ints:
        return in_blocks(lambda x: self.upper_layer.labels(self.space(x)), rows, self.block_rows)

    def log_likelihoods(self, rows: Floats) -> Floats:
        return in_blocks(lambda x: self.bank.log_density(self.space(x)), rows)


def partitions(
    proposals: list[Proposal], k: int, points: Floats, rng: RandomState
) -> Iterator[Partition]:
    """The ways to make `k` clusters, the weightiest first, and k-means as the last resort."""
    for proposal in sorted(proposals, key=lambda proposal: -proposal.weight):
        if proposal.n_clusters == k:
            yield proposal.partition()
    if k > (n_distinct := len(np.unique(points, axis=0))):
        raise ValueError(
            f"n_clusters={k} is more than the {n_distinct} distinct rows that the model is "
            "fitted on. Ask for fewer clusters."
        )
    moments = Search(points).moments(KMeans(k, random_state=rng).fit_predict(points))
    bank = Bank.estimate(moments, points.shape[1], "tied spherical")
    yield Partition.of_chains(Bank(np.ones(k), bank.means, bank.covariances))
