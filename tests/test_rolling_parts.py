"""Each part of `rolling` on a stream that needs it, so that none can break unnoticed."""

import numpy as np
import pandas as pd
import pytest

import pyaclmoa as acl

ROWS = 6000


def slanted_plane(rng):
    X = rng.normal(size=(ROWS, 12))
    return X, X.sum(axis=1) > 0


def weak_clues(rng):
    y, usual = rng.integers(10, size=ROWS), rng.integers(8, size=(10, 30))
    clues = np.where(rng.random((ROWS, 30)) < 0.22, usual[y], rng.integers(8, size=(ROWS, 30)))
    return pd.DataFrame(clues).astype("category").add_prefix("c").assign(y=y)


def long_stays(rng):
    y = rng.integers(3, size=ROWS // 100).repeat(100)
    clue = np.where(rng.random(ROWS) < 0.4, y, rng.integers(3, size=ROWS))
    return pd.DataFrame({"clue": pd.Categorical(clue), "y": y})


def rises_and_falls(rng):
    walk = rng.normal(size=ROWS).cumsum()
    return walk[1:, None], np.diff(walk) > 0


def chessboard(rng):
    X = rng.random((ROWS, 2))
    return X, (4 * X).astype(int).sum(axis=1) % 2


def flipping_board(rng):
    X = rng.random((ROWS, 2))
    return X, ((2 * X).astype(int).sum(axis=1) + np.arange(ROWS) // 1000) % 2


@pytest.mark.parametrize(
    ("stream", "without", "options", "gain"),
    [
        pytest.param(slanted_plane, "-o", {}, 0.1, id="the linear models"),
        pytest.param(weak_clues, "-n", {"budget": 0.02, "warmup": 100}, 0.08, id="Naive Bayes"),
        pytest.param(long_stays, "-m", {}, 0.08, id="the HMM"),
        pytest.param(rises_and_falls, "-v", {}, 0.3, id="the second view"),
        pytest.param(flipping_board, "-f 1", {}, 0.1, id="the short memories"),
        pytest.param(flipping_board, "-z", {}, 0.05, id="learning at once"),
        pytest.param(chessboard, "-g", {"round_size": 500, "warmup": 50}, 0.01, id="regrowth"),
        pytest.param(chessboard, "-s 16 -l 16", {}, 0.02, id="the long memories"),
    ],
)
def test_a_stream_that_needs_a_part_is_learnt_worse_without_it(stream, without, options, gain):
    rows = stream(np.random.default_rng(0))
    whole, lacking = (
        acl.evaluate(rows, learner=f"meta.RollingEnsemble {flags}", **options).accuracy
        for flags in ("", without)
    )
    assert whole > lacking + gain


@pytest.mark.parametrize(("desks", "least"), [(1, 0.9), (2, 0.72)], ids=["alone", "with a column"])
def test_a_word_is_remembered_for_thousands_of_labels(desks, least):
    rng = np.random.default_rng(0)
    words = np.array(["".join(word) for word in rng.choice(list("abcdefghijklmnop"), (1500, 7))])
    word, desk = rng.integers(1500, size=5000), rng.integers(desks, size=5000)
    columns = {"desk": np.array(["a", "b"])[desk]} if desks > 1 else {}
    frame = pd.DataFrame({"text": words[word], **columns, "y": word % 2 + desk})
    assert acl.evaluate(frame, "full", text="text", warmup=4000).accuracy > least


def test_the_linear_models_rehearse_a_class_that_is_long_absent():
    rng = np.random.default_rng(0)
    y = np.r_[rng.integers(3, size=600), rng.integers(2, size=6000), rng.integers(3, size=600)]
    X = 0.45 * rng.normal(size=(3, 30))[y] + rng.normal(size=(len(y), 30))
    assert acl.evaluate((X, y), "paced", acl.Rolling(order=False), 0, warmup=6600).recall[2] > 0.5
