"""The loop that an engineer would write: refit a scikit-learn model after each round of labels."""

import time
import warnings
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

WARMUP, ROUND_SIZE, ROUND_BUDGET = 500, 1000, 0.05


class Peer(NamedTuple):
    model: BaseEstimator
    labels_kept: int = 1_000_000


PEERS = {
    "extra trees": Peer(ExtraTreesClassifier(100)),
    "recent extra trees": Peer(ExtraTreesClassifier(100), labels_kept=400),
    "boosting": Peer(  # Without the penalty it diverges where a class is rare.
        HistGradientBoostingClassifier(
            max_iter=40, learning_rate=0.15, min_samples_leaf=5, l2_regularization=1
        )
    ),
    "SVM": Peer(make_pipeline(StandardScaler(), SVC(C=10))),
    "logistic regression": Peer(make_pipeline(StandardScaler(), LogisticRegression(max_iter=300))),
}


def run_peer(peer: Peer, frame: pd.DataFrame, seed: int) -> tuple[float, float]:
    """The accuracy and the CPU seconds. Doubtful rows are likelier to be labelled."""
    X = pd.get_dummies(frame.iloc[:, :-1]).astype(float).fillna(0).to_numpy()
    y = frame.iloc[:, -1].astype("category").cat.codes.to_numpy()
    rng, labelled, hits = np.random.default_rng(seed), list(range(WARMUP)), 0
    np.random.seed(seed)  # It seeds the models, at any depth of a pipeline.
    started = time.process_time()
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        for start in range(WARMUP, len(y), ROUND_SIZE):
            kept, rows = labelled[-peer.labels_kept :], X[start : start + ROUND_SIZE]
            model = clone(peer.model) if len(set(y[kept])) > 1 else DummyClassifier()
            predictions, margins = _predict(model.fit(X[kept], y[kept]), rows)
            hits += (predictions == y[start : start + ROUND_SIZE]).sum()
            weights = (1 - margins) ** 3 + 0.03
            count = int(ROUND_BUDGET * len(rows))
            drawn = rng.choice(len(rows), count, replace=False, p=weights / weights.sum())
            labelled += sorted(start + drawn)
    return hits / (len(y) - WARMUP), time.process_time() - started


def _predict(model, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's class and margin. A model with no probabilities doubts all rows alike."""
    if not hasattr(model, "predict_proba") or len(model.classes_) == 1:
        return model.predict(rows), np.zeros(len(rows))
    probabilities = model.predict_proba(rows)
    second, first = np.sort(probabilities)[:, -2:].T
    return model.classes_[probabilities.argmax(axis=1)], first - second
