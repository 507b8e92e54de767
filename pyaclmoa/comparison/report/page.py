"""A comparison as one self-contained page."""

import base64
import io
from collections.abc import Mapping

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from pyaclmoa.comparison import statistics
from pyaclmoa.comparison.report import plots, wording

USUAL_BUDGET = 0.1


def render(
    runs: pd.DataFrame,
    curves: pd.DataFrame,
    failure_note: str,
    left_out_note: str,
    fingerprints: Mapping[str, str],
    versions: Mapping[str, str],
) -> str:
    finished = runs[runs["error"].isna()]
    summary = statistics.summarise(finished)
    try:
        ranking = wording.ranking(statistics.rank(finished))
    except ValueError as unranked:
        ranking = pd.DataFrame({"verdict": [str(unranked)]})
    budget = min(summary["budget"], key=lambda budget: abs(budget - USUAL_BUDGET))
    streams = runs.groupby("stream", sort=False)[["rows_scored", "warmup_labels"]].max()
    streams = streams.map("{:,.0f}".format).assign(sha256=pd.Series(fingerprints))
    failures = runs[runs["error"].notna()].drop_duplicates(["stream", "strategy", "error"])
    pages = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
    )
    pages.filters["image"] = _image
    pages.filters["cells"] = _cells
    return pages.get_template("report.html").render(
        runs=len(runs),
        seeds=runs["seed"].unique().tolist(),
        lateness=wording.lateness(finished),
        left_out_note=left_out_note,
        failure_note=failure_note,
        failures=failures[["stream", "strategy", "learner", "error"]],
        by_budget=plots.accuracy_by_budget(summary),
        accuracy=wording.accuracy(summary),
        over_time=plots.accuracy_over_time(curves[curves["budget"] == budget]),
        time_budget=budget,
        spend=wording.spend(summary),
        needed=wording.labels_needed(statistics.labels_needed(summary, None)),
        ranking=ranking,
        streams=streams.rename(columns=lambda name: name.replace("_", " ")).reset_index(),
        versions=versions,
    )


def _image(figure: Figure) -> str:
    drawing = io.BytesIO()
    figure.savefig(drawing, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(drawing.getvalue()).decode()


def _cells(table: pd.DataFrame) -> list[list[object]]:
    return [list(row) for row in table.itertuples(index=False)]
