"""`compare`: its grid, its ledger, its cluster and its report."""

import html
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest
from support import cli, csv_rows, drifting_frame, output, refusal

import pyaclmoa as acl
from pyaclmoa.comparison import workers
from pyaclmoa.comparison.metrics import Metric
from pyaclmoa.comparison.report.answer import Answer

FRAME = drifting_frame()
GRID = {"strategies": ["aclstream", "rand-unc"], "learners": "ddm-nb", "budgets": [0.05, 0.2]}


def scores(runs):
    return runs.drop(columns=["seconds", "cpu_seconds"])


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def finished(table):
    return len(table.read_text().splitlines()) - 1 if table.exists() else 0


@pytest.fixture
def attempts(monkeypatch):
    """The methods that were really run."""
    seen, attempt = [], workers.attempt
    monkeypatch.setattr(workers, "attempt", lambda *args: seen.append(args[0]) or attempt(*args))
    return seen


def test_each_run_equals_evaluate_whatever_the_jobs():
    runs = acl.compare([FRAME, "demo"], **GRID, seeds=2, n_jobs=3, limit=1500).runs
    assert len(runs) == 16
    alone = acl.compare([FRAME, "demo"], **GRID, seeds=2, n_jobs=1, limit=1500).runs
    pd.testing.assert_frame_equal(scores(runs), scores(alone))
    for run in runs[runs["stream"] == "frame"].itertuples():
        expected = acl.evaluate(FRAME, run.strategy, run.learner, run.budget, run.seed)
        assert (run.accuracy, run.labels_used) == (expected.accuracy, expected.labels_used)


def test_objects_are_labelled_by_their_options_and_twins_run_once(attempts):
    strategies = [acl.ACLStream(n_clusters=3), "full", "mvc"]
    learners = [acl.DDM(), acl.DDM(detector="EDDM")]
    runs = acl.compare([FRAME, FRAME], strategies, learners, [0.1, 0.2], seeds=[7]).runs
    assert set(runs["stream"]) == {"frame", "frame (2)"}
    assert set(runs["strategy"]) == {"aclstream(n_clusters=3)", "full", "mvc"}
    assert set(runs["learner"]) == {"ddm-nb", "ddm(bayes.NaiveBayes, EDDM)", "j48"}
    assert (len(runs), len(attempts)) == (20, 8)


