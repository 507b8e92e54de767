"""Every field of `status`, against what the test itself did and saw."""

from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from support import payments

import pyaclmoa as acl


def test_every_field_where_every_row_is_labelled():
    frame = payments(1400, share=0.06)
    X, y = frame.drop(columns="y"), frame["y"]
    learner = acl.ActiveLearner(
        None, "paced", "ddm-ht", 1, warmup=1000, max_labels=1500, find="fraud"
    )
    learner.teach(y[learner.observe(X[:1000]).requests.index].to_dict())
    step = learner.observe(X[1000:])
    learner.teach(y[step.requests.index].to_dict())
    right, truth = step.predictions == y[1000:], y[1000:]
    accuracy = right.mean()
    precision, recall = (right.groupby(by).mean().to_dict() for by in (step.predictions, truth))
    assert precision != recall
    assert asdict(learner.status()) == {
        **{"strategy": "paced", "learner": "ddm-ht", "budget": 1},
        **{"find": "fraud", "balanced": False, "quota": None, "rare_classes": ["fraud"]},
        **{"rows_seen": 1400, "labels_spent": 1400, "labels_taught": 1400, "labels_left": 100},
        **{"pending": 0, "expired": 0, "labels_available": 0, "drifts": 0},
        **{"recent_rows": 400, "recent_labels": 400, "class_counts": y.value_counts().to_dict()},
        **{"model_is_elsewhere": False, "no_estimate": None, "accuracy_fell_from": None},
        "recent_accuracy": pytest.approx(accuracy),
        "recent_accuracy_interval": pytest.approx((accuracy, accuracy)),
        "recent_precision": pytest.approx(precision),
        "recent_recall": pytest.approx(recall),
        "recent_precision_interval": {c: pytest.approx((p, p)) for c, p in precision.items()},
        "recent_recall_interval": {c: pytest.approx((r, r)) for c, r in recall.items()},
    }


def test_the_counts_of_a_project_whose_labellers_lag():
    X = payments(700).drop(columns="y")
    learner = acl.ActiveLearner(
        None, acl.BatchRandom(200), warmup=10, expire_after=300, balanced=True
    )
    for start, end in [(0, 10), (10, 210), (210, 660)]:
        learner.observe(X[start:end])
    learner.teach({0: "a", 1: "a", 2: "b"})
    learner.learn(X[:4], list("abbb"))
    now = learner.status()
    assert (now.labels_spent, now.labels_taught, now.class_counts) == (70, 7, {"a": 3, "b": 4})
    assert (now.pending, now.expired, now.labels_available, now.labels_left) == (40, 27, 5, None)
    assert (now.balanced, now.recent_accuracy, now.recent_rows) == (True, None, 0)
    assert now.no_estimate == "it needs 30 answers to requests made since the warm-up"
    assert acl.ActiveLearner(quota=7).status().quota == 7


def test_drifts_are_those_that_evaluate_counts():
    x = np.random.default_rng(0).normal(size=3000)
    frame = pd.DataFrame({"x": x, "y": (x > 0) ^ (np.arange(3000) // 1000 == 1)})
    learner = acl.ActiveLearner(budget=0.3)
    for start in range(0, 3000, 20):
        asked = learner.observe(frame[["x"]][start : start + 20]).requests.index
        learner.teach(frame["y"][asked].to_dict())
    assert learner.status().drifts == acl.evaluate(frame, budget=0.3, round_size=20).drifts > 0


def test_one_answer_stands_for_the_rows_that_its_chance_implies():
    """The doubtful rows are asked for most and are always wrong, and the model overrates them."""
    doubtful = np.random.default_rng(0).random(6000) < 0.1
    yes = np.where(doubtful, 0.55, 0.99)
    X, y = pd.DataFrame({"x": np.arange(6000.0) % 7}), pd.Series(np.where(doubtful, "no", "yes"))
    learner = acl.ActiveLearner()
    asked = learner.observe(X, probabilities={"yes": yes, "no": 1 - yes}).requests.index
    learner.teach(y[asked].to_dict())
    now = learner.status()
    assert doubtful[asked].mean() > 0.5
    assert now.recent_accuracy == pytest.approx(1 - doubtful.mean(), abs=0.015)
    low, high = now.recent_accuracy_interval
    assert 0.005 < high - low < 0.08
