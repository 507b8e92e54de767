"""The tables and figures that the page shows for one setting."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from pyaclmoa.comparison import statistics
from pyaclmoa.comparison.ledger import SETTING
from pyaclmoa.comparison.metrics import Metric
from pyaclmoa.comparison.report import plots, wording
from pyaclmoa.comparison.report.answer import Answer
from pyaclmoa.comparison.report.diagram import diagram
from pyaclmoa.comparison.report.looks import Look

USUAL_BUDGET = 0.1
METHODS_OVER_TIME = 3
# A cell is as pale as it gets once it lies this far behind its stream's best.
PALEST_GAP = 0.15
RARE_RECALL = Metric("rare_recall")


@dataclass(frozen=True, eq=False)
class Section:
    answer: Answer
    curves: pd.DataFrame
    looks: Mapping[str, Look]

    @cached_property
    def score(self) -> Metric:
        """The score behind the metric, for what is shown budget by budget."""
        return Metric(self.answer.metric.score)

    @cached_property
    def summary(self) -> pd.DataFrame:
        return statistics.summarise(self.answer.runs, self.score)

    def diagrams(self) -> list[Figure]:
        """A wide and a narrow one, if there is anything to rank."""
        shapes = (False, True) if min(self.answer.scores.shape) > 1 else ()
        return [diagram([self.answer], self.looks, narrow=narrow) for narrow in shapes]

    def ranking(self) -> pd.DataFrame:
        table, metric, runs = self.answer.table, self.answer.metric, self.answer.runs
        runs = runs.assign(share=runs["labels_used"] / runs["rows_scored"])
        means = runs.groupby(statistics.method_names(runs))[["rare_recall", "share"]].mean()
        is_tested = table["verdict"].str.contains("than|apart|best|control").all()
        columns = {
            "rank": table["rank"].map("{:.2f}".format),
            "area" if metric.is_area else metric.words: _worded(table[metric.name], metric),
            "rare-class recall": _worded(means["rare_recall"], RARE_RECALL),
            "rows labelled": means["share"].map("{:.1%}".format),
            **({"verdict": table["verdict"]} if is_tested else {}),
        }
        return pd.DataFrame(columns).loc[table.index]

    def tests(self) -> pd.DataFrame:
        table = self.answer.table
        tests = table.filter(like="_p").dropna(axis="columns", how="all")
        tests = tests.map("{:.2g}".format, na_action="ignore").fillna("")
        tests = tests.rename(columns=lambda name: name.replace("_", " ").capitalize())
        gaps = table["gap"].map(lambda gap: wording.gap(gap, self.answer.metric, unit=False))
        return pd.concat([gaps, table[["wins", "losses"]], tests], axis="columns")

    def heat(self, rare: bool = False) -> pd.DataFrame:
        """For each method and stream: the score in words, and its nearness to the best, 0 to 1."""
        metric, scores = self.answer.metric, self.answer.scores
        if rare:
            runs, metric = self.answer.runs, RARE_RECALL
            methods = statistics.method_names(runs)
            scores = runs.pivot_table("rare_recall", "stream", methods, dropna=False).reindex_like(
                scores
            )
        gaps = scores.rsub(scores.max(axis="columns"), axis="index").fillna(1)
        reach = gaps.max(axis="columns").clip(0.01, PALEST_GAP * (1 + 2 * rare))
        nearness = (1 - gaps.div(reach, axis="index")).clip(0)
        words = scores.map(lambda score: wording.number(score, metric))
        cells = {
            name: zip(words.loc[name], nearness.loc[name], strict=True) for name in words.index
        }
        return pd.DataFrame({name: list(pairs) for name, pairs in cells.items()}, words.columns)

    def budget_plots(self) -> list[Figure]:
        """The means over the streams on which every run finished."""
        if self.summary["budget"].nunique() < 2:
            return []
        sizes = self.summary.groupby("stream")["budget"].transform("size")
        whole = self.summary[sizes == sizes.max()].groupby(
            [*statistics.METHOD, "budget"], sort=False
        )
        metrics = dict.fromkeys([self.score, RARE_RECALL])
        means = whole[[metric.name for metric in metrics]].mean().reset_index()
        return [plots.budget_panel(means, metric, self.looks) for metric in metrics]

    def streams(self) -> Iterator[dict[str, Any]]:
        runs, order = self.answer.runs, self.answer.table.index
        budget = min(self.summary["budget"], key=lambda budget: abs(budget - USUAL_BUDGET))
        curves = self.curves.merge(runs[list(SETTING)].head(1))
        for name, summary in self.summary.groupby("stream", sort=False):
            scores = wording.scores_by_budget(summary, self.score).set_index("method")
            spend = wording.spend(summary).set_index("method")
            table = (scores + " (" + spend + ")").drop(columns="stream").add_prefix("budget ")
            needed = statistics.labels_needed(summary, self.score.name, None)
            goal = wording.score(needed[self.score.name].iloc[0], self.score)
            table[f"labels to reach {goal}"] = wording.labels_needed(needed)
            at_budget = summary[summary["budget"] == budget].nlargest(
                METHODS_OVER_TIME, self.score.name
            )
            best = curves.merge(at_budget[["stream", *statistics.METHOD, "budget"]])
            by_budget = (
                [plots.budget_panel(summary, self.score, self.looks)]
                if summary["budget"].nunique() > 1
                else []
            )
            yield {
                "name": name,
                "rare_class": runs["rare_class"][runs["stream"] == name].iloc[0],
                "table": table.loc[order.intersection(table.index, sort=False)],
                "figures": [*by_budget, plots.time_panel(best, self.looks)],
                "over_time": ", ".join(statistics.method_names(at_budget)),
                "budget": budget,
            }


def _worded(values: "pd.Series[float]", metric: Metric) -> "pd.Series[str]":
    return values.map(lambda value: wording.score(value, metric))
