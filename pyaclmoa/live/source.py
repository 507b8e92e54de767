"""The rows given to a live call, whatever form they come in."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from pyaclmoa.live.project import Project
from pyaclmoa.streams import ReadOptions, Stream
from pyaclmoa.streams.formats.dicts import dicts_table
from pyaclmoa.streams.reading import Reading, spelt_as
from pyaclmoa.streams.sources import file_of, open_table
from pyaclmoa.streams.stream import blaming


class Source:
    """Rows as a user gave them, opened and not yet typed."""

    def __init__(self, rows: Any, options: ReadOptions) -> None:
        self.reading = Reading().refined(**options)
        if isinstance(rows, Stream) and rows.origin:
            self.reading = self.reading.refined(show=rows.origin[1].show, text=rows.origin[1].text)
        rows = rows.to_dict() if isinstance(rows, pd.Series) else rows
        rows = [rows] if isinstance(rows, Mapping) else rows
        is_frame = isinstance(rows, pd.DataFrame)
        if is_frame and len(set(map(str, rows.columns))) < rows.shape[1]:
            raise ValueError("Two columns have the same name: rename one of them.")
        self.index: pd.Index[Any] | None = rows.index[: self.reading.limit] if is_frame else None
        self.file = file_of(rows)
        are_dicts = isinstance(rows, list) and all(isinstance(row, Mapping) for row in rows)
        self._dicts = rows if are_dicts else None
        self._rows = self.file or rows
        if not are_dicts:
            self.table = open_table(self._rows, self.reading, fold_sparse=True)

    def open(self, project: Project, fill: bool = True) -> bool:
        """Make the table ready, and tell whether it has rows."""
        if self._dicts is not None:
            expected = [project.schema.fields[place].name for place in project.schema.learnt]
            self.table = dicts_table(self._dicts, expected if fill else ())
        else:
            if self.table.folds_sparse and project.has_started and not project.schema.sparse:
                self.table = open_table(self._rows, self.reading)  # The project began dense.
            self._match_names(project)
        return self.count_rows(most=1) > 0

    def _match_names(self, project: Project) -> None:
        """Column names may come in another case than the project's, or than the options'."""
        ours = {*project.schema.places, *filter(None, [project.options.id])}
        if (names := spelt_as(self.table.names, ours)) != self.table.names:
            self.table = replace(self.table, names=names)
        self.reading = self.reading.matched(self.table.names)

    def count_rows(self, most: int | None = None) -> int:
        if self.index is not None:
            return len(self.index)
        if self._dicts is not None:
            return len(self._dicts[: self.reading.limit])
        with blaming(self.table.label):
            batches = self.table.batches([0], most or self.reading.limit)
            return sum(len(batch.numbers) for batch in batches)

    def digest(self, *more: object) -> str | None:
        """What tells this file from any other. Rows that are not in a file have no such mark."""
        if self.file is None:
            return None
        with self.file.path.open("rb") as data:
            digest = hashlib.file_digest(data, "sha256")
        digest.update(ascii((self.reading.limit, *more)).encode())
        return digest.hexdigest()
