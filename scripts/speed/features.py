"""Every feature through every interface, on generated inputs of every shape."""

import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from tables import show

import pyaclmoa as acl
from pyaclmoa.methods import Method
from speed.timing import command_line, do_task, fastest, process

# Rows, columns, classes and the share of cells that are not zero.
SHAPES = {
    "small": (2000, 10, 3, 1),
    "1M rows": (1_000_000, 10, 3, 1),
    "10M rows": (10_000_000, 10, 3, 1),
    "wide": (20_000, 1000, 3, 1),
    "sparse": (20_000, 1000, 3, 0.02),
    "100 classes": (100_000, 10, 100, 1),
}
METHODS = [("aclstream", "ddm-nb"), ("paced", "rolling")]
PIECE = 10_000


def pieces(rows: int, columns: int, classes: int, density: float):
    """Gaussian classes whose centres wander."""
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(classes, columns))
    for _ in range(0, rows, PIECE):
        labels = rng.integers(classes, size=min(rows, PIECE))
        centres = 0.95 * centres + 0.3 * rng.normal(size=centres.shape)
        values = (centres[labels] + rng.normal(size=(len(labels), columns))).round(4)
        frame = pd.DataFrame(np.where(rng.random(values.shape) < density, values, 0))
        yield frame.add_prefix("x").assign(y=labels)


def write_files(folder: Path, shape: tuple) -> tuple[Path, Path]:
    _, columns, classes, density = shape
    names = [f"x{column}" for column in range(columns)]
    header = ["@relation made", *(f"@attribute {name} numeric" for name in names)]
    header += [f"@attribute y {{{','.join(map(str, range(classes)))}}}", "@data\n"]
    with (folder / "made.arff").open("wb") as arff, (folder / "made.csv").open("wb") as csv:
        arff.write("\n".join(header).encode())
        csv.write(f"{','.join(names)},y\n".encode())
        for piece in pieces(*shape):
            for file in (csv, arff) if density == 1 else (csv,):
                table = pa.Table.from_pandas(piece)
                pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(include_header=False))
            for row in piece.to_numpy() if density < 1 else ():
                arff.write(
                    f"{{{','.join(f'{i} {row[i]:g}' for i in row.nonzero()[0])}}}\n".encode()
                )
    return Path(arff.name), Path(csv.name)


def commands(arff: Path, csv: Path) -> dict[str, list]:
    found = {}
    for strategy, learner in METHODS:
        name, flags = f"{strategy} + {learner}", ["--strategy", strategy, "--learner", learner]
        script = f"import pyaclmoa as a; a.evaluate({str(arff)!r}, {strategy!r}, {learner!r})"
        moa = Method.of(strategy, learner, 0.1, 1, 500).moa_command
        found[f"{name}: Python"] = [sys.executable, "-c", script]
        found[f"{name}: `run`, ARFF"] = command_line("run", arff, *flags)
        found[f"{name}: `run`, CSV"] = command_line("run", csv, *flags)
        found[f"{name}: DoTask"] = do_task(
            f"EvaluateACLStream -l ({moa}) -s (ArffStream -f {arff})"
        )
    grid = ["--strategy", "aclstream", "--learner", "ddm-nb", "--budget", 0.1, "--seeds", 2]
    return found | {
        "mvc: `run`, ARFF": command_line("run", arff, "--strategy", "mvc"),
        "`compare`, 2 runs": command_line("compare", arff, *grid, "--out", arff.parent / "out"),
        "`clusters`": command_line("clusters", arff),
    }


def every_interface(folder: Path) -> None:
    cells = {}
    for name, shape in SHAPES.items():
        with tempfile.TemporaryDirectory() as scratch:
            found = commands(*write_files(Path(scratch), shape))
            cells[name] = {
                work: "{:.1f} s, {:.0f} MB".format(*process(command))
                for work, command in found.items()
            }
    show("Whole processes: time and peak memory", pd.DataFrame(cells).rename_axis("work"))


