"""`pyaclmoa compare`."""

import re
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from click import argument, command, option

from pyaclmoa.cli import options


@command()
@argument("streams", nargs=-1)
@option("--strategy", multiple=True, metavar="S,S", help=options.STRATEGIES)
@option("--learner", multiple=True, metavar="L,L", help=options.LEARNERS)
@option("--budget", multiple=True, metavar="B,B", help="[default: 0.01,0.03,0.1,0.3]")
@option("--seeds", default=5, metavar="N", help="Run seeds 1 to N.")
@option("--jobs", "n_jobs", type=int, metavar="N", help="Runs at once, if not one a core.")
@option("--scheduler", metavar="ADDRESS", help="Send the runs to this Dask scheduler.")
@option("--out", type=Path, default="results", metavar="DIR", help="The folder for results.")
@options.warmup
@options.goal
@options.embed
@options.stream
def compare(
    streams: tuple[str, ...],
    strategy: tuple[str, ...],
    learner: tuple[str, ...],
    budget: tuple[str, ...],
    out: Path,
    **settings: Any,
) -> None:
    """Compare methods over streams, budgets and seeds.

    It writes runs.csv and report.html. Run it again to do only what is missing. With no arguments
    it compares the paper's methods and ours on demo.
    """
    from pyaclmoa.comparison import study
    from pyaclmoa.comparison.report import wording

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"\d+ of \d+ runs failed")  # It ends as our error line.
        warnings.filterwarnings("ignore", "Left out")  # It is printed under the table.
        comparison = study.compare(
            streams or "demo",
            _split(strategy) or None,
            _split(learner) or None,
            [_fraction(text) for text in _split(budget)] or study.BUDGETS,
            out=out,
            **settings,
        )
    print("Accuracy in percent at each budget, with 95% confidence intervals\n")
    print(wording.accuracy(comparison.summary()).to_string(index=False))
    if comparison.left_out:
        print(f"\n{comparison.left_out_note}")
    print(f"\nWrote {out / 'runs.csv'} and {comparison.report(out / 'report.html')}")
    if comparison.failure_note:
        raise ValueError(comparison.failure_note)


def _split(values: Iterable[str]) -> list[str]:
    """Split at commas, except those that MOA's own lists of numbers put in a learner's options."""
    items = []
    for value in values:
        items += re.split(r",(?=\s*[a-zA-Z][^)]*(?:\(|$))" if " -" in value else ",", value)
    return [item.strip() for item in items if item.strip()]


def _fraction(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise ValueError(f"budget is {text!r}: give fractions such as 0.03,0.1.") from None
