"""Which columns can bear on the clusters.

A column that has a single peak, and is independent of the others, cannot change the number of
peaks in the table. It only thins the rows out, and offers the chains one more shape to tile.
"""

import numpy as np
from scipy.stats import chi2, f

from pyaclmoa.lhmm.arrays import Flags, Floats, smallest_cluster

MAX_COLUMNS = 60  # The test of every pair costs the square of this.
SIGNIFICANCE = 0.003  # Tuned on generated tables with unrelated columns.


def unrelated_columns(rows: Floats, noise: Floats) -> Flags:
    """The columns that are such noise, unless all are. `noise` spreads out their tied values.

    Two columns are always kept: chains see a fainter valley than the test here does.
    """
    if not 2 < rows.shape[1] <= MAX_COLUMNS or len(rows) < 4 * smallest_cluster(len(rows)):
        return np.zeros(rows.shape[1], bool)
    unrelated = independent(rows + noise / 100, ~one_hot_pairs(rows))
    unrelated[unrelated] = [not has_valley(column) for column in (rows + noise).T[unrelated]]
    return unrelated & ~unrelated.all()


def one_hot_pairs(rows: Floats) -> Flags:
    """Pairs of flags that are never both set. They spell one category, and do not confirm it."""
    is_set = rows == rows.max(axis=0)
    is_flag = (is_set | (rows == rows.min(axis=0))).all(axis=0)
    pairs: Flags = np.outer(is_flag, is_flag) & ~(is_set.T @ is_set)
    return pairs


def independent(rows: Floats, tested: Flags) -> Flags:
    """Pearson's test of each column against each that it is `tested` with, and all at once."""
    n, d = rows.shape
    tested = tested & ~np.eye(d, dtype=bool)
    bins = int(np.clip(np.sqrt(n / 10), 2, 8))
    cells = np.eye(bins)[rows.argsort(axis=0).argsort(axis=0) * bins // n].reshape(n, -1)
    expected = np.outer(cells.sum(axis=0), cells.mean(axis=0))
    excess = ((cells.T @ cells - expected) ** 2 / expected).reshape(d, bins, d, bins)
    pairs, freedom = excess.sum(axis=(1, 3)) * tested, (bins - 1) ** 2
    n_tests = np.maximum(tested.sum(axis=1), 1)
    with_one = chi2.sf(pairs.max(axis=1), freedom) * n_tests
    with_all = chi2.sf(pairs.sum(axis=1), freedom * n_tests)
    verdicts: Flags = np.minimum(with_one, with_all) > SIGNIFICANCE
    return verdicts


def has_valley(column: Floats) -> bool:
    """Whether some run of sorted values is far wider than an equal run on either side of it."""
    values, n = np.sort(column), len(column)
    for run in smallest_cluster(n) - 1, n // 25 + 4, n // 8 + 4:
        widths = values[run:] - values[:-run]
        peaks = np.maximum(np.minimum.accumulate(widths), np.minimum.accumulate(widths[::-1])[::-1])
        ratio = np.max(widths / np.maximum(peaks, 1e-300), initial=0)
        if f.sf(ratio, 2 * run, 2 * run) * (n / run) ** 2 < SIGNIFICANCE:
            return True
    return False
