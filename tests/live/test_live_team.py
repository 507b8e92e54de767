"""Keys, classes, labellers and changes of plan."""

import pandas as pd
import pytest
from support import drifting_frame

import pyaclmoa as acl

X = drifting_frame(2000)
Y = X.pop("y")
KEYED = X.assign(key=[f"k{row}" for row in X.index])


def asked(rows=20, **options):
    learner = acl.ActiveLearner(id="key", **options)
    learner.observe(KEYED[:rows])
    return learner


def test_every_answer_is_kept_and_a_disagreement_is_reported():
    learner, start = asked(), pd.Timestamp.now("UTC").floor("ms")
    learner.teach({0: "a", 1: "a"}, by="ann")
    learner.teach({0: "a", 1: "a"}, by="ann")
    assert learner.teach({0: "a", 1: "b"}, by="bo").disagreements == [1]
    assert learner.disagreements[["key", "by"]].to_numpy().tolist() == [["k1", "ann"], ["k1", "bo"]]
    assert learner.teach({1: "b"}, by="ann").disagreements == []
    assert learner.disagreements.empty
    assert learner.withdraw(0, by="cy") == 1
    history = learner.history
    assert history.reset_index()[["request_id", "label", "by", "round"]].to_numpy().tolist() == [
        *([0, "a", "ann", 1], [1, "a", "ann", 1], [0, "a", "bo", 2], [1, "b", "bo", 2]),
        *([1, "b", "ann", 3], [0, None, "cy", 4]),
    ]
    assert history["time"].between(start, pd.Timestamp.now("UTC")).all()
    assert learner.labels["label"].to_dict() == {1: "b"}
    assert 0 in learner.pending.index


def test_a_withdrawn_label_is_as_if_never_given():
    learner, clean = asked(100), asked(100)
    clean.teach(Y[:99])
    learner.teach(Y[:99])
    assert learner.teach({99: "refnud"}).new_classes == ["refnud"]
    assert "refnud" in learner.predict_proba(X)
    learner.withdraw(keys="k99")
    assert learner.predict_proba(X).equals(clean.predict_proba(X))
    assert learner.status() == clean.status()


def test_a_class_can_be_respelt():
    learner = asked()
    learner.teach({0: "SPam", 1: "spam", 2: "refnud", 3: "refund"})
    assert learner.teach({0: "spam"}).unchanged == 1
    assert learner.teach({0: "spam", 1: "spam"}).corrected == 2
    assert learner.respell("refnud", "refund", by="ann") == 1
    assert learner.status().class_counts == {"refund": 2, "spam": 2}
    assert learner.history["action"].tolist()[-1] == "respelt"
    with pytest.raises(ValueError, match="no class 'SPam'"):
        learner.respell("SPam", "x")


@pytest.mark.parametrize("first", [[True, False], ["TRUE", "FALSE"], [1, 0]])
@pytest.mark.parametrize("later", [[True, False], ["true", "false"], [1.0, 0.0]])
def test_true_is_one_class_however_it_is_spelt(first, later):
    learner = asked()
    learner.teach(dict(enumerate(first)))
    learner.teach(dict(enumerate(later, 2)))
    assert learner.labels["label"].tolist() == first * 2


def test_declared_classes_reject_a_stranger_unless_told_to_add_it(tmp_path):
    learner = asked(path=tmp_path / "p.db", classes=["spam", "ham"])
    with pytest.raises(ValueError, match=r"'spma' is none of the declared.*add_classes"):
        acl.ActiveLearner(tmp_path / "p.db").teach({0: "Spam", 1: "spma"})
    assert learner.teach({0: "eggs"}, add_classes=True).new_classes == ["eggs"]
    acl.ActiveLearner(tmp_path / "p.db", classes="toast").teach({0: "toast", 1: "eggs"})
    assert learner.status().class_counts == {"spam": 0, "ham": 0, "eggs": 1, "toast": 1}


def test_labels_come_by_key_any_number_of_times():
    learner, answers = asked(40, warmup=20, budget=0), KEYED[["key"]].assign(label=Y)
    assert learner.teach(answers[:10]).new == 10
    assert learner.teach(answers[:15].set_index("key")["label"]).new == 5
    assert learner.pending.index.tolist() == [15, 16, 17, 18, 19]
    with pytest.raises(ValueError, match="key 'k20' has no request"):
        learner.teach(answers)
    assert [learner.learn(KEYED[:50], Y[:50]).new for _ in range(2)] == [35, 0]
    assert learner.pending.empty
    assert learner.labels["key"].tolist() == KEYED["key"][:50].tolist()
    assert learner.observe(KEYED[:50]).repeats == 50
    assert learner.teach(learner.labels).unchanged == 50


def test_a_row_learnt_while_it_waits_in_a_batch_is_not_paid_for():
    learner = asked(5, strategy="aclstream", budget=1, warmup=0)
    learner.learn(KEYED[1:3], Y[1:3])
    assert learner.flush().requests["key"].tolist() == ["k0", "k3", "k4"]
    assert learner.status().labels_available == 2


def test_different_rows_under_one_key_are_refused_and_exact_repeats_counted():
    learner = asked(0)
    shared = KEYED.assign(key=KEYED.index % 5)
    for call in (learner.observe, lambda rows: learner.learn(rows, ["a"] * len(rows))):
        with pytest.raises(ValueError, match="Different rows have the key '0'"):
            call(shared)
    assert learner.observe(pd.concat([shared[:5]] * 3)).repeats == 10
    assert learner.status().rows_seen == 5


@pytest.mark.parametrize(("free", "bought"), [(1470, 0), (300, 200)])
def test_labels_in_hand_count_toward_the_warmup(free, bought):
    learner = acl.ActiveLearner(budget=0)
    learner.learn(X[:free], Y[:free])
    assert len(learner.observe(X).requests) == bought


def test_the_budget_and_the_strategy_change_from_that_row_on(tmp_path):
    def requests(rows, **options):
        acl.ActiveLearner(tmp_path / "p.db", **options).close()
        return len(running.observe(rows).requests)

    running = acl.ActiveLearner(tmp_path / "p.db", acl.BatchRandom(10), budget=0.01, warmup=0)
    assert requests(X[:1000]) == 10
    assert requests(X[1000:1200], budget=0.5) == 100
    assert requests(X[1200:1205], strategy="full") == 5
    assert 90 <= requests(X[1205:1405], strategy="paced") <= 100
    assert requests(X[1405:], strategy="aclstream", budget=0) == 0


@pytest.mark.parametrize("strategy", ["paced", "batch-random"])
def test_the_recorded_chances_account_for_the_whole_stream(strategy):
    learner = acl.ActiveLearner(strategy=strategy, budget=0.3, warmup=100)
    for start in range(0, 2000, 100):
        learner.teach(Y[learner.observe(X[start : start + 100]).requests.index])
    query = "SELECT sum(1 / chance) FROM kept_rows WHERE asked_at_time"
    assert learner._store._file.value(query) == pytest.approx(2000, rel=0.25)
