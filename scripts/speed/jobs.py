"""The jobs that users bring, made up at any size, and the loop that each would write instead.

Run as a program, it is that loop: `python -m speed.jobs JOB FILE`.
"""

import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

ROUND_SIZE, BUDGET, WARMUP = 1000, 0.05, 500
SPARSE_COLUMNS = 50_000


def numbers(rows: int, classes: int = 3) -> pd.DataFrame:
    """Twenty columns of Gaussian classes whose centres drift."""
    rng = np.random.default_rng(0)
    first, last = rng.normal(scale=0.5 + classes / 150, size=(2, classes, 20))
    labels, passed = rng.integers(classes, size=rows), np.linspace(0, 1, rows)[:, None]
    values = (1 - passed) * first[labels] + passed * last[labels] + rng.normal(size=(rows, 20))
    return pd.DataFrame(values.round(4)).add_prefix("x").assign(y=[f"c{n}" for n in labels])


def bags(rows: int, classes: int = 10) -> tuple[np.ndarray, np.ndarray]:
    """Twelve words a row by Zipf's law, of which three are typical of its class."""
    rng = np.random.default_rng(0)
    labels = rng.integers(classes, size=rows)
    words = rng.zipf(1.2, (rows, 12))
    words[:, :3] = 997 * (1 + labels[:, None]) + words[:, :3] % 200
    return rng.permuted(words % SPARSE_COLUMNS, axis=1), labels


def texts(rows: int) -> pd.DataFrame:
    (words, labels), rng = bags(rows), np.random.default_rng(1)
    letters = rng.choice(list("abcdefghilmnoprstu"), (SPARSE_COLUMNS, 9))
    spelt = np.array(["".join(word[: rng.integers(3, 10)]) for word in letters])
    return pd.DataFrame({"text": map(" ".join, spelt[words]), "y": [f"c{n}" for n in labels]})


def write_table(frame: pd.DataFrame, folder: Path) -> Path:
    frame.to_csv(folder / "rows.csv", index=False)
    if "text" not in frame:
        _write_arff(folder, frame.shape[1] - 1, frame["y"], frame.to_csv(header=False, index=False))
    return folder / "rows.csv"


def write_sparse(rows: int, folder: Path) -> Path:
    words, labels = bags(rows)
    lines = [
        "{" + "".join(f"{word} 1," for word in np.unique(row)) + f"{SPARSE_COLUMNS} c{label}}}"
        for row, label in zip(words, labels, strict=True)
    ]
    return _write_arff(folder, SPARSE_COLUMNS, [f"c{n}" for n in labels], "\n".join(lines))


def _write_arff(folder: Path, columns: int, labels, data: str) -> Path:
    header = ["@relation made", *(f"@attribute x{column} numeric" for column in range(columns))]
    header.append(f"@attribute y {{{','.join(sorted(set(labels)))}}}")
    (folder / "rows.arff").write_text("\n".join([*header, "@data", data]))
    return folder / "rows.arff"


def margin(rows, probabilities):
    ranked = np.sort(probabilities, axis=1)
    return ranked[:, -2] - ranked[:, -1]


def trees():
    from sklearn.ensemble import ExtraTreesClassifier

    return ExtraTreesClassifier(100)


def read_numbers(path: Path):
    frame = pd.read_csv(path)
    return frame.iloc[:, :-1].to_numpy(), frame["y"].to_numpy(), trees()


def read_texts(path: Path):
    from sklearn.feature_extraction.text import HashingVectorizer
    from sklearn.svm import LinearSVC

    frame = pd.read_csv(path)
    pieces = HashingVectorizer(analyzer="char_wb", ngram_range=(3, 5), n_features=1 << 16)
    return pieces.transform(frame["text"]), frame["y"].to_numpy(), LinearSVC()


def read_sparse(path: Path):
    from sklearn.feature_extraction import FeatureHasher
    from sklearn.svm import LinearSVC

    lines = [line[1:-1].split(",") for line in path.read_text().partition("@data\n")[2].split("\n")]
    X = FeatureHasher(1 << 16, input_type="string").transform(line[:-1] for line in lines)
    return X, np.array([line[-1] for line in lines]), LinearSVC()


def refit_each_round(X, y, model) -> float:
    """The peer's accuracy. It labels each round's smallest margins."""
    labelled, hits = np.arange(WARMUP), 0
    for start in range(WARMUP, len(y), ROUND_SIZE):
        rows = slice(start, start + ROUND_SIZE)
        model.fit(X[labelled], y[labelled])
        scores = getattr(model, "predict_proba", None) or model.decision_function
        found = scores(X[rows])
        hits += np.count_nonzero(model.classes_[found.argmax(axis=1)] == y[rows])
        doubtful = np.argsort(-margin(None, found))[: int(BUDGET * len(found))]
        labelled = np.r_[labelled, start + doubtful]
    return hits / (len(y) - WARMUP)


class Job(NamedTuple):
    write: Callable[[int, Path], Path]
    read_for_peer: Callable = read_numbers
    method: tuple[str, ...] = ()
    """`strategy` or `learner`, and the name in this module of what is given as that."""


def _numbers_in(classes: int) -> Callable[[int, Path], Path]:
    return lambda rows, folder: write_table(numbers(rows, classes), folder)


JOBS = {
    "rounds": Job(_numbers_in(3)),
    "text": Job(lambda rows, folder: write_table(texts(rows), folder), read_texts),
    "sparse rows": Job(write_sparse, read_sparse),
    "150 classes": Job(_numbers_in(150)),
    "a Python learner": Job(_numbers_in(3), method=("learner", "trees")),
    "a Python strategy": Job(_numbers_in(3), method=("strategy", "margin")),
}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print(refit_each_round(*JOBS[sys.argv[1]].read_for_peer(Path(sys.argv[2]))))
