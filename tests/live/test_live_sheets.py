"""A label never lands on the wrong row, and a sheet that is merely respelt is still taken."""

import numpy as np
import pandas as pd
import pytest

import pyaclmoa as acl


def orders(seed):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "amount": rng.normal(size=30) * 10.0 ** rng.integers(-3, 7, 30),
            "count": rng.integers(2000, size=30),
            "when": pd.to_datetime(rng.integers(1.6e9, 1.7e9, 30), unit="s"),
            "paid": rng.choice(["true", "false"], 30),
            "shop": rng.choice(["Café Noir", "1-2", "Ålund", "=top", "Москва", "Киев"], 30),
            "zip": [f"{code:05}" for code in rng.integers(3000, size=30)],
            "order": rng.integers(10**18, 2 * 10**18, 30),
        }
    )


def asked(seed=0):
    learner = acl.ActiveLearner()
    sheet = learner.observe(orders(seed), show="shop").requests.reset_index()
    return learner, sheet.assign(label=["low", "mid", "high"] * 10)


def spelt(column, form):
    return lambda sheet: sheet.assign(**{column: sheet[column].map(form)})


RESPELLINGS = {
    "untouched": lambda sheet: sheet,
    "sorted whole": lambda sheet: sheet.sort_values("amount"),
    "filtered": lambda sheet: sheet[sheet["count"] > 1000],
    "bare": lambda sheet: sheet[["request_id", "label"]],
    "with a comment": lambda sheet: sheet[["request_id", "label"]].assign(comment="fine"),
    "with a cleared column": lambda sheet: sheet.assign(amount=None),
    "with shouted headers": lambda sheet: sheet.rename(columns=str.upper),
    "rounded": spelt("amount", "{:.2f}".format),
    "rounded to whole numbers": spelt("amount", "{:.0f}".format),
    "in single precision": spelt("amount", np.float32),
    "scientific": spelt("amount", "{:.2E}".format),
    "with thousands": spelt("amount", "${:,.2f}".format),
    "in German": spelt("amount", lambda x: f"{x:,.3f}".translate(str.maketrans(",.", ".,"))),
    "as percent": spelt("count", "{:.0%}".format),
    "American dates": spelt("when", "{:%m/%d/%y %I:%M %p}".format),
    "days alone": spelt("when", "{:%d.%m.%Y}".format),
    "months by name": spelt("when", "{:%d-%b-%y}".format),
    "serial dates": spelt("when", lambda t: round(t.timestamp() / 86400 + 25569, 5)),
    "shouted truths": spelt("paid", str.upper),
    "truths as digits": spelt("paid", lambda truth: int(truth == "true")),
    "with no leading zeros": spelt("zip", int),
    "with 15 digits": spelt("order", lambda order: int(order) // 10**4 * 10**4),
    "with 6 digits": spelt("order", "{:.5E}".format),
    "codes as dates": spelt("shop", lambda s: {"1-2": "02-Jan", "=top": "#NAME?"}.get(s, s)),
    "garbled": spelt("shop", lambda shop: shop.encode().decode("cp1252", "replace")),
}


@pytest.mark.parametrize("respell", RESPELLINGS.values(), ids=RESPELLINGS)
def test_a_respelt_sheet_is_taken(tmp_path, respell):
    learner, sheet = asked()
    respell(sheet).to_csv(tmp_path / "sheet.csv", index=False)
    expected = sheet["label"][respell(sheet).index]
    assert learner.teach(tmp_path / "sheet.csv").new == len(expected)
    assert learner.labels["label"].to_dict() == expected.to_dict()
    assert learner.teach(respell(sheet)).unchanged == len(expected)


@pytest.mark.parametrize("column", list(orders(0)))
@pytest.mark.parametrize("seed", range(3))
def test_any_one_column_gives_away_a_wrong_sheet(tmp_path, column, seed):
    learner, sheet = asked()
    learner.teach(sheet)
    before = learner.history
    _, foreign = asked(seed + 1)
    missorted = sheet.sample(frac=1, random_state=seed).assign(request_id=range(30))
    for wrong in (foreign, missorted):
        wrong = wrong[["request_id", column]].assign(label="low")
        first = np.argmax(wrong[column].to_numpy() != sheet[column].to_numpy())
        wrong.to_csv(tmp_path / "sheet.csv", index=False)
        for answers in (wrong, tmp_path / "sheet.csv"):
            with pytest.raises(ValueError, match=f"in '{column}' for request {first},"):
                learner.teach(answers)
    assert learner.history.equals(before)


def test_a_sheet_with_other_columns_is_another_projects():
    learner, _ = asked()
    with pytest.raises(ValueError, match="another project's sheet"):
        learner.teach(pd.DataFrame({"request_id": [0], "height": [3], "label": ["a"]}))


def test_a_series_with_the_default_index_changes_no_label():
    learner, sheet = asked()
    assert learner.teach(sheet["label"][:20]).new == 20
    assert learner.teach(sheet["label"]).new == 10
    with pytest.raises(ValueError, match=r"default index.*request 0"):
        learner.teach(pd.Series(["high", "mid"]))
    assert learner.teach(pd.Series("high", learner.labels.index[:1])).corrected == 1


def test_a_failed_formula_is_no_label():
    learner, sheet = asked()
    learner.teach(sheet[:2])
    assert learner.teach({0: "#N/A", 5: "#REF!"}).new == 0
    assert learner.labels["label"].tolist() == ["low", "mid"]


@pytest.mark.parametrize("id", ["1,200", "1.200", "1200.0", "1.200,00", 1200.0])
def test_an_id_may_be_respelt(id):
    learner = acl.ActiveLearner(strategy="full")
    learner.observe(pd.DataFrame({"x": range(1201)}))
    learner.teach({id: "a"})
    assert learner.labels.index.tolist() == [1200]


def test_learn_matches_labels_to_rows_or_refuses():
    rows = pd.DataFrame({"x": [1.0, 2.0]}, index=["b", "a"])
    learner = acl.ActiveLearner()
    learner.learn(rows, {"a": "two", "b": "one"})
    learner.learn(rows, pd.DataFrame({"y": ["one", "two"]}))
    assert learner.labels.to_numpy().tolist() == [[1, "one"], [2, "two"]] * 2
    for labels in ({"one": 1, "two": 2}, {"one", "two"}, pd.Series({"a": "two", "b": "one"})):
        with pytest.raises(ValueError, match="give"):
            learner.learn(rows, labels)


def test_dates_as_serial_numbers_and_a_filled_gap_give_away_a_wrong_sheet():
    learner, sheet = asked()
    serial = (sheet["when"] - pd.Timestamp("1899-12-30")) / pd.Timedelta(days=1)
    with pytest.raises(ValueError, match="in 'when' for request 0"):
        learner.teach(sheet.assign(when=serial + 3))
    assert learner.teach(sheet.assign(when=serial)).new == 30
    (id,) = learner.observe(orders(1)[:1].assign(amount=np.nan)).requests.index
    with pytest.raises(ValueError, match="which has nothing there"):
        learner.teach(pd.DataFrame({"request_id": [id], "amount": 5.0, "label": "low"}))


def test_the_first_wrong_line_is_named_whichever_column_shows_it():
    learner, sheet = asked()
    sheet.loc[20, "amount"], sheet.loc[4, "count"], sheet.loc[25, "zip"] = 1e9, 5000, "99999"
    with pytest.raises(ValueError, match="in 'count' for request 4,"):
        learner.teach(sheet)
