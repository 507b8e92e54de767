"""Load `pyaclmoa serve` with a pipeline and a team of labellers, and kill it under that load."""

import argparse
import http.client
import itertools
import json
import os
import random
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from tables import show

import pyaclmoa as acl

TOKEN, CLASSES, CALL_ROWS, LABELLERS = "benchmark", "abc", 1000, 20


def random_rows(rng: np.random.Generator) -> pd.DataFrame:
    return pd.DataFrame(rng.normal(size=(CALL_ROWS, 10)).round(4)).add_prefix("x")


def labels_of(values: np.ndarray, rng: np.random.Generator) -> list[str]:
    noisy = values[:, :3] + rng.normal(0, 0.3, (len(values), 3))
    return [CLASSES[code] for code in noisy.argmax(1)]


def make_store(path: Path, labels: int) -> None:
    """A project with the default options, each of whose labels was asked for."""
    rng, taught = np.random.default_rng(0), 0
    with acl.ActiveLearner(path, classes=list(CLASSES)) as learner:
        while taught < labels:
            asked = learner.observe(random_rows(rng)).requests
            answers = dict(zip(asked.index, labels_of(asked.to_numpy(), rng), strict=True))
            taught += learner.teach(answers).new


class Server:
    def __init__(self, path: Path) -> None:
        with closing(socket.create_server(("127.0.0.1", 0))) as probe:
            self.path, self.port = path, probe.getsockname()[1]
        self.start()

    def start(self) -> None:
        command = [sys.executable, "-m", "pyaclmoa", "serve", self.path, "--port", str(self.port)]
        environment = os.environ | {"PYACLMOA_TOKEN": TOKEN}
        self.process = psutil.Popen(command, stdout=subprocess.DEVNULL, env=environment)
        Client(self).call("GET", "status")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


class Client:
    """It repeats a call until the server answers, as the page does and a pipeline should."""

    def __init__(self, server: Server) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", server.port)

    def call(self, method: str, path: str, body: str | None = None, key: str = "") -> dict:
        headers = {"Authorization": f"Bearer {TOKEN}", "Idempotency-Key": key}
        while True:
            try:
                self.connection.request(method, f"/api/{path}", body and body.encode(), headers)
                response = self.connection.getresponse()
                reply = response.read()
            except OSError, http.client.HTTPException:
                self.connection.close()
                time.sleep(0.1)
                continue
            assert response.status == 200, reply
            return json.loads(reply)


class Load:
    """A pipeline, the labellers, and an owner whose page is open."""

    def __init__(self, server: Server, rate: float, think: float, undo: float) -> None:
        self.server, self.rate, self.think, self.undo = server, rate, think, undo
        self.name, self.stop = os.urandom(4).hex(), threading.Event()
        self.calls, self.waits, self.answers, self.failures = [], [], {}, []
        jobs = [(self.feed,), (self.watch,), *((self.label, n) for n in range(LABELLERS))]
        self.threads = [threading.Thread(target=self.run, args=job, daemon=True) for job in jobs]
        self.start = time.perf_counter()
        for thread in self.threads:
            thread.start()

    def run(self, job, *arguments) -> None:
        try:
            job(Client(self.server), *arguments)
        except Exception as failure:
            self.failures.append(failure)

    def feed(self, client: Client) -> None:
        rng = np.random.default_rng()
        for call in itertools.count():
            body = random_rows(rng).to_json(orient="records")
            if self.stop.wait(self.start + call * CALL_ROWS / self.rate - time.perf_counter()):
                return
            start = time.perf_counter()
            assert len(client.call("POST", "rows", body)["predictions"]) == CALL_ROWS
            self.calls.append(time.perf_counter() - start)

    def watch(self, client: Client) -> None:
        while not self.stop.wait(3):
            for path in ("status", "activity", "project"):
                client.call("GET", path)

    def label(self, client: Client, number: int) -> None:
        rng, name, ids = np.random.default_rng(number), f"{self.name}-{number}", itertools.count()

        def visit(holding: list[dict], **action) -> list[dict]:
            actions = [action | {"id": f"{name}-{next(ids)}", "by": name}] if action else []
            held = [row["request_id"] for row in holding]
            body = {"tab": name, "by": name, "size": 3, "holding": held, "actions": actions}
            hand = client.call("POST", "labelling", json.dumps(body))
            assert not hand["refused"]
            return hand["rows"]

        hand = []
        while not self.stop.wait(rng.exponential(self.think)):
            if not (hand := hand or visit([])):
                continue
            row, id = hand[0], hand[0]["request_id"]
            (label,) = labels_of(np.array([[float(cell["value"]) for cell in row["cells"]]]), rng)
            start = time.perf_counter()
            hand = visit(hand[1:], kind="answer", request_id=id, label=label)
            self.waits.append(time.perf_counter() - start)
            self.answers[id, name] = label
            if rng.random() < self.undo:
                hand = visit([row, *hand], kind="undo", request_id=id)
                del self.answers[id, name]
        client.call("POST", "labelling", json.dumps({"tab": name, "by": name, "size": 0}))

    def finish(self) -> dict[str, float]:
        self.stop.set()
        seconds = time.perf_counter() - self.start
        for thread in self.threads:
            thread.join()
        assert not self.failures, self.failures
        waits = 1000 * np.array(self.waits)
        return {
            "rows a second": round(CALL_ROWS * len(self.calls) / seconds),
            "slowest call, ms": 1000 * max(self.calls),
            "answers": len(waits),
            "median, ms": np.median(waits),
            "99%, ms": np.percentile(waits, 99),
            "slowest, ms": waits.max(),
        }


