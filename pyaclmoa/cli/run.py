"""`pyaclmoa run`."""

import json
from typing import TYPE_CHECKING, Any

from click import argument, command, option

from pyaclmoa.cli import options
from pyaclmoa.cli.printing import print_facts

if TYPE_CHECKING:
    from pyaclmoa.streams import Stream

CLASSES_SHOWN = 12


@command()
@argument("stream")
@options.strategy
@options.learner
@option("--budget", type=float, metavar="B", help="The largest fraction of rows to label (0.1).")
@option("--seed", default=1, metavar="N", help="Seeds the strategy and every learner.")
@options.warmup
@option("--label-delay", default=0, metavar="N", help=options.LABEL_DELAY)
@option("--round-size", default=1, metavar="N", help=options.ROUND_SIZE)
@option("--label-noise", default=0.0, metavar="P", help=options.LABEL_NOISE)
@options.goal
@options.embed
@options.batches
@options.stream
@options.as_json
def run(
    stream: str,
    strategy: Any,
    learner: Any,
    batch_size: int | None,
    clusters: int | str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Score one strategy and learner on a labelled stream.

    STREAM is a table's file, - for standard input, 'moa:GENERATOR', capymoa:NAME or demo.
    The default method is paced with rolling.
    """
    from pyaclmoa.evaluation import evaluate
    from pyaclmoa.methods import strategy_with
    from pyaclmoa.streams import read_labelled

    chosen = strategy_with(strategy, batch_size=batch_size, n_clusters=clusters)
    rows = read_labelled(stream, **options.take_reading(settings))
    result = evaluate(rows, chosen, "rolling" if learner is None else learner, **settings)
    if as_json:
        print(json.dumps(result.to_dict()))
    else:
        print_facts(_understood(rows, result.rows_read) | result.describe())


def _understood(stream: "Stream", rows: int) -> dict[str, str]:
    from pyaclmoa.streams.reading import listing

    *features, target = stream.columns
    kinds = [column.kind for column in features if column.role == "learnt"]
    counts = [f"{kinds.count(kind):,} {kind}" for kind in ("numeric", "nominal")]
    counts += [f"{kinds.count(kind):,} {kind}" for kind in ("date", "text") if kind in kinds]
    classes = listing(target.categories, CLASSES_SHOWN)
    return {
        "stream": f"{stream.name}: {rows:,} rows; {', '.join(counts)} columns",
        "class": f"{target.name!r}, with {len(target.categories):,} classes: {classes}",
    }


@command()
@argument("stream", default="demo")
@options.strategy
@options.learner
@options.stream
def check(stream: str, strategy: Any, learner: Any, limit: int | None, **reading: Any) -> None:
    """Run the checks that our own methods pass on yours.

    They use the first 700 rows of STREAM, which is demo unless your method needs certain columns.
    """
    from pyaclmoa.evaluation.checking import ROWS, check_method

    method = ("paced" if strategy is None else strategy, "rolling" if learner is None else learner)
    try:
        print_facts(check_method(*method, stream, limit=limit or ROWS, **reading))
    except AssertionError as failures:
        raise ValueError(str(failures)) from None
