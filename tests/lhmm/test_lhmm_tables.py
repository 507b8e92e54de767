"""`LHMMClustering` on DataFrames, and what it says of their clusters."""

import pickle
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from pyaclmoa.lhmm import LHMMClustering
from pyaclmoa.text import DEFAULT_MODEL, embedding

KIND = np.repeat([0, 1, 2], [150, 100, 50])


def customers():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "customer_id": rng.permutation(10**6)[:300],
            "pay": rng.normal(np.array([30_000, 90_000, 30_000])[KIND], 4_000),
            "visits": rng.normal(np.array([10, 10, 40])[KIND], 2),
            "plan": np.where(KIND == 1, "gold", rng.choice(["basic", "trial"], 300)),
            "age": rng.uniform(18, 80, 300),
        },
        index=[f"c{n}" for n in range(300)],
    )
    table.loc[["c3", "c200"], "pay"] = np.nan
    return table


def fit(X, **options):
    return LHMMClustering(random_state=0, **options).fit(X)


def test_profiles_and_centres_are_in_the_tables_own_terms():
    table = customers()
    model = fit(table)
    assert adjusted_rand_score(KIND, model.labels_) > 0.98
    assert (model.left_out_, model.unrelated_) == ({"customer_id": "identifier"}, ["age"])
    means = table.groupby(model.labels_).mean(numeric_only=True).reindex(columns=table.columns)
    np.testing.assert_allclose(model.cluster_centers_, means)

    rich, inside = model.profiles_[1], model.labels_ == 1
    assert (rich.size, rich.share) == (inside.sum(), inside.mean())
    traits = {trait.column: trait for trait in rich.traits}
    assert traits.keys() == {"pay", "plan"}
    assert (traits["plan"].category, traits["plan"].share_elsewhere) == ("gold", 0)
    pay = table["pay"][inside].dropna()
    assert traits["pay"].median == pay.median()
    assert pay.between(traits["pay"].low, traits["pay"].high).mean() == pytest.approx(0.8, abs=0.03)
    assert rich.typical == table.loc[rich.typical_row].drop("customer_id").to_dict()
    assert abs(rich.typical["pay"] - 90_000) < 4_000


def test_a_middle_cluster_is_set_apart_by_its_range():
    X = np.random.default_rng(0).normal(np.repeat([0, 10, -10], [100, 80, 80]))[:, None]
    (trait,) = fit(X).profiles_[0].traits
    assert (trait.column, trait.share_elsewhere) == ("x0", 0)
    assert -2 < trait.low < 0 < trait.high < 2


def test_new_rows_are_prepared_as_the_fitted_ones_were():
    model = pickle.loads(pickle.dumps(fit(table := customers())))
    assert np.array_equal(model.predict(table), model.labels_)
    new = table[:2].assign(pay=[np.nan, 29_000], visits=[10, 41], plan=["gold", "unheard of"])
    assert model.predict(new).tolist() == [1, 2]
    with pytest.raises(ValueError, match="feature names"):
        model.predict(table[table.columns[::-1]])
    with pytest.raises(ValueError, match=r"'pay'.*'a lot'"):
        model.predict(new.assign(pay="a lot"))


def test_a_frame_of_numbers_is_clustered_as_its_array_is():
    numbers = customers()[["pay", "visits"]].dropna()
    assert fit(numbers).candidates_ == fit(numbers.to_numpy()).candidates_


def test_nullable_columns():
    assert adjusted_rand_score(KIND, fit(customers().convert_dtypes()).labels_) > 0.98


LEVEL = np.random.default_rng(0).normal(np.repeat([0, 9, 0], [40, 30, 50]))
CLOCKS = {
    "years": np.arange(1900, 2020),
    "days": pd.date_range("2024-01-01", periods=120, tz="Europe/Oslo"),
    "months": pd.period_range("2010-01", periods=120, freq="M"),
}


@pytest.mark.parametrize("clock", CLOCKS)
@pytest.mark.parametrize("form", ["column", "index", "newest first"])
def test_stays_are_dated(clock, form):
    times = CLOCKS[clock]
    table = pd.DataFrame({"when": times, "level": LEVEL})
    table = {"column": table, "index": table.set_index("when"), "newest first": table[::-1]}[form]
    stays = fit(table, ordered=True).segments_
    assert len(stays) == 3
    assert stays.iloc[1].tolist() == [1, times[40], times[69], 30]


def test_rows_out_of_date_order_are_pointed_out():
    table = pd.DataFrame({"when": np.roll(CLOCKS["days"], 7), "level": LEVEL})
    with pytest.warns(UserWarning, match="not in the order of 'when'"):
        assert fit(table, ordered=True).segments_["start"].tolist() == [0, 40, 70]


def test_text_is_clustered_and_described_by_its_words():
    try:
        embedding.embedder(DEFAULT_MODEL)
    except OSError:
        pytest.skip("the embedding model cannot be had")
    openings = ["Hello,", "Please help:", "Sorry, but", "Hi again,", "Urgent:", "Dear team,"]
    endings = ["today", "again", "this week", "since Monday", "I think", "as usual"]
    topics = {
        "parcel": "my parcel was not delivered",
        "password": "my password does not let me log in",
        "charged": "my card was charged twice",
    }
    bodies = [" ".join(words) for words in product(openings, topics.values(), endings)]
    table = pd.DataFrame({"body": bodies, "minutes": np.random.default_rng(0).gamma(3, size=108)})
    assert fit(table).left_out_ == {"body": "text"}
    model = fit(table, n_clusters=3, embed=True)
    described = [topics.keys() & set(profile.words) for profile in model.profiles_]
    assert sorted(map(list, described)) == [["charged"], ["parcel"], ["password"]]
    assert [profile.size for profile in model.profiles_] == [36] * 3
