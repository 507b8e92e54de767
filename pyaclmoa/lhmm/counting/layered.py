"""`method="layered"`: from rows to a space, to chains, to proposals, to the chosen partition."""

from collections.abc import Iterator

import numpy as np
from numpy.random import RandomState
from sklearn.cluster import KMeans

from pyaclmoa.lhmm.arrays import BLOCK_ROWS, Floats, in_blocks, sample
from pyaclmoa.lhmm.counting.lower.chains import Bank
from pyaclmoa.lhmm.counting.lower.search import Search
from pyaclmoa.lhmm.counting.space import Space, without_copies
from pyaclmoa.lhmm.counting.upper.compact import FLAG_WEIGHT, read_compact
from pyaclmoa.lhmm.counting.upper.ordered import flickers, read_ordered, stretches
from pyaclmoa.lhmm.counting.upper.proposals import Labeller, Partition, Proposal, rank
from pyaclmoa.lhmm.counting.upper.regimes import in_time
from pyaclmoa.lhmm.counting.upper.unordered import read_unordered

MAX_ROWS = 2_000
TIMELINE_BLOCK_ROWS = 20_000


class LayeredMethod:
    """A clustering learnt from a bounded sample of the rows, which can label any number."""

    def __init__(
        self,
        rows: Floats,
        n_clusters: int | None,
        rng: RandomState,
        *,
        weights: Floats | None,
        ordered: bool,
        compact: bool,
    ) -> None:
        drawn = sample(without_copies(sample(rows, 5 * MAX_ROWS, rng)), MAX_ROWS, rng)
        self.space = Space(drawn, rng, weights, compact=compact, keep_unrelated=ordered)
        self.unrelated = self.space.unrelated
        points = self.space.jittered(drawn, rng)
        if compact:
            proposals = read_compact(points, self.space(drawn, FLAG_WEIGHT), rng)
        else:
            proposals = read_unordered(points, self.space.is_wide, rng)
        if ordered:
            points = self.space.jittered(stretches(rows), rng)
        if ordered and not compact:
            regimes = read_ordered(points, rng)
            # Clusters that take turns from row to row are beyond the regimes' sight.
            groups = max(proposals, key=lambda proposal: proposal.weight)
            if groups.n_clusters <= rank(regimes)[0].n_clusters or not flickers(groups, points):
                proposals = regimes
        self.candidates = rank(proposals)
        self.n_clusters = n_clusters or self.candidates[0].n_clusters
        self.block_rows = TIMELINE_BLOCK_ROWS if ordered else BLOCK_ROWS
        for labeller in labellers(proposals, self.n_clusters, points, rng):
            self.labeller = in_time(labeller, points) if ordered else labeller
            if len(set(self.labeller.probabilities(points).argmax(axis=0))) == self.n_clusters:
                break  # Otherwise one of its clusters is outvoted at every point.

    def probabilities(self, rows: Floats) -> Floats:
        """Clusters by rows, for up to `block_rows` of them."""
        return self.labeller.probabilities(self.space(rows))

    def log_likelihoods(self, rows: Floats) -> Floats:
        return in_blocks(lambda x: self.labeller.log_density(self.space(x)), rows, self.block_rows)


def labellers(
    proposals: list[Proposal], k: int, points: Floats, rng: RandomState
) -> Iterator[Labeller]:
    """The ways to make `k` clusters, the weightiest first, and k-means as the last resort."""
    for proposal in sorted(proposals, key=lambda proposal: -proposal.weight):
        if proposal.n_clusters == k:
            yield proposal.labeller()
    if k > (n_distinct := len(np.unique(points, axis=0))):
        raise ValueError(
            f"n_clusters={k} is more than the {n_distinct} distinct rows that the model is "
            "fitted on. Ask for fewer clusters."
        )
    moments = Search(points).moments(KMeans(k, random_state=rng).fit_predict(points))
    bank = Bank.estimate(moments, points.shape[1], "tied spherical")
    yield Partition.of_chains(Bank(np.ones(k), bank.means, bank.covariances))
