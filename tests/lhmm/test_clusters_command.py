"""`pyaclmoa clusters`, on files as users have them."""

import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from matplotlib.image import imread
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from pyaclmoa.cli import commands

BLOBS, TRUTH = make_blobs([150, 100, 50], centers=[[0, 0], [9, 0], [0, 9]], random_state=0)
PLAIN = pd.DataFrame(BLOBS, columns=["x", "y"])
FAULTS = Path(__file__).parent / "faults"
# Seeds, Penguins and the Nile are public, but not ours to ship.
TABLES = Path(os.environ.get("PYACLMOA_TABLES", FAULTS / "tables"))
needs_tables = pytest.mark.skipif(not TABLES.is_dir(), reason="PYACLMOA_TABLES names no folder")


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments, **options):
    return (
        CliRunner()
        .invoke(commands, ["clusters", *arguments], catch_exceptions=False, **options)
        .stdout
    )


def result(table, *arguments):
    table.to_csv("table.csv", index=False)
    return json.loads(run("table.csv", "--json", *arguments))


def test_a_messy_table():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "row": np.arange(300),
            "customer_id": rng.choice(10**6, 300, replace=False),
            "name": [f"person {n}" for n in range(300)],
            "joined": pd.date_range("2020-01-01", periods=300),
            "country": "NZ",
            "income": np.where(rng.random(300) < 0.2, np.nan, 1e4 * BLOBS[:, 0]),
            "height": BLOBS[:, 1] / 100,
            "spend": rng.normal(6 * TRUTH),
            "colour": rng.choice(["red", "green", "blue", None], 300),
        }
    )
    found = result(table, "--out", "labels.csv", "--plot", "plot.png")
    assert found["n_clusters"] == found["candidates"][0]["n_clusters"] == 3
    assert found["columns"] == ["income", "height", "spend", "colour"]
    assert found["left_out"] == {
        **dict.fromkeys(["row", "customer_id", "name"], "identifier"),
        "joined": "dates",
        "country": "constant",
    }
    assert found["values_filled"] == table.isna().sum().sum()
    labels = pd.read_csv("labels.csv")["cluster"]
    assert adjusted_rand_score(TRUTH, labels) > 0.95
    assert found["sizes"] == labels.value_counts().tolist()
    assert imread("plot.png").std() > 0


def test_categories_alone():
    rng = np.random.default_rng(0)
    answers = np.where(rng.random((6, 300)) < 0.9, TRUTH, rng.integers(3, size=(6, 300)))
    table = pd.DataFrame(np.array(["yes", "no", "maybe"])[answers.T]).add_prefix("question ")
    assert result(table)["n_clusters"] == 3


def test_the_report_for_people_from_standard_input():
    lines = run("-", input=PLAIN.to_csv(index=False)).splitlines()
    assert lines[0].split() == ["clusters", "3"]
    assert lines[1].endswith("150, 100, 50")


def test_an_arff_class_is_left_out_and_no_other_column_in_its_place(tmp_path):
    header = "@relation r\n@attribute x real\n@attribute y real\n@attribute kind {a,b}\n"
    rows = [
        f"{x},{y},{'ab'[n % 2]},{c}" for n, ((x, y), c) in enumerate(zip(BLOBS, TRUTH, strict=True))
    ]
    (tmp_path / "t.arff").write_text(f"{header}@attribute c {{0,1,2}}\n@data\n" + "\n".join(rows))
    assert json.loads(run("t.arff", "--json"))["left_out"] == {"c": "class"}
    assert json.loads(run("t.arff", "--json", "--ignore", "c"))["columns"] == ["x", "y", "kind"]


def test_options_reach_the_model():
    found = result(PLAIN.assign(label=TRUTH), "--clusters", "2", "--target", "label")
    assert (found["n_clusters"], found["columns"]) == (2, ["x", "y"])
    found = result(PLAIN, "--method", "paper", "--ignore", "y", "--plot", "plot.png")
    assert (found["candidates"][0]["evidence"], found["columns"]) == (1, ["x"])
    steps = np.random.default_rng(0).normal(np.repeat([0, 2, 0, 2], 60))
    assert result(pd.DataFrame({"level": steps}), "--ordered")["n_clusters"] == 2


@pytest.mark.parametrize(
    ("name", "count"),
    [("unrelated-column", 3), ("repeated-points", 4), ("baskets", 2), ("class-column", 1)],
)
def test_tables_that_once_misled_the_count(name, count):
    assert json.loads(run(f"{FAULTS}/{name}.csv", "--json"))["n_clusters"] == count


