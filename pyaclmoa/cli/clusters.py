"""`pyaclmoa clusters`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from click import Choice, IntRange, argument, command, option

from pyaclmoa.cli import options
from pyaclmoa.cli.printing import print_facts

if TYPE_CHECKING:
    import pandas as pd

COLUMNS_SHOWN = 12


@command()
@argument("file")
@option(
    "--method",
    type=Choice(["layered", "paper"]),
    default="layered",
    help="'paper' is the published procedure.",
)
@option("--ordered", is_flag=True, help="The rows are in time order.")
@option("--clusters", "n_clusters", type=IntRange(1), metavar="K", help="Force K clusters.")
@option("--out", type=Path, metavar="CSV", help="Write each row's cluster.")
@option("--plot", type=Path, metavar="PNG", help="Draw the clusters.")
@option("--seed", type=IntRange(0), default=1, metavar="N", help="Seeds the search.")
@options.stream
@options.as_json
def clusters(
    file: str,
    method: Any,
    ordered: bool,
    n_clusters: int | None,
    out: Path | None,
    plot: Path | None,
    seed: int,
    as_json: bool,
    **reading: Any,
) -> None:
    """Count the clusters in a table.

    FILE is a table's file, or - for standard input. The --target column is left out,
    as is an ARFF file's last one if it is nominal.
    """
    import numpy as np

    from pyaclmoa.lhmm import LHMMClustering
    from pyaclmoa.lhmm.counting.features import features

    _check_outputs(file, out, plot)
    table, set_aside = _read(file, reading)
    found = features(table, np.random.RandomState(seed), set_aside)
    model = LHMMClustering(n_clusters, method=method, ordered=ordered, random_state=seed)
    model.fit(found.rows)

    if out:
        np.savetxt(out, model.labels_, fmt="%d", header="cluster", comments="")
    if plot:
        from pyaclmoa.lhmm.counting.figure import draw

        draw(model, found.rows, found.used).savefig(plot)
    result = {
        "n_clusters": model.n_clusters_,
        "candidates": [candidate._asdict() for candidate in model.candidates_],
        "sizes": np.bincount(model.labels_).tolist(),
        "rows": len(found.rows),
        "columns": found.used,
        "left_out": found.left_out,
        "values_filled": found.n_filled,
    }
    if as_json:
        print(json.dumps(result))
    else:
        print_facts(_describe(result))


def _check_outputs(file: str, *outputs: Path | None) -> None:
    for path in filter(None, outputs):
        if path.resolve() == Path(file).resolve():
            raise ValueError(f"{path} is the file being read: write to another.")
        if not path.parent.is_dir():
            raise OSError(f"cannot write {path}: there is no folder {path.parent}. Create it.")


def _read(file: str, reading: dict[str, Any]) -> tuple["pd.DataFrame", dict[str, str]]:
    """The table without its class, text and ids, and why each of those columns was left out."""
    from pyaclmoa.streams import read
    from pyaclmoa.streams.columns.looks import VALUES_WEIGHED
    from pyaclmoa.streams.reading import spelt_as

    stream = read(file, **reading)
    table, target = stream.to_frame(), reading["target"] or stream.class_name
    left_out = dict.fromkeys(stream.names_of("text"), "text")
    left_out |= dict.fromkeys(stream.shown, "identifier")
    if target is not None:
        left_out[spelt_as([target], list(table.columns))[0]] = "class"
    # An ARFF file's numbers are taken as declared, so the rule for ids has not seen them yet.
    numbers = table[:VALUES_WEIGHED].drop(columns=list(left_out)).select_dtypes(float)
    if len(numbers) and numbers.shape[1]:
        left_out |= dict.fromkeys(read(numbers.assign(**{"": 0.5})).shown, "identifier")
    for name in left_out:
        del table[name]  # Unlike `drop`, it copies nothing.
    return table, left_out


def _describe(result: dict[str, Any]) -> dict[str, object]:
    from pyaclmoa.streams.reading import listing

    facts = {
        "clusters": result["n_clusters"],
        "sizes": ", ".join(map(str, result["sizes"])),
        "candidates": ", ".join(
            "{n_clusters} ({evidence:.1%})".format(**each) for each in result["candidates"]
        ),
        "rows": f"{result['rows']:,}",
        "columns": listing(result["columns"], COLUMNS_SHOWN),
        "left out": ", ".join(f"{name!r} ({why})" for name, why in result["left_out"].items()),
        "filled": result["values_filled"] and f"{result['values_filled']:,} missing values",
    }
    return {name: fact for name, fact in facts.items() if fact}
