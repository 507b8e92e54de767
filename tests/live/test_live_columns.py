"""Columns as they really arrive over months."""

import warnings

import numpy as np
import pandas as pd
import pytest
from support import drifting_frame, write_arff

import pyaclmoa as acl

X = drifting_frame(600)
Y = X.pop("y")


def taught(rows, labels=Y, path=None, **reading):
    learner = acl.ActiveLearner(path, "full")
    learner.teach(labels[learner.observe(rows, **reading).requests.index])
    return learner


@pytest.mark.parametrize(
    ("known", "later"),
    [
        (["true", "false"], ["TRUE", "False"]),
        (["true", "false"], [True, False]),
        ([True, False], [1, 0]),
        (["01234", "00007"], ["1234", "7.0"]),
        (["01234", "00007"], [1234, 7.0]),
        ([1234, 7], ["01234", "00007"]),
    ],
)
def test_a_respelt_category_is_the_same(known, later):
    learner = taught(pd.DataFrame({"c": known * 20}), pd.Series(["a", "b"] * 20), nominal="c")
    rows = pd.DataFrame({"c": later})
    assert learner.predict(rows).tolist() == ["a", "b"]
    assert learner.observe(rows).requests["c"].tolist() == known


def test_spellings_that_stand_side_by_side_stay_apart():
    learner = acl.ActiveLearner()
    learner.observe(pd.DataFrame({"c": ["07", "1.1", "a"]}), nominal="c")
    later = ["07", "7", "007", "1.10", "A"]
    assert learner.observe(pd.DataFrame({"c": later})).requests["c"].tolist() == later
    learner.observe(pd.DataFrame({"c": ["08", "008"]}))
    with pytest.raises(ValueError, match="may be any of the categories '08', '008'"):
        learner.observe({"c": 8})


def test_spellings_are_remembered_until_a_file_shows_another(tmp_path):
    def first_row(text, **reading):
        (tmp_path / "rows.csv").write_text(f"x\tday\n{text}\n")
        with acl.ActiveLearner(tmp_path / "p.db") as learner:
            return learner.observe(tmp_path / "rows.csv", **reading).requests.iloc[0].tolist()

    february = pd.Timestamp("2024-02-01")
    assert first_row("1.234,5\t01/02/2024", decimal=",", day_first=True) == [1234.5, february]
    assert first_row("1.234\t01/02/2024") == [1234, february]
    assert first_row("1.234\t02/01/2024\n2.5\t02/13/2024") == [1.234, february]


@pytest.mark.parametrize("first", [["-"], ["unknown"], ["-", "NA", "unknown"]])
@pytest.mark.parametrize("size", [1, 100])
def test_a_kind_stays_open_until_there_is_evidence(first, size):
    cells = pd.Series([*first * 30, *X["x"][:200]], dtype=object)
    cells[150] = first[0]
    learner = acl.ActiveLearner()
    learner.observe(cells[: 30 * len(first)].to_frame("x"))
    for start in range(30 * len(first), len(cells), size):
        learner.observe([{"x": cell} for cell in cells[start : start + size]])
    np.testing.assert_array_equal(learner.pending["x"], pd.to_numeric(cells, errors="coerce"))


def test_two_words_settle_a_column_as_categories():
    learner = acl.ActiveLearner()
    for cell in ["low", "high", 1, 2, 3]:
        learner.observe({"x": cell})
    assert learner.pending["x"].tolist() == ["low", "high", 1, 2, 3]


def test_nominal_converts_a_column_of_numeric_codes():
    codes = pd.DataFrame({"code": ["012", "13", "14"] * 20, "x": 1})
    labels = pd.Series(["a", "b", "a"] * 20)
    learner, from_start = taught(codes, labels), taught(codes, labels, nominal="code")
    with pytest.raises(ValueError, match=r"'A12' is not a number.*--nominal 'code'"):
        learner.observe({"code": "A12"})
    assert learner.observe({"code": "A12"}, nominal="code").requests["code"].tolist() == ["A12"]
    assert learner.labels.to_csv() == from_start.labels.to_csv()
    assert learner.predict(codes).equals(labels.rename("prediction"))


