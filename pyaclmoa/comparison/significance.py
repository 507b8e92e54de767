"""Tests of methods over several streams, as Demšar sets them out ("Statistical Comparisons of
Classifiers over Multiple Data Sets", 2006)."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import stats

from pyaclmoa.streams import Block

SIGNIFICANCE = 0.05


def wilcoxon(first: Block, second: Block) -> float:
    """The signed-rank test's exact two-sided p. Equal scores are left out.

    scipy's own becomes approximate when there are ties, in ways that differ between its releases.
    """
    differences = np.round(first - second, 12)
    differences = differences[differences != 0]
    doubled_ranks = np.rint(2 * stats.rankdata(abs(differences))).astype(int)
    chances = np.ones(1)  # Of each sum of the positive ranks, were the signs tossed.
    for rank in doubled_ranks:
        chances = (np.r_[chances, np.zeros(rank)] + np.r_[np.zeros(rank), chances]) / 2
    smaller = min(doubled_ranks[differences > 0].sum(), doubled_ranks[differences < 0].sum())
    return min(1.0, 2 * float(chances[: smaller + 1].sum()))


def friedman(columns: Block) -> float:
    """The p of all methods ranking alike, given a row of scores for each."""
    if len(columns) < 3 or columns.shape[1] < 2:
        return math.nan
    return 1.0 if (columns == columns[0]).all() else float(stats.friedmanchisquare(*columns).pvalue)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment, in the order given."""
    order, scaled = _scaled(p_values)
    return list(np.maximum.accumulate(scaled)[np.argsort(order)].tolist())


def hochberg(p_values: Sequence[float]) -> list[float]:
    """Hochberg's step-up adjustment. It holds for tests that share a control, and unlike Holm's
    it lets many clear wins on few streams support one another."""
    order, scaled = _scaled(p_values)
    return list(np.minimum.accumulate(scaled[::-1])[::-1][np.argsort(order)].tolist())


def streams_needed(correction: int) -> int:
    """The fewest streams on which winning them all is significant, with p multiplied by this."""
    return math.floor(math.log2(2 * correction / SIGNIFICANCE)) + 1


def critical_difference(methods: int, streams: int) -> float:
    """Nemenyi's: two average ranks that lie further apart than this differ significantly."""
    q = stats.studentized_range.ppf(1 - SIGNIFICANCE, methods, np.inf) / math.sqrt(2)
    return float(q * math.sqrt(methods * (methods + 1) / (6 * streams)))


def half_interval(standard_error: Any, count: Any) -> Block:
    """Half of Student's interval for a mean; NaN for a single value."""
    return np.asarray(stats.t.ppf(1 - SIGNIFICANCE / 2, count - 1) * standard_error)


def _scaled(p_values: Sequence[float]) -> tuple[np.ndarray, Block]:
    order = np.argsort(p_values)
    return order, np.minimum(1, np.take(p_values, order) * np.arange(len(order), 0, -1))
