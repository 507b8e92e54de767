"""Means and ranks over a table of finished runs."""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from pyaclmoa.comparison import significance
from pyaclmoa.comparison.ledger import SETTING
from pyaclmoa.comparison.metrics import WORDS, Metric
from pyaclmoa.comparison.significance import SIGNIFICANCE

METHOD = ["strategy", "learner"]
_MEANS = [*WORDS, "labels_used", "drifts", "seconds"]


def axes_of(table: pd.DataFrame) -> list[str]:
    """The parts of the setting that the study varies."""
    return [name for name in SETTING if name in table and table[name].nunique() > 1]


def by_setting(table: pd.DataFrame) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
    """The rows of each setting, with what sets it apart."""
    axes = axes_of(table)
    for values, part in table.groupby(axes, sort=False) if axes else [((), table)]:
        yield dict(zip(axes, values, strict=True)), part


def method_names(table: pd.DataFrame) -> "pd.Series[str]":
    return table["strategy"] + " + " + table["learner"]


def summarise(runs: pd.DataFrame, metric: Metric) -> pd.DataFrame:
    """Means over the seeds, with Student's t interval for the metric (NaN for a single seed)."""
    cell, name = ["stream", *METHOD, *axes_of(runs)], metric.name
    runs = metric.measured(runs, [*cell, "seed"])
    groups = runs.groupby(cell if metric.is_area else [*cell, "budget"], sort=False)
    summary = groups.agg(seeds=("seed", "size"), **{name: (name, "mean")})
    margin = significance.half_interval(groups[name].sem(), summary["seeds"])
    summary["ci_low"] = (summary[name] - margin).clip(lower=0 if metric.is_share else None)
    summary["ci_high"] = (summary[name] + margin).clip(upper=1)
    return summary.join(groups[[mean for mean in _MEANS if mean != name]].mean()).reset_index()


def stream_scores(runs: pd.DataFrame, metric: Metric, by: str = "stream") -> pd.DataFrame:
    """One setting's mean scores, with a row for each stream and a column for each method.

    Only the budgets that every method finished on a stream count.
    """
    runs = metric.measured(runs, ["stream", *METHOD, "seed"])
    cell = list(dict.fromkeys([by, "stream"] if metric.is_area else [by, "stream", "budget"]))
    cells = runs.pivot_table(metric.name, cell, METHOD, sort=False).dropna()
    if cells.empty:
        raise ValueError("No stream and budget was finished by every method: mend the failed runs.")
    return cells.groupby(by, sort=False).mean()


def rankable(runs: pd.DataFrame, metric: Metric) -> pd.DataFrame:
    """The runs, less the methods that failed most, until the others all finished some one cell."""
    methods, scored = method_names(runs), metric.measured(runs, ["stream", *METHOD, "seed"])
    cells = [scored[name] for name in ("stream", "budget") if name in scored]
    if methods.nunique() in (1, method_names(scored).groupby(cells).nunique().max()):
        return runs
    return rankable(runs[methods != methods.value_counts().idxmin()], metric)


def rank(runs: pd.DataFrame, metric: Metric, control: tuple[str, str] | None) -> pd.DataFrame:
    """A ranking for each setting. Only streams are independent, so the rest is averaged first."""
    tables = [
        _rank(stream_scores(part, metric), metric.name, control).assign(**setting)
        for setting, part in by_setting(runs)
    ]
    table = pd.concat(tables, ignore_index=True)
    first = [*METHOD, *axes_of(runs)]
    return table[[*first, *table.columns.drop(first)]]


def _rank(scores: pd.DataFrame, name: str, control: tuple[str, str] | None) -> pd.DataFrame:
    ranks = scores.round(12).rank(axis="columns", ascending=False).mean()
    table = pd.DataFrame({"rank": ranks, name: scores.mean()})
    table = table.sort_values(["rank", name], ascending=[True, False])
    columns, (streams, methods) = scores[table.index].to_numpy().T, scores.shape
    has_control = control in list(table.index)
    place = list(table.index).index(control) if has_control else 0
    others = [other for other in range(methods) if other != place]
    gaps = np.round(columns - columns[place], 12)
    table["gap"], table["wins"], table["losses"] = (
        gaps.mean(1),
        (gaps > 0).sum(1),
        (gaps < 0).sum(1),
    )
    table["friedman_p"] = friedman = significance.friedman(columns)

    # The best was not named in advance, so without a control every pair counts as a test.
    pairs = [(place, o) for o in others] if has_control else list(combinations(range(methods), 2))
    tests = [significance.wilcoxon(columns[first], columns[second]) for first, second in pairs]
    table["holm_p"] = p = np.insert(significance.holm(tests)[: methods - 1], place, math.nan)
    if has_control:
        table["hochberg_p"] = p = np.insert(significance.hochberg(tests), place, math.nan)
    reference = "control" if has_control else "best"
    if methods == 1:
        table["verdict"] = "the only method"
    elif streams < (needed := significance.streams_needed(1 if has_control else len(pairs))):
        table["verdict"] = f"too few streams to tell: {streams} of the {needed} needed"
    else:
        is_sure = (p < SIGNIFICANCE) & (has_control or not friedman >= SIGNIFICANCE)
        sides = np.where(table["wins"] > table["losses"], "better than", "worse than")
        verdicts = [f"{s} the {reference}" for s in np.where(is_sure, sides, "not told apart from")]
        table["verdict"] = [*verdicts[:place], reference, *verdicts[place + 1 :]]
    return table.reset_index()


def labels_needed(summary: pd.DataFrame, name: str, target: float | None) -> pd.DataFrame:
    """Where each method's score first reaches the goal, interpolated between budgets."""
    rows, places = [], ["stream", *axes_of(summary)]
    for place, methods in summary.groupby(places, sort=False):
        curves = methods.sort_values("budget").groupby(METHOD, sort=False)
        usual = curves[name].max().quantile(0.5, interpolation="lower")
        goal = float(usual if target is None else target)
        for method in methods[METHOD].drop_duplicates().itertuples(index=False, name=None):
            curve = curves.get_group(method)
            labels, reached = curve["labels_used"].to_numpy(), curve[name].to_numpy()
            first = int(np.argmax(reached >= goal))
            span = slice(max(0, first - 1), first + 1)
            needed = (
                np.interp(goal, reached[span], labels[span]) if reached[first] >= goal else None
            )
            rows.append((*place, *method, goal, needed, needed is not None and first == 0))
    table = pd.DataFrame(rows, columns=[*places, *METHOD, name, "labels", "or_fewer"])
    return table.assign(labels=table["labels"].astype(float).round())
