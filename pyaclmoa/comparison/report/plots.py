"""Figures of a comparison: one panel for each stream, one line for each method."""

import io
import math
from collections.abc import Callable
from itertools import cycle
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, NullLocator, PercentFormatter

from pyaclmoa.comparison.report.wording import with_method

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#999999", "#CC79A7", "#D55E00", "#56B4E9", "#000000")
DASHES = ("-", "--", ":", "-.")
STYLE: Any = {
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "text.parse_math": False,  # A dollar sign in a name is no formula.
}

Draw = Callable[[Axes, pd.DataFrame, dict[str, Any]], None]


class ShownFigure(Figure):
    """A figure that a notebook shows even though pyplot was never started."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def accuracy_by_budget(summary: pd.DataFrame) -> Figure:
    budgets = sorted(summary["budget"].unique())

    def draw(axes: Axes, line: pd.DataFrame, style: dict[str, Any]) -> None:
        line = line.sort_values("budget")
        axes.plot(line["budget"], line["accuracy"], marker="o", markersize=4, **style)
        band = line["budget"], line["ci_low"], line["ci_high"]
        axes.fill_between(*band, color=style["color"], alpha=0.15, linewidth=0)
        if budgets[0] > 0 and budgets[-1] > 20 * budgets[0]:
            axes.set_xscale("log")
            axes.xaxis.set_minor_locator(NullLocator())
            axes.set_xticks(budgets, [f"{budget:g}" for budget in budgets])
        axes.yaxis.set_major_formatter(PercentFormatter(1))

    return _panels(summary, draw, "budget", "accuracy")


def accuracy_over_time(curves: pd.DataFrame) -> Figure:
    """The mean windowed accuracy, with a mark wherever the first seed's learner saw a drift."""

    def draw(axes: Axes, line: pd.DataFrame, style: dict[str, Any]) -> None:
        accuracy = line.groupby("rows_scored")["window_accuracy"].mean()
        axes.plot(accuracy.index, accuracy, linewidth=1.2, **style)
        run = line[line["seed"] == line["seed"].iloc[0]]
        drifts = run["rows_scored"][run["drifts"] > run["drifts"].shift(fill_value=0)]
        axes.scatter(drifts, accuracy[drifts], s=22, marker="v", color=style["color"], zorder=3)
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.yaxis.set_major_formatter(PercentFormatter(1))

    return _panels(curves, draw, "rows scored", "accuracy in window")


def _panels(table: pd.DataFrame, draw: Draw, x_label: str, y_label: str) -> Figure:
    table = with_method(table)
    looks = cycle({"color": colour, "linestyle": dash} for dash in DASHES for colour in COLOURS)
    styles: dict[str, Any] = dict(zip(table["method"].unique(), looks, strict=False))
    streams = table.groupby("stream", sort=False)
    columns = 2 if streams.ngroups == 4 else min(3, streams.ngroups)
    rows = math.ceil(streams.ngroups / columns)
    legend_columns = 3 if max(map(len, styles)) < 30 else 2
    height = 3.3 * rows + 0.25 * math.ceil(len(styles) / legend_columns) + 0.3
    with mpl.rc_context(STYLE):
        figure = ShownFigure(figsize=(max(8, 3.9 * columns), height), layout="constrained")
        for place, (stream, lines) in enumerate(streams):
            axes = figure.add_subplot(rows, columns, place + 1)
            axes.set(title=stream, xlabel=x_label, ylabel="" if place % columns else y_label)
            for method, line in lines.groupby("method", sort=False):
                draw(axes, line, styles[str(method)])
        keys = [Line2D([], [], **style) for style in styles.values()]
        figure.legend(keys, list(styles), loc="outside lower center", ncols=legend_columns)
    return figure
