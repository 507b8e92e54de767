"""The scikit-learn face of both clustering methods."""

from numbers import Integral, Real
from typing import Literal, Self

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from pyaclmoa.lhmm.arrays import Floats, Ints
from pyaclmoa.lhmm.counting.layered import LayeredMethod
from pyaclmoa.lhmm.counting.paper import PaperMethod

LARGEST_VALUE = 1e150


class LHMMClustering(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """Finds how many clusters a table has, and which rows are in each, with a layered HMM.

    Parameters
    ----------
    n_clusters : int, optional
        Forces a count. By default it is the first of `candidates_`.
    method : "layered" or "paper"
        "paper" is the procedure of Murthy et al., as published. It seldom finds the count.
    ordered : bool
        Whether the rows are in time order, so that each tends to share a cluster with the last.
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
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        method: Literal["layered", "paper"] = "layered",
        ordered: bool = False,
        window_width: float = 1.0,
        min_frequency: int | None = None,
        random_state: int | RandomState | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.method = method
        self.ordered = ordered
        self.window_width = window_width
        self.min_frequency = min_frequency
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Cluster the rows of `X`. `y` is ignored."""
        self._check_options()
        rows = self._rows(X, reset=True, ensure_min_samples=2)
        rng = check_random_state(self.random_state)
        self._method = (
            PaperMethod(rows, self.n_clusters, self.window_width, self.min_frequency, rng)
            if self.method == "paper"
            else LayeredMethod(rows, self.n_clusters, self.ordered, rng)
        )
        labels = self._method.labels(rows)
        sizes = np.bincount(labels, minlength=self._method.n_clusters)
        self._by_size = np.argsort(np.argsort(-sizes, kind="stable"))
        self.labels_ = self._by_size[labels]
        self.n_clusters_ = int(np.count_nonzero(sizes))
        self.candidates_ = self._method.candidates
        return self

    def predict(self, X: ArrayLike) -> Ints:
        """The cluster of each row. With `ordered=True` the rows are read as one sequence."""
        check_is_fitted(self)
        return self._by_size[self._method.labels(self._rows(X, reset=False))]

    def score_samples(self, X: ArrayLike) -> Floats:
        """Each row's log-likelihood under the lower layer. Compare rows by it, not models."""
        check_is_fitted(self)
        return self._method.log_likelihoods(self._rows(X, reset=False))

    def _rows(self, X: ArrayLike, **checks: int) -> Floats:
        rows: Floats = validate_data(self, X, dtype=np.float64, **checks)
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
        if not (isinstance(self.window_width, Real) and 0 < self.window_width < np.inf):
            raise ValueError(f"window_width must be a positive number, not {self.window_width!r}.")
        for name, least in (("n_clusters", 1), ("min_frequency", 0)):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, Integral) and int(value) >= least):
                raise ValueError(
                    f"{name} must be None or a whole number of at least {least}, not {value!r}."
                )
