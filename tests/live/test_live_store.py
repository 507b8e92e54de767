"""The store through kills, full disks, rivals, damage and releases."""

import pickle
import shutil
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from support import drifting_frame, output, python, run

import pyaclmoa as acl
from pyaclmoa.live import schema
from pyaclmoa.live.model import Model
from pyaclmoa.live.store import database

X = drifting_frame(3000)
Y = X.pop("y")
HERE = Path(__file__).parents[1]


@pytest.fixture
def path(tmp_path):
    """A store with 100 labels and 400 pending requests."""
    with acl.ActiveLearner(tmp_path / "p.db") as learner:
        learner.observe(X[:500])
        learner.teach(Y[:100])
    return tmp_path / "p.db"


def test_kills_lose_no_label_and_pay_for_no_row_twice():
    printed = output(run(sys.executable, HERE.parent / "scripts/kill_live.py", "--kills", 5))
    assert printed.startswith("5 kills")


def test_a_full_disk_leaves_the_store_and_the_learner_whole(path):
    shutil.copy(path, spare := path.with_name("spare.db"))
    with acl.ActiveLearner(path) as learner, acl.ActiveLearner(spare) as untroubled:
        learner._store._file.connection.execute("PRAGMA max_page_count = 1")
        with pytest.raises(OSError, match="disk is full"):
            learner.observe(X[500:])
        assert learner.status() == untroubled.status()
        learner._store._file.connection.execute("PRAGMA max_page_count = 100000")
        assert learner.observe(X[500:]).requests.equals(untroubled.observe(X[500:]).requests)


@pytest.fixture
def builds(monkeypatch):
    """The models that were built, each of which replays every label."""
    built, build = [], Model._build
    monkeypatch.setattr(Model, "_build", lambda *args: built.append(args[0]) or build(*args))
    return built


def test_handles_take_turns_and_each_learns_only_what_is_new(path, builds):
    shutil.copy(path, spare := path.with_name("spare.db"))
    *rivals, alone = map(acl.ActiveLearner, (path, path, spare))
    for turn, start in enumerate(range(500, 1500, 100)):
        steps = [each.observe(X[start : start + 100]) for each in (rivals[turn % 2], alone)]
        assert steps[0].predictions.equals(steps[1].predictions)
        assert steps[0].requests.equals(steps[1].requests)
        for each in (rivals[turn % 3 % 2], alone):
            each.teach(Y[steps[0].requests.index])
    assert len(builds) == 3


@pytest.mark.parametrize("learner", ["rolling", "ddm-nb", "lazy.kNN"])
def test_a_replay_in_pieces_equals_one_at_once(path, monkeypatch, learner):
    with acl.ActiveLearner(path, learner=learner) as live:
        live.teach(Y[100:130].to_dict())
        expected = live.predict_proba(X[:300])
    monkeypatch.setattr("pyaclmoa.live.model.LABELS_AT_ONCE", 2)
    assert acl.ActiveLearner(path).predict_proba(X[:300]).equals(expected)


def test_processes_that_write_at_once_all_succeed(tmp_path):
    code = """
import sys, pyaclmoa as acl
learner = acl.ActiveLearner(sys.argv[1], "full", "ddm-nb", id="key")
for row in range(40):
    (id,) = learner.observe({"key": f"{sys.argv[2]}{row}", "x": row}).requests.index
    learner.teach({id: sys.argv[2]})
"""
    with ThreadPoolExecutor() as pool:
        for done in pool.map(lambda name: python(code, tmp_path / "p.db", name), "abc"):
            output(done)
    labels = acl.ActiveLearner(tmp_path / "p.db").labels
    assert sorted(labels.index) == list(range(120))
    assert (labels["key"].str[0] == labels["label"]).all()


def test_a_writer_that_never_finishes_is_named(path, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0)
    with acl.ActiveLearner(path) as learner, closing(sqlite3.connect(path)) as rival:
        rival.execute("BEGIN IMMEDIATE")
        with pytest.raises(OSError, match="in use by another process"):
            learner.teach({0: "high"})


def test_others_read_during_a_large_write(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0)
    writer, reader = (acl.ActiveLearner(tmp_path / "p.db", id="key") for _ in range(2))
    seen, end_round = [], Model.end_round
    monkeypatch.setattr(
        Model, "end_round", lambda *args: seen.append(reader.status().rows_seen) or end_round(*args)
    )
    # These keys fill SQLite's usual cache many times, which would lock readers out.
    writer.observe(pd.DataFrame({"key": [f"{row:0200}" for row in range(50_000)], "x": 1}))
    assert (seen, reader.status().rows_seen) == ([0], 50_000)


def test_a_refused_call_replays_nothing(path, builds):
    with acl.ActiveLearner(path) as learner:
        expected = learner.predict_proba(X)
        refused = [
            lambda: learner.teach({100: "new class", 101: "low", 9999: "low"}),
            lambda: learner.teach(pd.DataFrame({"request_id": [1, 1], "label": ["a", "b"]})),
            lambda: learner.observe(X.assign(colour="new", z="oops", more=1)),
            lambda: learner.cancel([0]),
        ]
        for call in refused:
            with pytest.raises(ValueError, match=r"\w"):
                call()
            assert learner.predict_proba(X).equals(expected)
    assert len(builds) == 1


