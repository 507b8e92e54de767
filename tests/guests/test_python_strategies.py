"""Strategies that are functions, scikit-activeml's objects or MOA's strings."""

import pickle

import numpy as np
import pandas as pd
import pytest
from skactiveml import stream
from skactiveml.classifier import SklearnClassifier
from skactiveml.utils import call_func
from sklearn.naive_bayes import GaussianNB
from support import drifting_frame, evaluated, live_run, payments, tickets

import pyaclmoa as acl

FRAME = drifting_frame(3100)


def margin(rows, probabilities):
    ranked = np.sort(probabilities, axis=1)
    return ranked[:, -2] - ranked[:, -1]


def largest_x(rows, probabilities):
    return rows["x"]


def lottery(rows, probabilities, rng):
    return rng.random(len(rows))


@pytest.mark.parametrize("function", [margin, largest_x, lottery])
def test_a_function_passes_the_published_checks(function):
    assert set(acl.check_method(function, stream=FRAME).values()) == {"passed"}


@pytest.mark.parametrize("options", [{}, {"round_size": 500}, {"label_delay": 300}], ids=str)
def test_the_budget_is_spent_on_the_rows_that_it_ranks_first(options):
    _, asked = evaluated(FRAME, largest_x, warmup=100, **options)
    assert 290 <= len(asked) <= 300
    assert FRAME["x"][asked].median() > FRAME["x"].quantile(0.8)

    def rescaled(rows, probabilities):
        return np.exp(rows["x"]) - 1e6

    assert evaluated(FRAME, rescaled, warmup=100, **options)[1] == asked


def test_a_quota_takes_its_best_rows():
    live = acl.ActiveLearner(strategy=largest_x)
    asked = live.observe(FRAME.drop(columns="y"), quota=20).requests.index
    assert asked[:19].tolist() == FRAME["x"].nlargest(19).index.tolist()


def test_it_is_shown_each_round_with_its_text_and_no_class():
    frame, seen = tickets(12_000).assign(size=np.arange(12_000.0) % 77), []
    frame.loc[frame.index % 5 == 0, "topic"] = None

    def look(rows, probabilities):
        seen.append((rows, probabilities))
        return rows["text"].str.len()

    options = {"target": "topic", "round_size": 3000, "budget": 0.01, "keep_rows": True}
    result = acl.evaluate(frame, look, **options)
    rows = pd.concat([each for each, _ in seen]).reset_index(drop=True)
    expected = frame.dropna().drop(columns="topic")[500:].reset_index(drop=True)
    pd.testing.assert_frame_equal(rows, expected)
    assert [len(each) for each, _ in seen] == [3000, 3000, 3000, 100]
    np.testing.assert_allclose(np.concatenate([p for _, p in seen]), result.rows.iloc[:, 3:])


def test_a_function_is_never_stored(tmp_path):
    def opened():
        return acl.ActiveLearner(tmp_path / "p.db", margin, warmup=100)

    assert live_run(FRAME, 300, opened, 100) == evaluated(FRAME, margin, warmup=100, round_size=300)
    with acl.ActiveLearner(tmp_path / "p.db") as without:
        assert without.predict(FRAME[:5]).notna().all()
        with pytest.raises(ValueError, match="strategy is the Python object 'margin'"):
            without.observe(FRAME[:5].drop(columns="y"))


def test_its_mistakes_come_back_with_its_name():
    with pytest.raises(KeyError, match="amount") as raised:
        acl.evaluate(FRAME, lambda rows, probabilities: rows["amount"])
    assert raised.value.__notes__ == ["pyaclmoa was calling the strategy 'lambda'."]
    with pytest.raises(ValueError, match=r"shape \(1, 3\) for 1 rows: return one number"):
        acl.evaluate(FRAME, lambda rows, probabilities: probabilities)


