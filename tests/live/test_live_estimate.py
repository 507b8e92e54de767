"""The estimate of accuracy on all rows, against the truth that a simulation knows."""

import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from support import cli, drifting_frame, output, payments

import pyaclmoa as acl
from pyaclmoa.live.estimators import estimate_share


def work(learner, frame, size=500, answered=slice(None)):
    """Labels a stream in rounds, and returns the predictions."""
    predictions = []
    for start in range(0, len(frame), size):
        rows, first = frame[start : start + size], learner.status().rows_seen
        step = learner.observe(rows.drop(columns="y"))
        ids = step.requests.index[answered]
        learner.teach(dict(zip(ids, rows.y.to_numpy()[ids - first], strict=True)))
        predictions += step.predictions.tolist()
    return np.array(predictions)


@pytest.mark.parametrize("honesty", [1, 0.4, -1], ids=["calibrated", "timid", "backwards"])
def test_the_estimator_is_unbiased_whatever_the_model_claims(honesty):
    rng = np.random.default_rng(0)
    truly = rng.beta(4, 1, 5000)
    is_right, claimed = rng.random(5000) < truly, np.clip(0.7 + honesty * (truly - 0.7), 0, 1)
    chances = 0.02 + 0.2 * (1 - truly)
    shares = []
    for _ in range(1000):
        drawn = rng.random(5000) < chances
        shares.append(
            estimate_share(is_right[drawn], claimed[drawn], 1 / chances[drawn], claimed.mean())
        )
    values, errors, lows, highs = np.transpose(shares)
    assert values.mean() == pytest.approx(is_right.mean(), abs=0.003)
    assert 0.93 < np.mean((lows < is_right.mean()) & (is_right.mean() < highs)) < 0.995
    assert errors.mean() == pytest.approx(values.std(), rel=0.25)


@pytest.mark.parametrize("options", [{"budget": 0.1}, {"quota": 20, "find": "fraud"}], ids=str)
def test_the_stored_chances_account_for_every_row(options, tmp_path):
    with acl.ActiveLearner(tmp_path / "p.db", **options) as learner:
        work(learner, payments(20_000))
    with closing(sqlite3.connect(tmp_path / "p.db")) as store:
        (stood_for,) = store.execute("SELECT sum(1 / chance) FROM kept_rows").fetchone()
    assert stood_for == pytest.approx(20_000, rel=0.1)


@pytest.mark.parametrize("answered", [slice(None), slice(None, None, 2)], ids=["all", "half"])
def test_the_estimate_is_of_all_rows_and_not_the_hard_ones(answered):
    misses = []
    for seed in range(4):
        frame, learner = drifting_frame(16_000, seed)[:8000], acl.ActiveLearner(seed=seed)
        hits = work(learner, frame, answered=answered) == frame.y.to_numpy()
        status = learner.status()
        assert status.recent_rows > 8 * status.recent_labels >= 8 * 300
        misses.append(status.recent_accuracy - hits[-status.recent_rows :].mean())
    assert abs(np.mean(misses)) < 0.025


def test_a_rare_class_gets_its_recall_and_precision(tmp_path):
    frame, path = payments(12_000), tmp_path / "p.db"
    with acl.ActiveLearner(path, find="fraud", quota=20) as learner:
        flagged, status = work(learner, frame) == "fraud", learner.status()
    flagged, is_fraud = flagged[-status.recent_rows :], (frame.y == "fraud")[-status.recent_rows :]
    assert status.rare_classes == ["fraud"]
    assert status.recent_precision["fraud"] == pytest.approx(is_fraud[flagged].mean(), abs=0.05)
    low, high = status.recent_recall_interval["fraud"]
    assert low < flagged[is_fraud].mean() < high
    assert f"recall {status.recent_recall['fraud']:.1%}" in output(cli("status", path))


def test_free_labels_are_left_out():
    frame, learner = drifting_frame(3000), acl.ActiveLearner()
    work(learner, frame)
    before = learner.status()
    learner.learn(frame[:200].drop(columns="y"), ["low"] * 200)
    assert learner.status().recent_accuracy == before.recent_accuracy is not None


@pytest.mark.parametrize(
    ("options", "answered", "words"),
    [
        ({"budget": 0.005}, slice(None), "30 answers"),
        ({"budget": 0.5}, slice(None, None, 10), "30 answers"),
        ({"strategy": "aclstream"}, slice(None), "no known chance"),
        ({"max_labels": 540}, slice(None), "have no answered requests"),
    ],
)
def test_no_number_is_given_where_none_is_honest(options, answered, words):
    learner = acl.ActiveLearner(**options)
    work(learner, drifting_frame(5000), 250, answered)
    status = learner.status()
    assert words in status.no_estimate
    assert status.recent_accuracy is status.recent_accuracy_interval is None


def test_the_alarm_needs_a_real_fall():
    frame, learner = payments(12_000, share=0.5), acl.ActiveLearner()
    for start in range(0, 9000, 1000):
        work(learner, frame[start : start + 1000])
        assert learner.status().accuracy_fell_from is None
    work(learner, frame[9000:].assign(y=np.random.default_rng(0).permutation(frame.y[9000:])))
    assert learner.status().accuracy_fell_from > 0.88 > 0.6 > learner.status().recent_accuracy


def test_a_model_that_knows_its_mistakes_is_judged_exactly_from_any_draw():
    is_right = np.arange(1000) % 4 > 0
    drawn = np.r_[is_right[is_right][:100], is_right[~is_right][:100]]
    found = estimate_share(drawn, drawn.astype(float), np.full(200, 5.0), is_right.mean())
    assert found.value == pytest.approx(0.75)


def test_a_round_that_is_partly_answered_counts_as_much_as_a_whole_one():
    learner, rows = acl.ActiveLearner(), pd.DataFrame({"x": np.arange(1000.0) % 7})
    for label, step in [("right", 1), ("wrong", 4)]:
        sure = pd.DataFrame({"right": 0.9, "wrong": 0.1}, rows.index)
        asked = learner.observe(rows, probabilities=sure).requests.index
        learner.teach(dict.fromkeys(asked[::step], label))
    assert learner.status().recent_accuracy == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("how", ["respell", "teach"])
def test_a_class_that_is_respelt_keeps_its_estimates(how):
    work(learner := acl.ActiveLearner(), drifting_frame(6000)[:3000])
    before, labels = learner.status(), learner.labels["label"]
    if how == "respell":
        learner.respell("mid", "Mid")
    else:
        learner.teach(labels[labels == "mid"].str.title())
    after = learner.status()
    assert after.recent_accuracy_interval == pytest.approx(before.recent_accuracy_interval)
    assert after.recent_recall["Mid"] == pytest.approx(before.recent_recall["mid"])
    assert after.recent_precision["Mid"] == pytest.approx(before.recent_precision["mid"])
    assert before.recent_recall["mid"] > 0.3 and "np.float" not in repr(after)


def test_merging_two_names_of_one_class_forgives_their_confusion():
    misses = []
    for seed in range(6):
        frame, learner = drifting_frame(8000, seed)[:4000], acl.ActiveLearner(seed=seed)
        twins = frame.y.mask((frame.y == "high") & (frame.index % 2 == 0), "top")
        predictions = pd.Series(work(learner, frame.assign(y=twins))).replace("top", "high")
        learner.respell("top", "high")
        status = learner.status()
        misses.append(
            status.recent_accuracy - (predictions == frame.y)[-status.recent_rows :].mean()
        )
    assert abs(np.mean(misses)) < 0.04
