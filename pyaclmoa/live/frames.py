"""Kept rows, labels and answers as the DataFrames that users see."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from pyaclmoa.live.project import Project
from pyaclmoa.live.schema import LABEL, REQUEST_ID, features_by_place
from pyaclmoa.live.store.records import Answer, KeptRow, Label
from pyaclmoa.live.vocabulary import plain
from pyaclmoa.streams import Block
from pyaclmoa.streams.columns.schema import Field

LARGEST_EXACT = 1e15


def cells_by_name(fields: Sequence[Field], rows: Sequence[KeptRow]) -> dict[str, list[Any]]:
    """The key, then each column that labellers see. Dates are milliseconds."""
    features = features_by_place(rows)
    columns = [
        list(features[p]) if p < len(features) else [None] * len(rows) for p in range(len(fields))
    ]
    for row, kept in enumerate(rows):
        for place, cell in json.loads(kept.shown_json).items() if kept.shown_json else ():
            columns[int(place)][row] = cell
    keys = {field.name: [row.key for row in rows] for field in fields if field.role == "key"}
    pairs = zip(fields, columns, strict=True)
    return keys | {field.name: cells for field, cells in pairs if field.role in ("learnt", "shown")}


def rows_frame(fields: tuple[Field, ...], rows: Sequence[KeptRow]) -> pd.DataFrame:
    """Kept rows as users gave them, indexed by request id."""
    return _rows_frame(fields, rows) if rows else _empty_frame(fields).copy()


def plain_rows(frame: pd.DataFrame) -> list[list[Any]]:
    """Each row's cells, with None for a missing one, and whole numbers without a fraction."""
    rows = frame.to_numpy(object, copy=True)
    rows[pd.isna(rows)] = None
    return [list(map(whole_if_exact, row)) for row in rows.tolist()]


def whole_if_exact(cell: Any) -> Any:
    is_whole = isinstance(cell, float) and cell.is_integer() and abs(cell) < LARGEST_EXACT
    return int(cell) if is_whole else cell


def labels_frame(project: Project) -> pd.DataFrame:
    labels = project.tables.select(Label, "ORDER BY position")
    frame = rows_frame(project.schema.fields, project.rows([label.row for label in labels]))
    return frame.assign(**{LABEL: [project.classes.names[label.class_code] for label in labels]})


def probabilities_frame(project: Project, opinions: Block, index: Any) -> pd.DataFrame:
    codes = project.classes.in_use()
    return pd.DataFrame(opinions[:, codes], index, [project.classes.names[c] for c in codes])


def history_frame(project: Project, answers: Sequence[Answer]) -> pd.DataFrame:
    ids, names = [answer.row for answer in answers], project.classes.names
    key = project.options.id
    labels = [None if a.class_code is None else names[a.class_code] for a in answers]
    columns: dict[str, Any] = {
        LABEL: np.array(labels, object),
        "by": np.array([answer.labeller for answer in answers], object),
        "time": pd.to_datetime(np.array([a.time for a in answers], "datetime64[ms]"), utc=True),
        "round": np.array([answer.round for answer in answers], int),
        "action": np.array([answer.action for answer in answers], object),
    }
    if key is not None:
        columns = {
            "key" if key in columns else key: [row.key for row in project.rows(ids)]
        } | columns
    return pd.DataFrame(columns, _request_ids(ids))


def _rows_frame(fields: Sequence[Field], rows: Sequence[KeptRow]) -> pd.DataFrame:
    by_name = {field.name: field for field in fields}
    columns = {n: _array(by_name[n], cells) for n, cells in cells_by_name(fields, rows).items()}
    return pd.DataFrame(columns, _request_ids([row.id for row in rows]))


@lru_cache(16)
def _empty_frame(fields: tuple[Field, ...]) -> pd.DataFrame:
    """Most single rows bring no request, and copying a frame is far quicker than making one."""
    return _rows_frame(fields, [])


def _array(field: Field, cells: list[Any]) -> Any:
    is_measure = field.role == "learnt" and field.kind in (None, "numeric")
    if is_measure or field.kind == "date":
        cells = (
            [None if cell in field.missing else cell for cell in cells] if field.missing else cells
        )
        if set(map(type, cells)) <= {float, type(None)}:
            numbers = np.array(cells, float)
            return numbers.astype("datetime64[ms]") if field.kind == "date" else numbers
        cells = [plain(cell) if isinstance(cell, float) else cell for cell in cells]
    return np.fromiter(cells, object, len(cells))


def _request_ids(ids: list[int]) -> "pd.Index[Any]":
    """Rows given to `learn` have no request id."""
    if min(ids, default=0) >= 0:
        return pd.Index(ids, dtype="int64", name=REQUEST_ID)
    return pd.Index([id if id >= 0 else None for id in ids], dtype="Int64", name=REQUEST_ID)
