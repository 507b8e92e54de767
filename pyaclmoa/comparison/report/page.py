"""A comparison as one self-contained page."""

import base64
import io
from collections.abc import Sequence
from typing import TYPE_CHECKING

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from pyaclmoa.comparison.report import wording
from pyaclmoa.comparison.report.answer import Answer
from pyaclmoa.comparison.report.looks import looks_of
from pyaclmoa.comparison.report.section import Section

if TYPE_CHECKING:
    from pyaclmoa.comparison import Comparison


def render(study: "Comparison", answers: Sequence[Answer]) -> str:
    runs, looks = study.runs, looks_of(study.runs)
    streams = runs.groupby("stream", sort=False)[["rows_scored", "warmup_labels"]].max()
    streams = streams.map("{:,.0f}".format).assign(sha256=pd.Series(study.fingerprints))
    failures = runs[runs["error"].notna()].drop_duplicates(["stream", "strategy", "error"])
    pages = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
    )
    pages.filters["image"] = _image
    return pages.get_template("report.html").render(
        study=study,
        headline=_headline(answers),
        sections=[Section(answer, study.curves, looks) for answer in answers],
        looks=looks,
        goal=wording.goal(answers[0].runs.iloc[0].to_dict()),
        budgets=[f"{budget:g}" for budget in runs["budget"].unique()],
        seeds=runs["seed"].unique().tolist(),
        failures=list(failures.itertuples()),
        streams=streams.rename(columns=lambda name: name.replace("_", " ")),
    )


def _headline(answers: Sequence[Answer]) -> str:
    if len({answer.headline for answer in answers}) > 1:
        return "Which method ranks first depends on how the labels come back"
    return answers[0].headline + " in every setting" * (len(answers) > 1)


def _image(figure: Figure) -> str:
    drawing = io.BytesIO()
    figure.savefig(drawing, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(drawing.getvalue()).decode()
