"""Clusters of a wide table whose rows are each other's neighbours.

In many dimensions, as in embeddings of text, there are valleys at every scale: each topic has its
turns of phrase. Those of one topic lie side by side, and those of different topics do not.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.sparse import csr_array
from sklearn.neighbors import NearestNeighbors

from pyaclmoa.lhmm.arrays import Floats, Ints, indicators
from pyaclmoa.lhmm.counting.lower.chains import Bank
from pyaclmoa.lhmm.counting.upper.proposals import Partition, Proposal

# These were tuned on embeddings of 4 to 15 of Banking77's intents, and on generated Gaussians.
N_NEIGHBOURS = 30
ROWS_PER_NEIGHBOUR = 40
REACH = 2.0
LEAST_SHARES = (0.04, 0.05, 0.06)


def joined_proposals(proposals: list[Proposal], points: Floats, bank: Bank) -> Iterator[Proposal]:
    """Each proposal's weight, passed to what it becomes at each of `LEAST_SHARES`."""
    graph = neighbour_graph(points)
    for proposal in proposals:
        yield proposal.scaled(0)  # A forced count may still want it.
        if proposal.weight > 0.01:
            labels = proposal.labeller().probabilities(points).argmax(axis=0)
            for least in LEAST_SHARES:
                labels_left = joined(labels, graph, least)
                partition = partial(Partition.of_labels, bank, points, labels_left)
                weight = proposal.weight / len(LEAST_SHARES)
                yield Proposal(len(set(labels_left)), weight, partition)


def neighbour_graph(points: Floats) -> csr_array:
    """Links from each point to its neighbours, but for those that a small cluster finds afar."""
    n = len(points)
    count = int(np.clip(n // ROWS_PER_NEIGHBOUR, 1, N_NEIGHBOURS))
    distances, near = NearestNeighbors(n_neighbors=count).fit(points).kneighbors()
    reaches = distances[:, [count // 6]]
    in_reach = distances <= REACH * np.maximum(reaches, np.median(reaches))
    links = (in_reach.ravel() / count, near.ravel(), np.arange(n + 1) * count)
    return csr_array(links, (n, n))


def joined(labels: Ints, graph: csr_array, least: float) -> Ints:
    """Join clusters while one has at least this share of its rows' neighbours in another."""
    members = indicators(labels)
    links, sizes = members @ (graph @ members.T), members.sum(axis=1)
    groups: Ints = np.arange(len(members))
    while True:
        together = indicators(groups)
        shares = together @ links @ together.T / (together @ sizes)[:, None]
        np.fill_diagonal(shares, 0)
        if shares.max() < least:
            return groups[np.unique(labels, return_inverse=True)[1]]
        one, other = np.unique(groups)[[*np.unravel_index(shares.argmax(), shares.shape)]]
        groups[groups == one] = other
