"""The file that `pyaclmoa clusters` reads, and the one that it writes."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyaclmoa.lhmm import LHMMClustering
from pyaclmoa.lhmm.tables.features import Features, nothing_to_cluster, prepare
from pyaclmoa.spreadsheet import write_rows
from pyaclmoa.streams import Stream, read
from pyaclmoa.streams.reading import Reading, column_names, spelt_as
from pyaclmoa.streams.sources import file_of, open_table

OUT_COLUMNS = ["cluster", "probability"]


def check_outputs(file: str, *outputs: Path | None) -> None:
    for path in filter(None, outputs):
        if path.resolve() == Path(file).resolve():
            raise ValueError(f"{path} is the file being read: write to another.")
        if not path.parent.is_dir():
            raise OSError(f"cannot write {path}: there is no folder {path.parent}. Create it.")


class ClusterInput:
    """A table made ready to cluster. Its rows are numbered from 1.

    Attributes:
        left_out: Why each column that is not clustered was left out.
        n_blank: The rows with nothing to cluster, which get no cluster.
    """

    def __init__(
        self, file: str, reading: dict[str, Any], ordered: bool, embed: str | None
    ) -> None:
        self.source = file_of(file) or file  # Standard input can be opened only once.
        self.reading = Reading().refined(**reading)
        stream = read(self.source, **reading)
        table = stream.to_frame()
        table.index += 1
        self.names, self.n_read = list(table.columns), len(table)
        # Years and other counts of the rows are ids to `read`, but may be the clock of a series.
        counts = list(table.select_dtypes(float)) if ordered else []
        set_aside = {name: "identifier" for name in stream.shown if name not in counts}
        set_aside |= dict.fromkeys(class_column(stream, self.reading), "class")
        for name in set_aside:
            del table[name]  # Unlike `drop`, it copies nothing.
        if table.columns.empty:
            raise nothing_to_cluster(set_aside)
        features = Features(table, ordered, embed, stream.names_of("text"))
        self.prepared = prepare(without_blanks(table, features), features)
        self.left_out = set_aside | {str(n): why for n, why in features.left_out.items()}
        self.n_blank = len(table) - len(self.prepared.table)

    def write(self, path: Path, model: LHMMClustering) -> None:
        """A line for each row of the file, blank ones too, so that the two stay side by side."""
        keys = [n for n in self.names if self.left_out.get(n) in ("identifier", "time")]
        table = open_table(self.source, self.reading)
        places = np.arange(self.n_read)
        batches = table.batches([0], self.n_read)
        if numbered := [batch.places for batch in batches if batch.places is not None]:
            places = np.concatenate(numbered)
        lines = np.full((places[-1] + 1, len(keys) + 2), None)
        for j, cells in enumerate(table.columns(keys, self.n_read) if keys else []):
            lines[places, j] = cells
        clustered = places[self.prepared.table.index - 1]
        lines[clustered, -2] = model.labels_
        lines[clustered, -1] = model.predict_proba(self.prepared).max(axis=1).round(3)
        with path.open("w", encoding="utf-8", newline="") as file:
            write_rows(file, [column_names(keys + OUT_COLUMNS)[:-2] + OUT_COLUMNS])
            write_rows(file, lines)


def class_column(stream: Stream, reading: Reading) -> list[str]:
    """The column that holds the answer, if one does."""
    names = [column.name for column in stream.columns]
    if target := reading.target or stream.class_name:
        return spelt_as([target], names)
    vouched_for = spelt_as(reading.nominal, names)
    return [name for name in names if name.strip().lower() == "class" and name not in vouched_for]


def without_blanks(table: pd.DataFrame, features: Features) -> pd.DataFrame:
    """The rows that have something to cluster. A blank flag is an answer, and no gap."""
    if not features.kinds or features.names_of("flag"):
        return table
    has_values = np.logical_or.reduce([table[name].notna() for name in features.kinds])
    return table if has_values.all() else table.loc[has_values]
