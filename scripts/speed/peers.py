"""pyaclmoa beside MOA, CapyMOA, scikit-learn, scikit-activeml and River."""

import tempfile
import time
import warnings
from collections import deque
from pathlib import Path

import numpy as np
import pandas as pd
from benchmark_accuracy import BENCHMARK, ROWS, TWELVE, stream_file
from refitted import PEERS, ROUND_BUDGET, ROUND_SIZE, WARMUP, run_peer
from scipy.stats import gmean
from tables import show

import pyaclmoa as acl
from speed.jobs import margin
from speed.timing import command_line, do_task, fastest, process

BUDGET = 0.1
PYTHON_PEER_ROWS = 10_000
RAND_UNC = f"ALUncertainty -d RandVarUncertainty -n {WARMUP}"


def beside_moa(folder: Path) -> None:
    poker = folder / "poker.arff"
    task = f"ALPrequentialEvaluationTask -l ({RAND_UNC}) -s (ArffFileStream -f ({poker}))"
    budgets = "0.03,0.05,0.1,0.15,0.2,0.3"

    def study(*flags) -> float:
        grid = ["--strategy", "rand-unc", "--learner", "ddm-nb", "--budget", budgets]
        with tempfile.TemporaryDirectory() as out:
            return process(command_line("compare", poker, *grid, "--out", out, *flags))[0]

    ours, theirs = (
        command_line("run", poker, "--strategy", "aclstream", "--learner", "ddm-nb"),
        do_task(task),
    )
    turns = [(process(ours)[0], process(theirs)[0]) for _ in range(5)]
    sweep = do_task(f"ALMultiParamTask -e ({task}) -p learner/budget -v {budgets}")
    frame = acl.read(folder / "electricity.arff").to_frame()
    rows = {
        "`run` on Poker, beside DoTask with Rand Unc": np.median(turns, axis=0),
        "`compare` on Poker, beside three ALMultiParamTask": (
            study("--seeds", 3),
            sum(process(sweep)[0] for _ in range(3)),
        ),
        "`evaluate` on Electricity, beside CapyMOA with Rand Unc": (
            fastest(lambda: acl.evaluate(frame, "aclstream", "ddm-nb")),
            fastest(lambda: capymoa_loop(*arrays(frame))),
        ),
    }
    table = pd.DataFrame(rows, ["ours, s", "peer, s"]).T.rename_axis("with ddm-nb")
    show("Beside MOA", table.assign(**{"times faster": table["peer, s"] / table["ours, s"]}), 2)


def a_function(folder: Path) -> None:
    """A strategy in Python beside our own. Labels come at once, so it is called on each row."""
    frame = acl.read(folder / "electricity.arff").to_frame()
    strategies = {
        "paced": "paced",
        "the margin, in numpy": margin,
        "the same, times a column": priced,
    }
    seconds = {
        name: fastest(lambda s=s: acl.evaluate(frame, s), 5) for name, s in strategies.items()
    }
    table = pd.Series(seconds, name="seconds").rename_axis("strategy").to_frame()
    show("On Electricity", table.assign(**{"times as long": table / seconds["paced"]}), 2)


def priced(rows, probabilities):
    return (1 + margin(rows, probabilities)) * rows["nswprice"].to_numpy()


def beside_forest(folder: Path) -> None:
    rates = {}
    for name in BENCHMARK:
        stream = acl.read(folder / f"{name}.arff", limit=ROWS).in_memory()
        acl.evaluate(stream, "paced")  # The forest's run is long enough to warm itself up.
        runs = acl.evaluate(stream, "paced"), acl.evaluate(stream, "sel-sampling", "arf")
        rates[name] = [run.rows_read / run.cpu_seconds for run in runs]
    show_rates("Rows per CPU second", rates, "sel-sampling + arf")


def beside_refitted(folder: Path) -> None:
    rates = {}
    for name in TWELVE:
        stream = acl.read(stream_file(folder, name), limit=ROWS).in_memory()
        for _ in range(2):  # The first run warms Java up.
            run = acl.evaluate(stream, budget=ROUND_BUDGET, round_size=ROUND_SIZE)
        _, seconds = run_peer(PEERS["extra trees"], stream.to_frame(), 1)
        rates[name] = [run.rows_read / run.cpu_seconds, run.rows_read / seconds]
    show_rates("Rows per CPU second, in rounds", rates, "refitted extra trees")


def show_rates(title: str, rates: dict[str, list[float]], peer: str) -> None:
    table = pd.DataFrame(rates, ["paced + rolling", peer]).T.rename_axis("stream")
    table.loc["geometric mean"] = gmean(table)
    show(title, table.assign(ratio=table.iloc[:, 0] / table.iloc[:, 1]), 0)


