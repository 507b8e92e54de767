"""Accuracy and time on text, beside scikit-learn models that are refitted after every round.

Labels come back in rounds of 500 rows, and 10% of the rows are labelled, after a warm-up of 500.
The peers label the rows with the smallest margin. It needs the [embed] extra.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from tables import show

import pyaclmoa as acl
from pyaclmoa.text import DEFAULT_MODEL
from pyaclmoa.text.embedding import embedder

ROUND, BUDGET, WARMUP, SEEDS = 500, 0.1, 500, (1, 2, 3)
HASHER = HashingVectorizer(
    analyzer="char_wb", ngram_range=(3, 5), n_features=1 << 16, alternate_sign=False, norm=None
)


def refitted(labels: np.ndarray, scores: Callable, memory: int | None = None) -> float:
    """A peer's accuracy. `scores(labelled, rows)` fits a model, and scores the rows."""
    labelled, hits = np.arange(WARMUP), 0
    for start in range(WARMUP, len(labels), ROUND):
        rows = np.arange(start, min(start + ROUND, len(labels)))
        classes, values = scores(labelled[-(memory or len(labelled)) :], rows)
        values = np.column_stack([-values, values]) if values.ndim == 1 else values
        hits += np.count_nonzero(classes[values.argmax(axis=1)] == labels[rows])
        margins = np.diff(np.sort(values)[:, -2:]).ravel()
        labelled = np.r_[labelled, rows[np.argsort(margins)[: int(BUDGET * len(rows))]]]
    return hits / (len(labels) - WARMUP)


def svm_on_pieces(frame: pd.DataFrame, memory: int | None = None) -> float:
    pieces, labels = HASHER.transform(frame["text"]), frame.iloc[:, -1].to_numpy()
    numbers = np.log(frame.select_dtypes(float).to_numpy())

    def scores(labelled, rows):
        idf = TfidfTransformer().fit(pieces[labelled])
        scaler = StandardScaler().fit(numbers[labelled]) if numbers.size else None

        def inputs(chosen):
            besides = [scaler.transform(numbers[chosen])] if scaler else []
            return sparse.hstack([idf.transform(pieces[chosen]), *besides], "csr")

        model = LinearSVC().fit(inputs(labelled), labels[labelled])
        return model.classes_, model.decision_function(inputs(rows))

    return refitted(labels, scores, memory)


def logistic(vectors: np.ndarray, labels: np.ndarray) -> float:
    def scores(labelled, rows):
        model = LogisticRegression(alpha=1 / 30, max_iter=300).fit(
            vectors[labelled], labels[labelled]
        )
        return model.classes_, model.predict_proba(vectors[rows])

    return refitted(labels, scores)


def with_a_number(questions: pd.DataFrame) -> pd.DataFrame:
    """Each intent belongs to one of 5 teams, but three teams pass large amounts on to a manager."""
    rng = np.random.default_rng(0)
    team = rng.integers(5, size=77)[pd.factorize(questions["intent"])[0]]
    amount = rng.lognormal(4, 1, len(team)).round(2)
    limit = np.array([30, 100, 250, np.inf, np.inf])[team]
    return questions[["text"]].assign(amount=amount, queue=np.where(amount > limit, 5, team))


def with_drifting_topics(questions: pd.DataFrame) -> pd.DataFrame:
    """Every 2,500 rows, a third of the intents are dealt out anew among 5 teams."""
    rng = np.random.default_rng(0)
    intent, teams = pd.factorize(questions["intent"])[0], [rng.integers(5, size=77)]
    for _ in range(len(intent) // 2500):
        teams.append(np.where(rng.random(77) < 1 / 3, rng.integers(5, size=77), teams[-1]))
    return questions[["text"]].assign(queue=np.array(teams)[np.arange(len(intent)) // 2500, intent])


def timed(call: Callable[[], float]) -> tuple[float, float]:
    started = time.process_time()
    return 100 * call(), time.process_time() - started


def ours(stream, **options) -> tuple[float, float]:
    def accuracy(seed: int) -> float:
        protocol = {"budget": BUDGET, "round_size": ROUND, "warmup": WARMUP, "progress": False}
        return acl.evaluate(stream, seed=seed, **protocol, **options).accuracy

    accuracies, seconds = zip(*(timed(lambda s=seed: accuracy(s)) for seed in SEEDS), strict=True)
    return float(np.mean(accuracies)), float(np.median(seconds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds banking77.csv and sms.csv")
    parser.add_argument("--no-embeddings", action="store_true")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")  # scikit-learn takes so many classes for a mistake.
    real = {name: pd.read_csv(arguments.folder / f"{name}.csv") for name in ("banking77", "sms")}
    made = {"text and a number": with_a_number, "drifting topics": with_drifting_topics}
    rows = {}
    for name, frame in (real | {n: make(real["banking77"]) for n, make in made.items()}).items():
        memories = [None, 300, 600] if name == "drifting topics" else [None]
        peer = max(timed(lambda f=frame, m=memory: svm_on_pieces(f, m)) for memory in memories)
        rows[name] = [*ours(frame), *peer]
    for name, frame in {} if arguments.no_embeddings else real.items():
        started = time.process_time()
        vectors, labels = embedder(DEFAULT_MODEL).embed(frame["text"]), frame.iloc[:, -1].to_numpy()
        embedding = time.process_time() - started
        accuracy, seconds = timed(lambda v=vectors, y=labels: logistic(v, y))
        rows[f"{name}, `embed=True`"] = [*ours(frame, embed=True), accuracy, seconds + embedding]
        rows[f"{name}, embeddings as columns"] = [*ours((vectors, labels)), accuracy, seconds]
    columns = ["ours", "our CPU seconds", "peer", "its CPU seconds"]
    show("Accuracy", pd.DataFrame(rows, columns).T.rename_axis("stream"))


if __name__ == "__main__":
    main()
