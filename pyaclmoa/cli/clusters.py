"""`pyaclmoa clusters`."""

import json
from pathlib import Path
from typing import Any

from click import Choice, IntRange, argument, command, option

from pyaclmoa.cli import options


@command()
@argument("file")
@option("--compact", is_flag=True, help="Split into compact segments, even if no gaps part them.")
@option("--ordered", is_flag=True, help="The rows are in time order.")
@option("--clusters", "n_clusters", type=IntRange(1), metavar="K", help="Force K clusters.")
@options.embed
@option("--out", type=Path, metavar="CSV", help="Write each row's key, cluster and probability.")
@option("--plot", type=Path, metavar="PNG", help="Draw the clusters.")
@option(
    "--method",
    type=Choice(["layered", "paper"]),
    default="layered",
    help="'paper' is the published procedure.",
)
@option("--seed", type=IntRange(0), default=1, metavar="N", help="Seeds the search.")
@options.stream
@options.as_json
def clusters(
    file: str,
    compact: bool,
    ordered: bool,
    n_clusters: int | None,
    embed: str | None,
    out: Path | None,
    plot: Path | None,
    method: Any,
    seed: int,
    as_json: bool,
    **reading: Any,
) -> None:
    """Count the clusters in a table, and say what each one is.

    FILE is a table's file, or - for standard input. The class is left out: the --target
    column, or else one named class, or an ARFF file's last one if it is nominal.
    """
    from pyaclmoa.cli.cluster_files import ClusterInput, check_outputs
    from pyaclmoa.cli.cluster_report import print_report, summary
    from pyaclmoa.lhmm import LHMMClustering

    check_outputs(file, out, plot)
    given = ClusterInput(file, reading, ordered, embed)
    shared: dict[str, Any] = {"ordered": ordered, "random_state": seed}
    model = LHMMClustering(n_clusters, method=method, compact=compact, **shared).fit(given.prepared)
    other = LHMMClustering(compact=not compact, **shared).fit(given.prepared)
    if out:
        given.write(out, model)
    if plot:
        from pyaclmoa.lhmm.tables.figure import draw

        draw(model, given.prepared).savefig(plot)
    result = summary(given, model, other)
    if as_json:
        print(json.dumps(result, default=str))
    else:
        print_report(result, model, other)
