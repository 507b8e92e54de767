"""Finding rare classes, balanced accuracy, and the estimate of accuracy, beside their peers."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from benchmark_accuracy import BUDGETS, ROWS, TWELVE, stream_file
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import average_precision_score, f1_score
from tables import show

import pyaclmoa as acl

ROUND, QUOTA, WARMUP, SEEDS = 1000, 20, 500, (1, 2, 3)


def frame_of(folder: Path, name: str, rows: int | None = ROWS) -> pd.DataFrame:
    return acl.read(stream_file(folder, name), limit=rows).to_frame()


def rare_tasks(folder: Path) -> dict[str, tuple[pd.DataFrame, np.ndarray]]:
    def split(frame: pd.DataFrame, is_rare) -> tuple[pd.DataFrame, np.ndarray]:
        frame = frame[:ROWS].reset_index(drop=True)
        return frame.iloc[:, :-1], np.asarray(is_rare(frame.iloc[:, -1].astype(str)))

    kdd, machines = frame_of(folder, "nsl-kdd"), frame_of(folder, "machines")
    is_kept = (kdd.iloc[:, -1] == "normal") | (np.random.default_rng(0).random(len(kdd)) < 0.005)
    cover = frame_of(folder, "covtype-50k").sample(frac=1, random_state=0)
    return {
        "nsl-kdd": split(kdd[is_kept], lambda labels: labels != "normal"),
        "covtype 4": split(cover, lambda labels: labels == "4"),
        "covtype 5": split(cover, lambda labels: labels == "5"),
        "machines": split(machines, lambda labels: labels != labels.mode()[0]),
    }


def our_search(X: pd.DataFrame, y: np.ndarray, seed: int, warmup: int = WARMUP) -> list[float]:
    options = {"round_size": ROUND, "quota": QUOTA, "warmup": warmup, "keep_rows": True}
    result = acl.evaluate((X, y), seed=seed, find=True, progress=False, **options)
    ranking = average_precision_score(y[warmup:], result.rows["probability_True"])
    return [result.labels_by_class[True], ranking, result.f1[True]]


def peers_search(X: pd.DataFrame, y: np.ndarray, seed: int, warmup: int = WARMUP) -> list[float]:
    """Class-weighted extra trees, refitted, label their top rows; random ones until one is rare."""
    rows, labelled, scores = pd.get_dummies(X).to_numpy(float), list(range(warmup)), []
    rng = np.random.default_rng(seed)
    for start in range(warmup, len(y), ROUND):
        block = rows[start : start + ROUND]
        score = 1e-9 * rng.random(len(block))
        if y[labelled].any():
            model = ExtraTreesClassifier(50, class_weight="balanced", random_state=seed)
            score += model.fit(rows[labelled], y[labelled]).predict_proba(block)[:, 1]
        labelled += list(start + np.argsort(-score)[:QUOTA])
        scores += list(score)
    ranking, f1 = (
        average_precision_score(y[warmup:], scores),
        f1_score(y[warmup:], np.array(scores) > 0.5),
    )
    return [y[labelled[warmup:]].sum(), ranking, f1]


def finding(folder: Path) -> None:
    table = {}
    for name, task in rare_tasks(folder).items():
        for who, search in {"ours": our_search, "peer": peers_search}.items():
            found, ranking, f1 = np.mean([search(*task, seed) for seed in SEEDS], axis=0)
            cold = np.mean([search(*task, seed, warmup=0)[0] for seed in SEEDS])
            table[who, name] = {
                "found": found,
                "average precision": ranking,
                "F1": f1,
                "found with no warm-up": cold,
            }
    scores = (
        pd.DataFrame(table).T.rename_axis(["who", "task"]).sort_index(level=0, sort_remaining=False)
    )
    show("20 labels a round of 1,000 rows", scores, 2)
    show("Their means", scores.groupby("who").mean(), 3)


def balance(folder: Path) -> None:
    streams = [stream_file(folder, name) for name in ("covtype-50k", "poker")]
    runs = acl.compare(streams, "paced", None, BUDGETS, SEEDS, balanced=True, limit=ROWS).runs
    show("Balanced accuracy", 100 * runs.pivot_table("balanced_accuracy", "stream", "budget"))


def windows(frame: pd.DataFrame, size: int, budget: float):
    """Each estimate beside the truth, whenever 300 more labels have come."""
    X, y = frame.iloc[:, :-1], frame.iloc[:, -1].astype(str).to_numpy()
    learner, hits, taught = acl.ActiveLearner(budget=budget), np.zeros(len(y), bool), 0
    rng, singles = np.random.default_rng(0), X.to_dict("records") if size == 1 else []
    learner.teach(dict(enumerate(y[: len(learner.observe(X[:WARMUP]).requests)])))
    for start in range(WARMUP, len(y), size):
        end = min(start + size, len(y))
        step = learner.observe(singles[start] if singles else X[start:end])
        hits[start:end] = step.predictions.to_numpy() == y[start:end]
        if ids := step.requests.index.tolist():
            learner.teach(dict(zip(ids, y[ids], strict=True)))
        if (taught := taught + len(ids)) >= 300:
            taught, status = 0, learner.status()
            recent, (low, high) = (
                hits[end - status.recent_rows : end],
                status.recent_accuracy_interval,
            )
            yield {
                "mean error": abs(status.recent_accuracy - recent.mean()),
                "bias": status.recent_accuracy - recent.mean(),
                "300 more random labels": abs(rng.choice(recent, 300).mean() - recent.mean()),
                "interval holds": float(low <= recent.mean() <= high),
                "half its width": (high - low) / 2,
            }


def estimating(folder: Path) -> None:
    table = {}
    for name, (size, budget, rows) in {
        "at once": (1, 0.1, 15_000),
        "in rounds": (ROUND, 0.05, ROWS),
    }.items():
        found = [each for s in TWELVE for each in windows(frame_of(folder, s, rows), size, budget)]
        table[f"{name}, {len(found)} windows"] = 100 * pd.DataFrame(found).mean()
    show("The estimate of accuracy, in points", pd.DataFrame(table).T.rename_axis("labels"))


SECTIONS = {"find": finding, "balanced": balance, "estimate": estimating}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the benchmark streams, and machines")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    arguments = parser.parse_args()
    for section in arguments.only:
        SECTIONS[section](arguments.folder)


if __name__ == "__main__":
    main()
