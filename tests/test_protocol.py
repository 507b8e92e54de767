"""The protocol, over every strategy and learner."""

import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from support import drifting_frame

import pyaclmoa as acl
from pyaclmoa.methods import LEARNERS, STRATEGIES

FRAME = drifting_frame(2300).astype({"y": pd.CategoricalDtype(["low", "mid", "high"])})
NEED_LABEL_IN_HAND = [name for name, spec in STRATEGIES.items() if not spec.takes_late_labels]
SMALL_FOREST = "meta.AdaptiveRandomForest -s 5"
EVERY_METHOD = [
    *((strategy, "rolling") for strategy in STRATEGIES),
    *((name, "ddm-nb") for name, spec in STRATEGIES.items() if not spec.is_guest),
    *(("paced", learner) for learner in LEARNERS if learner not in ("rolling", "ddm-nb")),
    ("aclstream", "lazy.kNN -k 5"),
    ("rand-unc", SMALL_FOREST),
    ("aclstream", acl.DDM("trees.HoeffdingTree", "ADWINChangeDetector")),
    ("ALUncertainty -d SelSampling", "rolling"),
    ("ALPaced -l bayes.NaiveBayes", "rolling"),
]


def rows_of(frame, *method, **options):
    return acl.evaluate(frame, *method, **{"warmup": 100, "keep_rows": True} | options).rows


@pytest.mark.parametrize(("strategy", "learner"), EVERY_METHOD, ids=str)
def test_every_method_passes_the_published_checks(strategy, learner):
    rows = 300 if strategy in ("split", "pals", "dbal", "cogdqs") or learner == "arf" else 1300
    outcomes = acl.check_method(strategy, learner, FRAME, limit=rows)
    assert outcomes["unasked labels change nothing"] == "passed"


@pytest.mark.parametrize("noise", [0.1, 0.4])
def test_label_noise_misleads_the_learner_and_not_the_scores(noise):
    frame = pd.DataFrame({"x": np.arange(4000.0), "y": ["a"] * 3998 + ["b", "c"]})
    rows = rows_of(frame, "full", "functions.NoChange", label_noise=noise)[:-2]
    taught = rows["prediction"].value_counts(normalize=True)  # It repeats the last label.
    assert taught.to_dict() == pytest.approx(
        {"a": 1 - noise, "b": noise / 2, "c": noise / 2}, abs=0.02
    )
    assert set(rows["label"]) == {"a"}
    other = rows_of(frame, "full", "functions.NoChange", label_noise=noise, seed=2)[:-2]
    assert not rows["prediction"].equals(other["prediction"])


@pytest.mark.parametrize("strategy", ["random", "rand-unc"])
def test_a_learner_that_peeks_at_the_class_is_not_shown_it(strategy):
    frame = FRAME.dropna().reset_index(drop=True)[:400]
    lies = frame.assign(y=frame["y"].where(frame.index < 100, frame["y"].shift(7)))
    first, second = (rows_of(rows, strategy, "lazy.SAMkNN", 0) for rows in (frame, lies))
    assert not first["queried"].any()
    assert first["prediction"].equals(second["prediction"])


@pytest.mark.parametrize("strategy", sorted({*STRATEGIES} - {"pals", "dbal", "cogdqs"}))
def test_the_scores_are_those_of_the_kept_rows(strategy):
    result = acl.evaluate(FRAME, strategy, "ddm-nb", warmup=100, window=300, keep_rows=True)
    label, prediction, queried = (result.rows[name] for name in result.rows.columns[:3])
    hits, repeats = label == prediction, (label == label.shift()).mean()
    assert (result.rows_scored, result.warmup_labels) == (2200, 100)
    assert result.labels_used == queried.sum()
    assert result.accuracy == hits.mean()
    assert result.kappa == pytest.approx(metrics.cohen_kappa_score(label, prediction))
    assert result.kappa_t == pytest.approx((hits.mean() - repeats) / (1 - repeats))
    assert result.recall == pytest.approx(hits.groupby(label, observed=True).mean().to_dict())
    assert result.balanced_accuracy == pytest.approx(
        metrics.balanced_accuracy_score(label, prediction)
    )
    ends = [*range(300, 2200, 300), 2200]
    assert result.curve["rows_scored"].tolist() == ends
    assert result.curve["accuracy"].tolist() == [hits.iloc[:end].mean() for end in ends]
    windows = [hits.iloc[end - 300 : end].mean() for end in ends]
    assert result.curve["window_accuracy"].tolist() == windows


@pytest.mark.parametrize("seed", range(20))
def test_the_cap_holds_at_every_row_and_the_budget_is_spent(seed):
    rng = np.random.default_rng(seed)
    budget, size = int(rng.integers(0, 1001)) / 1000, int(rng.integers(1, 200))
    choices = [(acl.ACLStream(size), size), (acl.BatchRandom(size), size), ("mvc", 1000)]
    for strategy, wait in [*choices, ("paced", 1)]:
        result = acl.evaluate(FRAME, strategy, "ddm-nb", budget, seed, warmup=100, window=1)
        cap = np.array([int(Fraction(str(budget)) * rows) for rows in range(1, 2201)])
        saved = cap - result.curve["labels_used"].to_numpy()
        assert saved.min() >= 0
        assert saved[wait - 1 :: wait].max() <= (9 if strategy == "paced" else 0)