def test_the_answer_is_not_learnt(tmp_path):
    expected = taught(X).predict_proba(X)
    for rows in (X.assign(Class=Y), write_arff(X.assign(y=Y), tmp_path / "rows.arff"), (X, Y)):
        with pytest.warns(match="seems to hold the answers"):
            pd.testing.assert_frame_equal(taught(rows).predict_proba(X), expected)
    assert taught(X.assign(y=Y), target="y").predict_proba(X).equals(expected)
    assert (
        "class"
        in taught(X.assign(**{"class": "a"}), nominal="class")
        .columns.query("role == 'learnt'")
        .index
    )


def test_a_column_that_repeats_the_labels_stops_being_learnt():
    slipped = Y.mask(Y.index % 50 == 0, "low")
    with pytest.warns(match="'outcome' repeats the labels"):
        learner = taught(X.assign(outcome=Y.str.upper()), slipped)
    assert learner.predict(X.assign(outcome="LOW")).equals(learner.predict(X.assign(outcome="MID")))
    assert learner.columns.loc["outcome", "role"] == "shown"
    learner.change_columns(add="outcome")
    learner.learn(X.assign(outcome=Y.str.upper()), Y)
    assert learner.columns.loc["outcome", "role"] == "learnt"


def test_a_column_that_only_predicts_the_labels_is_learnt():
    rare = pd.Series((np.arange(600) % 25 == 0).astype(int))
    learner = taught(pd.DataFrame({"never": 0, "cause": rare.map({0: "a", 1: "b"})}), rare)
    assert set(learner.columns["role"]) == {"learnt"}


def test_shown_columns_come_back_as_they_came_and_ignored_ones_are_not_stored(tmp_path):
    notes = ["  ?", "NA", 2**70, 1.5, None, "01234"] * 100
    rows = X.assign(note=notes, secret="hunter2")
    learner = taught(rows, path=tmp_path / "p.db", show="note", ignore="secret")
    assert learner.labels["note"].tolist() == notes
    assert learner.predict_proba(X).equals(taught(X).predict_proba(X))
    assert learner.observe(rows).requests["note"].tolist() == notes
    assert learner.observe(X).requests["note"].isna().all()
    assert b"hunter2" not in (tmp_path / "p.db").read_bytes()


def test_one_rule_for_a_dict_that_lacks_a_key():
    learner = taught(X)
    for rows in ({"x": 1}, [{"x": 1}], [{"x": 1}, {"x": 1, "z": None}]):
        assert learner.observe(rows).requests[["colour", "z"]].isna().all(axis=None)
    for rows in (X[["x"]], {"other": 1}):
        with pytest.raises(ValueError, match="lack the column"):
            learner.observe(rows)


def test_a_new_column_is_mentioned_once(tmp_path):
    taught(X, path=tmp_path / "p.db").close()
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always")
        warnings.simplefilter("ignore", ResourceWarning)  # Other tests' garbage may be collected.
        for _ in range(3):
            acl.ActiveLearner(tmp_path / "p.db").observe(X.assign(more=1))
    assert [str(note.message)[:21] for note in notes] == ["The new column 'more'"]


def test_columns_are_added_renamed_and_dropped_without_losing_a_label():
    learner = acl.ActiveLearner(strategy="full", learner="ddm-nb")
    learner.learn(X[:300].drop(columns="z").assign(junk=1), Y[:300])
    learner.change_columns(add="z", drop="junk", rename={"colour": "hue"})
    renamed = X.rename(columns={"colour": "hue"})
    learner.learn(renamed[300:], Y[300:])
    plain = acl.ActiveLearner(learner="ddm-nb")
    plain.learn(renamed.assign(z=X["z"].where(X.index >= 300)), Y)
    pd.testing.assert_frame_equal(learner.labels, plain.labels)
    assert learner.predict_proba(renamed).equals(plain.predict_proba(renamed))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"drop": ["x", "z", "colour"]}, "no column to learn from"),
        ({"drop": "nothing"}, "'nothing' is not a column"),
        ({"rename": {"x": "z"}}, "already"),
        ({"rename": {"x": "label"}}, "a name that requests need"),
    ],
)
def test_a_change_that_cannot_be_meant_is_refused(change, message):
    learner = taught(X[:10])
    with pytest.raises(ValueError, match=message):
        learner.change_columns(**change)
    assert list(learner.labels) == [*X, "label"]
