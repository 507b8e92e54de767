"""The spreadsheet loop: `ask`, `teach`, `learn`, `predict`, `status` and `labels`."""

import json
from collections.abc import MutableSequence
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from click import argument, command, option

from pyaclmoa.cli import options
from pyaclmoa.cli.printing import csv_printer, print_csv, print_facts, print_note

if TYPE_CHECKING:
    import pandas as pd

    from pyaclmoa.live import Status, Taught
    from pyaclmoa.live.streaming import StreamingLearner

ROWS_NAMED = 10

add_classes = option(
    "--add-classes", is_flag=True, help="Take labels outside the declared classes."
)
key = option(
    "--id", metavar="COL", help="A column of unique keys, so that no row is paid for twice."
)


@command()
@options.store
@argument("file", required=False)
@key
@option(
    "--strategy",
    metavar="S",
    help="paced (the default), aclstream, batch-random, full or MODULE:FUNCTION.",
)
@options.learner
@option("--budget", type=float, metavar="B", help="The fraction of rows to label (0.1).")
@option("--warmup", type=int, metavar="N", help="The first N rows are all asked for (500).")
@option("--seed", type=int, metavar="N", help="Seeds the strategy and the learner (1).")
@option("--max-labels", type=int, metavar="N", help="The most requests ever.")
@option("--expire-after", type=int, metavar="N", help="Rows until a request expires.")
@option("--classes", metavar="A,B", help="The classes that may be taught.")
@options.batches
@options.goal
@options.embed
@option(
    "--probabilities",
    metavar="FILE",
    help="Choose for a model elsewhere: its probabilities for these rows, a column for each class.",
)
@option("--predictions", type=Path, metavar="FILE", help="Write the rows' predictions there.")
@option("--flush", is_flag=True, help="Decide now on a part-filled batch.")
@options.columns
@options.text
def ask(
    db: Path,
    file: str | None,
    strategy: str | None,
    classes: str | None,
    batch_size: int | None,
    clusters: int | str | None,
    probabilities: str | None,
    predictions: Path | None,
    flush: bool,
    **settings: Any,
) -> None:
    """Observe FILE's rows, and print those to label as CSV.

    DB is the project's store. It is created if need be and keeps its options, so later calls can
    leave them out. With no FILE, all pending rows are printed.
    """
    from pyaclmoa.live.streaming import StreamingLearner
    from pyaclmoa.methods import strategy_with

    reading = options.take_reading(settings)
    if strategy or batch_size is not None or clusters is not None:
        tuning = {"batch_size": batch_size, "n_clusters": clusters}
        settings["strategy"] = strategy_with(options.method_named(strategy), **tuning)
    known = classes.split(",") if classes else ()
    inputs = [Path(path).resolve() for path in (db, file, probabilities) if path]
    if predictions and predictions.resolve() in inputs:
        raise ValueError(f"--predictions would overwrite {predictions}: name another file.")
    ids: MutableSequence[int] = []
    with (
        StreamingLearner(db if file else _existing(db), classes=known, **settings) as project,
        csv_printer(predictions) if predictions else nullcontext() as save,
    ):
        hear, repeats = save and (lambda piece: save(_with_keys(piece))), 0
        if file:
            ids, repeats = project.observe_file(file, hear, probabilities, **reading)
        ids.extend(project.flush().requests.index if flush else ())
        ids, pending = ids if file else project.pending_ids(), project.count_pending()
        with csv_printer() as write:
            for piece in project.requests(ids):
                write(piece.assign(label=None).reset_index())
    if repeats:
        print_note(f"{repeats:,} of these rows had been observed before, and count only once.")
    if pending > len(ids):
        counts = f"{len(ids):,} requests printed, {pending:,} pending in all"
        print_note(f"{counts}: `ask` with no file prints them.")


@command()
@options.store
@argument("file")
@options.labeller
@add_classes
@options.text
def teach(db: Path, file: str, **settings: Any) -> None:
    """Learn the labels filled into what `ask` printed.

    FILE needs the column label, and either request_id or the project's key.
    """
    with opened(db) as project:
        _print_taught(project.teach(file, **settings), project.count_pending())


