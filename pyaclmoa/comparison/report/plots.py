"""Lines of scores against the budget and against time, one for each method."""

import math
from collections.abc import Mapping

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, NullLocator, PercentFormatter

from pyaclmoa.comparison.metrics import Metric
from pyaclmoa.comparison.report import wording
from pyaclmoa.comparison.report.looks import STYLE, Look, ShownFigure, looks_of
from pyaclmoa.comparison.statistics import axes_of, method_names

Looks = Mapping[str, Look]

PANEL = (4.6, 3.4)
# With more lines than this, their bands would hide one another.
MOST_BANDS = 6


def by_budget(summary: pd.DataFrame, metric: Metric) -> Figure:
    """A panel for each stream and setting, and one legend."""
    looks, panels = looks_of(summary), summary.groupby(["stream", *axes_of(summary)], sort=False)
    columns = 2 if panels.ngroups == 4 else min(3, panels.ngroups)
    rows, legend_columns = (
        math.ceil(panels.ngroups / columns),
        3 if max(map(len, looks)) < 30 else 2,
    )
    height = 3.3 * rows + 0.25 * math.ceil(len(looks) / legend_columns) + 0.3
    with mpl.rc_context(STYLE):
        figure = ShownFigure(figsize=(max(8, 3.9 * columns), height), layout="constrained")
        for place, (_, lines) in enumerate(panels):
            axes, first = figure.add_subplot(rows, columns, place + 1), lines.iloc[0]
            axes.set_title(f"{first['stream']}\n{wording.setting(first)}".strip())
            _draw_budgets(axes, lines, metric, looks)
        keys = [Line2D([], [], **look.style) for look in looks.values()]
        figure.legend(
            keys, list(looks), loc="outside lower center", ncols=legend_columns, handlelength=3
        )
    return figure


def budget_panel(lines: pd.DataFrame, metric: Metric, looks: Looks) -> Figure:
    """One panel, whose legend is the page's table."""
    with mpl.rc_context(STYLE):
        figure = ShownFigure(figsize=PANEL, layout="constrained")
        _draw_budgets(figure.add_subplot(), lines, metric, looks)
    return figure


def time_panel(curves: pd.DataFrame, looks: Looks) -> Figure:
    """The mean windowed accuracy, with a mark wherever the first seed's learner saw a drift."""
    with mpl.rc_context(STYLE):
        figure = ShownFigure(figsize=PANEL, layout="constrained")
        axes = figure.add_subplot(xlabel="rows scored", ylabel="accuracy in a window")
        for method, line in curves.groupby(method_names(curves), sort=False):
            look, run = looks[str(method)], line[line["seed"] == line["seed"].iloc[0]]
            accuracy = line.groupby("rows_scored")["window_accuracy"].mean()
            axes.plot(accuracy.index, accuracy, linewidth=1.2, **look.style)
            drifts = run["rows_scored"][run["drifts"] > run["drifts"].shift(fill_value=0)]
            axes.scatter(drifts, accuracy[drifts], s=22, marker="v", color=look.colour, zorder=3)
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def _draw_budgets(axes: Axes, lines: pd.DataFrame, metric: Metric, looks: Looks) -> None:
    budgets, methods = (
        sorted(lines["budget"].unique()),
        lines.groupby(method_names(lines), sort=False),
    )
    for method, unsorted in methods:
        line, look = unsorted.sort_values("budget"), looks[str(method)]
        axes.plot(line["budget"], line[metric.name], marker="o", markersize=3.5, **look.style)
        if "ci_low" in line and methods.ngroups <= MOST_BANDS:
            band = line["budget"], line["ci_low"], line["ci_high"]
            axes.fill_between(*band, color=look.colour, alpha=0.15, linewidth=0)
    if budgets[0] > 0 and budgets[-1] >= 10 * budgets[0]:
        axes.set_xscale("log")
        axes.xaxis.set_minor_locator(NullLocator())
        axes.set_xticks(budgets, [f"{budget:g}" for budget in budgets])
    axes.set(xlabel="budget", ylabel=metric.words)
    if metric.is_share:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
