"""A comparison's tables, worded for the terminal and the report."""

import pandas as pd


def with_method(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(method=table["strategy"] + " + " + table["learner"])


def accuracy(summary: pd.DataFrame) -> pd.DataFrame:
    """Percent by budget, ± half the confidence interval."""
    margins = (summary["ci_high"] - summary["ci_low"]) * 50
    means = (100 * summary["accuracy"]).map("{:.1f}".format)
    return _by_budget(summary, means + margins.map(" ±{:.1f}".format).where(margins.notna(), ""))


def lateness(runs: pd.DataFrame) -> str:
    """When the labels came back, unless they came at once."""
    size, delay = runs["round_size"].max(), runs["label_delay"].max()
    ways = [f"once every {size:,.0f} rows"] * int(size > 1) + [f"{delay:,.0f} rows late"] * int(
        delay > 0
    )
    return f"Labels came back {' and '.join(ways)}." if ways else ""


def spend(summary: pd.DataFrame) -> pd.DataFrame:
    return _by_budget(summary, summary["labels_used"].map("{:,.0f}".format))


def labels_needed(needed: pd.DataFrame) -> pd.DataFrame:
    labels = needed["labels"].map("{:,.0f}".format).where(needed["labels"].notna(), "not reached")
    return with_method(needed)[["stream", "method"]].assign(
        goal=needed["accuracy"].map("{:.1%}".format),
        labels=labels + needed["or_fewer"].map({True: " or fewer", False: ""}),
    )


def ranking(ranks: pd.DataFrame) -> pd.DataFrame:
    ranks = with_method(ranks)
    columns = {
        "method": ranks["method"],
        "average rank": ranks["rank"].map("{:.2f}".format),
        "accuracy": ranks["accuracy"].map("{:.1%}".format),
        "Friedman p": ranks["friedman_p"].map("{:.2g}".format, na_action="ignore"),
        "Holm p": ranks["holm_p"].map("{:.2g}".format, na_action="ignore"),
        "verdict": ranks["verdict"],
    }
    return pd.DataFrame(columns).fillna("")


def _by_budget(summary: pd.DataFrame, cells: "pd.Series[str]") -> pd.DataFrame:
    table = with_method(summary).assign(cell=cells)
    wide = table.pivot_table("cell", ["stream", "method"], "budget", "first", sort=False)
    return wide.fillna("failed").rename(columns="{:g}".format).reset_index()
