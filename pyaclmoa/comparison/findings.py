"""The runs of a comparison, and what they show."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pyaclmoa.comparison.grid import method_called
from pyaclmoa.comparison.ledger import COLUMNS, NAMES, SETTING, Outcome
from pyaclmoa.comparison.metrics import Metric

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from pyaclmoa.comparison.report.answer import Answer


class Comparison:
    """What `compare` returns. Scores are fractions; failed runs count in no statistic.

    Attributes:
        fingerprints: A hash of each stream's columns and rows.
        left_out: The strategies that were not run, where they cannot wait or follow the goal.
        versions: The versions of the software behind the runs.

    >>> import pyaclmoa as acl
    >>> study = acl.compare("demo", "paced", ["ddm-nb", "rolling"], 0.1, seeds=2, limit=3000)
    >>> study.ranking()["learner"].tolist()
    ['rolling', 'ddm-nb']
    """

    def __init__(
        self,
        outcomes: Sequence[Outcome],
        fingerprints: Mapping[str, str],
        left_out: Mapping[str, str] = {},
    ) -> None:
        self.left_out, self._reasons = list(left_out), left_out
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
        names = self._finished()[[*NAMES, *SETTING]].reset_index(drop=True)
        names = names.loc[names.index.repeat([len(curve) for curve in curves])]
        points = pd.concat(curves, ignore_index=True)
        return pd.concat([names.reset_index(drop=True), points], axis="columns")

    @property
    def failure_note(self) -> str:
        """How many runs failed, and the first one's error; empty if none did."""
        failed = [outcome for outcome in self._outcomes if "error" in outcome]
        if not failed:
            return ""
        return (
            f"{len(failed)} of {len(self._outcomes)} runs failed. The first: {failed[0]['error']}"
        )

    @property
    def left_out_note(self) -> str:
        """One line on the strategies that were left out; empty if none was."""
        ran = {outcome["strategy"] for outcome in self._outcomes}
        where = " where labels are late" * any(name in ran for name in self.left_out)
        return " ".join(
            f"Left out{where}, because {reason}: "
            f"{', '.join(name for name in self.left_out if self._reasons[name] == reason)}."
            for reason in dict.fromkeys(self._reasons.values())
        )

    def summary(self, metric: str = "accuracy") -> "pd.DataFrame":
        """Means over the seeds, with the metric's 95% confidence interval and the labels spent."""
        from pyaclmoa.comparison.statistics import summarise

        return summarise(self._finished(), Metric.named(metric))

    def ranking(
        self,
        budget: float | None = None,
        *,
        metric: str = "accuracy",
        control: str | None = None,
        **setting: float,
    ) -> "pd.DataFrame":
        """Average ranks over the streams, with significance tests, at one budget or over all.

        Each method is tested against the best, or against a `control` such as "paced + rolling",
        which needs fewer streams. Each setting is ranked by itself: `round_size=1000` picks one.
        """
        from pyaclmoa.comparison.statistics import rank

        runs = self._finished(budget=budget, **setting)
        return rank(runs, Metric.named(metric), self._method_called(control))

    def labels_needed(
        self, accuracy: float | None = None, *, metric: str = "accuracy"
    ) -> "pd.DataFrame":
        """How many labels each method needs to reach a score; NaN if no budget reached it.

        By default the goal on each stream is the best score of its median method.
        """
        from pyaclmoa.comparison.statistics import labels_needed

        if accuracy is not None and not 0 <= accuracy <= 1:
            raise ValueError(f"accuracy is {accuracy!r}: give a fraction from 0 to 1.")
        score = Metric.named(metric).score
        return labels_needed(self.summary(score), score, accuracy)

    def to_latex(
        self, budget: float | None = None, *, metric: str = "accuracy", **setting: float
    ) -> str:
        """A `booktabs` table of methods by streams, with the winners in bold."""
        from pyaclmoa.comparison.report.latex import latex_table

        return latex_table(self._finished(budget=budget, **setting), Metric.named(metric))

    def plot(self, metric: str = "accuracy") -> "Figure":
        """The metric against the budget on each stream, with confidence bands."""
        from pyaclmoa.comparison.report.plots import by_budget

        score = Metric(Metric.named(metric).score)
        return by_budget(self.summary(score.name), score)

    def plot_ranks(
        self, budget: float | None = None, *, metric: str = "accuracy", **setting: float
    ) -> "Figure":
        """The critical-difference diagram, with a panel for each setting."""
        from pyaclmoa.comparison.report.diagram import rank_diagrams

        return rank_diagrams(self._finished(budget=budget, **setting), Metric.named(metric))

    def report(
        self,
        path: str | os.PathLike[str] = "report.html",
        *,
        metric: str | None = None,
        control: str | None = None,
    ) -> Path:
        """Write the findings as one self-contained page. The default metric is the runs' goal."""
        from pyaclmoa.comparison.report.page import render

        page = render(self, self.answers(metric, control))
        Path(path).write_text(page, encoding="utf-8")
        return Path(path)

    def answers(self, metric: str | None = None, control: str | None = None) -> "list[Answer]":
        """For each setting, who won, by how much and how surely. Each prints as sentences."""
        from pyaclmoa.comparison.report.answer import Answer
        from pyaclmoa.comparison.statistics import by_setting

        settings = by_setting(self._finished())
        chosen = Metric.of_goal(self._successes[0]) if metric is None else Metric.named(metric)
        return [Answer(runs, chosen, self._method_called(control)) for _, runs in settings]

    def __repr__(self) -> str:
        return self.summary().to_string(index=False) if self._successes else self.failure_note

    def _repr_html_(self) -> str | None:
        return self.summary().round(4).to_html(index=False) if self._successes else None

    def _finished(self, **chosen: float | None) -> "pd.DataFrame":
        if not self._successes:
            raise ValueError(self.failure_note)
        runs = self.runs[self.runs["error"].isna()]
        for name, value in chosen.items():
            if name not in ("budget", *SETTING):
                raise TypeError(f"{name} is no setting: give one of {', '.join(SETTING)}.")
            if value is not None and value not in runs[name].to_numpy():
                values = ", ".join(map(str, runs[name].unique()))
                raise ValueError(f"No run has the {name} {value}: choose from {values}.")
            runs = runs if value is None else runs[runs[name] == value]
        return runs

    def _method_called(self, name: str | None) -> tuple[str, str] | None:
        methods = [(outcome["strategy"], outcome["learner"]) for outcome in self._successes]
        return None if name is None else method_called(name, methods)
