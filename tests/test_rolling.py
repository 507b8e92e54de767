"""`paced` and `rolling` on the streams that trouble learners."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import average_precision_score
from support import drifting_frame

import pyaclmoa as acl


def accuracy(stream, strategy="paced", learner="rolling", **options):
    return acl.evaluate(stream, strategy, learner, **options).accuracy


def blobs(labels, rng):
    return 4 * rng.normal(size=(labels.max() + 1, 6))[labels] + rng.normal(size=(len(labels), 6))


def test_it_beats_random_choice_and_the_paper_with_a_third_of_its_labels():
    # With no noise: where classes overlap, doubtful rows teach little more than random ones.
    stream = "moa:generators.AgrawalGenerator -f 2 -p 0"
    paced = accuracy(stream, budget=0.03, limit=20_000)
    assert 1 - paced < 0.75 * (1 - accuracy(stream, "random", budget=0.03, limit=20_000))
    assert paced > accuracy(stream, "aclstream", "ddm-nb", budget=0.1, limit=20_000) + 0.1


def test_forty_classes_with_a_third_of_the_values_missing():
    rng = np.random.default_rng(0)
    labels = rng.integers(40, size=6000)
    points = blobs(labels, rng)
    assert accuracy((points, labels)) > 0.97
    assert accuracy((np.where(rng.random(points.shape) < 0.3, np.nan, points), labels)) > 0.7


def test_a_class_that_appears_late_is_learnt():
    rng = np.random.default_rng(0)
    labels = np.concatenate([rng.integers(2, size=4000), rng.integers(3, size=4000)])
    assert acl.evaluate((blobs(labels, rng), labels), "paced").recall[2] > 0.9


def test_a_column_of_ten_thousand_categories():
    rng = np.random.default_rng(0)
    shop = np.where(rng.random(30_000) < 0.5, rng.integers(20, size=30_000), np.arange(30_000) // 3)
    frame = pd.DataFrame({"shop": pd.Categorical(shop), "x": rng.normal(size=30_000)})
    assert accuracy(frame.assign(y=np.where(shop < 20, shop % 2 == 0, frame["x"] > 0))) > 0.95


def test_sparse_text():
    rng = np.random.default_rng(0)
    topic = rng.integers(2, size=3000)
    odds = np.full((2, 800), 0.01)
    odds[0, :20] = odds[1, 20:40] = 0.2
    assert accuracy(((rng.random((3000, 800)) < odds[topic]).astype(float), topic)) > 0.93


@pytest.mark.parametrize("options", [{"warmup": 0}, {"label_delay": 1000}])
def test_it_keeps_asking_with_no_warmup_or_late_labels(options):
    result = acl.evaluate("moa:generators.SEAGenerator -p 0", "paced", limit=20_000, **options)
    assert result.labels_used > 0.1 * result.rows_scored - 10
    assert result.accuracy > 0.97


def test_extreme_values_and_timestamps_are_told_apart():
    rng = np.random.default_rng(0)
    tick = rng.integers(10, size=3000)
    frame = pd.DataFrame({"time": 1.7e12 + tick, "wild": rng.choice([-1e308, -0.0, 1e308], 3000)})
    assert accuracy(frame.assign(y=tick % 2)) > 0.99


@pytest.mark.parametrize("strategy", ["paced", "aclstream"])
def test_the_order_of_categories_and_spare_ones_change_nothing(strategy):
    frame = drifting_frame()
    recoded = frame.astype(
        {
            "colour": pd.CategoricalDtype(["grey", "red", "blue", "green"]),
            "y": pd.CategoricalDtype(["high", "spare", "mid", "low"]),
        }
    )
    assert accuracy(frame, strategy) == accuracy(recoded, strategy)


def rare_cases(rows, seed=0):
    """About 1.6% of the rows are `fraud`."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(rows, 6))).add_prefix("x")
    score = X["x0"] + X["x1"] * X["x2"] + 0.7 * X["x3"] + rng.normal(0, 0.3, rows)
    return X, pd.Series(np.where(score > 3.6, "fraud", "ok"))


