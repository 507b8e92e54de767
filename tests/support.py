"""Data and commands for the tests."""

import csv
import io
import os
import subprocess
import sys

import numpy as np
import pandas as pd

import pyaclmoa as acl


def drifting_frame(rows=1500, seed=0):
    """Numbers, categories and gaps, with a rule for `y` that changes halfway."""
    rng = np.random.default_rng(seed)
    x, z = rng.normal(size=(2, rows))
    colour = rng.choice(["red", "green", "blue"], rows)
    score = (
        np.where(np.arange(rows) < rows / 2, x, z) + (colour == "red") + rng.normal(0, 0.2, rows)
    )
    frame = pd.DataFrame({"x": x, "colour": colour, "z": 1000 * z})
    frame = frame.mask(rng.random(frame.shape) < 0.02)
    return frame.assign(y=np.array(["low", "mid", "high"])[np.digitize(score, [-0.2, 0.8])])


def write_arff(frame, path):
    lines = ["@relation test"]
    for name, column in frame.items():
        kind = (
            "numeric" if column.dtype.kind in "if" else f"{{{','.join(column.dropna().unique())}}}"
        )
        lines.append(f"@attribute {name} {kind}")
    rows = frame.to_csv(header=False, index=False, na_rep="?")
    path.write_text("\n".join([*lines, "@data", rows]))
    return path


def run(*command, env=None, **options):
    environment = {name: value for name, value in (os.environ | (env or {})).items() if value}
    return subprocess.run(
        list(map(str, command)),
        capture_output=True,
        text=True,
        env=environment,
        timeout=120,
        **options,
    )


def python(code, *arguments, **options):
    return run(sys.executable, "-c", code, *arguments, **options)


def cli(*arguments, **options):
    return run(sys.executable, "-m", "pyaclmoa", *arguments, **options)


def output(process):
    assert process.returncode == 0, process.stderr
    return process.stdout


def refusal(process):
    """The one line with which a command failed."""
    assert process.returncode != 0
    (line,) = process.stderr.splitlines()
    return line


def csv_rows(text):
    return list(csv.DictReader(io.StringIO(text.strip())))


def tickets(rows=1500, seed=0, alphabet="abcdefghijklmnopqrstuvwxyz", space=" "):
    """Messages of made-up words, two of which give away the `topic`, in any of their forms."""
    rng = np.random.default_rng(seed)
    words = ["".join(rng.choice(list(alphabet), 5)) for _ in range(360)]
    topic = rng.integers(4, size=rows)
    chosen = np.c_[
        rng.integers(60, 360, (rows, 6)), 15 * topic[:, None] + rng.integers(15, size=(rows, 2))
    ]
    text = [
        space.join(words[word] + rng.choice(list(alphabet)) for word in rng.permutation(row))
        for row in chosen
    ]
    return pd.DataFrame({"text": text, "topic": np.array(list("ABCD"))[topic]})


def payments(rows=6000, seed=0, share=0.02):
    """A few are `fraud`, and lie apart from the others in two of their four columns."""
    rng = np.random.default_rng(seed)
    is_fraud = rng.random(rows) < share
    points = rng.normal(size=(rows, 4)) + np.outer(is_fraud, [2.2, 2.2, 0, 0])
    return pd.DataFrame(points).add_prefix("x").assign(y=np.where(is_fraud, "fraud", "fine"))


def live_run(frame, size, opened, warmup):
    """The predictions after the warm-up, and the ids asked for."""
    X, y = frame.drop(columns="y"), frame["y"]
    opened().teach(y[opened().observe(X[:warmup]).requests.index])
    predictions, asked = [], []
    for start in range(warmup, len(X), size):
        step = opened().observe(X[start : start + size])
        opened().teach(y[step.requests.index])
        predictions += step.predictions.tolist()
        asked += step.requests.index.tolist()
    return predictions, asked


def evaluated(frame, *method, **options):
    result = acl.evaluate(frame, *method, keep_rows=True, **options)
    rows = result.rows
    assert result.labels_used == result.curve["labels_used"].iloc[-1] == rows["queried"].sum()
    return rows["prediction"].tolist(), rows.index[rows["queried"]].tolist()
