"""The scikit-learn face of both clustering methods."""

from collections.abc import Hashable
from numbers import Integral, Real
from typing import Literal, Self

import numpy as np
import pandas as pd
from numpy.random import RandomState
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from pyaclmoa.lhmm.arrays import Floats, Ints, in_blocks
from pyaclmoa.lhmm.counting.layered import LayeredMethod
from pyaclmoa.lhmm.counting.paper import PaperMethod
from pyaclmoa.lhmm.tables.columns import Kind
from pyaclmoa.lhmm.tables.features import Features, Prepared, prepare
from pyaclmoa.lhmm.tables.profiles import centres, profiles
from pyaclmoa.lhmm.tables.stays import stays
from pyaclmoa.text import Embed

LARGEST_VALUE = 1e150

Rows = ArrayLike | pd.DataFrame | Prepared


class LHMMClustering(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """Finds how many clusters a table has, and which rows are in each, with a layered HMM.

    `X` is an array of finite numbers, or a DataFrame, which may also hold categories, missing
    values, dates, ids and text.

    Parameters
    ----------
    n_clusters : int, optional
        Forces a count. By default it is the first of `candidates_`.
    method : "layered" or "paper"
        "paper" is the procedure of Murthy et al., as published. It seldom finds the count.
    ordered : bool
        Whether the rows are in time order, so that each tends to share a cluster with the last.
    compact : bool
        Whether to give the best split into two or more compact segments. By default clusters
        have gaps between them, and there may be just one.
    embed : bool, str or path
        Whether to cluster a DataFrame's text too, by MiniLM's embeddings or by this model's.
    window_width : float
        For "paper": the width of a window of log-likelihood.
    min_frequency : int, optional
        For "paper": the rows taken off every window's count. By default it is the smallest
        count if no window is empty, and otherwise 0.
    random_state : int or RandomState, optional

    Attributes
    ----------
    n_clusters_ : int
    labels_ : array of int
        Each row's cluster. Cluster 0 is the largest.
    candidates_ : list of (n_clusters, evidence)
        The plausible counts, the best first, whether or not a count was forced.
    cluster_centers_ : array of float
        Each cluster's mean in each column of `X`, and NaN in those that hold no numbers.
    profiles_ : list of Profile
        Each cluster's size, the traits and words that set it apart, and a typical row.
    segments_ : DataFrame or None
        With `ordered=True`, the `cluster`, `start`, `end` and `rows` of each stay in a cluster.
    left_out_ : dict
        The columns of a DataFrame that were not fit to cluster, each with the reason.
    unrelated_ : list
        The columns that were tried, and proved to have nothing to do with the others.

    Examples
    --------
    >>> pay = np.random.default_rng(0).normal(np.repeat([20, 90], [60, 40]), 3).round()
    >>> model = LHMMClustering(random_state=0).fit(pd.DataFrame({"pay": pay}))
    >>> print(model.profiles_[1])
    cluster 1: 40 rows (40%)
      pay 86 to 95 (median 90, others 20)
      typical: row 70, with pay 90
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        method: Literal["layered", "paper"] = "layered",
        ordered: bool = False,
        compact: bool = False,
        embed: Embed = False,
        window_width: float = 1.0,
        min_frequency: int | None = None,
        random_state: int | RandomState | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.method = method
        self.ordered = ordered
        self.compact = compact
        self.embed = embed
        self.window_width = window_width
        self.min_frequency = min_frequency
        self.random_state = random_state

    def fit(self, X: Rows, y: object = None) -> Self:
        """Cluster the rows of `X`. `y` is ignored."""
        self._check_options()
        source = X
        if isinstance(X, pd.DataFrame):
            table = X.infer_objects() if np.dtype(object) in set(X.dtypes) else X
            source = prepare(table, Features(table, self.ordered, self.embed))
        if self.embed and not isinstance(source, Prepared):
            raise ValueError("embed needs a DataFrame with a column of text, and X is an array.")
        self._features = features = source.features if isinstance(source, Prepared) else None
        rows = self._rows(source, reset=True, ensure_min_samples=2)
        rng = check_random_state(self.random_state)
        self._method = (
            PaperMethod(rows, self.n_clusters, self.window_width, self.min_frequency, rng)
            if self.method == "paper"
            else LayeredMethod(
                rows,
                self.n_clusters,
                rng,
                weights=features.weights if features else None,
                ordered=self.ordered,
                compact=self.compact,
            )
        )
        self._by_size = np.arange(self._method.n_clusters)
        labels = self._labels(rows)
        sizes = np.bincount(labels, minlength=self._method.n_clusters)
        by_size = np.argsort(-sizes, kind="stable")
        self.labels_ = np.argsort(by_size)[labels]
        self.n_clusters_ = int(np.count_nonzero(sizes))
        self._by_size = by_size[: self.n_clusters_]
        self.candidates_ = self._method.candidates
        self._describe(source, rows)
        return self

    def predict(self, X: Rows) -> Ints:
        """The cluster of each row. With `ordered=True` the rows are read as one sequence."""
        check_is_fitted(self)
        return self._labels(self._rows(X, reset=False))

    def predict_proba(self, X: Rows) -> Floats:
        """For each row, the probability of each cluster, given that the count is right."""
        check_is_fitted(self)
        return in_blocks(self._probabilities, self._rows(X, reset=False), self._method.block_rows)

    def score_samples(self, X: Rows) -> Floats:
        """Each row's log-likelihood under the lower layer. Compare rows by it, not models."""
        check_is_fitted(self)
        return self._method.log_likelihoods(self._rows(X, reset=False))

    def _probabilities(self, block: Floats) -> Floats:
        shares = self._method.probabilities(block)[self._by_size]
        probabilities: Floats = (shares / shares.sum(axis=0)).T
        return probabilities

    def _labels(self, rows: Floats) -> Ints:
        return in_blocks(lambda x: self._probabilities(x).argmax(1), rows, self._method.block_rows)

    def _describe(self, source: Rows, rows: Floats) -> None:
        if isinstance(source, Prepared):
            table, times, features = source.table, source.times, source.features
            kinds, sources, self.left_out_ = features.kinds, features.sources, features.left_out
        else:
            table = pd.DataFrame(rows, columns=[f"x{j}" for j in range(rows.shape[1])], copy=False)
            kinds = dict[Hashable, Kind].fromkeys(table.columns, "number")
            times, sources, self.left_out_ = table.index, np.arange(len(kinds)), {}
        related = set(sources[~self._method.unrelated[: len(sources)]])
        self.unrelated_ = [
            name for j, name in enumerate(kinds) if j not in related and kinds[name] != "text"
        ]
        self.cluster_centers_ = centres(table, self.labels_)
        self.profiles_ = profiles(table, kinds, rows, self.labels_)
        self.segments_ = stays(self.labels_, times) if self.ordered else None

    def _rows(self, X: Rows, **checks: int) -> Floats:
        if self._features is None:
            rows: Floats = validate_data(self, X, dtype=np.float64, **checks)
        elif isinstance(X, Prepared):
            validate_data(self, X.table, skip_check_array=True, reset=checks["reset"])
            rows = X.rows
        else:
            table = X if isinstance(X, pd.DataFrame) else pd.DataFrame(check_array(X, dtype=None))
            validate_data(self, X, skip_check_array=True, reset=False)
            rows = self._features(table.set_axis(self._features.columns, axis=1))
        if (largest := max(rows.max(), -rows.min())) > LARGEST_VALUE:
            raise ValueError(
                f"X holds a value of size {largest:g}, too large to square. Rescale its column, "
                "or remove the value if it stands for a missing one."
            )
        return rows

    def _check_options(self) -> None:
        if self.method not in ("layered", "paper"):
            raise ValueError(f"method must be 'layered' or 'paper', not {self.method!r}.")
        if self.ordered and self.method == "paper":
            raise ValueError("ordered=True needs method='layered': the paper ignores row order.")
        if self.compact and self.method == "paper":
            raise ValueError("compact=True needs method='layered': the paper has no segments.")
        if not (isinstance(self.window_width, Real) and 0 < self.window_width < np.inf):
            raise ValueError(f"window_width must be a positive number, not {self.window_width!r}.")
        for name, least in (("n_clusters", 1), ("min_frequency", 0)):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, Integral) and int(value) >= least):
                raise ValueError(
                    f"{name} must be None or a whole number of at least {least}, not {value!r}."
                )
