"""Labels that come back in rounds, and what `rolling` draws from the order of the rows."""

import numpy as np
import pandas as pd
import pytest
from support import drifting_frame, evaluated, live_run

import pyaclmoa as acl


def regimes(rows=6000, classes=3, noise=1.5, seed=0):
    """Noisy readings of classes that each last for about 60 rows."""
    rng = np.random.default_rng(seed)
    runs = np.cumsum(rng.random(rows) < 1 / 60)
    labels = rng.integers(classes, size=rows)[runs]
    points = rng.normal(size=(classes, 4))[labels] + noise * rng.normal(size=(rows, 4))
    return pd.DataFrame(points).add_prefix("x").assign(y=[f"c{label}" for label in labels])


@pytest.mark.parametrize("size", [37, 400])
@pytest.mark.parametrize(
    "method",
    [
        ("paced", "rolling"),
        ("paced", acl.Rolling(order=False)),
        ("paced", "ddm-nb"),
        ("aclstream", "rolling"),
    ],
    ids=str,
)
def test_round_size_repeats_observe_and_teach(method, size):
    frame = drifting_frame(1150).assign(wave=np.sin(np.arange(1150) / 20))
    frame = frame[["wave", *frame.columns[:-1]]]
    learner = acl.ActiveLearner(None, *method, warmup=150)
    expected = evaluated(frame, *method, warmup=150, round_size=size)
    assert live_run(frame, size, lambda: learner, 150) == expected


@pytest.mark.parametrize(("classes", "size", "rows"), [(3, 1, 130), (200, 1000, 4080)])
def test_order_survives_restarts(tmp_path, classes, size, rows):
    frame, options = regimes(rows, classes, noise=0.5), {"budget": 0.15, "warmup": 80}
    assert frame["y"].nunique() > 32 or size == 1, "more classes than the HMM has states"
    found = live_run(frame, size, lambda: acl.ActiveLearner(tmp_path / "a.db", **options), 80)
    assert found == evaluated(frame, round_size=size, **options)


@pytest.mark.parametrize("timing", [{}, {"round_size": 500}, {"label_delay": 300}], ids=str)
def test_order_helps_however_late_the_labels_are(timing):
    ordered, alone = (
        acl.evaluate(regimes(), learner=acl.Rolling(order=order), **timing).accuracy
        for order in (True, False)
    )
    assert ordered > alone + 0.1


def test_order_reaches_the_learner_of_a_moa_strategy():
    accuracies = [
        acl.evaluate(regimes(), "random", acl.Rolling(order)).accuracy for order in (True, False)
    ]
    assert accuracies[0] > accuracies[1] + 0.15


def test_it_finds_out_when_order_tells_nothing():
    shuffled = regimes(12_000).sample(frac=1, random_state=0)
    runs = acl.compare(shuffled, "paced", [acl.Rolling(), acl.Rolling(order=False)], 0.05, 4).runs
    accuracy = runs.groupby("learner")["accuracy"].mean()
    assert accuracy["rolling"] > accuracy["rolling(order=False)"] - 0.005


@pytest.mark.parametrize("timing", [{}, {"round_size": 400}, {"label_delay": 150}], ids=str)
def test_no_later_row_and_no_unasked_label_reaches_a_prediction(timing):
    frame = regimes(3000)
    predictions, asked = evaluated(frame, **timing)
    lies = frame["y"].where(frame.index.isin([*range(500), *asked]), "c0")
    assert evaluated(frame.assign(y=lies), **timing) == (predictions, asked)
    changed, _ = evaluated(pd.concat([frame[:1950], regimes(1050, seed=1)]), **timing)
    assert changed[:1450] == predictions[:1450]
    assert changed[1450:] != predictions[1450:]


def test_predict_is_free_of_order():
    frame, learner = regimes(2000), acl.ActiveLearner()
    live_run(frame[:1500], 250, lambda: learner, 500)
    rows = frame.drop(columns="y")[1500:]
    before = learner.predict_proba(rows)
    learner.observe(rows)
    assert learner.predict_proba(rows[::-1])[::-1].equals(before)


def test_choosing_from_a_pool_beats_random_choice():
    stream, options = "moa:generators.AgrawalGenerator -f 2 -p 0", {"limit": 20_000, "budget": 0.03}
    paced, random = (
        acl.evaluate(stream, strategy, round_size=1000, **options)
        for strategy in ("paced", "batch-random")
    )
    assert paced.labels_used == random.labels_used
    assert 1 - paced.accuracy < 0.75 * (1 - random.accuracy)
