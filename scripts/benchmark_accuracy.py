"""Accuracy per label, beside refitted scikit-learn models and MOA's own active learners.

The peers take half an hour, and MOA's forests most of an hour.
Finished runs are kept under --out and not done again.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from refitted import PEERS, ROUND_BUDGET, ROUND_SIZE, WARMUP, run_peer
from tables import show

import pyaclmoa as acl

BENCHMARK = "electricity poker nsl-kdd covtype-50k flights-2007 weather rialto gas".split()
TEN = [*BENCHMARK, "pump", "wrist"]
TWELVE = [*TEN, "letter", "adult"]
ROWS, SEEDS = 50_000, 3
IN_ROUNDS = {"budgets": ROUND_BUDGET, "round_size": ROUND_SIZE}
BUDGETS = [0.01, 0.03, 0.1, 0.3]
SRP = "meta.StreamingRandomPatches"
MOA_RULES = ["random", "rand-unc", "var-unc", "sel-sampling"]
MOA_SET_UPS = [(MOA_RULES, ["ddm-nb", "ddm-ht", "arf"]), (["sel-sampling"], [SRP])]
OUR_SET_UPS = [
    (["aclstream"], ["ddm-nb"]),
    (["paced", "aclstream", "batch-random", "random"], ["rolling"]),
    ([acl.ACLStream(n_clusters="auto")], ["ddm-nb", "rolling"]),
]
ABLATIONS = {
    "-u": "order",
    "-v": "the second view",
    "-m": "the HMM",
    "-z": "learning at once",
    "-g": "extra regrowth",
    "-f 1": "all but the longest memory",
    "-o": "the linear models",
    "-n": "Naive Bayes",
    "-t 8": "two thirds of the trees",
}


def drifting(*concepts: str, every: int, width: int) -> str:
    first, *rest = (f"generators.{concept}" for concept in concepts)
    if not rest:
        return first
    later = drifting(*concepts[1:], every=every, width=width)
    return f"ConceptDriftStream -s ({first}) -d ({later}) -p {every} -w {width}"


def rare(generator: str, shares: str) -> str:
    return f"ImbalancedStream -s (generators.{generator}) -c {shares}"


SEA, AGRAWAL, LED = "SEAGenerator -f", "AgrawalGenerator -f", "LEDGeneratorDrift -d"
GENERATORS = {
    "hyperplane, steady drift": "generators.HyperplaneGenerator -k 10 -t 0.001 -i 7",
    "RBF, steady drift": "generators.RandomRBFGeneratorDrift -s 0.0001 -c 4 -r 7",
    "SEA, abrupt": drifting(f"{SEA} 1", f"{SEA} 3 -i 2", f"{SEA} 4 -i 3", every=7000, width=1),
    "LED, gradual": drifting(f"{LED} 1", f"{LED} 7 -i 2", every=10_000, width=4000),
    "Agrawal, gradual": drifting(f"{AGRAWAL} 3", f"{AGRAWAL} 7 -i 2", every=10_000, width=4000),
    "Agrawal, recurring": drifting(
        *(f"{AGRAWAL} {1 + turn % 2} -i {1 + turn}" for turn in range(4)), every=5000, width=1
    ),
}
RARE_CLASSES = {
    "Agrawal, 5% rare": rare("AgrawalGenerator -f 2", "0.95;0.05"),
    "RBF, 2% and 8% rare": rare("RandomRBFGenerator -c 3", "0.9;0.08;0.02"),
    "hyperplane, 5% rare": rare("HyperplaneGenerator -n 1", "0.95;0.05"),
}


@dataclass
class Bench:
    folder: Path
    out: Path
    jobs: int | None

    def real(self, names: list[str]) -> dict[str, Path]:
        return {name: stream_file(self.folder, name) for name in names}

    def measure(self, streams, set_ups, budgets=BUDGETS, seeds=SEEDS, **options) -> pd.DataFrame:
        options = {"limit": ROWS, "out": self.out, "n_jobs": self.jobs} | options
        studies = [acl.compare(streams, *set_up, budgets, seeds, **options) for set_up in set_ups]
        runs = pd.concat(study.runs.dropna(axis="columns") for study in studies)
        return runs.assign(method=runs["strategy"] + " + " + runs["learner"])

    def generated(self, commands: dict[str, str], set_ups, **options) -> pd.DataFrame:
        streams = {name: f"moa:{command}" for name, command in commands.items()}
        return self.measure(streams, set_ups, limit=20_000, **options)


def stream_file(folder: Path, name: str) -> Path:
    arff = folder / f"{name}.arff"
    return arff if arff.exists() else arff.with_suffix(".csv")


def percent(runs: pd.DataFrame, score: str = "accuracy") -> pd.DataFrame:
    return 100 * runs.pivot_table(score, ["method", "stream"], "budget", sort=False)


def by_stream(runs: pd.DataFrame) -> pd.DataFrame:
    return 100 * runs.pivot_table("accuracy", "stream", "method", sort=False)


def with_means(table: pd.DataFrame) -> pd.DataFrame:
    means = {
        "mean": table.mean(),
        "mean without rialto": table.drop("rialto").mean(),
        "mean without rialto and electricity": table.drop(["rialto", "electricity"]).mean(),
    }
    return pd.concat([table, pd.DataFrame(means).T]).rename_axis("stream")


def in_rounds(bench: Bench) -> None:
    streams = bench.real(TWELVE)
    strategies = ["paced", "batch-random", acl.BatchRandom(ROUND_SIZE)]
    set_ups = [(strategies, "rolling"), ("paced", acl.Rolling(order=False))]
    table = by_stream(bench.measure(streams, set_ups, **IN_ROUNDS))
    cached = joblib.Memory(bench.out / "peers", verbose=0).cache(peer_accuracy)
    peers = pd.DataFrame(
        {peer: {name: cached(peer, path) for name, path in streams.items()} for peer in PEERS}
    )
    show("The refitted peers", with_means(peers))
    show("In rounds", with_means(table.assign(**{"best peer": peers.max(axis="columns")})))


def peer_accuracy(peer: str, path: Path) -> float:
    frame = acl.read(path, limit=ROWS).to_frame()
    return 100 * np.mean([run_peer(PEERS[peer], frame, seed + 1)[0] for seed in range(SEEDS)])


def at_once(bench: Bench) -> None:
    runs = bench.measure(bench.real(TEN), [("paced", "rolling")])
    show("Labels at once", with_means(percent(runs).loc["paced + rolling"]))
    labels = runs["labels_used"] + runs["warmup_labels"]
    runs["share"] = labels / (runs["rows_scored"] + runs["warmup_labels"])
    shares = percent(runs, "share").loc["paced + rolling"]
    show("The share of rows labelled, warm-up included", with_means(shares))
    ours = percent(bench.measure(bench.real(BENCHMARK), OUR_SET_UPS))
    show("Mean accuracy on the first eight", ours.groupby("method", sort=False).mean())
    show("Of those, paced + rolling", with_means(ours.loc["paced + rolling"]))


def lateness_and_order(bench: Bench) -> None:
    pair = [("paced", ["rolling", acl.Rolling(order=False)])]
    late = bench.measure(bench.real(TEN), pair, ROUND_BUDGET, label_delay=500)
    show("Labels 500 rows late", with_means(by_stream(late)))
    shuffled = {
        name: acl.read(path, limit=ROWS).to_frame().sample(frac=1, random_state=0)
        for name, path in bench.real(TWELVE).items()
    }
    for title, protocol in ("at once", {"budgets": 0.1}), ("in rounds", IN_ROUNDS):
        runs = bench.measure(shuffled, pair, **protocol)
        show(f"Shuffled rows, {title}", with_means(by_stream(runs)), 2)


def calibration(bench: Bench) -> None:
    gaps = {}
    for name, path in bench.real(TWELVE).items():
        rows = acl.read(path, limit=ROWS).to_frame()
        labels = rows.pop(rows.columns[-1]).astype(str)
        learner, confidence, hits = acl.ActiveLearner(budget=ROUND_BUDGET), 0, 0
        learner.teach(labels[learner.observe(rows[:WARMUP]).requests.index])
        for start in range(WARMUP, len(rows), ROUND_SIZE):
            block = rows[start : start + ROUND_SIZE]
            probabilities = learner.predict_proba(block)
            confidence += probabilities.max(axis="columns").sum()
            hits += (probabilities.idxmax(axis="columns") == labels[block.index]).sum()
            learner.teach(labels[learner.observe(block).requests.index])
        gaps[name] = 100 * (confidence - hits) / (len(rows) - WARMUP)
    table = pd.Series(gaps, name="points").rename_axis("stream").to_frame()
    show("The mean confidence of predict_proba, less its accuracy", table)


def ablation(bench: Bench) -> None:
    parts = {f"paced + meta.RollingEnsemble {flags}": part for flags, part in ABLATIONS.items()}
    set_ups = [("paced", ["rolling", *(method.removeprefix("paced + ") for method in parts)])]
    protocols = {
        "in rounds": bench.measure(bench.real(TWELVE), set_ups, **IN_ROUNDS),
        "at once, 0.01": bench.measure(bench.real(TEN), set_ups, 0.01),
        "generators, 0.03": bench.generated(GENERATORS, set_ups, budgets=0.03),
    }
    means = pd.DataFrame({name: by_stream(runs).mean() for name, runs in protocols.items()})
    losses = means.loc[list(parts)].rename(parts) - means.loc["paced + rolling"]
    show("The change in mean accuracy without each part", losses.rename_axis("without"))


def beside_moa(bench: Bench) -> None:
    real, made, paced = bench.real(BENCHMARK), GENERATORS | RARE_CLASSES, [("paced", "rolling")]
    fewer_forests = [(MOA_RULES, ["ddm-nb", "ddm-ht"]), (["var-unc", "sel-sampling"], ["arf"])]
    ours = pd.concat([bench.measure(real, paced), bench.generated(made, paced)])
    moa = pd.concat(
        [bench.measure(real, MOA_SET_UPS, seeds=1), bench.generated(made, fewer_forests, seeds=1)]
    )
    for score, names in (
        ("accuracy", [*BENCHMARK, *GENERATORS]),
        ("balanced_accuracy", ["poker", "covtype-50k", *RARE_CLASSES]),
    ):
        best = percent(moa, score).groupby("stream").max().loc[names]
        own = percent(ours, score).loc["paced + rolling"].loc[names]
        cells = own.map("{:.1f}".format) + (own - best).map(" ({:+.1f})".format)
        show(f"The {score} of paced + rolling, and its lead over MOA's best", cells)
    best = percent(moa).groupby("stream").max().loc[BENCHMARK]
    show("MOA's best for each of the first eight", with_means(best))


SECTIONS = {
    "rounds": in_rounds,
    "once": at_once,
    "order": lateness_and_order,
    "calibration": calibration,
    "ablation": ablation,
    "moa": beside_moa,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help=f"holds {', '.join(TWELVE)} as ARFF or CSV")
    parser.add_argument("--out", type=Path, default=Path("results/accuracy"))
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    arguments = parser.parse_args()
    for section in arguments.only:
        SECTIONS[section](Bench(arguments.folder, arguments.out, arguments.jobs))


if __name__ == "__main__":
    main()
