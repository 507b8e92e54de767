"""`LayeredHMM` on activities that differ only in the order of their gestures."""

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning

from pyaclmoa.lhmm import Layer, LayeredHMM
from pyaclmoa.lhmm.layers import hmms

CYCLES = {"up": [0, 1, 2], "down": [2, 1, 0]}


def record(seed):
    """A signal, and each row's gesture and activity. An activity lasts 60 rows, a gesture 5."""
    rng = np.random.default_rng(seed)
    activities = np.tile([*CYCLES], 4)
    gestures = np.repeat([np.tile(CYCLES[name], 4) for name in activities], 5)
    return rng.normal(3 * np.eye(3)[gestures]), gestures, np.repeat(activities, 60)


def trained(passes="distribution"):
    X, *labels = record(0)
    return LayeredHMM([Layer(5, 2, passes), Layer(12, 3)], random_state=0).fit(X, labels)


@pytest.mark.parametrize("passes", ["distribution", "winner"])
def test_each_layer_names_its_own_classes(passes, caplog):
    model, (X, gestures, activities) = trained(passes), record(1)
    assert np.array_equal(model.predict(X, layer=0), gestures)
    assert np.array_equal(model.predict(X), activities)
    assert not caplog.records


@pytest.mark.parametrize("passes", ["distribution", "winner"])
def test_probabilities_equal_hmmlearn_window_by_window(passes):
    model, X = trained(passes), np.random.default_rng(2).normal(1, 0.3, (73, 3))

    def classify(inputs, window, hmms):
        starts = range(0, len(inputs), window)
        return softmax([[hmm.score(inputs[at : at + window]) for hmm in hmms] for at in starts], 1)

    lower = classify(X, 5, model.layers_[0].hmms)
    assert lower.max(axis=1).min() < 0.9
    if passes == "winner":
        lower = np.eye(3)[lower.argmax(axis=1)]
    expected = classify(lower, 12, model.layers_[1].hmms)
    np.testing.assert_allclose(model.predict_proba(X), np.repeat(expected, [60, 13], 0), atol=1e-9)


@pytest.mark.parametrize("unit", [1e-6, 1e6, [1e-9, 1, 1e9]], ids=str)
def test_units_make_no_difference(unit):
    (X, *labels), blurred = record(0), record(1)[0] / 3
    model = LayeredHMM([Layer(5), Layer(12, 3)], random_state=0).fit(X * unit, labels)
    assert np.array_equal(model.predict(X * unit), labels[1])
    expected = trained().predict_proba(blurred, layer=0)
    np.testing.assert_allclose(model.predict_proba(blurred * unit, layer=0), expected, atol=1e-6)


def test_a_fit_that_runs_out_of_steps_warns(monkeypatch, recwarn):
    trained()
    assert ConvergenceWarning not in {warning.category for warning in recwarn}
    monkeypatch.setattr(hmms, "MAX_STEPS", 2)
    with pytest.warns(ConvergenceWarning, match="class .* at layer . was still improving after 2"):
        trained()


def test_windows_start_anew_in_each_sequence():
    model, (X, _, activities) = trained(), record(1)
    assert np.array_equal(model.predict(X[25:], lengths=[35, 420]), activities[25:])


def test_new_sensors_need_only_the_lowest_layer_retrained():
    model, (X, gestures, activities) = trained(), record(1)
    upper, rewired = model.layers_[1], X[:, [1, 0, 2]]
    assert np.mean(model.predict(rewired) == activities) < 0.5
    model.refit_layer(0, rewired[:60], gestures[:60])
    assert np.array_equal(model.predict(rewired), activities)
    assert model.layers_[1] is upper


def test_three_layers():
    X, gestures, activities = record(0)
    steady = np.concatenate([X[activities == name] for name in CYCLES])
    order = np.concatenate([np.flatnonzero(activities == name) for name in CYCLES])
    moods = np.repeat(["restless", "steady"], len(X))
    labels = [np.r_[each, each[order]] for each in (gestures, activities)]
    model = LayeredHMM([Layer(5), Layer(12, 3), Layer(4)], random_state=0)
    model.fit(np.vstack([X, steady]), [*labels, moods])
    assert np.array_equal(model.predict(np.vstack([X, steady])), moods)


def test_mistakes_are_named():
    model, (X, gestures, activities) = trained(), record(1)
    mistakes = {
        "window.*not 0": lambda: Layer(0),
        "passes.*'all'": lambda: Layer(5, passes="all"),
        "1 items for 2 layers": lambda: model.fit(X, [gestures]),
        "add up to the 480 rows": lambda: model.predict(X, lengths=[100]),
        "2 columns.*refit_layer": lambda: model.predict(X[:, :2]),
        "layer must be from 0 to 1": lambda: model.predict(X, layer=2),
        r"classes \[0, 1\].*reads \[0, 1, 2\]": lambda: model.refit_layer(0, X, gestures % 2),
        "'down' has 1 inputs": lambda: model.refit_layer(1, X[:65], activities[:65]),
    }
    for message, mistake in mistakes.items():
        with pytest.raises(ValueError, match=message):
            mistake()