def test_the_checks_catch_faulty_methods():
    with pytest.raises(AssertionError, match="'the same seed gives the same run' failed"):
        acl.check_method(lambda rows, probabilities: np.random.random(len(rows)))

    class Peeking(GaussianNB):
        def predict_proba(self, X):
            return super().predict_proba(X - X.mean())

    class Backward(GaussianNB):
        def predict_proba(self, X):
            return 1 - super().predict_proba(X)

    with pytest.raises(AssertionError, match="'later rows change no prediction' failed"):
        acl.check_method(learner=Peeking(), limit=300)
    with pytest.raises(AssertionError, match="'it learns' failed"):
        acl.check_method(learner=Backward(), limit=300)


PUBLISHED = {
    "split": stream.Split(),
    "pals": stream.StreamProbabilisticAL(metric="rbf"),
    "dbal": stream.StreamDensityBasedAL(),
    "cogdqs": stream.CognitiveDualQueryStrategyRanVarUn(force_full_budget=True),
}


def its_own_loop(strategy, X, y, warmup, round_size):
    """The loop of scikit-activeml's stream tutorial, with labels that come back in rounds."""
    learner = SklearnClassifier(GaussianNB(), classes=[0, 1], missing_label=-1)
    known, asked = [], []
    for row in range(len(y)):
        if row >= warmup:
            candidates = X[[row]]
            chosen, utilities = call_func(
                strategy.query,
                candidates=candidates,
                clf=learner,
                X=X[known],
                y=y[known],
                return_utilities=True,
            )
            extra = {"budget_manager_param_dict": {"utilities": utilities}}
            call_func(strategy.update, candidates=candidates, queried_indices=chosen, **extra)
        asked += [row] if row < warmup or len(chosen) else []
        if row < warmup or (row + 1 - warmup) % round_size == 0:
            for new in asked[len(known) :]:
                learner.partial_fit(X[[new]], y[[new]])
            known = asked.copy()
    return asked[warmup:]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("round_size", [1, 70])
@pytest.mark.parametrize("name", PUBLISHED)
def test_a_published_strategy_asks_for_what_it_does_in_its_own_library(name, round_size):
    frame = payments(350, share=0.4)
    X, y = frame.iloc[:, :-1].to_numpy(), (frame["y"] == "fraud").to_numpy(int)
    own = pickle.loads(before := pickle.dumps(PUBLISHED[name])).set_params(
        budget=0.2, random_state=5
    )
    expected = its_own_loop(own, X, y, 30, round_size)
    assert 30 < len(expected) < 100
    for strategy in (name, PUBLISHED[name]):
        options = {"warmup": 30, "round_size": round_size}
        assert evaluated((X, y), strategy, GaussianNB(), 0.2, 5, **options)[1] == expected
    assert pickle.dumps(PUBLISHED[name]) == before


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_pals_does_not_overflow_with_many_labels_of_many_classes():
    rng = np.random.default_rng(0)
    X, y = rng.random((520, 1)) // 0.9, rng.integers(14, size=520)
    assert acl.evaluate((X, y), "pals", "functions.MajorityClass", 0.5, warmup=500).labels_used > 2


def test_an_object_keeps_its_budget_unless_the_run_has_one():
    periodic = stream.PeriodicSampling(budget=0.25)
    assert acl.evaluate(FRAME[:500], periodic).labels_used == 100
    assert acl.evaluate(FRAME[:500], periodic, budget=0.5).labels_used == 200
    assert acl.evaluate(FRAME[:500], periodic, budget=0).labels_used == 0
    with pytest.raises(ValueError, match="cannot work with ActiveLearner"):
        acl.ActiveLearner(strategy="split")


def test_a_moa_string_equals_its_name_and_keeps_what_it_sets():
    def run(*method, **options):
        return evaluated(FRAME, *method, **options)

    assert run("ALUncertainty -d VarUncertainty", "ddm-nb", 0.2) == run("var-unc", "ddm-nb", 0.2)
    own = "ALRandom -l (trees.HoeffdingTree -g 50) -b (FixedBM -b 0.3)"
    assert run(own) == run("random", "trees.HoeffdingTree -g 50", 0.3)
    assert run(own, budget=0.05) == run("random", "trees.HoeffdingTree -g 50", 0.05)
    assert run("ACLStream -k 3", round_size=200) == run(acl.ACLStream(100, 3), round_size=200)
