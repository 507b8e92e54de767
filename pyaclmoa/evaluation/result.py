"""What one evaluation found."""

import math
import platform
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pyaclmoa import __version__
from pyaclmoa.evaluation.metrics import percent, rare_classes, rarest_class
from pyaclmoa.methods import Goal
from pyaclmoa.streams.reading import listing

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Result:
    """The scores of one run. Scores are fractions, over every row after the warm-up.

    >>> import pyaclmoa as acl
    >>> result = acl.evaluate("demo", limit=3000)
    >>> result.rows_scored, sorted(result.recall)
    (2500, ['negative', 'positive'])
    """

    stream: str
    strategy: str
    learner: str
    budget: float
    seed: int
    label_delay: int
    round_size: int
    label_noise: float
    find: Any
    balanced: bool
    quota: int | None
    n_clusters: int | None
    accuracy: float
    balanced_accuracy: float
    kappa: float
    kappa_t: float
    kappa_m: float
    macro_f1: float
    g_mean: float
    rows_scored: int
    rows_skipped: int
    labels_used: int
    warmup_labels: int
    drifts: int
    seconds: float
    cpu_seconds: float
    moa_command: str | None = field(repr=False)
    recall: dict[Any, float] = field(repr=False)
    precision: dict[Any, float] = field(repr=False)
    f1: dict[Any, float] = field(repr=False)
    rows_by_class: dict[Any, int] = field(repr=False)
    labels_by_class: dict[Any, int] = field(repr=False)
    curve_columns: dict[str, NDArray[np.float64]] = field(repr=False)
    _columns: tuple[str, ...] = field(repr=False)
    _texts: tuple[str, ...] = field(repr=False)
    _shown: tuple[str, ...] = field(repr=False)
    _java: str = field(repr=False)
    _rows: "pd.DataFrame | None" = field(repr=False)

    @property
    def rows_read(self) -> int:
        return self.warmup_labels + self.rows_scored + self.rows_skipped

    @property
    def rare_class(self) -> Any:
        """The class to find, or else the rarest that has 20 scored rows."""
        return rarest_class(self.rows_by_class) if self.find is None else self.find

    @property
    def rare_recall(self) -> float:
        return self.recall[self.rare_class]

    @property
    def rare_f1(self) -> float:
        return self.f1[self.rare_class]

    @cached_property
    def curve(self) -> "pd.DataFrame":
        """The running and the windowed scores, after each window of rows and after the last row."""
        import pandas as pd

        frame = pd.DataFrame(self.curve_columns)
        # A column that shares its name with a count of the whole run is a count too.
        return frame.astype(
            {f.name: int for f in fields(self) if f.type is int and f.name in frame}
        )

    @property
    def rows(self) -> "pd.DataFrame":
        """Each scored row's label, prediction and probabilities, and whether it was `queried`."""
        if self._rows is None:
            raise ValueError("This run kept no rows: evaluate again with keep_rows=True.")
        return self._rows

    @property
    def provenance(self) -> dict[str, Any]:
        """The data, options and versions behind the scores."""
        from importlib.metadata import version

        options = (
            "strategy learner budget seed label_delay round_size label_noise find balanced quota "
            "n_clusters"
        )
        return {
            "stream": self.stream,
            "rows": self.rows_read,
            "features": list(self._columns[:-1]),
            "text": list(self._texts),
            "shown": list(self._shown),
            "target": self._columns[-1],
            **{name: getattr(self, name) for name in options.split()},
            "warmup": self.warmup_labels,
            "versions": {
                "pyaclmoa": __version__,
                "capymoa": version("capymoa"),
                "java": self._java,
                "python": platform.python_version(),
            },
        }

    def to_dict(self) -> dict[str, Any]:
        """The options and scores, as values that JSON can hold."""
        values = {f.name: getattr(self, f.name) for f in fields(self) if f.repr}
        for name in ("recall", "precision", "f1", "rows_by_class", "labels_by_class"):
            scores = getattr(self, name).items()
            values[name] = {str(c): None if math.isnan(score) else score for c, score in scores}
        return values | {"moa_command": self.moa_command}

    def describe(self) -> dict[str, str]:
        """The main figures, worded for people."""
        spent = f"{self.labels_used:,} ({self.labels_used / self.rows_scored:.1%} of scored rows)"
        skipped = f" ({self.rows_skipped:,} with no class left out)" if self.rows_skipped else ""
        clusters = f" with k = {self.n_clusters}" if self.n_clusters else ""
        rounds = f", rounds of {self.round_size:,} rows" if self.round_size > 1 else ""
        noise = f", {self.label_noise:.0%} of labels wrong" if self.label_noise else ""
        share = (self.labels_used + self.warmup_labels) / (self.rows_scored + self.warmup_labels)
        decided = {"text": (self._texts, ""), "ids": (self._shown, ", not learnt")}
        return {
            **{name: listing(found) + fate for name, (found, fate) in decided.items() if found},
            "method": f"{self.strategy}{clusters} + {self.learner}, "
            f"{Goal(self.find, self.balanced, self.quota).worded(self.budget)}, "
            f"seed {self.seed}{rounds}{noise}",
            "accuracy": f"{self.accuracy:.2%} (balanced {self.balanced_accuracy:.2%})",
            **{
                f"class {name!r}": f"recall {percent(self.recall[name])}, "
                f"precision {percent(self.precision[name])}; {self.labels_by_class[name]:,} of its "
                f"{self.rows_by_class[name]:,} rows labelled"
                for name in rare_classes(self.rows_by_class, self.find)
            },
            "kappa": f"{self.kappa:.3f} (temporal {self.kappa_t:.3f})",
            "labels": f"{spent}, and {self.warmup_labels:,} in the warm-up: {share:.1%} in all",
            "scored": f"{self.rows_scored:,} rows{skipped} in {self.seconds:.2f} s",
            "drifts": f"{self.drifts:,}",
        }

    def _repr_html_(self) -> str:
        import pandas as pd

        return pd.Series(self.describe(), name=self.stream).to_frame().to_html(justify="left")