def test_a_backup_is_whole_after_a_kill_inside_a_write(path):
    code = """
import os, sqlite3, sys
db = sqlite3.connect(sys.argv[1])
db.executescript("PRAGMA cache_size = 1; BEGIN; DELETE FROM kept_rows WHERE id;")
os._exit(0)
"""
    before = acl.ActiveLearner(path).labels
    output(python(code, path))
    assert path.with_name("p.db-journal").exists()
    for _ in range(2):
        acl.ActiveLearner(path).backup(path.with_name("copy.db"))
    assert acl.ActiveLearner(path.with_name("copy.db")).labels.equals(before)


def test_a_backup_overwrites_nothing_but_an_earlier_copy(path):
    learner = acl.ActiveLearner(path)
    learner.backup(copy := path.with_name("copy.db"))
    learner.teach({100: "low"})
    acl.ActiveLearner(other := path.with_name("other.db")).close()
    (notes := path.with_name("notes.txt")).write_text("mine " * 100)
    attempts = [(copy, path, "later state"), (path, other, "another"), (path, path, "itself")]
    for source, target, message in [*attempts, (path, notes, "no pyaclmoa store")]:
        before = target.read_bytes()
        with pytest.raises((ValueError, OSError), match=message):
            acl.ActiveLearner(source).backup(target)
        assert target.read_bytes() == before


def test_an_unlisted_error_gives_its_real_cause(path):
    with acl.ActiveLearner(path) as learner:
        learner._store._file.connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 300)
        with pytest.raises(OSError, match=r"error in SQLite .*too big"):
            learner.learn({"x": 1, "z": 1, "colour": "x" * 400}, "low")


def test_a_step_pickles_and_a_learner_says_what_to_do(path):
    learner = acl.ActiveLearner(path)
    step = learner.observe(X[500:])
    copy = pickle.loads(pickle.dumps(step))
    assert copy.requests.equals(step.requests) and copy.predictions.equals(step.predictions)
    with pytest.raises(TypeError, match=r"open ActiveLearner\(path\)"):
        pickle.dumps(learner)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "a = acl.ActiveLearner(); a.learn({'x': 1}, 'y'); a.predict({'x': 1})",
            "a.predict({'x': 2})",
        ),
        ("import capymoa", "acl.evaluate('demo')"),
    ],
)
def test_a_forked_child_gets_the_clear_error(before, after):
    code = f"""
import gc, os, signal, pyaclmoa as acl
{before}
if os.fork() == 0:
    signal.alarm(60)
    assert not gc.callbacks, "JPype's hook would now and then wait for Java for ever"
    try:
        {after}
    except OSError as error:
        print(error, flush=True)
    os._exit(0)
os.wait()
"""
    assert "forked child" in output(python(code))


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data[:12288] + bytes(8192) + data[20480:],
        lambda data: b"a,b\n1,2\n" * 100,
        lambda data: data.replace(b'"budget": 0.1', b'"budget": 0.9'),
        lambda data: data.replace(b'"budget"', b'"bud\xffet"'),
        lambda data: data.replace(b'"green"', b'"greed"'),
    ],
)
def test_a_damaged_file_is_refused_untouched(path, damage):
    path.write_bytes(damaged := damage(path.read_bytes()))
    with pytest.raises(OSError, match="damaged"):
        acl.ActiveLearner(path)
    assert path.read_bytes() == damaged


@pytest.mark.parametrize(
    ("change", "message"),
    [("user_version = 3", "newer release"), ("application_id = 5", "other program")],
)
def test_a_file_that_is_not_ours_to_write_is_refused_untouched(path, change, message):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(f"PRAGMA {change}")
    before = path.read_bytes()
    with pytest.raises(OSError, match=message):
        acl.ActiveLearner(path, learner="ddm-nb")
    assert path.read_bytes() == before


def test_a_large_write_is_not_all_held_in_memory(tmp_path):
    with acl.ActiveLearner(tmp_path / "p.db") as learner, learner._call(write=True) as project:
        assert 0 < project.tables.value("PRAGMA cache_spill") < 30_000


def test_unlabelled_rows_do_not_grow_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(schema, "MOST_UNTAUGHT", 100)
    sizes = []
    with acl.ActiveLearner(tmp_path / "p.db", "aclstream", budget=0, warmup=0) as learner:
        for turn in range(6):
            learner.observe(X.assign(note=[f"note {turn} {row}" for row in X.index]))
            sizes.append((tmp_path / "p.db").stat().st_size)
    assert sizes[0] == sizes[-1]


def test_a_learner_that_is_never_closed_leaves_no_open_database():
    code = "import gc, pyaclmoa; pyaclmoa.ActiveLearner().status(); gc.collect()"
    done = python(code, env={"PYTHONWARNINGS": "always::ResourceWarning"})
    assert done.returncode == 0, done.stderr
    assert "unclosed" not in done.stderr
