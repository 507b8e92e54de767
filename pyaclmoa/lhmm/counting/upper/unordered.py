"""The upper layer for rows in no order. Clusters are hills, single chains, or a core and a halo."""

from functools import partial

import numpy as np
from numpy.random import RandomState
from scipy.special import expit
from scipy.stats import gamma

from pyaclmoa.lhmm.arrays import Floats
from pyaclmoa.lhmm.counting.lower.chains import Bank
from pyaclmoa.lhmm.counting.lower.search import Fit, Search
from pyaclmoa.lhmm.counting.upper.hills import Hills
from pyaclmoa.lhmm.counting.upper.joining import joined_proposals
from pyaclmoa.lhmm.counting.upper.landscape import Landscape
from pyaclmoa.lhmm.counting.upper.proposals import Partition, Proposal, chain_proposals, rank
from pyaclmoa.lhmm.counting.upper.shells import best_shell
from pyaclmoa.lhmm.counting.upper.tiling import free_standing, trust

# Tuned on the public and generated sets of scripts/ablate_clusters.py.
MAX_CHAINS = 60
N_RESTARTS = 4
BANKS_PER_RESTART = 6
CHANCE_DEPTH = 2.0
CHANCE_SHAPE = 3
ONE_CLUSTER_ODDS = 2
THINNESS_POWER = 0.5
THINNEST = 6.0
CHANCE_SHELL = 7.0
RIVALS_WEIGHT = 0.15


def read_unordered(points: Floats, is_wide: bool, rng: RandomState) -> list[Proposal]:
    search = Search(points)
    restarts = search.restarts(points, min(MAX_CHAINS, len(points) // 5), N_RESTARTS, rng)
    fits = [fit for restart in restarts for fit in restart]
    winners = [search.polish(restart[0]) for restart in restarts]
    best = min(winners, key=lambda fit: fit.bic)

    committee = [fit.bank for restart in restarts for fit in restart[:BANKS_PER_RESTART]]
    bank = Bank.pool([restart[0].bank for restart in restarts])
    proposals = hill_proposals(points, committee, bank, len(best.bank))

    peaks = free_standing(best.bank)
    if len(peaks) >= max(2, rank(proposals)[0].n_clusters):
        chains = Proposal(
            len(peaks), trust(best, fits, points), partial(Partition.of_chains, peaks)
        )
        proposals = challenged(proposals, chains)
    if rank(proposals)[0].n_clusters == 1 and (shell := best_shell(points, bank)):
        chance = expit(2 * (shell.depth - CHANCE_SHELL))
        proposals = challenged(proposals, Proposal(2, chance, lambda: shell))
    if is_wide:
        proposals = list(joined_proposals(proposals, points, bank))

    return proposals + rivals(fits + winners, rank(proposals)[0].n_clusters, len(points))


def rivals(fits: list[Fit], k: int, n_points: int) -> list[Proposal]:
    """The counts of chains that BIC favours, and the more so the nearer they are to `k`.

    A cluster that takes several chains may be several, and no table is surely one. So the
    evidence passes 90% only where the chains agree with the hills on two clusters or more.
    """
    if not (plural := [fit for fit in fits if len(fit.bank) > 1]):
        return []
    # Between wrong models, BIC differs by chance on the scale of the square root of the rows.
    counts = chain_proposals(plural, temperature=2 * np.sqrt(n_points))
    nearer = [each.scaled(1 / max(1, abs(each.n_clusters - k))) for each in counts]
    return [each.scaled(RIVALS_WEIGHT / sum(one.weight for one in nearer)) for each in nearer]


def challenged(proposals: list[Proposal], challenger: Proposal) -> list[Proposal]:
    """The challenger's weight is the chance that it is right. The others share what is left."""
    return [*(each.scaled(1 - challenger.weight) for each in proposals), challenger]


def hill_proposals(
    points: Floats, committee: list[Bank], bank: Bank, n_chains: int
) -> list[Proposal]:
    """Weigh each count by the chance that its valleys are real and all shallower ones are not.

    How deep a valley chance can dig varies with the data, so it is a distribution and not a
    threshold. It digs deeper along a curve, which thin chains tile, as one gap cuts that in two.
    """
    hills = Hills(points, Landscape(points, committee, bank))

    def partition(k: int) -> Partition:
        return Partition.of_labels(bank, points, hills.labels(k))

    depths = np.r_[np.inf, hills.depths, 0]
    tiles = np.maximum(1 - np.arange(1, len(depths)) / n_chains, 0)
    mean = CHANCE_DEPTH * thinness(bank) ** (THINNESS_POWER * tiles)
    chance = gamma(CHANCE_SHAPE, scale=mean / CHANCE_SHAPE)
    weights = chance.sf(depths[1:]) - chance.sf(depths[:-1])
    weights[0] *= ONE_CLUSTER_ODDS
    weights /= weights.sum()
    return [Proposal(k, weight, partial(partition, k)) for k, weight in enumerate(weights, 1)]


def thinness(bank: Bank) -> float:
    """A typical chain's length over its width. A single column is as thin as can be."""
    if bank.means.shape[1] == 1:
        return THINNEST
    *_, widths, lengths = np.sqrt(np.linalg.eigvalsh(bank.covariances)).T
    return min(THINNEST, float(np.exp(np.average(np.log(lengths / widths), weights=bank.sizes))))
