"""Finding a class, balanced accuracy and quotas, and the scores that judge them."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from support import (
    cli,
    csv_rows,
    drifting_frame,
    evaluated,
    live_run,
    output,
    payments,
    refusal,
    write_arff,
)

import pyaclmoa as acl

DAILY = {"round_size": 500, "quota": 10, "warmup": 300}


def started(frame, rows=300, path=None, **options):
    learner = acl.ActiveLearner(path, **options)
    learner.learn(frame[:rows].drop(columns="y"), frame.y[:rows])
    return learner, frame[rows:].drop(columns="y")


def test_scores_agree_with_scikit_learn():
    result = acl.evaluate(drifting_frame(3000), keep_rows=True)
    rows, classes = result.rows, list(result.recall)
    truth, predicted = rows.label.astype(str), rows.prediction.astype(str)
    expected = metrics.precision_recall_fscore_support(
        truth, predicted, labels=classes, average=None
    )
    found = (result.precision, result.recall, result.f1, result.rows_by_class)
    np.testing.assert_allclose([list(scores.values()) for scores in found], expected)
    assert result.macro_f1 == pytest.approx(metrics.f1_score(truth, predicted, average="macro"))
    assert result.g_mean == pytest.approx(expected[1].prod() ** (1 / 3))
    assert result.labels_by_class == truth[rows.queried].value_counts().to_dict()
    probabilities = rows[[f"probability_{name}" for name in classes]].to_numpy()
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    assert np.array(classes)[probabilities.argmax(axis=1)].tolist() == predicted.tolist()


def test_kappa_m_is_the_gain_over_the_commonest_class_so_far():
    frame = pd.DataFrame({"y": list("ab" + "aabbbab")})
    result = acl.evaluate(frame.assign(x=np.arange(9))[["x", "y"]], warmup=2)
    # The commonest so far is nothing, a, a, a, a, b, b, and is right the 2nd and 7th time.
    assert result.kappa_m == pytest.approx((result.accuracy - 2 / 7) / (1 - 2 / 7))


def test_find_buys_the_rare_rows_and_predicts_them():
    plain, search = (acl.evaluate(payments(), **DAILY, find=find) for find in (None, "FRAUD"))
    assert search.find == "fraud"
    assert search.labels_by_class["fraud"] > max(55, 1.5 * plain.labels_by_class["fraud"])
    assert search.f1["fraud"] > 0.5


def test_find_starts_cold_by_trying_every_kind_of_row():
    """Twenty random rows would hold one of the five odd ones a tenth of the time."""
    hits = 0
    for seed in range(10):
        rows = pd.DataFrame(np.random.default_rng(seed).normal(size=(1000, 3))).add_prefix("x")
        rows[500:505] += 8
        learner = acl.ActiveLearner(find="fraud", quota=20, seed=seed)
        hits += learner.observe(rows).requests.index.isin(range(500, 505)).any()
    assert hits >= 9


def test_balanced_raises_balanced_accuracy():
    plain, balanced = (acl.evaluate(payments(), balanced=flag) for flag in (False, True))
    assert balanced.balanced_accuracy > max(0.85, plain.balanced_accuracy + 0.05)


@pytest.mark.parametrize(
    "goal", [{"find": "fraud"}, {"balanced": True}, {"find": "fraud", "quota": 7}], ids=str
)
def test_a_reopened_project_repeats_evaluate(goal, tmp_path):
    frame, path = payments(1500, share=0.05), tmp_path / "p.db"
    predictions, asked = evaluated(frame, warmup=0, round_size=250, **goal)
    acl.ActiveLearner(path, warmup=0, classes=["fine", "fraud"], **goal).close()
    found, requests = live_run(frame, 250, lambda: acl.ActiveLearner(path), 0)
    assert (found[250:], sorted(requests)) == (predictions[250:], asked)


def test_moa_repeats_a_search(tmp_path):
    result = acl.evaluate(write_arff(payments(2000), tmp_path / "p.arff"), find="fraud", **DAILY)
    last = csv_rows(output(cli("moa", result.moa_command)))[-1]
    assert float(last["Macro F1 (percent)"]) == pytest.approx(100 * result.macro_f1)
    assert float(last["Abs Number of Label Acquisitions"]) == result.labels_used == 40


@pytest.mark.parametrize("strategy", ["paced", "aclstream", "batch-random"])
def test_a_quota_is_exact_from_the_first_call_up_to_max_labels(strategy):
    rows = payments(400).drop(columns="y")
    learner = acl.ActiveLearner(None, strategy, quota=8, max_labels=30)
    calls = [(100, None), (3, None), (100, 0), (100, 13), (50, None), (40, None)]
    counts = [len(learner.observe(rows[:size], quota=quota).requests) for size, quota in calls]
    assert counts == [8, 3, 0, 13, 6, 0]


def test_a_quota_gives_the_likeliest_rows_first():
    learner, rows = started(payments(1300), find="fraud", learner=acl.Rolling(order=False))
    ranked = np.argsort(-learner.predict_proba(rows)["fraud"].to_numpy(), kind="stable")
    asked = learner.observe(rows, quota=20).requests.index.tolist()
    assert asked[:19] == ranked[:19].tolist() and len(asked) == 20


def test_a_quota_neither_earns_nor_refunds_the_budget():
    learner, rows = started(payments(1300), warmup=0)
    learner.cancel(learner.observe(rows, quota=20).requests.index)
    assert learner.status().labels_available == 0


def test_the_goal_is_kept_and_can_be_changed(tmp_path):
    def goal(**options):
        with acl.ActiveLearner(tmp_path / "p.db", **options) as learner:
            status = learner.status()
        return status.find, status.balanced, status.quota

    learner, _ = started(payments(), path=tmp_path / "p.db", find="fraud", quota=5)
    learner.respell("fraud", "abuse")
    assert goal() == goal(find="Abuse") == ("abuse", False, 5)
    assert goal(balanced=True) == (None, True, 5)
    assert goal(balanced=False, budget=0.1) == (None, False, None)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"find": "theft"}, "give one of the classes"),
        ({"find": "fraud", "balanced": True}, "two different goals"),
        ({"find": ["fraud"]}, "give one class"),
        ({"quota": 5}, "give round_size too"),
        ({"quota": -1, "round_size": 10}, "quota"),
        ({"balanced": True, "strategy": "mvc"}, "find, balanced or quota"),
    ],
)
def test_bad_goals_are_refused(options, words):
    with pytest.raises(ValueError, match=words):
        acl.evaluate(payments(600), **options)


def test_compare_follows_the_goal():
    study = acl.compare(payments(1500), "paced", "rolling", seeds=1, find="fraud", **DAILY)
    assert study.runs.budget.tolist() == [0.02]
    assert study.runs.macro_f1[0] == acl.evaluate(payments(1500), find="fraud", **DAILY).macro_f1


def test_ask_keeps_its_goal_and_quota(tmp_path):
    for day, flags in enumerate([("--find", "fraud", "--quota", 7), ()]):
        payments(200, day).drop(columns="y").to_csv(tmp_path / "day.csv", index=False)
        sheet = output(cli("ask", "p.db", "day.csv", *flags, cwd=tmp_path))
        assert len(csv_rows(sheet)) == 7
    assert "quota 7, to find 'fraud'" in output(cli("status", tmp_path / "p.db"))


def test_commands_speak_of_a_rare_class_unasked(tmp_path):
    payments(4000).to_csv(tmp_path / "p.csv", index=False)
    assert "class 'fraud'" in output(cli("run", tmp_path / "p.csv"))
    daily = ("run", tmp_path / "p.csv", "--quota", 10, "--round-size", 500, "--find")
    assert json.loads(output(cli(*daily, "fraud", "--json")))["labels_used"] == 70
    assert "'fine'" in refusal(cli(*daily, "theft"))
