"""Learners of scikit-learn's, LightGBM's, River's and CapyMOA's."""

import pickle
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier
from river import compose, ensemble, forest, linear_model, naive_bayes, preprocessing, tree
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression, SGDClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from support import drifting_frame, evaluated, live_run, payments, python, tickets

import pyaclmoa as acl

FRAME = drifting_frame(1400).assign(z=lambda frame: frame["z"] / 1000)
NUMBERS = payments(900, share=0.3)


class Spy(ClassifierMixin, BaseEstimator):
    fits: ClassVar[list] = []
    asked: ClassVar[list] = []

    def fit(self, X, y):
        self.fits.append((X, y))
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, X):
        self.asked.append(len(X))
        return np.ones((len(X), len(self.classes_)))


@pytest.fixture
def spy():
    Spy.fits.clear()
    Spy.asked.clear()
    return Spy()


@pytest.mark.parametrize(
    ("strategy", "learner"),
    [
        ("paced", LogisticRegression()),
        ("aclstream", LinearSVC()),
        ("rand-unc", GaussianNB()),
        ("paced", GaussianNB),
        ("paced", LGBMClassifier(n_estimators=5, verbose=-1, n_jobs=1)),
        ("paced", tree.HoeffdingTreeClassifier()),
        ("split", tree.HoeffdingTreeClassifier()),
    ],
    ids=lambda each: getattr(each, "__name__", None) or str(each)[:20],
)
def test_it_passes_the_published_checks_on_categories_and_gaps(strategy, learner):
    assert acl.check_method(strategy, learner, FRAME, limit=400)["it learns"] == "passed"


def test_it_gets_the_users_columns_and_labels_and_is_refitted_ever_more_rarely(spy):
    frame = drifting_frame(6000).assign(note=tickets(6000)["text"], day=pd.Timestamp("2024-03-01"))
    result = acl.evaluate(frame, learner=spy, target="y", budget=0.5, warmup=100)
    X, y = spy.fits[0]
    expected = frame.drop(columns="y")[:100]
    pd.testing.assert_frame_equal(X.astype({"colour": object}), expected, check_dtype=False)
    assert y.tolist() == frame["y"][:100].tolist()
    sizes, labels = [len(X) for X, _ in spy.fits], 100 + result.labels_used
    assert sizes[-1] > labels / 1.06
    assert sum(sizes) < 22 * labels
    assert len(spy.asked) < 3 * len(sizes), "it predicts in blocks"
    assert sum(spy.asked) < 3 * len(frame)


def by_hand(learn, predict, asked, warmup=100):
    predictions = []
    for id, (*x, y) in enumerate(NUMBERS.itertuples(index=False)):
        if id >= warmup:
            predictions.append(predict(x))
        if id < warmup or id in asked:
            learn(x, y)
    return predictions


def test_partial_fit_equals_a_plain_loop():
    predictions, asked = evaluated(NUMBERS, "paced", SGDClassifier(), warmup=100, seed=3)
    model, classes = SGDClassifier(random_state=3), ["fine", "fraud"]
    assert predictions == by_hand(
        lambda x, y: model.partial_fit([x], [y], classes), lambda x: model.predict([x])[0], asked
    )


def test_river_equals_a_plain_loop_and_a_binary_model_gets_truth_values():
    model = preprocessing.StandardScaler() | linear_model.LogisticRegression()
    predictions, asked = evaluated(NUMBERS, "paced", model, warmup=100)
    assert not model["LogisticRegression"].weights, "the user's own is untouched"
    expected = by_hand(
        lambda x, y: model.learn_one(dict(enumerate(x)), y == "fraud"),
        lambda x: "fraud" if model.predict_one(dict(enumerate(x))) else "fine",
        asked,
    )
    assert predictions == expected
    with pytest.raises(ValueError, match="takes two classes, and there are 3"):
        acl.evaluate(FRAME, learner=model)


@pytest.mark.parametrize(
    "learner",
    [
        make_pipeline(StandardScaler(), ExtraTreesClassifier(3, random_state=0)),
        compose.Pipeline(preprocessing.StandardScaler(), forest.ARFClassifier(3, seed=0)),
        ensemble.BaggingClassifier(naive_bayes.GaussianNB(), 3),
    ],
    ids=["scikit-learn", "River's pipeline", "River's ensemble"],
)
def test_the_seed_reaches_it_and_the_users_object_is_not_changed(learner):
    before = pickle.dumps(learner)
    first, again, other = (
        acl.evaluate(NUMBERS, "full", learner, seed=seed, limit=150, keep_rows=True).rows
        for seed in (2, 2, 3)
    )
    assert first.equals(again)
    assert not first.equals(other)
    assert pickle.dumps(learner) == before