def measure(path: Path, arguments: argparse.Namespace) -> None:
    server, results, memory = Server(path), {}, {}
    load = Load(server, 20_000, arguments.think, arguments.undo)
    for minute in range(1, arguments.minutes + 1):
        sizes = [time.sleep(1) or server.process.memory_info().rss for _ in range(60)]
        memory[minute] = {"peak, MB": max(sizes) // 10**6}
    results["Paced"] = load.finish()
    load = Load(server, float("inf"), arguments.think, arguments.undo)
    time.sleep(30)
    results["Flat out"] = load.finish()
    server.kill()
    table = pd.DataFrame(results, dtype=object).T.rename_axis("Pipeline")
    show("The wait from an answer to its next row", table)
    show("The server's memory", pd.DataFrame(memory).rename_axis("Minute"))


def kill(path: Path, arguments: argparse.Namespace) -> None:
    server, delays, torn = Server(path), random.Random(1), 0
    before = Client(server).call("GET", "status")
    load = Load(server, 20_000, arguments.think, arguments.undo)
    for _ in range(arguments.kills):
        load.start = time.perf_counter() - len(load.calls) * CALL_ROWS / load.rate
        time.sleep(delays.uniform(0.2, 1))
        server.kill()
        torn += path.with_name(f"{path.name}-journal").exists()
        server.start()
    load.finish()
    server.kill()
    with acl.ActiveLearner(path) as learner:
        labels, status = learner.labels["label"], learner.status()
    acknowledged = {id: label for (id, _), label in load.answers.items()}
    assert len(acknowledged) == len(load.answers), "two labellers were given one row"
    assert labels[list(acknowledged)].to_dict() == acknowledged, "an answer was lost"
    assert status.labels_taught - before["labels_taught"] == len(acknowledged), "an undo was lost"
    rows = status.rows_seen - before["rows_seen"]
    assert rows == CALL_ROWS * len(load.calls), "a repeated call was counted twice"
    print(
        f"\n{arguments.kills} kills, {torn} of them inside a write: none of {len(acknowledged):,} "
        f"acknowledged answers was lost, and each of {rows:,} rows was counted once."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--labels", type=int, default=100_000, help="in the store at the start")
    parser.add_argument("--minutes", type=int, default=10, help="of the paced load")
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--think", type=float, default=0.5, help="a labeller's mean seconds a row")
    parser.add_argument("--undo", type=float, default=0.02, help="the share of answers undone")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        make_store(start := Path(folder, "start.db"), arguments.labels)
        for work, amount in ((measure, arguments.minutes), (kill, arguments.kills)):
            if amount:
                work(Path(shutil.copy(start, Path(folder, f"{work.__name__}.db"))), arguments)


if __name__ == "__main__":
    main()