def long_files(folder: Path) -> None:
    """`predict`, then `ask` at the default budget, in a project that has 2,000 labels."""
    cells = {}
    for name in ("1M rows", "10M rows"):
        with tempfile.TemporaryDirectory() as scratch:
            csv, store = Path(scratch, "rows.csv"), Path(scratch, "project.db")
            with csv.open("wb") as file:
                for number, piece in enumerate(pieces(*SHAPES[name])):
                    options = pyarrow.csv.WriteOptions(include_header=number == 0)
                    pyarrow.csv.write_csv(pa.Table.from_pandas(piece.iloc[:, :-1]), file, options)
            with acl.ActiveLearner(store) as learner:
                learner.learn(next(pieces(*SHAPES[name]))[:2000], target="y")
            cells[name] = {
                f"`{work}`": "{:.1f} s, {:.0f} MB".format(*process(command_line(work, store, csv)))
                for work in ("predict", "ask")
            }
    show("Long files", pd.DataFrame(cells).rename_axis("work"))


def python_calls(folder: Path) -> None:
    frame = pd.concat(pieces(*SHAPES["1M rows"]), ignore_index=True)
    held = acl.read(frame, target="y").in_memory()
    direct, parsed = (
        fastest(lambda s=s: acl.evaluate(s, "aclstream", "ddm-nb"), 5) for s in (frame, held)
    )
    alone, paired = (
        fastest(lambda jobs=jobs: acl.compare(frame[:100_000], "paced", seeds=8, n_jobs=jobs), 2)
        for jobs in (1, 2)
    )
    with tempfile.TemporaryDirectory() as scratch:
        figures = {
            "`import pyaclmoa`, s": process([sys.executable, "-c", "import pyaclmoa"])[0],
            "`--help`, s": process(command_line("--help"))[0],
            "`compare` with no arguments, s": process(command_line("compare", "--out", scratch))[0],
            "two jobs over one, on 32 runs, times faster": alone / paired,
            "a DataFrame over blocks already made, times slower": direct / parsed,
            **live_figures(Path(scratch, "project.db"), frame),
        }
    show("Single calls", pd.Series(figures, name="measured").rename_axis("work").to_frame(), 2)


def taking_turns(path: Path, count: int, rows: pd.DataFrame, labels: pd.Series) -> float:
    """The seconds that some handles need for 100 blocks, on a copy of the store."""
    copy = shutil.copy(path, path.with_name(f"{count} handles.db"))
    handles = [acl.ActiveLearner(copy) for _ in range(count)]
    for handle in handles:
        handle.predict(rows[:1])
    started = time.perf_counter()
    for turn in range(100):
        handle, block = handles[turn % count], slice(1000 * turn, 1000 * (turn + 1))
        ids = handle.observe(rows[block]).requests.index
        handle.teach(dict(zip(ids, labels[ids - len(rows)], strict=True)))
    return time.perf_counter() - started


def live_figures(path: Path, frame: pd.DataFrame) -> dict[str, float]:
    rows, labels = frame.drop(columns="y"), frame["y"]
    with acl.ActiveLearner(path) as learner:
        started = time.perf_counter()
        for start in range(0, len(rows), 1000):
            learner.teach(labels[learner.observe(rows[start : start + 1000]).requests.index])
        rate, taught = len(rows) / (time.perf_counter() - started), len(learner.labels)
    reopen = (
        f"import pyaclmoa as a; a.ActiveLearner({str(path)!r}).predict({rows.iloc[0].to_dict()})"
    )

    turns = {count: taking_turns(path, count, rows, labels) for count in (1, 2)}

    learner, singles = acl.ActiveLearner(), rows[:2000].to_dict("records")
    learner.teach(labels[learner.observe(rows[:50_000]).requests.index])

    def one_by_one() -> None:
        for row in singles:
            step = learner.observe(row)
            _ = step.predictions, step.requests

    return {
        "live on disk, blocks of 1,000 observed and taught, thousand rows a second": rate / 1000,
        "live in memory, one dict with its prediction and requests, ms": fastest(one_by_one) / 2,
        f"a new process reopens {taught:,} labels and predicts, s": process(
            [sys.executable, "-c", reopen]
        )[0],
        "two handles taking turns on it, times the cost of one": turns[2] / turns[1],
        "that store's size, MB": path.stat().st_size / 2**20,
    }