def test_a_column_named_class_is_left_out_unless_it_is_vouched_for():
    table = PLAIN.assign(Class=TRUTH)
    assert result(table)["left_out"] == {"Class": "class"}
    assert result(table, "--nominal", "class")["columns"] == ["x", "y", "Class"]


def test_both_answers_are_given_when_they_differ():
    assert json.loads(run(f"{FAULTS}/segments.csv", "--json"))["n_segments"] == 5
    found = json.loads(run(f"{FAULTS}/segments.csv", "--json", "--compact"))
    assert (found["n_clusters"], found["unrelated"]) == (5, ["sex", "age"])
    report = " ".join(run(f"{FAULTS}/class-column.csv").split())
    assert "No gap parts the rows" in report
    assert "segment 1:" in report
    assert "segment" not in run("-", input=PLAIN.to_csv(index=False))


@needs_tables
@pytest.mark.parametrize(("name", "target"), [("seeds", "variety"), ("penguins", "species")])
def test_the_segments_of_real_tables_are_their_kinds(name, target):
    run(f"{TABLES}/{name}.csv", "--target", target, "--compact", "--out", "out.csv")
    found, kinds = pd.read_csv("out.csv")["cluster"], pd.read_csv(TABLES / f"{name}.csv")[target]
    assert found.nunique() == 3
    assert adjusted_rand_score(kinds, found) > 0.8


@needs_tables
def test_the_nile_falls_in_1899():
    stays = json.loads(run(f"{TABLES}/nile.csv", "--ordered", "--json"))["stays"]
    assert [(stay["start"], stay["end"]) for stay in stays] == [(1871, 1898), (1899, 1970)]


def test_a_series_lists_its_stays_by_date():
    level = np.random.default_rng(0).normal(np.repeat([0, 6, 0], [31, 29, 61]))
    table = pd.DataFrame({"day": pd.date_range("2024-01-01", "2024-04-30"), "level": level})
    report = run("-", "--ordered", "--out", "out.csv", "--plot", "p.png", input=table.to_csv())
    assert report.splitlines()[-2].split() == ["1", "2024-02-01", "2024-02-29", "29"]
    assert Path("out.csv").read_text().splitlines()[32].startswith("2024-02-01,1,")
    assert imread("p.png").std() > 0


def test_an_empty_row_keeps_its_line():
    run(f"{FAULTS}/empty-row.csv", "--out", "out.csv")
    table, out = pd.read_csv(FAULTS / "empty-row.csv"), pd.read_csv("out.csv")
    assert out["cluster"].isna().equals(table["x"].isna())
    assert adjusted_rand_score(table["x"].dropna() > 5, out["cluster"].dropna()) == 1


@pytest.mark.parametrize("name", ["table.csv", "table.xlsx"])
def test_keys_are_written_as_they_came_beside_their_own_rows(name):
    table = PLAIN.assign(order_id=[f"{n:019}" for n in range(300)], note="@sum(1)")
    table.loc[5, "note"] = "two\nlines"
    table.loc[[0, 9]] = None
    table.loc[20, ["x", "y"]] = None
    (table.to_csv if name.endswith("csv") else table.to_excel)(name, index=False)
    run(name, "--show", "note", "--out", "out.csv")
    out = pd.read_csv("out.csv", dtype={"order_id": str})
    assert list(out) == ["order_id", "note", "cluster", "probability"]
    assert out["order_id"].fillna("").tolist() == table["order_id"].fillna("").tolist()
    assert out["note"][1] == "'@sum(1)"
    known = out["cluster"].notna()
    assert np.flatnonzero(~known).tolist() == [0, 9, 20]
    assert adjusted_rand_score(TRUTH[known], out["cluster"][known]) == 1
    assert out["probability"][known].between(0.5, 1).all()


def test_identical_rows_are_one_cluster():
    assert result(pd.DataFrame({"x": [1.0] * 9, "y": 2.0}), "--plot", "plot.png")["sizes"] == [9]


@pytest.mark.parametrize(
    ("table", "arguments", "message"),
    [
        (PLAIN[:1], [], "at least 2 rows"),
        (pd.DataFrame({"id": range(50)}), [], "No column is left.*'id'"),
        (PLAIN.replace(BLOBS[4, 1], np.inf), [], "(?i)'y'.*inf"),
        (pd.DataFrame({"x": [f"a b c d e {n}" for n in range(9)], "y": 1}), [], "--embed"),
        (PLAIN, ["--embed"], "No column holds text"),
        (PLAIN, ["--out", "table.csv"], "file being read"),
        (PLAIN, ["--plot", "absent/plot.png"], "no folder absent"),
    ],
)
def test_mistakes_are_named(table, arguments, message):
    with pytest.raises((ValueError, OSError), match=message):
        result(table, *arguments)
