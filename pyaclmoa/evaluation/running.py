"""`evaluate`: feed a stream to the evaluator in Java, and collect its scores."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from pyaclmoa.bridge.buffers import SharedBuffer
from pyaclmoa.bridge.collecting import cheap_collections
from pyaclmoa.bridge.headers import count_clusters, java_header, sizes_of
from pyaclmoa.bridge.jvm import java_class, java_errors
from pyaclmoa.checks import require_whole
from pyaclmoa.evaluation.inputs import Inputs, with_embeddings
from pyaclmoa.evaluation.result import Result
from pyaclmoa.methods import Goal, Learner, Method, Strategy
from pyaclmoa.methods.spec import no_guests
from pyaclmoa.methods.strategies import LARGEST_BATCH
from pyaclmoa.progress import progress_bar
from pyaclmoa.streams import Block, Column, ReadOptions, Stream, read_labelled
from pyaclmoa.streams.stream import Part
from pyaclmoa.text import Embed, model_name

if TYPE_CHECKING:
    import pandas as pd

WINDOW = 1000
ROWS_PER_WARMUP_ROW = 5


def evaluate(
    stream: object,
    strategy: Strategy = "paced",
    learner: Learner = "rolling",
    budget: float | None = None,
    seed: int = 1,
    *,
    warmup: int | None = None,
    label_delay: int = 0,
    round_size: int = 1,
    label_noise: float = 0,
    find: Any = None,
    balanced: bool = False,
    quota: int | None = None,
    embed: Embed = False,
    window: int = WINDOW,
    keep_rows: bool = False,
    progress: bool = True,
    **reading: Unpack[ReadOptions],
) -> Result:
    """Predict every row of a stream, learning only the labels that the strategy asks for.

    Args:
        stream: Anything that `read` takes.
        strategy: A name, an `ACLStream`, a `BatchRandom`, a MOA string, a stream strategy of
            scikit-activeml's, or a function from rows and probabilities to each row's worth.
        learner: A name, a `Rolling`, a `DDM`, a MOA string, or a classifier of scikit-learn's,
            River's or CapyMOA's, which is copied and never changed. `mvc` brings its own.
        budget: The largest fraction of the rows after the warm-up to label. By default 0.1, or
            the one that the strategy was made with.
        seed: Seeds the strategy and every nested learner.
        warmup: The first rows, which are labelled, learnt and not scored. By default 500, or a
            fifth of the labelled rows if that is fewer.
        label_delay: The rows that pass between a request and its label.
        round_size: Labels come back once every so many rows, as when each block of that size is
            given to `ActiveLearner.observe`, and its requests to `teach`.
        label_noise: The chance that a label is taught as another class. Scores use the true one.
        find: A class to find and rank well, in place of accuracy as the goal.
        balanced: Aim at balanced accuracy instead.
        quota: Ask for the best so many rows of each round, in place of the budget.
        embed: Add sentence embeddings of the text: True for MiniLM, or a model's name or folder.
        window: The rows between points of the curve, and behind its windowed accuracy.
        keep_rows: Keep each row's prediction, for `Result.rows`.
        progress: Show a progress bar if the run is long and standard error is a terminal.
        **reading: The options of `read`, such as `target`, `ignore` and `limit`.

    >>> result = evaluate("demo", budget=0.05, limit=4500)
    >>> result.labels_used <= 200 and result.accuracy > 0.95
    True
    """
    method = Method.of(
        strategy, learner, budget, seed, warmup, label_delay, round_size, label_noise
    )
    method = method.aiming(Goal.of(find, balanced, quota).in_rounds_of(round_size))
    labelled = read_labelled(stream, **reading)
    method = fit_warmup(method, labelled) if warmup is None else method
    if method.learner.reads_tails:
        labelled = with_embeddings(labelled, model_name(embed), progress=False)
    with progress_bar(labelled.name, labelled.estimated_rows, progress) as advance:
        return run_method(method, labelled, window, keep_rows, advance)


def fit_warmup(method: Method, stream: Stream) -> Method:
    """The method with a warm-up that leaves most of a short stream to be scored."""
    enough, rows = ROWS_PER_WARMUP_ROW * method.warmup, 0
    with closing(stream.parts()) as parts:
        for part in parts:
            if (rows := rows + int(np.count_nonzero(~np.isnan(part.block[:, -1])))) >= enough:
                return method
    return replace(method, warmup=rows // ROWS_PER_WARMUP_ROW)


def run_method(
    method: Method,
    stream: Stream,
    window: int = WINDOW,
    keep_rows: bool = False,
    advance: Callable[[int], None] = lambda rows: None,
) -> Result:
    """One evaluation. `advance` hears of the rows done, many times a second."""
    require_whole("window", window, 1, 100_000_000)
    started, cpu_started = time.perf_counter(), time.thread_time()
    inputs, target = Inputs(stream, method.learner), stream.columns[-1]
    method = method.finding_among(target.categories)
    strategy_name, sizes = method.strategy.name, sizes_of(inputs.columns)
    if method.strategy.counts_clusters:
        warmup_rows = _first_labelled(inputs, method.warmup)
        method = method.with_clusters(count_clusters(sizes, warmup_rows, method.seed))
    classifier, header = method.build(target.categories), java_header(sizes, inputs.has_tails)
    buffer, labels = SharedBuffer(), []
    guests, show_guests = _guests(method, inputs, target.categories)
    with java_errors(f"{method.learner.name} failed on {stream.name}: "):
        run = java_class("pyaclmoa.bridge.BlockEvaluation")(
            classifier, header, method.warmup, method.seed, guests, window, keep_rows
        )
        run.evaluation().addLabelNoise(method.label_noise)
        with cheap_collections() as spare_the_collector, closing(inputs.blocks()) as blocks:
            for rows, for_java in blocks:
                show_guests(rows)
                shared = buffer.holding(for_java)
                while run.advance(shared):
                    advance(0)
                advance(len(rows.block))
                spare_the_collector()
                if keep_rows:
                    labels.append(rows.block[:, -1].copy())
    evaluation, scores = run.evaluation(), run.scores()
    with java_errors(f"{stream.name}: "):
        evaluation.finish()

    def by_class(values: Any) -> dict[Any, Any]:
        return dict(zip(target.categories, np.array(values).tolist(), strict=False))

    return Result(
        stream=stream.name,
        strategy=strategy_name,
        learner=method.learner.name,
        budget=method.budget,
        seed=method.seed,
        label_delay=method.label_delay,
        round_size=method.round_size,
        label_noise=method.label_noise,
        find=method.goal.find,
        balanced=method.goal.balanced,
        quota=method.goal.quota,
        n_clusters=method.strategy.clusters,
        accuracy=float(scores.accuracy()),
        balanced_accuracy=float(scores.balancedAccuracy()),
        kappa=float(scores.kappa()),
        kappa_t=float(scores.kappaTemporal()),
        kappa_m=float(scores.kappaMajority()),
        macro_f1=float(scores.macroF1()),
        g_mean=float(scores.geometricMean()),
        rows_scored=int(scores.rows()),
        rows_skipped=int(evaluation.rowsSkipped()),
        labels_used=int(scores.labels()),
        warmup_labels=int(evaluation.warmupLabels()),
        drifts=int(evaluation.drifts()),
        seconds=time.perf_counter() - started,
        cpu_seconds=time.thread_time() - cpu_started,
        moa_command=_moa_task(method, stream, inputs.has_sparse),
        recall=by_class(scores.recall()),
        precision=by_class(scores.precision()),
        f1=by_class(scores.f1()),
        rows_by_class=by_class(scores.rowsByClass()),
        labels_by_class=by_class(run.labelsByClass()),
        _columns=tuple(column.name for column in stream.columns if column.role == "learnt"),
        _texts=tuple(inputs.texts),
        _shown=tuple(stream.shown),
        _java=str(java_class("java.lang.System").getProperty("java.version")),
        curve_columns={str(name): np.array(points) for name, points in run.curve().items()},
        _rows=_scored_rows(run, target, labels, method.warmup) if keep_rows else None,
    )


def _guests(
    method: Method, inputs: Inputs, classes: Sequence[Any]
) -> tuple[Any, Callable[[Part], None]]:
    """The Java `Guests`, and what shows them each block before the engine gets it."""
    if not method.has_guests:
        return no_guests(), lambda rows: None
    from pyaclmoa.methods.guests.hosting import evaluation_guests
    from pyaclmoa.methods.guests.rows import Window

    # A row may wait for its batch, its round, its delay and the end of another round.
    window, needed = Window(), LARGEST_BATCH + method.label_delay + 2 * method.round_size
    guests = evaluation_guests(method, window, classes)
    return guests, lambda rows: window.add(inputs.for_guests(rows), needed)


def _moa_task(method: Method, stream: Stream, keeps_sparse: bool) -> str | None:
    if method.has_guests or not stream.moa_command:
        return None
    noise = f" -z {method.label_noise}" if method.label_noise else ""
    source = f"{stream.moa_command}{' -s' * keeps_sparse}"
    return (
        f"EvaluateACLStream -l ({method.moa_command}) -s ({source}) "
        f"-i {stream.limit or -1} -n {method.warmup} -r {method.seed}{noise}"
    )


def _first_labelled(inputs: Inputs, count: int) -> Block:
    rows = np.empty((0, len(inputs.columns)))
    with closing(inputs.blocks()) as blocks:
        for (block, *_), _ in blocks:
            rows = np.concatenate([rows, block[~np.isnan(block[:, -1])]])
            if len(rows) >= count:
                break
    return rows[:count]


def _scored_rows(run: Any, target: Column, labels: Sequence[Block], warmup: int) -> "pd.DataFrame":
    import pandas as pd

    label = np.concatenate(labels)
    scored = np.flatnonzero(~np.isnan(label))[warmup:]
    queried = np.zeros(len(scored), dtype=bool)
    queried[np.array(run.queriedRows(), dtype=int)] = True
    columns = {
        "label": target.decode(label[scored]),
        "prediction": target.decode(np.array(run.predictions(), dtype=float)),
        "queried": queried,
    }
    probabilities = np.array(run.probabilities()).reshape(len(scored), -1).T
    columns |= {
        f"probability_{c}": p for c, p in zip(target.categories, probabilities, strict=True)
    }
    return pd.DataFrame(columns, index=pd.Index(scored, name="row"))
