"""The runs of consecutive rows that share a cluster."""

import numpy as np
import pandas as pd

from pyaclmoa.lhmm.arrays import Ints


def stays(labels: Ints, times: pd.Index) -> pd.DataFrame:
    """Each stay's cluster, the `times` of its first and last rows, and its number of rows.

    >>> stays(np.array([1, 1, 0]), pd.Index([1897, 1898, 1899]))
       cluster  start   end  rows
    0        1   1897  1898     2
    1        0   1899  1899     1
    """
    firsts = np.flatnonzero(np.diff(labels, prepend=-1))
    lengths = np.diff(firsts, append=len(labels))
    start, end = times[firsts], times[firsts + lengths - 1]
    if times.is_monotonic_decreasing:  # The newest row comes first.
        start, end = end, start
    return pd.DataFrame({"cluster": labels[firsts], "start": start, "end": end, "rows": lengths})
