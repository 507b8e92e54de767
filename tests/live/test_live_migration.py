"""Files of each store format, as the code that brought it in wrote them."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import drifting_frame, python

import pyaclmoa as acl

STORES = Path(__file__).parents[1] / "stores"
# What that release itself reported of the file, and then did with the stream's next rows.
RECORDED = json.loads((STORES / "version-1-midway.json").read_text("utf-8"))
X = drifting_frame(700).drop(columns="y")


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(STORES / "version-1-midway.db", tmp_path / "p.db"))


def version(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


def assert_whole(learner):
    for table in ("labels", "pending", "expired"):
        assert getattr(learner, table).to_csv(lineterminator="\n") == RECORDED[table]
    status = learner.status()
    # Format 1 kept no chances, so its accuracy on the taught rows gives way to no estimate.
    counts = RECORDED["status"] | {"recent_accuracy": None, "recent_labels": 0}
    assert {name: getattr(status, name) for name in counts} == counts
    assert status.no_estimate


def test_it_is_read_without_a_write_and_goes_on_as_that_release_would(path):
    before = path.read_bytes()
    with acl.ActiveLearner(path, budget=0.13) as learner, acl.ActiveLearner(path) as reader:
        assert_whole(learner)
        assert_whole(reader)
        assert learner.history["label"].tolist() == learner.labels["label"].tolist()
        learner.backup(path.with_name("copy.db"))
        with pytest.raises(ValueError, match="unknown"):
            learner.teach({9999: "low"})
        assert path.read_bytes() == before
        step = learner.observe(X[315:690])
        assert reader.status() == learner.status()
        learner.backup(path.with_name("copy.db"))
    assert version(path) == 2
    assert step.requests.index.tolist() == RECORDED["requests"]
    assert "".join(step.predictions.str[0]) == RECORDED["predictions"]


@pytest.mark.parametrize("statements", [12, 38, 43, 49])
def test_a_kill_in_the_middle_of_the_migration_loses_nothing(path, statements):
    code = """
import itertools, os, sys, pyaclmoa as acl
learner = acl.ActiveLearner(sys.argv[1])
connection, count = learner._store._file.connection, itertools.count()
connection.executescript("PRAGMA cache_size = 1; PRAGMA cache_spill = 1")
connection.set_trace_callback(lambda _: next(count) == int(sys.argv[2]) and os._exit(9))
learner.cancel([])
"""
    assert python(code, path, statements).returncode == 9
    assert path.with_name("p.db-journal").exists()
    with acl.ActiveLearner(path) as learner:
        assert_whole(learner)
        assert version(path) == 1
        learner.cancel([])
    assert version(path) == 2
    assert_whole(acl.ActiveLearner(path))


def test_status_says_that_old_answers_give_no_estimate(path):
    with acl.ActiveLearner(path, "paced") as learner:
        assert "format 1" in learner.status().no_estimate


def test_damage_is_not_carried_over(path):
    path.write_bytes(path.read_bytes().replace(b'"green"', b'"greed"'))
    with pytest.raises(OSError, match="damaged"):
        acl.ActiveLearner(path)


def test_keys_dates_free_labels_and_a_waiting_batch(tmp_path):
    shutil.copy(STORES / "version-1.db", tmp_path / "p.db")
    with acl.ActiveLearner(tmp_path / "p.db") as learner:
        labels, status = learner.labels, learner.status()
        assert labels.index.tolist() == [2, 0, pd.NA]
        assert labels["key"].tolist() == ["k2", "k0", "old"]
        assert labels["label"].tolist() == ["spam", "ham", "spam"]
        assert labels["size"].tolist() == [3, 1, 9]
        assert labels["sender"].tolist() == ["=é", "ann", None]
        assert labels["day"].iloc[0] == pd.Timestamp("2024-03-03")
        assert learner.pending["key"].tolist() == ["k1"]
        assert (status.rows_seen, status.labels_spent, status.labels_left) == (7, 3, 47)
        assert status.class_counts == {"ham": 1, "spam": 2, 7: 0}
        assert learner.observe(labels.drop(columns="label")).requests.empty
        assert set(learner.flush().requests["key"]) < {"k3", "k4", "k5", "k6"}
        assert learner.status().labels_spent == 5
        taught = learner.teach(pd.DataFrame({"key": ["k1", "old"], "label": ["new", "ham"]}))
        assert (taught.new, taught.corrected, taught.new_classes) == (1, 1, ["new"])


def test_format_2_opens_whole_and_goes_on(tmp_path):
    recorded = json.loads((STORES / "version-2.json").read_text("utf-8"))
    with acl.ActiveLearner(shutil.copy(STORES / "version-2.db", tmp_path)) as learner:
        for table in ("labels", "pending", "expired", "history", "columns"):
            assert getattr(learner, table).to_csv(lineterminator="\n") == recorded[table]
        status, labels = learner.status(), learner.labels
        assert {name: getattr(status, name) for name in recorded["status"]} == recorded["status"]
        rows = labels.drop(columns="label")
        assert learner.observe(rows).repeats == len(rows)
        step = learner.observe(rows.assign(key="new " + rows["key"]))
        assert np.mean(step.predictions.to_numpy() == labels["label"].to_numpy()) > 0.8
        assert 0 < len(step.requests) <= status.labels_available + 0.1 * len(rows)