def beside_python(folder: Path) -> None:
    rows = []
    for name in ("electricity", "weather", "rialto"):
        frame = acl.read(folder / f"{name}.arff", limit=PYTHON_PEER_ROWS).to_frame()
        X, y = arrays(frame)
        tried = [
            (label, *timed(skactiveml_loop, X, y, *pair)) for label, pair in skactiveml_set_ups(y)
        ]
        peers = [max(tried, key=lambda peer: peer[2]), ("River", *timed(river_loop, X, y))]
        for peer, seconds, accuracy, labels in peers:
            budget = labels / (len(y) - WARMUP)
            ours = acl.evaluate(frame, "paced", budget=budget)
            our_seconds = fastest(lambda f=frame, b=budget: acl.evaluate(f, "paced", budget=b))
            scores = 100 * accuracy, 100 * ours.accuracy, seconds / our_seconds
            rows.append((name, peer, labels, *scores))
    columns = ["stream", "peer", "labels", "its accuracy", "ours", "times faster"]
    show("paced + rolling at equal labels", pd.DataFrame(rows, columns=columns).set_index("stream"))


def arrays(frame: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Features standardised on the warm-up, as the peers' distance-based learners need."""
    X = frame.iloc[:, :-1].astype(float).to_numpy()
    spread = X[:WARMUP].std(axis=0)
    X = (X - X[:WARMUP].mean(axis=0)) / np.where(spread > 1e-9, spread, 1)
    return X, frame.iloc[:, -1].cat.codes.to_numpy(int)


def timed(loop, X, y, *arguments) -> tuple[float, float, int]:
    """A peer's seconds, accuracy and labels."""
    started = time.perf_counter()
    with warnings.catch_warnings(action="ignore"):
        hits, labels = loop(X, y, *arguments)
    return time.perf_counter() - started, hits / (len(y) - WARMUP), labels


def capymoa_loop(X, y) -> int:
    from capymoa.base import MOAClassifier
    from capymoa.stream import NumpyStream
    from moa.classifiers.active import ALUncertainty

    stream, strategy = NumpyStream(X, y, target_type="categorical"), ALUncertainty()
    strategy.prepareForUse()  # Without this it fails on CapyMOA's order of calls.
    learner = MOAClassifier(strategy, stream.get_schema(), CLI=RAND_UNC.partition(" ")[2])
    hits = 0
    for row in stream:
        hits += learner.predict(row) == row.y_index
        learner.train(row)
    return hits


def skactiveml_set_ups(y):
    from skactiveml import stream
    from skactiveml.classifier import ParzenWindowClassifier, SklearnClassifier
    from sklearn.ensemble import ExtraTreesClassifier

    shared = {"classes": np.unique(y), "missing_label": -1, "random_state": 1}
    learners = {
        "Parzen window": lambda: ParzenWindowClassifier(metric_dict={"gamma": 0.5}, **shared),
        "extra trees": lambda: SklearnClassifier(
            ExtraTreesClassifier(10, random_state=1), **shared
        ),
    }
    for strategy, learner in [
        (stream.StreamProbabilisticAL, "Parzen window"),
        (stream.Split, "Parzen window"),
        (stream.Split, "extra trees"),
    ]:
        pair = strategy(budget=BUDGET, random_state=1), learners[learner]()
        yield f"scikit-activeml, {strategy.__name__} + {learner}", pair


def skactiveml_loop(X, y, strategy, learner) -> tuple[int, int]:
    """Its stream loop over the latest 500 labels, refitted only when a label arrives."""
    from skactiveml.utils import call_func

    window, hits, labels = deque(range(WARMUP), maxlen=WARMUP), 0, 0
    learner.fit(X[window], y[window])
    for row in range(WARMUP, len(y)):
        candidate = X[row : row + 1]
        hits += learner.predict(candidate)[0] == y[row]
        asked, utilities = strategy.query(candidate, learner, return_utilities=True)
        extra = {"budget_manager_param_dict": {"utilities": utilities}}
        call_func(strategy.update, candidates=candidate, queried_indices=asked, **extra)
        if len(asked):
            labels += 1
            window.append(row)
            learner.fit(X[window], y[window])
    return hits, labels


def river_loop(X, y) -> tuple[int, int]:
    from river import active, forest

    learner = active.EntropySampler(forest.ARFClassifier(seed=1), discount_factor=10, seed=1)
    hits = labels = 0
    for row, (values, label) in enumerate(zip(X.tolist(), y.tolist(), strict=True)):
        features, ask = dict(enumerate(values)), True
        if row >= WARMUP:
            prediction, ask = learner.query_one(features)
            hits, labels = hits + (prediction == label), labels + ask
        if ask:
            learner.learn_one(features, label)
    return hits, labels
