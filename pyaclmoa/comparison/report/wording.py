"""A comparison's figures and tables, worded for the terminal and the report."""

import math
from typing import Any

import pandas as pd

from pyaclmoa.comparison.metrics import Metric
from pyaclmoa.comparison.statistics import axes_of, method_names


def number(value: float, metric: Metric) -> str:
    """A kappa as it is, and other scores in percent."""
    if math.isnan(value):
        return ""
    return f"{100 * value:.1f}" if metric.is_share else f"{value:.3f}"


def score(value: float, metric: Metric) -> str:
    return number(value, metric) + "%" * metric.is_share


def gap(value: float, metric: Metric, unit: bool = True) -> str:
    return number(value, metric) + " points" * (unit and metric.is_share)


def setting(run: Any) -> str:
    """How a run's labels came back; empty if they came at once, and right."""
    size, delay, noise = (run.get(name) for name in ("round_size", "label_delay", "label_noise"))
    ways = [f"once every {size:,.0f} rows"] if size and size > 1 else []
    ways += [f"{delay:,.0f} rows late"] if delay and delay > 0 else []
    ways += [f"{100 * noise:g}% wrong"] if noise and noise > 0 else []
    return f"labels {', '.join(ways)}" if ways else ""


def goal(run: Any) -> str:
    quota = "" if pd.isna(run.get("quota")) else f" Each round had a quota of {run['quota']:,.0f}."
    if not pd.isna(run.get("find")):
        return f"The goal was to find the class {run['find']}.{quota}"
    return ("The goal was balanced accuracy." if run.get("balanced") is True else "") + quota


def scores_by_budget(summary: pd.DataFrame, metric: Metric) -> pd.DataFrame:
    """Each mean, ± half its confidence interval."""
    margins = ((summary["ci_high"] - summary["ci_low"]) / 2).map(lambda half: number(half, metric))
    means = summary[metric.name].map(lambda mean: number(mean, metric))
    return _by_budget(summary, means + (" ±" + margins).where(margins != "", ""))


def spend(summary: pd.DataFrame) -> pd.DataFrame:
    return _by_budget(summary, summary["labels_used"].map("{:,.0f}".format))


def labels_needed(needed: pd.DataFrame) -> "pd.Series[str]":
    labels = needed["labels"].map("{:,.0f}".format).where(needed["labels"].notna(), "not reached")
    return (labels + needed["or_fewer"].map({True: " or fewer", False: ""})).set_axis(
        method_names(needed)
    )


def _by_budget(summary: pd.DataFrame, cells: "pd.Series[str]") -> pd.DataFrame:
    table = summary.assign(method=method_names(summary), cell=cells)
    rows = ["stream", *axes_of(summary), "method"]
    wide = table.pivot_table("cell", rows, "budget", "first", sort=False)
    return wide.fillna("failed").rename(columns="{:g}".format).reset_index()