@pytest.mark.parametrize(("row", "value"), [(0, 1e12), (300, -9999)])
def test_one_wild_row_does_no_harm(row, value):
    X = np.random.default_rng(0).normal(size=(15_000, 8))
    y = X.sum(axis=1) > 0
    X[row] = value
    assert accuracy((X, y)) > 0.975


def test_a_sorted_history_is_learnt_as_well_as_extra_trees_learn_it():
    X, y = rare_cases(14_000)
    history, later = y[:10_000].sort_values(ascending=False).index, X[10_000:]
    learner = acl.ActiveLearner()
    learner.learn(X.loc[history], y[history])
    trees = ExtraTreesClassifier(random_state=0).fit(X.loc[history], y[history])
    hits = np.asarray(learner.predict(later)) == y[10_000:]
    assert hits.mean() > trees.score(later, y[10_000:]) - 0.003
    ranking = learner.predict_proba(later)["fraud"]
    assert average_precision_score(y[10_000:] == "fraud", ranking) > 0.6


def test_a_history_may_come_one_class_at_a_time():
    rng = np.random.default_rng(0)
    y = pd.Series(rng.integers(4, size=4000))
    X = pd.DataFrame(blobs(y.to_numpy(), rng)).add_prefix("x")
    learner = acl.ActiveLearner()
    for _, rows in X[:3000].groupby(y):
        learner.learn(rows, y[rows.index])
    assert (np.asarray(learner.predict(X[3000:])) == y[3000:]).mean() > 0.98


def test_late_labels_of_one_class_improve_the_ranking_and_flag_no_more():
    X, y = rare_cases(24_000)
    later, scores = X[20_000:], []
    for chargebacks in (False, True):
        learner = acl.ActiveLearner(budget=0.01)
        for _, rows in X[:20_000].groupby(np.arange(20_000) // 2000):
            step = learner.observe(rows)
            learner.teach(y[step.requests.index])
            missed = rows[y[rows.index] == "fraud"].drop(step.requests.index, errors="ignore")
            if chargebacks:
                learner.learn(missed, y[missed.index])
        fraud = learner.predict_proba(later)["fraud"]
        scores.append(average_precision_score(y[20_000:] == "fraud", fraud))
    assert scores[1] > scores[0] + 0.05
    assert (fraud > 0.5).mean() < 0.03
    assert (learner.observe(later).predictions == "fraud").mean() < 0.03


def test_a_class_outlives_a_memory_full_of_others():
    rng = np.random.default_rng(0)
    labels = np.concatenate([rng.integers(3, size=200), rng.integers(2, size=8000), [2]])
    small = "meta.RollingEnsemble -l 128"  # It holds 512 labels.
    result = acl.evaluate((blobs(labels, rng), labels), "full", small, warmup=200)
    assert result.recall[2] == 1


@pytest.mark.parametrize("generator", ["SEAGenerator", "WaveformGenerator", "RandomRBFGenerator"])
def test_the_mean_confidence_is_the_accuracy(generator):
    X = acl.read(f"moa:generators.{generator}", limit=24_000).to_frame()
    y, learner, gaps = X.pop(X.columns[-1]).astype(object), acl.ActiveLearner(), []
    for start in range(0, len(X), 2000):
        rows = X[start : start + 2000]
        if start:
            probabilities = learner.predict_proba(rows)
            hits = probabilities.idxmax(axis="columns") == y[rows.index]
            gaps.append(probabilities.max(axis="columns").mean() - hits.mean())
        learner.teach(y[learner.observe(rows).requests.index])
    assert abs(np.mean(gaps)) < 0.03


@pytest.mark.parametrize("strategy", ["paced", "aclstream", "full"])
@pytest.mark.parametrize("generator", ["SEAGenerator", "HyperplaneGenerator -n 10"])
def test_a_steady_noisy_stream_has_no_drift(generator, strategy):
    assert acl.evaluate(f"moa:generators.{generator}", strategy, limit=20_000).drifts == 0
