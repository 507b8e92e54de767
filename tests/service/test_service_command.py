"""`pyaclmoa serve` as a process: what it prints, where it listens, and what a kill leaves."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil
from serving import Tab, numbered
from support import cli, csv_rows, output, refusal

import pyaclmoa as acl


@contextmanager
def served(db, *flags, token=""):
    command = [sys.executable, "-m", "pyaclmoa", "serve", db, "--port", "0", *flags]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=os.environ | {"PYACLMOA_TOKEN": token}, **pipes) as process:
        try:
            yield process, [process.stdout.readline().strip() for _ in range(4)]
        finally:
            process.kill()


def post(address, token, body):
    headers = {"Authorization": f"Bearer {token}"}
    return httpx.post(address, json=body, headers=headers, timeout=60, trust_env=False).json()


def test_it_listens_on_loopback_shares_its_store_and_loses_nothing_to_a_kill(tmp_path):
    db, sheet = tmp_path / "project.db", tmp_path / "sheet.csv"
    with served(db, "--classes", "a,b") as (process, lines):
        site, token = lines[1].split()[-1].split("/#token=")
        listening = {each.laddr.ip for each in psutil.Process(process.pid).net_connections()}
        assert listening == {"127.0.0.1"} and len(token) >= 32
        post(f"{site}/api/rows", token, numbered(3))
        sheet.write_text("request_id,label\n0,b\n")
        output(cli("teach", db, sheet))
        visit, link = {"tab": "t", "by": "ann"}, lines[2].partition("#token=")[2]
        (row,) = post(f"{site}/api/labelling", link, visit)["rows"]
        answer = {"id": "1", "by": "ann", "kind": "answer", "request_id": row["request_id"]}
        post(f"{site}/api/labelling", link, visit | {"actions": [answer | {"label": "a"}]})
        process.kill()
    history = csv_rows(output(cli("history", db)))
    assert [(row["request_id"], row["label"], row["by"]) for row in history] == [
        ("0", "b", ""),
        ("1", "a", "ann"),
    ]


def test_a_given_token_is_used_and_not_printed_and_ctrl_c_ends_quietly(tmp_path):
    with served(tmp_path / "project.db", token="from-the-environment") as (process, lines):
        assert "from-the-environment" not in "".join(lines)
        reply = post(f"{lines[1].split()[-1]}api/rows", "from-the-environment", numbered(1))
        assert reply["predictions"] == [None]
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read().strip()) == (130, "")


def test_mistakes_end_in_one_line_and_leave_no_store(tmp_path):
    db = tmp_path / "project.db"
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in refusal(cli("serve", db, "--port", taken.getsockname()[1]))
    public = cli("serve", db, "--host", "0.0.0.0", "--port", 0, env={"PYACLMOA_TOKEN": "short"})
    assert "16 or more" in refusal(public)
    assert not db.exists()


def test_a_format_1_store_is_served(tmp_path, serve):
    shutil.copy(Path(__file__).parents[1] / "stores/version-1-midway.db", tmp_path / "old.db")
    with acl.ActiveLearner(tmp_path / "old.db") as learner:
        pending, labels = learner.pending.index, learner.labels["label"]
    ann = Tab(server := serve("old.db"), "ann")
    assert ann.held and set(ann.held) <= set(pending)
    ann.do("answer", ann.held[0], str(labels.iloc[0]))
    counts = {each["name"]: each["labels"] for each in server.get("activity")["labellers"]}
    assert counts == {None: len(labels), "ann": 1}


def test_a_format_2_store_keeps_what_the_service_put_there(tmp_path, serve):
    shutil.copy(Path(__file__).parents[1] / "stores/version-2.db", tmp_path / "project.db")
    server = serve()
    project = server.get("project")
    assert project["settings"]["instructions"] == "Pick the level."
    assert [(file["name"], file["rows"]) for file in project["files"]] == [("rows.csv", 30)]
    assert server.table("predictions.csv")["key"].tolist() == [f"k{n}" for n in range(300, 330)]
