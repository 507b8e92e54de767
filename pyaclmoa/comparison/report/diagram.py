"""Demšar's critical-difference diagram: average ranks on a line, with bars that join the methods
that Nemenyi's test cannot tell apart."""

import math
from collections.abc import Iterator, Mapping, Sequence

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pyaclmoa.comparison.metrics import Metric
from pyaclmoa.comparison.report.answer import Answer
from pyaclmoa.comparison.report.looks import STYLE, Look, ShownFigure, looks_of
from pyaclmoa.comparison.significance import critical_difference
from pyaclmoa.comparison.statistics import by_setting

# In inches, as are all heights here.
LINE, BAR, HEAD, LETTER = 0.24, 0.11, 0.75, 0.078
WIDE_AXIS, NARROW_AXIS = 4.6, 2.0
LONGEST_LABEL = 40


def rank_diagrams(runs: pd.DataFrame, metric: Metric) -> Figure:
    answers = [Answer(part, metric, None) for _, part in by_setting(runs)]
    if any(min(answer.scores.shape) < 2 for answer in answers):
        raise ValueError("A diagram of ranks needs two streams and two methods: compare more.")
    return diagram(answers, looks_of(runs), titled=len(answers) > 1)


def diagram(
    answers: Sequence[Answer], looks: Mapping[str, Look], titled: bool = False, narrow: bool = False
) -> Figure:
    """A narrow one has all its names on the left."""
    longest = max(len(_label(name)) for answer in answers for name in answer.table.index)
    margin, axis = LETTER * longest + 0.5, NARROW_AXIS if narrow else WIDE_AXIS
    right = 0.2 if narrow else margin
    with mpl.rc_context(STYLE):
        figure = ShownFigure()
        axes, top = figure.add_axes((0, 0, 1, 1)), 0.0
        for answer in answers:
            if titled:
                title = (answer.setting or "labels at once").capitalize()
                axes.text(axis / 2, top + LINE, title, ha="center", weight="bold")
                top += LINE
            top = _draw(axes, answer, looks, axis, top + HEAD, narrow)
        axes.set(xlim=(-margin, axis + right), ylim=(top, 0))
        axes.set_axis_off()
        figure.set_size_inches(margin + axis + right, top)
    return figure


def cliques(ranks: Sequence[float], bound: float) -> Iterator[tuple[int, int]]:
    """The first and last places of each longest run of rising ranks that lie within the bound."""
    reached = 0
    for first, rank in enumerate(ranks):
        last = sum(other - rank <= bound for other in ranks) - 1
        if last > max(first, reached):
            yield first, (reached := last)


def _draw(
    axes: Axes, answer: Answer, looks: Mapping[str, Look], axis: float, top: float, narrow: bool
) -> float:
    """Draw from the height of the rank axis down, and return where that ends."""
    ranks, count = answer.table["rank"], len(answer.table)
    bound = critical_difference(count, len(answer.scores))

    def x(rank: float) -> float:
        return (rank - 1) / (count - 1) * axis

    axes.plot([0, axis], [top, top], color="black", linewidth=1)
    for tick in range(1, count + 1, math.ceil(count / (4 * axis))):
        axes.plot([x(tick)] * 2, [top, top - 0.06], color="black", linewidth=1)
        axes.text(x(tick), top - 0.1, str(tick), ha="center", fontsize=9)
    ruler = [0, min(x(1 + bound), axis)]
    axes.plot(ruler, [top - 0.38] * 2, color="black", marker="|", linewidth=1)
    axes.text(0, top - 0.47, f"critical difference {bound:.2f}", fontsize=9)

    level = top + 0.05
    for first, last in cliques(ranks.tolist(), bound):
        level += BAR
        ends = [x(ranks.iloc[first]) - 0.03, x(ranks.iloc[last]) + 0.03]
        axes.plot(ends, [level] * 2, color="black", linewidth=3, zorder=3, solid_capstyle="butt")
    on_left = count if narrow else math.ceil(count / 2)
    for place, (name, rank) in enumerate(ranks.items()):
        is_left = place < on_left
        y = level + LINE * (1 + (place if is_left else count - 1 - place))
        end, pad = (-0.2, -0.06) if is_left else (axis + 0.2, 0.06)
        axes.plot([x(rank), x(rank), end], [top, y, y], linewidth=1.4, **looks[str(name)].style)
        weight = "bold" if name in answer.winners else "normal"
        side = "right" if is_left else "left"
        axes.text(
            end + pad, y, _label(str(name)), ha=side, va="center", fontsize=9.5, weight=weight
        )
    return level + LINE * (on_left + 1)


def _label(name: str) -> str:
    return name if len(name) <= LONGEST_LABEL else f"{name[: LONGEST_LABEL - 1]}…"
