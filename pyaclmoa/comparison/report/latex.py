"""A comparison as a paper's table."""

from collections.abc import Iterator

import pandas as pd

from pyaclmoa.comparison.metrics import Metric
from pyaclmoa.comparison.report import wording
from pyaclmoa.comparison.report.answer import Answer
from pyaclmoa.comparison.statistics import by_setting

_AS_TEXT = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        **{sign: f"{{{sign}}}" for sign in "[]*"},  # They could be read as options of \\.
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "\n": " ",
    }
)


def latex_table(runs: pd.DataFrame, metric: Metric) -> str:
    """Methods by streams, in a block for each setting and budget."""
    streams, blocks = list(runs["stream"].unique()), list(_blocks(runs, metric))
    lines = [
        f"% Mean {metric.words}{' in percent' * metric.is_share}. It needs booktabs.",
        f"\\begin{{tabular}}{{l{'r' * (len(streams) + 2)}}}",
        r"\toprule",
        _line(["Method", *map(_text, streams), "Mean", "Rank"]),
    ]
    for title, answer in blocks:
        lines.append(r"\midrule")
        if len(blocks) > 1:
            lines.append(
                _line([f"\\multicolumn{{{len(streams) + 3}}}{{l}}{{\\emph{{{_text(title)}}}}}"])
            )
        scores = answer.scores.reindex(streams)
        columns = [
            _best_in_bold([wording.number(value, metric) for value in values])
            for values in (*scores.to_numpy(), answer.scores.mean())
        ]
        ranks = _best_in_bold([f"{rank:.2f}" for rank in answer.table["rank"]], sign=-1)
        lines += map(_line, zip(map(_text, answer.table.index), *columns, ranks, strict=True))
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])


def _blocks(runs: pd.DataFrame, metric: Metric) -> Iterator[tuple[str, Answer]]:
    for _, part in by_setting(runs):
        budgets = (
            [("all budgets", part)]
            if metric.is_area
            else [(f"budget {budget:g}", some) for budget, some in part.groupby("budget")]
        )
        for budget, some in budgets:
            answer = Answer(some, metric, None)
            yield ", ".join(filter(None, [budget, answer.setting])).capitalize(), answer


def _best_in_bold(cells: list[str], sign: int = 1) -> list[str]:
    """Scores that print alike all win, as a reader could not tell them apart."""
    best = max(filter(None, cells), key=lambda cell: sign * float(cell), default=None)
    return [f"\\textbf{{{cell}}}" if cell == best else cell or "--" for cell in cells]


def _text(name: object) -> str:
    return str(name).translate(_AS_TEXT)


def _line(cells: list[str] | tuple[str, ...]) -> str:
    return " & ".join(cells) + r" \\"