@pytest.mark.parametrize(
    "learner",
    [
        LogisticRegression(alpha=1 / 30),
        make_pipeline(TfidfVectorizer(analyzer="char", ngram_range=(4, 4)), LinearSVC()),
        make_pipeline(
            make_column_transformer((TfidfVectorizer(analyzer="char", ngram_range=(4, 4)), "text")),
            LinearSVC(),
        ),
    ],
    ids=["bare", "a vectoriser first", "by name"],
)
@pytest.mark.filterwarnings("ignore:The column")
def test_it_learns_text_and_a_live_project_agrees(learner):
    frame = tickets(900).rename(columns={"topic": "y"})
    frame.loc[500, "text"] = None
    expected = evaluated(frame, "paced", learner, warmup=300, round_size=300)
    assert np.mean(expected[0] == frame["y"][300:]) > 0.75
    live = acl.ActiveLearner(learner=learner, warmup=300)
    assert live_run(frame, 300, lambda: live, 300) == expected


def test_wide_sparse_rows_stay_sparse():
    X = sparse.lil_array(np.random.default_rng(0).random((900, 5000)) < 0.002, dtype=float)
    y = np.arange(900) % 2
    X[:, [4000]] = y[:, None]
    assert acl.evaluate((X.tocsr(), y), learner=LinearSVC(), round_size=300).accuracy > 0.95
    live = acl.ActiveLearner(learner=LinearSVC())
    live.learn(X.tocsr()[:300], y[:300])
    assert (live.predict(X.tocsr()[300:]) == y[300:]).mean() > 0.95


def test_a_goal_reaches_it_live_and_in_evaluate():
    frame, options = payments(3000), {"warmup": 600, "find": "fraud"}
    expected = evaluated(frame, "paced", GaussianNB(), 0.02, round_size=600, **options)
    assert (frame["y"][expected[1]] == "fraud").mean() > 0.4
    live = acl.ActiveLearner(
        None, "paced", GaussianNB(), 0.02, classes=["fine", "fraud"], **options
    )
    assert live_run(frame, 600, lambda: live, 600) == expected


def test_what_is_no_classifier_is_refused():
    with pytest.raises(ValueError, match="The learner is LinearRegression"):
        acl.evaluate(FRAME, learner=LinearRegression())
    with pytest.raises(ValueError, match="cannot use the text in 'text': put it in a Pipeline"):
        acl.evaluate(tickets(), learner=GaussianNB())


def test_capymoas_learners_run_in_java_or_in_python():
    code = """
import pyaclmoa as acl
from capymoa.classifier import HoeffdingTree, SGDClassifier
from capymoa.stream.generator import SEA

tree = HoeffdingTree(SEA().get_schema(), grace_period=37)
result = acl.evaluate("demo", learner=tree, limit=3000)
assert "-g 37" in result.learner and not tree.moa_learner.trainingHasStarted()
assert acl.evaluate("demo", learner=result.learner, limit=3000).accuracy == result.accuracy > 0.8
acl.check_method(learner=SGDClassifier, limit=300)
"""
    done = python(code)
    assert done.returncode == 0, done.stderr


def test_it_is_never_stored_and_its_labels_are_not_locked_in(tmp_path):
    path, X, y = tmp_path / "p.db", FRAME.drop(columns="y"), FRAME["y"]
    options = {"learner": LogisticRegression(), "warmup": 100}
    kept = acl.ActiveLearner(**options)
    whole = live_run(FRAME, 200, lambda: kept, 100)
    assert live_run(FRAME, 200, lambda: acl.ActiveLearner(path, **options), 100) == whole
    asked = acl.ActiveLearner(path, **options).observe(X[:300]).requests.index
    assert b"sklearn" not in path.read_bytes()

    with acl.ActiveLearner(path) as without:
        for call in (without.observe, without.predict):
            with pytest.raises(ValueError, match="'LogisticRegression', which is never stored"):
                call(X[:5])
        assert without.teach(dict(zip(asked, y[asked - len(X)], strict=True))).new == len(asked) > 0
        assert (
            without.status().labels_taught == len(without.labels) == 100 + len(whole[1] + [*asked])
        )
    with acl.ActiveLearner(path, learner="rolling") as ours:
        assert (ours.predict(X[300:600]) == y[300:600]).mean() > 0.5


def test_a_live_call_in_which_it_fails_changes_nothing(spy, monkeypatch):
    live, X = acl.ActiveLearner(learner=spy, warmup=50), FRAME.drop(columns="y")
    live.teach(FRAME["y"][live.observe(X[:50]).requests.index].to_dict())
    with monkeypatch.context() as broken:
        broken.setattr(Spy, "predict_proba", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            live.observe(X[50:300])
    assert live.status().rows_seen == 50
    assert len(live.observe(X[50:250]).requests) == 20