def test_the_cap_is_exact_where_floats_are_not():
    assert acl.evaluate(FRAME[:200], "aclstream", budget=0.29, warmup=100).labels_used == 29
    assert acl.evaluate(FRAME[:1100], acl.ACLStream(10), budget=0.03, warmup=100).labels_used == 30


@pytest.mark.parametrize("strategy", ["full", "var-unc"])
@pytest.mark.parametrize("learner", ["rolling", SMALL_FOREST, acl.DDM(SMALL_FOREST)], ids=str)
def test_the_seed_reaches_every_nested_learner(strategy, learner):
    first, again, other = (rows_of(FRAME[:600], strategy, learner, seed=s) for s in (2, 2, 3))
    assert first.equals(again)
    assert not first.equals(other)


@pytest.mark.parametrize("delay", [0, 1, 7])
def test_a_label_is_learnt_delay_rows_after_its_request(delay):
    frame = pd.DataFrame({"x": np.arange(30.0), "y": ["old"] * 10 + ["new"] * 20})
    rows = rows_of(frame, "full", "functions.NoChange", warmup=5, label_delay=delay)
    assert rows.index[rows["prediction"] == "new"][0] == 11 + delay


def test_rows_with_no_class_are_left_out():
    holes = FRAME.assign(y=FRAME["y"].mask(FRAME.index % 7 == 0))
    result, expected = acl.evaluate(holes, keep_rows=True), acl.evaluate(holes.dropna(subset="y"))
    assert (result.rows_skipped, result.accuracy) == (329, expected.accuracy)
    assert result.rows["label"].tolist() == FRAME["y"][result.rows.index].tolist()


def test_the_size_of_a_block_changes_nothing():
    pieces = (FRAME[start : start + 37] for start in range(0, len(FRAME), 37))
    assert rows_of(pieces).equals(rows_of(FRAME))


def test_ddm_passes_the_header_to_a_learner_that_needs_it():
    result = acl.evaluate(FRAME.dropna(), "full", acl.DDM("lazy.SAMkNN -w 200"), warmup=100)
    assert result.accuracy > 0.4


def test_the_demo_drifts_are_detected():
    for learner in ("ddm-nb", "rolling"):
        curve = acl.evaluate("demo", "batch-random", learner, 0.3, window=500, warmup=0).curve
        found = curve["rows_scored"][curve["drifts"].diff() > 0]
        assert all((abs(found - drift) <= 500).any() for drift in (5000, 10_000, 15_000))
        assert len(found) < 8


def test_a_result_records_its_provenance_and_pickles():
    result = pickle.loads(pickle.dumps(acl.evaluate(FRAME, seed=4, ignore="z", limit=900)))
    recorded = result.provenance
    assert (recorded["features"], recorded["target"]) == (["x", "colour"], "y")
    assert (recorded["rows"], recorded["seed"], recorded["learner"]) == (900, 4, "rolling")
    assert recorded["versions"]["pyaclmoa"] == acl.__version__
    assert result.moa_command is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"budget": 10}, "budget is 10: give a fraction"),
        ({"budget": float("nan")}, "budget is nan"),
        ({"strategy": "best"}, "Unknown strategy 'best': use one of aclstream"),
        ({"learner": "trees.Nothing"}, "'trees.Nothing' .use rolling.*Class not found"),
        ({"learner": "lazy.kNN -q 1"}, "Unknown option: -q"),
        ({"learner": "trees.FIMTDD"}, "no classifier"),
        ({"learner": acl.DDM(detector="Nothing")}, "Class not found: Nothing"),
        ({"warmup": 2300}, "2300 labelled rows leave none to score.*lower the warmup"),
        ({"warmup": -1}, "warmup is -1"),
        ({"round_size": 0}, "round_size is 0"),
        ({"strategy": "random", "round_size": 5}, "cannot work with round_size"),
        ({"label_noise": 10}, "label_noise is 10"),
        ({"learner": 5}, "The learner is 5: give a name"),
        ({"strategy": "ALRandom -x"}, "Cannot make the strategy.*Unknown option"),
        ({"strategy": "split", "balanced": True}, "keeps its own budget"),
        ({"seed": 1.5}, "seed is 1.5"),
        ({"target": "x"}, "continuous"),
        *(
            ({"strategy": s, "label_delay": 5}, f"'{s}' needs each label")
            for s in NEED_LABEL_IN_HAND
        ),
    ],
)
def test_a_mistake_gets_one_line(options, message):
    with pytest.raises(ValueError, match=message) as mistake:
        acl.evaluate(FRAME, **options)
    assert "\n" not in str(mistake.value)


@pytest.mark.parametrize(("rows", "warmup"), [(300, 60), (503, 100), (2499, 499), (2600, 500)])
def test_the_default_warmup_leaves_most_rows_to_be_scored(rows, warmup):
    result = acl.evaluate(drifting_frame(rows))
    assert (result.warmup_labels, result.rows_scored) == (warmup, rows - warmup)