@command()
@options.store
@argument("file")
@option("--target", metavar="COL", help="The column of labels, if not 'label' or the last.")
@key
@options.embed
@options.labeller
@add_classes
@options.columns
@options.text
def learn(db: Path, file: str, id: str | None, embed: str | None, **settings: Any) -> None:
    """Learn rows whose labels you already have, outside the budget.

    DB is created if need be. These labels count toward the warm-up.
    """
    from pyaclmoa.live.streaming import StreamingLearner

    with StreamingLearner(db, id=id, embed=embed) as project:
        _print_taught(project.learn(file, **settings), project.count_pending())


@command()
@options.store
@argument("file")
@option("--learner", metavar="L", help="MODULE:FACTORY, if the project's learner is in Python.")
@options.text
def predict(db: Path, file: str, learner: str | None, **reading: Any) -> None:
    """Print each row's likeliest class as CSV. Changes nothing."""
    with opened(db, learner=options.method_named(learner)) as project, csv_printer() as write:
        for piece in project.predict_file(file, **reading):
            write(_with_keys(piece.round({"probability": 4})))


@command()
@options.store
@options.as_json
def status(db: Path, as_json: bool) -> None:
    """Show where a project stands."""
    from pyaclmoa.methods import Goal

    with opened(db) as project:
        now = project.status()
    if as_json:
        print(json.dumps(asdict(now)))
        return
    limit = "no max_labels" if now.labels_left is None else f"{now.labels_left:,} under max_labels"
    aim = Goal(now.find, now.balanced, now.quota).worded(now.budget)
    counts = ", ".join(f"{label!r} {count:,}" for label, count in now.class_counts.items())
    in_hand = f"; the budget has {now.labels_available:,} in hand"
    facts = {
        "method": f"{now.strategy} + {now.learner}, {aim}",
        "rows seen": f"{now.rows_seen:,}",
        "labels spent": f"{now.labels_spent:,}",
        "taught": f"{now.labels_taught:,}",
        "pending": f"{now.pending:,}" + f" (and {now.expired:,} expired)" * bool(now.expired),
        "labels left": limit + in_hand * (now.quota is None),
        "classes": counts or "none yet",
        "drifts": now.drifts,
    }
    print_facts(facts | _estimated(now))


@command()
@options.store
def labels(db: Path) -> None:
    """Print every labelled row as CSV."""
    with opened(db) as project:
        print_csv(project.labels.reset_index())


def _with_keys(table: "pd.DataFrame") -> "pd.DataFrame":
    return table.reset_index(drop=table.index.name is None)


def _estimated(now: "Status") -> dict[str, str]:
    def worded(share: float | None, interval: tuple[float, float] | None) -> str:
        if share is None or interval is None:
            return "unknown"
        return "{:.1%} ({:.1%} to {:.1%})".format(share, *interval)

    if now.no_estimate:
        return {"recent accuracy": f"no estimate: {now.no_estimate}"}
    facts = {
        "recent accuracy": f"{worded(now.recent_accuracy, now.recent_accuracy_interval)} on the "
        f"latest {now.recent_rows:,} rows, estimated from {now.recent_labels:,} answers"
        + ", for the model whose probabilities were given"
        * now.model_is_elsewhere
    }
    for name in now.rare_classes:
        recall = worded(now.recent_recall.get(name), now.recent_recall_interval.get(name))
        precision = worded(now.recent_precision.get(name), now.recent_precision_interval.get(name))
        facts[f"class {name!r}"] = f"recall {recall}, precision {precision}"
    if now.accuracy_fell_from is not None:
        facts["alarm"] = (
            f"accuracy has fallen from {now.accuracy_fell_from:.1%}, by more than chance explains"
        )
    return facts


def _print_taught(taught: "Taught", pending: int) -> None:
    from pyaclmoa.streams.reading import listing

    counts = f"{taught.new:,} new, {taught.corrected:,} corrected, {taught.unchanged:,} unchanged"
    print(f"Labels: {counts}; {pending:,} still pending.")
    if taught.new_classes:
        print(f"New classes: {', '.join(map(repr, taught.new_classes))}.")
    if rows := taught.disagreements:
        print(
            f"Another labeller disagrees on {listing(rows, ROWS_NAMED)}. The latest answer counts, "
            "and `history --disagreements` shows both."
        )


def _existing(db: Path) -> Path:
    if not db.is_file():
        raise OSError(f"There is no store at {db}: correct the path, or begin with `ask DB FILE`.")
    return db


def opened(db: Path, **options: Any) -> "StreamingLearner":
    from pyaclmoa.live.streaming import StreamingLearner

    return StreamingLearner(_existing(db), **options)
