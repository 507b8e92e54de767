"""The scores by which a study can be judged. For each, more is better."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    import pandas as pd

WORDS = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "kappa": "kappa",
    "kappa_t": "temporal kappa",
    "kappa_m": "kappa-M",
    "macro_f1": "macro F1",
    "g_mean": "G-mean",
    "rare_recall": "rare-class recall",
    "rare_f1": "rare-class F1",
}
AREA = "aubc"


@dataclass(frozen=True)
class Metric:
    """A score of each run, or the area under that score's budget curve."""

    score: str
    is_area: bool = False

    @classmethod
    def named(cls, name: str) -> Self:
        spelt = str(name).strip().lower().replace("-", "_").replace(" ", "_")
        score = "accuracy" if spelt == AREA else spelt.removeprefix(f"{AREA}_")
        if score not in WORDS:
            raise ValueError(
                f"metric is {name!r}: give one of {', '.join(WORDS)}, or {AREA} for the area under "
                f"accuracy's budget curve, or the like of {AREA}_g_mean."
            )
        return cls(score, score != spelt)

    @classmethod
    def of_goal(cls, run: Any) -> Self:
        """What a run was aiming at."""
        if run.get("find") is not None:
            return cls("rare_f1")
        return cls("balanced_accuracy" if run.get("balanced") else "accuracy")

    @property
    def name(self) -> str:
        if not self.is_area:
            return self.score
        return AREA if self.score == "accuracy" else f"{AREA}_{self.score}"

    @property
    def is_share(self) -> bool:
        """Whether it lies from 0 to 1, and is best read in percent."""
        return "kappa" not in self.score

    @property
    def words(self) -> str:
        return "area under the budget curve of " * self.is_area + WORDS[self.score]

    def measured(self, runs: "pd.DataFrame", curve: list[str]) -> "pd.DataFrame":
        """The runs with this metric as a column. An area makes one row of each curve's runs.

        The area is by the trapezoid rule, and divided by the budgets' range. A curve that lacks a
        budget has none.
        """
        import numpy as np

        if not self.is_area:
            return runs
        scores = runs.pivot_table(self.score, curve, "budget", sort=False).sort_index(axis=1)
        if len(budgets := scores.columns.to_numpy(float)) < 2:
            raise ValueError(f"{self.name} is an area over the budgets: compare two or more.")
        areas = scores.apply(np.trapezoid, axis=1, raw=True, x=budgets) / np.ptp(budgets)
        means = runs.groupby(curve, sort=False).mean(numeric_only=True).drop(columns="budget")
        return means.assign(**{self.name: areas}).dropna(subset=self.name).reset_index()
