"""`ActiveLearner`: what it asks, learns and refuses."""

import numpy as np
import pandas as pd
import pytest
from support import drifting_frame

import pyaclmoa as acl
from pyaclmoa.live.model import Model

X = drifting_frame(600)
Y = X.pop("y")
METHODS = [
    ("paced", "rolling"),
    ("paced", "ddm-ht"),
    (acl.ACLStream(20), "ddm-nb"),
    (acl.ACLStream(20, "auto"), "rolling"),
    (acl.BatchRandom(20), "lazy.kNN -k 3"),
]


def started(path=None, rows=50, **options):
    """A learner that has asked for all of the first rows."""
    learner = acl.ActiveLearner(path, **{"warmup": rows} | options)
    learner.observe(X[:rows])
    return learner


@pytest.mark.parametrize(("strategy", "learner"), METHODS, ids=str)
def test_a_prompt_oracle_repeats_evaluate(strategy, learner):
    expected = acl.evaluate((X, Y), strategy, learner, 0.2, 3, warmup=40, keep_rows=True).rows
    live = acl.ActiveLearner(None, strategy, learner, 0.2, warmup=40, seed=3)
    predictions = []
    for row in X.to_dict("records"):
        step = live.observe(row)
        predictions += step.predictions.tolist()
        live.teach(Y[step.requests.index])
    assert predictions[0] is None
    assert predictions[40:] == expected["prediction"].tolist()
    assert live.labels.index[40:].tolist() == expected.index[expected["queried"]].tolist()


