"""Means, ranks and significance tests over a table of finished runs."""

import math
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

METHOD = ["strategy", "learner"]
SIGNIFICANCE = 0.05
_MEANS = [
    "balanced_accuracy",
    "kappa",
    "kappa_t",
    "kappa_m",
    "macro_f1",
    "g_mean",
    "labels_used",
    "drifts",
    "seconds",
]


def summarise(runs: pd.DataFrame) -> pd.DataFrame:
    """Means over the seeds, with Student's t interval for accuracy (NaN for a single seed)."""
    groups = runs.groupby(["stream", *METHOD, "budget"], sort=False)
    summary = groups.agg(seeds=("seed", "size"), accuracy=("accuracy", "mean"))
    margin = stats.t.ppf(1 - SIGNIFICANCE / 2, summary["seeds"] - 1) * groups["accuracy"].sem()
    summary["ci_low"] = (summary["accuracy"] - margin).clip(lower=0)
    summary["ci_high"] = (summary["accuracy"] + margin).clip(upper=1)
    return summary.join(groups[_MEANS].mean()).reset_index()


def rank(runs: pd.DataFrame) -> pd.DataFrame:
    """Rank the methods on each stream by mean accuracy, and test each against the best.

    Only streams are independent, so budgets and seeds are averaged first. Holm's correction covers
    all pairs of methods, because the best was not named in advance.
    """
    cells = runs.pivot_table("accuracy", ["stream", "budget"], METHOD, sort=False).dropna()
    if cells.empty:
        raise ValueError("No stream and budget was finished by every method: mend the failed runs.")
    scores = cells.groupby("stream").mean()
    ranks = scores.rank(axis="columns", ascending=False).mean()
    table = pd.DataFrame({"rank": ranks, "accuracy": scores.mean()})
    table = table.sort_values(["rank", "accuracy"], ascending=[True, False])
    columns = scores[table.index].to_numpy().T
    streams, methods = scores.shape

    pairs = holm([_wilcoxon(first, second) for first, second in combinations(columns, 2)])
    table["friedman_p"] = friedman = _friedman(columns) if streams > 1 else math.nan
    table["holm_p"] = [math.nan, *pairs[: methods - 1]]
    if methods == 1:
        table["verdict"] = "the only method"
    elif streams < (needed := streams_needed(len(pairs))):
        table["verdict"] = f"too few streams to tell: {streams} of the {needed} needed"
    else:
        worse = (table["holm_p"] < SIGNIFICANCE) & (not friedman >= SIGNIFICANCE)
        verdicts = np.where(worse, "worse than the best", "not told apart from the best")
        table["verdict"] = ["best", *verdicts[1:]]
    return table.reset_index()


def holm(p_values: list[float]) -> list[float]:
    """Holm's step-down adjustment, in the order given."""
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1))
    return [min(1.0, float(p)) for p in stepped[np.argsort(order)]]


def streams_needed(pairs: int) -> int:
    """The fewest streams on which a method that wins on every one would be significant."""
    return math.floor(math.log2(2 * pairs / SIGNIFICANCE)) + 1


def labels_needed(summary: pd.DataFrame, accuracy: float | None) -> pd.DataFrame:
    """Where each method's accuracy first reaches the goal, interpolated between budgets."""
    rows = []
    for stream, methods in summary.groupby("stream", sort=False):
        curves = methods.sort_values("budget").groupby(METHOD, sort=False)
        usual = curves["accuracy"].max().quantile(0.5, interpolation="lower")
        goal = float(usual if accuracy is None else accuracy)
        for method in methods[METHOD].drop_duplicates().itertuples(index=False, name=None):
            curve = curves.get_group(method)
            labels, reached = curve["labels_used"].to_numpy(), curve["accuracy"].to_numpy()
            first = int(np.argmax(reached >= goal))
            span = slice(max(0, first - 1), first + 1)
            needed = (
                np.interp(goal, reached[span], labels[span]) if reached[first] >= goal else None
            )
            rows.append((stream, *method, goal, needed, needed is not None and first == 0))
    table = pd.DataFrame(rows, columns=["stream", *METHOD, "accuracy", "labels", "or_fewer"])
    return table.assign(labels=table["labels"].astype(float).round())


def _wilcoxon(first: np.ndarray, second: np.ndarray) -> float:
    return 1.0 if np.array_equal(first, second) else float(stats.wilcoxon(first, second).pvalue)


def _friedman(columns: np.ndarray) -> float:
    if len(columns) < 3:
        return math.nan
    return 1.0 if (columns == columns[0]).all() else float(stats.friedmanchisquare(*columns).pvalue)
