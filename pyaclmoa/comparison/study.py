"""`compare`: a whole study in one call."""

import os
import warnings
from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from pyaclmoa.checks import require_whole
from pyaclmoa.comparison.findings import Comparison
from pyaclmoa.comparison.grid import Run, list_methods, open_streams
from pyaclmoa.comparison.ledger import Ledger, Outcome
from pyaclmoa.comparison.workers import in_threads, on_cluster
from pyaclmoa.evaluation.inputs import with_embeddings
from pyaclmoa.evaluation.running import fit_warmup
from pyaclmoa.methods import Goal, Learner, Method, Strategy
from pyaclmoa.progress import progress_bar
from pyaclmoa.streams import ReadOptions, Stream
from pyaclmoa.text import Embed, model_name

BUDGETS = (0.01, 0.03, 0.1, 0.3)
CELLS_IN_MEMORY = 250_000_000


def compare(
    streams: object = "demo",
    strategies: Strategy | Iterable[Strategy] | None = None,
    learners: Learner | Iterable[Learner] | None = None,
    budgets: float | Iterable[float] = BUDGETS,
    seeds: int | Iterable[int] = 5,
    *,
    n_jobs: int | None = None,
    scheduler: str | None = None,
    out: str | os.PathLike[str] | None = None,
    warmup: int | None = None,
    label_delay: int | Iterable[int] = 0,
    round_size: int | Iterable[int] = 1,
    label_noise: float | Iterable[float] = 0,
    find: Any = None,
    balanced: bool = False,
    quota: int | None = None,
    embed: Embed = False,
    progress: bool = True,
    **reading: Unpack[ReadOptions],
) -> Comparison:
    """Evaluate streams × strategies × learners × budgets × settings × seeds.

    With neither strategies nor learners, it compares the paper's methods and ours.

    Args:
        streams: A source that `read` takes, a list of them, or a dict that names them.
        strategies: As for `evaluate`. A dict gives names to those written in Python.
        learners: Likewise.
        budgets: Fractions of the rows to label.
        seeds: How many seeds, counted from 1, or the seeds themselves.
        n_jobs: How many runs at once. None or -1 uses all cores.
        scheduler: The address of a Dask scheduler to send the runs to.
        out: A folder for `runs.csv`. Runs that it already holds are not done again.
        warmup: As for `evaluate`.
        label_delay: One value as for `evaluate`, or several. Strategies that cannot wait for a
            label are left out where it is late.
        round_size: Likewise.
        label_noise: One value or several.
        find: As for `evaluate`. Strategies that cannot follow a goal are left out.
        balanced: Likewise.
        quota: Likewise. Its share of a round is then the only budget.
        embed: As for `evaluate`. Each stream is embedded once.
        progress: Show a progress bar if the study is long and standard error is a terminal.
        **reading: The options of `read`, for every stream.

    >>> study = compare("demo", ["paced", "random"], budgets=[0.03, 0.1], seeds=2, limit=3000)
    >>> len(study.runs)
    8
    """
    goal = Goal.of(find, balanced, quota)
    settings = {"label_delay": label_delay, "round_size": round_size, "label_noise": label_noise}
    methods, left_out = list_methods(strategies, learners, budgets, seeds, warmup, settings, goal)
    jobs = (os.cpu_count() or 1) if n_jobs is None or n_jobs == -1 else n_jobs
    require_whole("n_jobs", jobs, 1, 10_000)
    for spec in {spec for method in methods for spec in (method.strategy, method.learner)}:
        spec.check()
    ledger = None if out is None else Ledger(Path(out))
    model = model_name(embed) if any(method.learner.reads_tails for method in methods) else None
    opened = [with_embeddings(each, model, progress) for each in open_streams(streams, reading)]
    grid, outcomes = _plan(opened, methods, warmup is None, must_fit=bool(scheduler))
    outcomes |= ledger.finished() if ledger else {}

    def rows(runs: Iterable[Run]) -> list[Outcome]:
        return [run.labels | outcomes[run.key] for run in runs if run.key in outcomes]

    # Runs that differ only in name, such as `full` at each budget, are done once.
    missing = defaultdict(list)
    for run in grid:
        if run.key not in outcomes:
            missing[run.key].append(run)
    todo = [twins[0] for twins in missing.values()]
    if ledger:
        ledger.rewrite_table(rows(grid))
    finished = on_cluster(todo, scheduler) if scheduler and todo else in_threads(todo, jobs)
    with closing(finished), progress_bar("runs", len(todo), progress) as advance:
        for run, outcome in finished:
            outcomes[run.key] = outcome
            if ledger:
                ledger.add(run.key, outcome, rows(missing[run.key]))
            advance(1)
    if ledger:
        ledger.rewrite_table(rows(grid))

    comparison = Comparison(
        rows(grid), {run.stream.name: run.fingerprint for run in grid}, left_out
    )
    if left_out:
        warnings.warn(comparison.left_out_note, stacklevel=2)
    if comparison.failure_note:
        warnings.warn(comparison.failure_note, RuntimeWarning, stacklevel=2)
    return comparison


def _plan(
    streams: list[Stream], methods: list[Method], fits_warmup: bool, must_fit: bool
) -> tuple[list[Run], dict[str, Outcome]]:
    """The runs, on streams parsed once while memory lasts, and the errors of unreadable ones."""
    grid: list[Run] = []
    errors: dict[str, Outcome] = {}
    room = CELLS_IN_MEMORY
    for stream in streams:
        cells = stream.estimated_rows * sum(not column.is_sparse for column in stream.columns)
        if cells > room and must_fit:
            raise ValueError(
                f"With {stream.name}, the streams pass the {CELLS_IN_MEMORY:,} cells that can be "
                "sent to a cluster: compare fewer at a time, or set a limit."
            )
        try:
            if cells <= room:
                stream, room = stream.in_memory(), room - cells
            fingerprint = stream.fingerprint()
            warmup = (fit_warmup(methods[0], stream) if fits_warmup else methods[0]).warmup
            grid += [Run(stream, fingerprint, replace(each, warmup=warmup)) for each in methods]
        except (ValueError, OSError) as failure:
            runs = [Run(stream, f"unreadable {stream.name}", method) for method in methods]
            grid += runs
            errors |= {run.key: {"error": str(failure)} for run in runs}
    return grid, errors
