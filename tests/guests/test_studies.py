"""`compare` with methods written in Python, and with settings as axes."""

import importlib
import sys
import textwrap
from functools import partial

import numpy as np
import pytest
from river import naive_bayes
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support import cli, output, payments, python, write_arff

import pyaclmoa as acl
from pyaclmoa.methods.guests.identity import Identity

FRAME = payments(800, share=0.2)
SMALL = {"budgets": 0.1, "seeds": 1}
MINE = """
import numpy as np
from sklearn.naive_bayes import GaussianNB
import mine_helper

POWER = 2
OPTIONS = {"floor": 0.1, "names": {"a", "b", "c"}}

class Shape:
    def of(self, p):
        return p**POWER

def doubt(rows, probabilities, scale=1):
    import mine_late
    return scale * -Shape().of(mine_helper.top(probabilities)) + OPTIONS["floor"] * mine_late.ONE

def broken(rows, probabilities):
    return 1 / 0

def model():
    return GaussianNB()
"""
MODULES = {
    "mine": MINE,
    "mine_helper": "AXIS = 1\ndef top(p):\n    return p.max(axis=AXIS)\n",
    "mine_late": "ONE = 1\n",
}


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes the user's modules with one edit, and imports them afresh."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def written(old="", new=""):
        for name, text in MODULES.items():
            (tmp_path / f"{name}.py").write_text(text.replace(old, new))
            monkeypatch.delitem(sys.modules, name, raising=False)
        importlib.invalidate_caches()
        return importlib.import_module("mine")

    return written


@pytest.mark.parametrize(
    "edit",
    [
        ("scale * -", "scale * +"),
        ("scale=1", "scale=2"),
        ("POWER = 2", "POWER = 3"),
        ("0.1", "0.2"),
        ("p**POWER", "p*POWER"),
        ("p.max", "p.min"),
        ("AXIS = 1", "AXIS = -1"),
        ("ONE = 1", "ONE = 2"),
    ],
    ids=str,
)
def test_any_change_that_a_function_can_reach_gives_it_a_new_identity(write, edit):
    assert Identity(write().doubt).digest != Identity(write(*edit).doubt).digest


def test_an_identity_outlasts_comments_and_processes_and_sees_values(write, tmp_path):
    digest = Identity(write("POWER = 2", "# Why.\nPOWER = 2").doubt).digest
    code = f"import mine, {Identity.__module__} as it; print(it.Identity(mine.doubt).digest)"
    write()
    assert output(python(code, cwd=tmp_path)).strip() == digest

    def closure(power):
        return lambda rows, probabilities: probabilities**power

    guests = [closure(1), closure(2), partial(closure, 1), partial(closure, 2)]
    guests += [
        LogisticRegression(alpha=1),
        LogisticRegression(alpha=2),
        *[closure(i for i in "ab")] * 2,
    ]
    assert len({Identity(guest).digest for guest in guests}) == len(guests)


def test_only_a_changed_function_is_run_again(write, tmp_path):
    def journal(function):
        acl.compare(FRAME, [function, "paced"], **SMALL, out=tmp_path)
        return len((tmp_path / "journal.jsonl").read_text().split("\n")) - 1

    assert journal(write().doubt) == journal(write().doubt) == 2
    assert journal(write("p.max", "p.min").doubt) == 3


def test_each_run_equals_evaluate_and_namesakes_stay_apart():
    strategies = [lambda rows, p: rows["x0"], lambda rows, p: -rows["x0"]]
    learners = {"scaled": make_pipeline(StandardScaler(), LogisticRegression()), "nb": GaussianNB()}
    runs = acl.compare(FRAME, strategies, learners, **SMALL, n_jobs=3).runs
    assert runs["strategy"].tolist() == ["lambda", "lambda", "lambda (2)", "lambda (2)"]
    assert runs["learner"].tolist() == ["scaled", "nb"] * 2
    expected = [
        acl.evaluate(FRAME, s, model).kappa for s in strategies for model in learners.values()
    ]
    assert runs["kappa"].tolist() == expected
    assert len(acl.compare(FRAME, "paced", learners["scaled"], **SMALL).runs) == 1


