"""`pyaclmoa compare`."""

import re
import sys
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from click import argument, command, option

from pyaclmoa.cli import options

if TYPE_CHECKING:
    from pyaclmoa.comparison import Comparison

_AXES = {"budgets": float, "label_delay": int, "round_size": int, "label_noise": float}


@command()
@argument("streams", nargs=-1)
@option("--strategy", multiple=True, metavar="S,S", help=options.STRATEGIES)
@option("--learner", multiple=True, metavar="L,L", help=options.LEARNERS)
@option("--budget", "budgets", multiple=True, metavar="B,B", help="[default: 0.01,0.03,0.1,0.3]")
@option("--seeds", default=5, metavar="N", help="Run seeds 1 to N.")
@option("--jobs", "n_jobs", type=int, metavar="N", help="Runs at once, if not one a core.")
@option("--scheduler", metavar="ADDRESS", help="Send the runs to this Dask scheduler.")
@option("--out", type=Path, default="results", metavar="DIR", help="The folder for results.")
@option("--metric", metavar="NAME", help="What to rank by: accuracy, g_mean, aubc and others.")
@option("--control", metavar="METHOD", help="Test the others against this, as 'paced + rolling'.")
@options.warmup
@option("--label-delay", multiple=True, metavar="N,N", help=options.LABEL_DELAY)
@option("--round-size", multiple=True, metavar="N,N", help=options.ROUND_SIZE)
@option("--label-noise", multiple=True, metavar="P,P", help=options.LABEL_NOISE)
@options.goal
@options.embed
@options.stream
def compare(
    streams: tuple[str, ...],
    strategy: tuple[str, ...],
    learner: tuple[str, ...],
    out: Path,
    metric: str | None,
    control: str | None,
    **settings: Any,
) -> None:
    """Compare methods over streams, budgets and seeds.

    It writes runs.csv, report.html and table.tex. Run it again to do only what is missing. With no
    arguments it compares the paper's methods and ours on demo.
    """
    from pyaclmoa.comparison import study
    from pyaclmoa.comparison.metrics import Metric

    Metric.named(metric or "accuracy")  # A slip is refused before any run.
    for name, kind in _AXES.items():
        if values := [_number(name, text, kind) for text in _split(settings.pop(name))]:
            settings[name] = values
    strategies, learners = (list(map(options.method_named, _split(o))) for o in (strategy, learner))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"\d+ of \d+ runs failed")  # It ends as our error.
        warnings.filterwarnings("ignore", "Left out")  # It is printed under the table.
        found = study.compare(
            streams or "demo", strategies or None, learners or None, out=out, **settings
        )
    failure, _, traceback = found.failure_note.partition("\n")
    if traceback:
        print(traceback, file=sys.stderr)
    if found.runs["error"].isna().any():
        _write(found, out, metric, control)
    if failure:
        raise ValueError(failure)


def _write(found: "Comparison", out: Path, metric: str | None, control: str | None) -> None:
    from pyaclmoa.comparison.metrics import Metric
    from pyaclmoa.comparison.report import wording

    answers = found.answers(metric, control)
    chosen = answers[0].metric
    score = Metric(chosen.score)
    print(
        f"Mean {score.words}{' in percent' * score.is_share} at each budget, with 95% intervals\n"
    )
    print(wording.scores_by_budget(found.summary(score.name), score).to_string(index=False))
    for paragraph in filter(None, [*map(str, answers), found.left_out_note]):
        print(f"\n{paragraph}")
    (out / "table.tex").write_text(found.to_latex(metric=chosen.name), encoding="utf-8")
    report = found.report(out / "report.html", metric=metric, control=control)
    print(f"\nWrote {out / 'runs.csv'}, {out / 'table.tex'} and {report}")


def _split(values: Iterable[str]) -> list[str]:
    """Split at commas, except those that MOA's own lists of numbers put in a learner's options."""
    items = []
    for value in values:
        items += re.split(r",(?=\s*[a-zA-Z][^)]*(?:\(|$))" if " -" in value else ",", value)
    return [item.strip() for item in items if item.strip()]


def _number(name: str, text: str, kind: type) -> Any:
    try:
        return kind(text)
    except ValueError:
        example = "whole numbers such as 1,1000" if kind is int else "fractions such as 0.03,0.1"
        raise ValueError(f"{name.removesuffix('s')} is {text!r}: give {example}.") from None
