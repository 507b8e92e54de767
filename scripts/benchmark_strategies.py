"""Our strategies beside the published ones, all on `rolling`, with labels at once and in rounds.

scikit-activeml's take about half an hour for each seed. Finished runs are kept under --out.
"""

import argparse
import warnings
from pathlib import Path

import pandas as pd
from benchmark_accuracy import TWELVE, stream_file
from refitted import ROUND_BUDGET, ROUND_SIZE, WARMUP
from tables import show

import pyaclmoa as acl

ROWS, CONTROL = 10_000, "paced"
STRATEGIES = (
    "paced aclstream batch-random split pals dbal cogdqs random rand-unc var-unc fixed-unc "
    "sel-sampling"
).split()


def scaled(path: Path) -> pd.DataFrame:
    """Three of the strategies measure distances, so numbers are standardised on the warm-up."""
    frame = acl.read(path, limit=ROWS).to_frame()
    numbers = frame.iloc[:, :-1].select_dtypes("number")
    spread = numbers[:WARMUP].std()
    return frame.assign(**(numbers - numbers[:WARMUP].mean()) / spread.where(spread > 1e-9, 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--out", type=Path, default=Path("results/strategies"))
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--jobs", type=int)
    given = parser.parse_args()
    warnings.filterwarnings("ignore", "Left out")
    study = acl.compare(
        {name: scaled(stream_file(given.folder, name)) for name in TWELVE},
        STRATEGIES,
        budgets=ROUND_BUDGET,
        seeds=given.seeds,
        round_size=[1, ROUND_SIZE],
        n_jobs=given.jobs,
        out=given.out,
    )
    study.report(given.out / "report.html", control=CONTROL)
    labels = study.runs.groupby(["round_size", "strategy"])["labels_used"].mean()
    for size, table in study.ranking(control=CONTROL).groupby("round_size"):
        table = table.set_index("strategy").assign(labels=labels[size].round().astype(int))
        table["accuracy"] *= 100
        table["p"] = table["hochberg_p"].map("{:.2g}".format)
        show(f"Rounds of {size}", table[["rank", "accuracy", "labels", "wins", "losses", "p"]])


if __name__ == "__main__":
    main()
