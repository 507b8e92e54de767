"""Each of users' jobs through each interface, beside the loop that they would write."""

import json
import os
import shutil
import sqlite3
import sys
import tempfile
import time
import warnings
from contextlib import closing
from pathlib import Path
from zlib import crc32

import pandas as pd
from benchmark_service import Client, Server
from tables import show

import pyaclmoa as acl
from speed import jobs
from speed.jobs import BUDGET, JOBS, ROUND_SIZE, WARMUP, Job
from speed.timing import command_line, do_task, fastest, process

SIZES = (3000, 50_000)
FORMAT_1 = Path(__file__).parents[2] / "tests/stores/version-1.db"


def every_job(folder: Path) -> None:
    os.environ["PYTHONPATH"] = str(Path(__file__).parents[1])
    warnings.simplefilter("ignore")
    found = {}
    for name, job in JOBS.items():
        for rows in SIZES:
            with tempfile.TemporaryDirectory() as scratch:
                found[f"{name}, {rows:,} rows"] = timed(name, job, job.write(rows, Path(scratch)))
    table = pd.DataFrame(found).T.astype(float).rename_axis("seconds")
    table["times faster"] = table["the peer"] / table["`run`"]
    show("Users' jobs", table.round(1).astype(object).fillna(""))


def timed(name: str, job: Job, path: Path) -> dict[str, float]:
    method = dict([job.method] if job.method else [])
    flags = [f"--{option}=speed.jobs:{value}" for option, value in method.items()]
    given = {option: getattr(jobs, value) for option, value in method.items()}
    protocol = ["--budget", BUDGET, "--round-size", ROUND_SIZE]
    seconds = {
        "the peer": process([sys.executable, "-m", "speed.jobs", name, path])[0],
        "`run`": process(command_line("run", path, *protocol, *flags))[0],
        "`evaluate`": fastest(
            lambda: acl.evaluate(path, budget=BUDGET, round_size=ROUND_SIZE, **given), 1
        ),
    }
    if not method and (arff := path.with_suffix(".arff")).exists():
        task = f"-l (ALPaced -b {BUDGET} -r {ROUND_SIZE}) -s (ArffStream -f {arff} -s)"
        seconds["DoTask"] = process(do_task(f"EvaluateACLStream {task}"))[0]
    if path.suffix == ".csv":
        frame = pd.read_csv(path)
        seconds["`ActiveLearner`"] = fastest(lambda: live(frame, path.with_name("a.db"), given), 1)
        if not method:
            seconds["HTTP"] = served(frame, path.with_name("b.db"))
    return seconds


def rounds_of(frame: pd.DataFrame) -> list[pd.DataFrame]:
    rows = frame.drop(columns="y")
    return [
        rows[:WARMUP],
        *(rows[n : n + ROUND_SIZE] for n in range(WARMUP, len(rows), ROUND_SIZE)),
    ]


def live(frame: pd.DataFrame, path: Path, given: dict) -> None:
    with acl.ActiveLearner(path, budget=BUDGET, **given) as learner:
        for rows in rounds_of(frame):
            learner.teach(frame["y"][learner.observe(rows).requests.index].to_dict())


def served(frame: pd.DataFrame, path: Path) -> float:
    """The seconds of the calls, once the server is up."""
    acl.ActiveLearner(path, budget=BUDGET).close()
    bodies, server = [rows.to_json(orient="records") for rows in rounds_of(frame)], Server(path)
    try:
        client, started = Client(server), time.perf_counter()
        for body in bodies:
            ids = [row["request_id"] for row in client.call("POST", "rows", body)["requests"]]
            answers = [{"request_id": id, "label": frame["y"][id]} for id in ids]
            client.call("POST", "labels", json.dumps(answers))
        return time.perf_counter() - started
    finally:
        server.kill()


def format_1_store(path: Path, labels: int) -> Path:
    """The tests' small store, with that many more labels that were given to `learn`."""
    shutil.copy(FORMAT_1, path)
    with closing(sqlite3.connect(path)) as store, store:
        for number in range(labels):
            features = json.dumps([number % 97 / 10, "ann", 1.7e12 + 1000 * number])
            cells = (None, None, features, None, int(number % 97 > 40))
            checksum = crc32("|".join("" if c is None else str(c) for c in cells).encode())
            store.execute("INSERT INTO labels VALUES (?, ?, ?, ?, ?, ?, NULL)", (*cells, checksum))
    return path


def migration(folder: Path) -> None:
    found = {}
    for labels in (1000, 100_000):
        with tempfile.TemporaryDirectory() as scratch:
            path = format_1_store(Path(scratch, "old.db"), labels)
            write = f"import pyaclmoa; pyaclmoa.ActiveLearner({str(path)!r}, budget=0.2).close()"
            found[f"{labels:,} labels"] = {
                "`labels`, before": process(command_line("labels", path))[0],
                "the first write": process([sys.executable, "-c", write])[0],
                "`labels`, after": process(command_line("labels", path))[0],
            }
    show("Migrating a format 1 store", pd.DataFrame(found).T.rename_axis("seconds"))