@pytest.mark.parametrize(("strategy", "learner"), METHODS, ids=str)
def test_reopening_after_every_call_equals_never_closing(tmp_path, strategy, learner):
    rows = X.assign(
        colour=X["colour"].where(X.index % 50 < 45, "new" + (X.index // 50).astype(str))
    )
    labels = Y.mask((Y == "high") & (Y.index > 300), "late")
    options = {"budget": 0.3, "warmup": 15, "max_labels": 150}
    kept = acl.ActiveLearner(None, strategy, learner, **options)
    acl.ActiveLearner(tmp_path / "p.db", strategy, learner, **options).close()

    def both(call):
        with acl.ActiveLearner(tmp_path / "p.db") as reopened:
            return call(reopened), call(kept)

    rng, start = np.random.default_rng(0), 0
    while start < len(rows):
        block, start = rows[start : (end := start + rng.integers(1, 70))], end
        first, second = both(lambda live, block=block: live.observe(block))
        pd.testing.assert_series_equal(first.predictions, second.predictions)
        pd.testing.assert_frame_equal(first.requests, second.requests)
        ids = rng.permutation(kept.pending.index)
        both(lambda live, ids=ids: live.teach(labels[ids[::2]]))
        both(lambda live, ids=ids: live.cancel(ids[1:2]))
        if rng.random() < 0.2:
            both(lambda live: live.flush())
            both(lambda live, id=kept.labels.index[0]: live.teach({id: "mid"}))
    pd.testing.assert_frame_equal(*both(lambda live: live.predict_proba(rows)), check_exact=True)
    reopened, never_closed = both(lambda live: live.status())
    assert reopened == never_closed
    assert 140 < reopened.labels_spent <= 150


@pytest.mark.parametrize("strategy", ["paced", "aclstream", "batch-random"])
def test_with_no_labels_it_keeps_asking_whatever_the_block_size(strategy):
    whole, pieces = (acl.ActiveLearner(strategy=strategy, warmup=0) for _ in range(2))
    assert whole.observe(X).predictions.isna().all()
    for start in range(0, 600, 7):
        pieces.observe(X[start : start + 7])
    assert strategy == "paced" or whole.pending.equals(pieces.pending)  # It pools each block.
    assert 50 < len(pieces.pending) <= len(whole.pending) <= 60


def test_a_part_filled_batch_asks_only_on_flush():
    learner = acl.ActiveLearner(strategy="aclstream", warmup=0)
    assert learner.observe(X[:70]).requests.empty
    requests = learner.flush().requests
    assert len(requests) == 7
    np.testing.assert_array_equal(requests["x"], X["x"][requests.index])


def test_cancelling_refunds_and_learning_is_free():
    learner = started(max_labels=20)
    learner.learn(X[300:], Y[300:])
    assert learner.observe(X[50:200]).requests.empty
    learner.cancel([3, 4])
    assert len(learner.observe(X[200:300]).requests) == 2
    assert (len(learner.pending), len(learner.labels), learner.status().labels_left) == (20, 300, 0)
    with pytest.raises(ValueError, match="Request 3 is unknown"):
        learner.teach({3: "low"})


def test_an_expired_request_can_still_be_answered():
    learner = started(rows=5, expire_after=10, budget=0)
    learner.observe(X[5:14])
    assert len(learner.pending) == 5
    learner.observe(X[14:15])
    assert (len(learner.pending), len(learner.expired)) == (0, 5)
    assert learner.teach({2: "low"}).new == 1


def test_a_correction_equals_the_right_label_from_the_start():
    right, corrected = started(), started()
    right.teach(Y[:50])
    corrected.teach(Y[:50].mask(Y[:50].index > 30, "low"))
    assert not corrected.predict_proba(X).equals(right.predict_proba(X))
    assert corrected.teach(dict(Y[:50])).corrected == (Y[31:50] != "low").sum()
    assert corrected.predict_proba(X).equals(right.predict_proba(X))


def test_an_unknown_id_fails_the_whole_call():
    learner = started()
    with pytest.raises(ValueError, match="Request 999 is unknown"):
        learner.teach({1: "low", 999: "high"})
    assert (len(learner.pending), learner.status().class_counts) == (50, {})


def test_a_label_spelt_another_way_is_never_a_new_class():
    learner = started(classes=["spam", "007", 1, "A", "a"])
    taught = learner.teach(
        {0: "Spam ", 1: "1.0", 2: "a", 3: "A", 4: "ham", 5: "HAM.", 6: " "}, add_classes=True
    )
    assert learner.labels["label"].tolist() == ["spam", 1, "a", "A", "ham", "ham"]
    assert taught.new_classes == ["ham"]
    with pytest.raises(ValueError, match="'7' may mean the class '007'"):
        learner.teach({7: "7"})


def test_a_key_is_observed_and_paid_for_once():
    rows = X.assign(key=[f"{row:03}" for row in X.index])
    once, twice = (acl.ActiveLearner(id="key", warmup=20) for _ in range(2))
    once.observe(rows[:300])
    once.observe(rows[300:])
    twice.observe(rows[:300])
    assert len(twice.observe(pd.concat([rows, rows[-5:]])).predictions) == 605
    assert twice.pending.equals(once.pending)
    assert twice.pending["key"].iloc[7] == "007"


def test_columns_match_by_name_and_freeze_at_their_first_value():
    learner = acl.ActiveLearner(warmup=9)
    learner.observe({"size": 1, "note": None, "day": "2024-03-01", "secret": 5}, ignore="secret")
    with pytest.warns(match="new column 'more' is left out"):
        learner.observe({"day": pd.Timestamp("2024-03-02"), "note": "hi", "size": "2.5", "more": 0})
    expected = {
        "size": [1, 2.5],
        "note": [None, "hi"],
        "day": pd.to_datetime(["2024-03-01", "2024-03-02"]).tolist(),
    }
    assert learner.pending.to_dict("list") == expected
    good = {"size": 1, "note": "a", "day": None}
    for bad, message in [({"size": "big"}, "'big'"), ({"size": np.inf}, "infinite")]:
        with pytest.raises(ValueError, match=message):
            learner.observe(good | bad)
    with pytest.raises(ValueError, match="lack the column 'note'"):
        learner.observe(pd.DataFrame({"size": [1], "day": None}))
    assert learner.status().rows_seen == 2


@pytest.mark.parametrize("learner", ["rolling", "lazy.kNN"])
def test_a_category_never_taught_costs_no_replay(monkeypatch, learner):
    live = started(learner=learner)
    live.teach(Y[:50])
    live.predict(X[:1])
    monkeypatch.setattr(Model, "_build", None)
    assert live.observe(X[50:].assign(colour="violet")).predictions.notna().all()


def test_the_learner_can_be_switched_but_not_the_seed(tmp_path):
    with started(tmp_path / "p.db") as learner:
        learner.teach(Y[:50])
    fresh = started(learner="ddm-nb")
    fresh.teach(Y[:50])
    with acl.ActiveLearner(tmp_path / "p.db", "Paced", "ddm-nb", 0.1) as switched:
        assert switched.predict_proba(X).equals(fresh.predict_proba(X))
    with pytest.raises(ValueError, match="began with seed 1"):
        acl.ActiveLearner(tmp_path / "p.db", seed=2)


@pytest.mark.parametrize("strategy", ["mvc", "random", "rand-unc"])
def test_strategies_that_need_the_label_in_hand_are_refused(strategy):
    with pytest.raises(ValueError, match=f"'{strategy}' needs each label in hand"):
        acl.ActiveLearner(strategy=strategy)


@pytest.mark.parametrize("rows_before", [0, 5])
def test_columns_that_share_a_name_are_refused(rows_before):
    learner = started(rows=rows_before)
    with pytest.raises(ValueError, match="same name"):
        learner.observe(pd.concat([X, X[["x"]]], axis="columns"))
    assert learner.status().rows_seen == rows_before