def test_an_exception_fails_its_run_and_shows_the_users_traceback(write):
    with pytest.warns(RuntimeWarning, match="(?s)2 of 3 runs failed.*mine.py.*return 1 / 0"):
        strategies = [write().broken, lambda rows, p: sys.exit(3), "paced"]
        errors = acl.compare(FRAME, strategies, **SMALL).runs["error"]
    assert errors[0].startswith("ZeroDivisionError: division by zero\nTraceback")
    assert "hosting.py" not in errors[0]
    assert errors.notna().tolist() == [True, True, False]


def test_the_commands_take_modules(write, tmp_path):
    write()
    FRAME.to_csv(tmp_path / "rows.csv", index=False)
    flags = "--strategy mine:doubt,mine:broken,paced --learner mine:model --budget 0.1,0.2"
    flags += " --seeds 1 --label-noise 0,0.2 --metric aubc --control paced"
    done = cli("compare", "rows.csv", *flags.split(), cwd=tmp_path)
    assert "return 1 / 0" in done.stderr
    assert done.stderr.splitlines()[-1].startswith("error: 4 of 12 runs failed")
    assert "Labels 20% wrong: " in done.stdout
    assert "doubt + model" in (tmp_path / "results/table.tex").read_text()
    assert "no 'dubt'" in cli("run", "rows.csv", "--strategy", "mine:dubt", cwd=tmp_path).stderr


def test_they_travel_to_workers_that_lack_the_users_modules(write):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    mine = write("import mine_late", "mine_late = mine_helper; mine_late.ONE = 1")
    sys.path.pop(0)
    grid = [mine.doubt, mine.broken, "split"], [mine.model(), naive_bayes.GaussianNB()]
    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=1, **local) as cluster,
        pytest.warns(RuntimeWarning, match="(?s)2 of 6 runs failed.*in broken"),
    ):
        there = acl.compare(FRAME, *grid, **SMALL, scheduler=cluster.scheduler_address).runs
    with pytest.warns(RuntimeWarning):
        np.testing.assert_array_equal(
            there["kappa"], acl.compare(FRAME, *grid, **SMALL).runs["kappa"]
        )


def test_settings_are_axes_and_each_is_ranked_by_itself(tmp_path):
    streams = {"one": FRAME, "two": payments(800, 1, 0.2)}
    axes = {"round_size": [1, 200], "label_noise": [0, 0.3]}
    with pytest.warns(UserWarning, match="Left out where labels are late.*: random"):
        study = acl.compare(streams, ["paced", "aclstream", "random"], **SMALL, **axes)
    run = study.runs.iloc[-1]
    expected = acl.evaluate(streams["two"], "aclstream", round_size=200, label_noise=0.3)
    assert (run["kappa"], run["rare_recall"]) == (expected.kappa, expected.recall["fraud"])
    assert len(study.summary()) == len(study.runs) == 20
    assert study.ranking().groupby(list(axes)).size().tolist() == [3, 3, 2, 2]
    assert len(study.ranking(round_size=200, label_noise=0)) == 2
    assert len(study.labels_needed(metric="g_mean")) == 20
    assert study.to_latex().count(r"\midrule") == 4
    assert len(study.plot("kappa").axes) == 8
    assert (
        sum(text.get_text().startswith("critical") for text in study.plot_ranks().axes[0].texts)
        == 4
    )
    page = study.report(tmp_path / "report.html").read_text()
    assert "<h2>Labels once every 200 rows, 30% wrong: " in page


def test_the_report_is_about_the_goal(tmp_path):
    study = acl.compare(FRAME, ["paced", "batch-random"], **SMALL, find="fraud")
    page = study.report(tmp_path / "report.html").read_text()
    assert "mean rare-class F1 on frame" in page
    assert "The goal was to find the class fraud." in page


def test_capymoas_data_sets_open_by_name(tmp_path):
    write_arff(FRAME, tmp_path / "electricity_tiny.arff")  # As if it had been downloaded.
    code = """
        import pytest, pyaclmoa as acl
        print(acl.evaluate("capymoa:electricitytiny").accuracy)
        with pytest.raises(ValueError, match="no data set 'Power': use one of KDD99"):
            acl.read("capymoa:Power")
    """
    done = python(textwrap.dedent(code), env={"CAPYMOA_DATASETS_DIR": str(tmp_path)})
    assert float(output(done)) == acl.evaluate(tmp_path / "electricity_tiny.arff").accuracy
