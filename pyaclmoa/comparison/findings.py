"""The runs of a comparison, and what they show."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pyaclmoa.comparison.ledger import COLUMNS, NAMES, Outcome

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class Comparison:
    """What `compare` returns. Scores are fractions; failed runs count in no statistic.

    Attributes:
        fingerprints: A hash of each stream's columns and rows.
        left_out: The strategies that were not run, because they cannot wait for late labels.
        versions: The versions of the software behind the runs.
    """

    def __init__(
        self,
        outcomes: Sequence[Outcome],
        fingerprints: Mapping[str, str],
        left_out: Sequence[str] = (),
    ) -> None:
        self.left_out = list(left_out)
        self._outcomes = outcomes
        self._successes = [outcome for outcome in outcomes if "error" not in outcome]
        self.fingerprints = dict(fingerprints)
        self.versions: dict[str, str] = self._successes[0]["versions"] if self._successes else {}

    @cached_property
    def runs(self) -> "pd.DataFrame":
        """One row a run, with its scores or its `error`."""
        import pandas as pd

        return pd.DataFrame(list(self._outcomes), columns=list(COLUMNS))

    @cached_property
    def curves(self) -> "pd.DataFrame":
        """Every run's curve, at about 100 points."""
        import pandas as pd

        curves = [pd.DataFrame(outcome["curve"]) for outcome in self._successes]
        names = self._finished()[list(NAMES)].reset_index(drop=True)
        names = names.loc[names.index.repeat([len(curve) for curve in curves])]
        points = pd.concat(curves, ignore_index=True)
        return pd.concat([names.reset_index(drop=True), points], axis="columns")

    @property
    def failure_note(self) -> str:
        """One line on the runs that failed; empty if none did."""
        failed = [outcome for outcome in self._outcomes if "error" in outcome]
        if not failed:
            return ""
        return (
            f"{len(failed)} of {len(self._outcomes)} runs failed. The first: {failed[0]['error']}"
        )

    @property
    def left_out_note(self) -> str:
        """One line on the strategies that were left out; empty if none was."""
        names = ", ".join(self.left_out)
        return names and f"Left out, because they need each label in hand: {names}."

    def summary(self) -> "pd.DataFrame":
        """Means over the seeds, with accuracy's 95% confidence interval and the labels spent."""
        from pyaclmoa.comparison.statistics import summarise

        return summarise(self._finished())

    def ranking(self, budget: float | None = None) -> "pd.DataFrame":
        """Average ranks over the streams, with significance tests, at one budget or over all."""
        from pyaclmoa.comparison.statistics import rank

        runs = self._finished()
        if budget is not None and budget not in runs["budget"].to_numpy():
            budgets = ", ".join(map(str, runs["budget"].unique()))
            raise ValueError(f"No run has the budget {budget}: choose from {budgets}.")
        return rank(runs if budget is None else runs[runs["budget"] == budget])

    def labels_needed(self, accuracy: float | None = None) -> "pd.DataFrame":
        """How many labels each method needs to reach an accuracy; NaN if no budget reached it.

        By default the goal on each stream is the best accuracy of its median method.
        """
        from pyaclmoa.comparison.statistics import labels_needed

        if accuracy is not None and not 0 <= accuracy <= 1:
            raise ValueError(f"accuracy is {accuracy!r}: give a fraction from 0 to 1.")
        return labels_needed(self.summary(), accuracy)

    def plot(self) -> "Figure":
        """Accuracy against budget on each stream, with confidence bands."""
        from pyaclmoa.comparison.report.plots import accuracy_by_budget

        return accuracy_by_budget(self.summary())

    def report(self, path: str | os.PathLike[str] = "report.html") -> Path:
        """Write the findings as one self-contained page."""
        from pyaclmoa.comparison.report.page import render

        page = render(
            self.runs,
            self.curves,
            self.failure_note,
            self.left_out_note,
            self.fingerprints,
            self.versions,
        )
        Path(path).write_text(page, encoding="utf-8")
        return Path(path)

    def __repr__(self) -> str:
        return self.summary().to_string(index=False) if self._successes else self.failure_note

    def _repr_html_(self) -> str | None:
        return self.summary().round(4).to_html(index=False) if self._successes else None

    def _finished(self) -> "pd.DataFrame":
        if not self._successes:
            raise ValueError(self.failure_note)
        return self.runs[self.runs["error"].isna()]