def test_only_what_is_missing_or_changed_is_run_again(tmp_path, attempts):
    def runs_done(frame, **options):
        attempts.clear()
        runs = acl.compare(frame, **GRID, out=tmp_path, **options).runs
        assert pd.read_csv(tmp_path / "runs.csv")["accuracy"].tolist() == pytest.approx(
            runs["accuracy"].tolist()
        )
        return len(attempts)

    assert runs_done(FRAME, seeds=1) == 4
    assert runs_done(FRAME, seeds=2) == 4
    journal = tmp_path / "journal.jsonl"
    journal.write_bytes(journal.read_bytes()[:-50])
    assert runs_done(FRAME, seeds=2) == 1
    assert runs_done(FRAME, seeds=2) == 0
    assert runs_done(FRAME, seeds=1, warmup=400) == 4
    changed = FRAME.copy()
    changed.loc[1400, "x"] = 9.0
    assert runs_done(changed, seeds=1) == 4


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_command_goes_on_where_it_was(tmp_path, attempts, stop):
    arguments = "compare --strategy paced --budget 0.1 --seeds 40 --jobs 1 --out".split()
    command = [sys.executable, "-m", "pyaclmoa", *arguments, tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child:
        wait_until(lambda: finished(tmp_path / "runs.csv") >= 2)
        child.send_signal(stop)
        assert child.communicate(timeout=60)[1].strip() == ""
    done = finished(tmp_path / "runs.csv")
    runs = acl.compare("demo", "paced", budgets=0.1, seeds=40, out=tmp_path).runs
    assert runs["accuracy"].count() == 40
    assert 0 < len(attempts) <= 40 - done


def test_a_failing_run_is_reported_and_loses_no_other(tmp_path):
    with pytest.warns(RuntimeWarning, match="4 of 8 runs failed.*warm-up"):
        streams = {"short": FRAME[:100], "long": FRAME}
        study = acl.compare(streams, **GRID, seeds=1, warmup=500, out=tmp_path)
    assert study.runs["error"].notna().tolist() == [True] * 4 + [False] * 4
    assert set(study.summary()["stream"]) == {"long"}
    assert "4 of 8 runs failed" in study.report(tmp_path / "report.html").read_text()


def test_the_report_is_written_though_no_stream_was_finished_by_every_method(tmp_path):
    strategies = {"a": lambda rows, p: rows["a"], "b": lambda rows, p: rows["b"]}
    streams = {name: FRAME[:300].rename(columns={"x": name}) for name in strategies}
    with pytest.warns(RuntimeWarning, match="2 of 6 runs failed"):
        study = acl.compare(streams, strategies | {"paced": "paced"}, budgets=0.1, seeds=1)
    assert "Too many runs failed to rank" in study.report(tmp_path / "report.html").read_text()
    assert "paced + rolling" in study.to_latex()


def test_a_method_with_no_whole_curve_is_left_out_of_a_ranking_by_area():
    runs = pd.DataFrame(
        [("a", 0.1, 0.9), ("b", 0.1, 0.6), ("b", 0.3, 0.8), ("c", 0.1, 0.5), ("c", 0.3, 0.7)],
        columns=["strategy", "budget", "accuracy"],
    ).assign(stream="s", learner="l", seed=1, label_delay=0, round_size=1, label_noise=0)
    answer = str(Answer(runs, Metric.named("aubc"), None))
    assert answer.startswith("b + l ranks first") and "is 70.0%" in answer
    assert answer.endswith("Too many runs failed to rank a + l.")


def test_users_names_stay_text(tmp_path):
    name = "=1+<script>$\\x$</script>"
    study = acl.compare({name: FRAME}, **GRID, seeds=2, out=tmp_path)
    page = study.report(tmp_path / "report.html").read_text()
    assert html.escape(name) in page
    assert "<script" not in page
    assert "<script" not in study._repr_html_()
    assert page.count('src="') == page.count('src="data:image/svg+xml') == 4
    assert {row["stream"] for row in csv_rows((tmp_path / "runs.csv").read_text())} == {f"'{name}"}


def test_the_command_writes_both_files(tmp_path):
    learners = ["--learner", "ddm-nb,lazy.kNN -k 3 -w 50"]
    flags = ["--strategy", "paced,random", *learners, "--budget", "0.1,0.2", "--seeds", 1]
    assert "paced + lazy.kNN -k 3 -w 50" in output(
        cli("compare", *flags, "--limit", 900, cwd=tmp_path)
    )
    assert finished(tmp_path / "results/runs.csv") == 8
    assert "too few streams to tell" in (tmp_path / "results/report.html").read_text()
    assert "budget is 'x'" in refusal(cli("compare", "--budget", "0.1,x", cwd=tmp_path))


def test_a_cluster_finishes_the_grid_though_a_worker_is_killed(tmp_path):
    distributed = pytest.importorskip("distributed")
    path = tmp_path / "rows.csv"
    drifting_frame(20_000).to_csv(path, index=False)
    grid = {"strategies": "paced", "budgets": 0.1, "seeds": 16}
    stream = acl.read(path, target="y").in_memory()
    path.unlink()  # The workers cannot be reading our file.

    local = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with (
        distributed.LocalCluster(n_workers=0, **local) as cluster,
        distributed.Client(cluster) as client,
    ):
        address = cluster.scheduler_address
        flags = ["--host", "127.0.0.1", "--no-nanny", "--no-dashboard", "--nthreads", "1"]
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, *flags]
        victim, survivor = (subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2))
        try:
            client.wait_for_workers(2, timeout=90)
            with workers.ThreadPoolExecutor(1) as caller:
                study = caller.submit(acl.compare, stream, **grid, scheduler=address, out=tmp_path)
                wait_until(lambda: finished(tmp_path / "runs.csv") >= 2)
                victim.kill()
                assert not study.done()
                runs = study.result(timeout=120).runs
        finally:
            for worker in (victim, survivor):
                worker.kill()
                worker.wait()
    pd.testing.assert_frame_equal(scores(runs), scores(acl.compare(stream, **grid).runs))


def test_strategies_that_cannot_wait_are_left_out_and_named(tmp_path):
    with pytest.warns(UserWarning, match="Left out.*: rand-unc"):
        study = acl.compare(FRAME, **GRID, seeds=1, round_size=250)
    expected = acl.evaluate(FRAME, "aclstream", "ddm-nb", 0.2, round_size=250)
    assert (study.left_out, study.runs["accuracy"].iloc[-1]) == (["rand-unc"], expected.accuracy)
    with pytest.raises(ValueError, match="'random' needs each label in hand"):
        acl.compare(FRAME, "random", label_delay=50)

    flags = ["--label-delay", 50, "--limit", 900, "--seeds", 1, "--budget", 0.1, "--out", tmp_path]
    assert "each label in hand: random, rand-unc, mvc." in output(cli("compare", *flags))
    page = (tmp_path / "report.html").read_text()
    assert "labels 50 rows late." in page
    assert "Left out" in page
