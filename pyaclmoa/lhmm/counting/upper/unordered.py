"""The upper layer for rows in no order. Clusters are hills of likelihood, or single chains."""

from functools import partial
from heapq import nsmallest

import numpy as np
from numpy.random import RandomState
from scipy.stats import gamma

from pyaclmoa.lhmm.arrays import Floats
from pyaclmoa.lhmm.counting.lower.chains import Bank
from pyaclmoa.lhmm.counting.lower.search import Search
from pyaclmoa.lhmm.counting.upper.hills import Hills
from pyaclmoa.lhmm.counting.upper.landscape import Landscape
from pyaclmoa.lhmm.counting.upper.proposals import Partition, Proposal, chain_proposals
from pyaclmoa.lhmm.counting.upper.tiling import clusters_among_chains

MAX_CHAINS = 60
N_RESTARTS = 4
BANKS_PER_RESTART = 6

# How deep a valley chance can dig varies with the data, so it is a distribution, not a threshold.
CHANCE_DEPTH = gamma(4, scale=0.65)

# Beside the hills' total weight of 1: the best bank, if it passes its checks, and all the others.
TRUSTED_WEIGHT = 2.0
RIVALS_WEIGHT = 0.3


def read_unordered(points: Floats, is_wide: bool, rng: RandomState) -> list[Proposal]:
    search = Search(points)
    restarts = search.restarts(points, min(MAX_CHAINS, len(points) // 5), N_RESTARTS, rng)
    fits = [fit for restart in restarts for fit in restart]
    winners = [search.polish(restart[0]) for restart in restarts]

    detailed = [nsmallest(BANKS_PER_RESTART, restart, lambda fit: fit.hqc) for restart in restarts]
    committee = [fit.bank for finest in detailed for fit in finest]
    proposals = hill_proposals(
        points, committee, Bank.pool([finest[0].bank for finest in detailed])
    )
    k = max(proposals, key=lambda proposal: proposal.weight).n_clusters

    peaks = clusters_among_chains(min(winners, key=lambda fit: fit.bic), fits, points)
    if peaks and len(peaks) > k:
        k = len(peaks)
        proposals.append(Proposal(k, TRUSTED_WEIGHT, partial(Partition.of_chains, peaks)))

    # Between wrong models, BIC differs by chance on the scale of the square root of the rows.
    rivals = chain_proposals(fits + winners, temperature=2 * np.sqrt(len(points)))
    return proposals + [
        rival.scaled(RIVALS_WEIGHT / 4 ** abs(rival.n_clusters - k)) for rival in rivals
    ]


def hill_proposals(points: Floats, committee: list[Bank], bank: Bank) -> list[Proposal]:
    """Weigh each count by the chance that its valleys are real and all shallower ones are not."""
    hills = Hills(points, Landscape(points, committee, bank))

    def partition(k: int) -> Partition:
        return Partition.of_labels(bank, points, hills.labels(k))

    weights = np.diff(CHANCE_DEPTH.sf([np.inf, *hills.depths, 0]))
    return [Proposal(k, weight, partial(partition, k)) for k, weight in enumerate(weights, 1)]
