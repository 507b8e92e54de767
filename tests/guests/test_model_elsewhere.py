"""`observe(rows, probabilities=...)`: labels for a model that lives elsewhere."""

import numpy as np
import pandas as pd
import pytest
from support import cli, csv_rows, output, payments

import pyaclmoa as acl

FRAME = payments(12_000, share=0.4)
X, Y = FRAME.drop(columns="y"), FRAME["y"]
# A poor model, so that its accuracy cannot be taken for our learner's.
FRAUD = 1 / (1 + np.exp(1 - X["x0"] - 2 * X["x2"]))
THEIRS = pd.DataFrame({"fraud": FRAUD, "fine": 1 - FRAUD})


def run(live, starts, **options):
    steps = []
    for start in starts:
        given = {name: table[start : start + 1000] for name, table in options.items()}
        steps.append(live().observe(X[start : start + 1000], **given))
        live().teach(Y[steps[-1].requests.index].to_dict())
    return pd.concat([s.predictions for s in steps]), pd.concat([s.requests for s in steps]).index


def test_it_chooses_for_that_model_and_estimates_its_accuracy(tmp_path):
    live = acl.ActiveLearner()
    predictions, asked = run(lambda: live, range(0, 6000, 1000), probabilities=THEIRS)
    assert predictions.tolist() == THEIRS[:6000].idxmax(axis=1).tolist()
    assert 590 <= len(asked) <= 600, "it needs no warm-up"
    assert abs(FRAUD[asked] - 0.5).mean() < 0.6 * abs(FRAUD - 0.5).mean()
    now, truth = live.status(), (THEIRS.idxmax(axis=1) == Y).mean()
    assert now.model_is_elsewhere
    assert now.recent_accuracy_interval[0] < truth < now.recent_accuracy_interval[1] < 0.85
    assert (live.predict(X) == Y).mean() > 0.9, "our learner still learns"
    reopened = run(
        lambda: acl.ActiveLearner(tmp_path / "p.db"), range(0, 6000, 1000), probabilities=THEIRS
    )
    assert reopened[1].equals(asked)


def test_the_estimate_never_mixes_two_models():
    live = acl.ActiveLearner()
    run(lambda: live, range(0, 6000, 1000))
    assert live.status().recent_accuracy > 0.88
    run(lambda: live, [6000], probabilities=THEIRS)
    assert (live.status().recent_rows, live.status().accuracy_fell_from) == (1000, None)
    run(lambda: live, [7000])
    assert (live.status().recent_rows, live.status().model_is_elsewhere) == (1000, False)


def test_it_finds_that_models_likeliest_rows_before_any_label():
    asked = acl.ActiveLearner(find="fraud").observe(X, quota=20, probabilities=THEIRS).requests
    assert asked.index[:19].tolist() == FRAUD.nlargest(19).index.tolist()


def test_rows_are_matched_by_index_and_classes_by_name():
    def asked(given, **options):
        return acl.ActiveLearner(**options).observe(X[100:600], probabilities=given).requests.index

    given, classes = THEIRS[100:600], ["fine", "fraud"]
    expected = asked(given)
    assert asked(given[::-1]).equals(expected)
    assert asked(given.reset_index(drop=True)).equals(expected)
    assert asked(given.rename(columns=str.upper), classes=classes).equals(expected)
    assert asked(given[classes].to_numpy(), classes=classes).equals(expected)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (THEIRS[:99], "probabilities for 99 rows, and 100 rows"),
        (THEIRS[1:101], "another index"),
        (THEIRS[:100][["fraud"]], "Row 1 of the probabilities.*sums to 1"),
        (THEIRS[:100].mask(THEIRS[:100] > 0.9), "sums to 1"),
        (THEIRS[:100].to_numpy(), "do not name their classes"),
        (pd.DataFrame(THEIRS[:100].to_numpy()), "are not the project's classes"),
    ],
)
def test_doubtful_probabilities_are_refused_and_change_nothing(given, message):
    live = acl.ActiveLearner()
    live.learn(X[:2], ["fraud", "fine"])
    with pytest.raises(ValueError, match=message):
        live.observe(X[:100], probabilities=given)
    assert (live.status().rows_seen, live.status().model_is_elsewhere) == (0, False)


def test_the_command_takes_a_file_of_them_and_writes_the_predictions(tmp_path):
    X[:300].to_csv(tmp_path / "rows.csv", index=False)
    THEIRS[:300].round(3).to_csv(tmp_path / "p.csv", index=False, sep=";", decimal=",")
    flags = ["--probabilities", "p.csv", "--predictions", "out.csv"]
    assert len(csv_rows(output(cli("ask", "p.db", "rows.csv", *flags, cwd=tmp_path)))) == 30
    written = pd.read_csv(tmp_path / "out.csv")["prediction"]
    assert written.tolist() == THEIRS[:300].idxmax(axis=1).tolist()
