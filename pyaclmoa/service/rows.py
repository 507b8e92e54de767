"""Rows as they leave the service: as JSON, as cards for a page, or as CSV."""

import io
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd
from pydantic import BaseModel

from pyaclmoa.live.frames import rows_frame
from pyaclmoa.live.intake import LARGEST_EXACT
from pyaclmoa.live.project import Project
from pyaclmoa.live.schema import REQUEST_ID
from pyaclmoa.spreadsheet import write_rows


class Cell(BaseModel):
    """Its value is text, as JavaScript would round a long number."""

    column: str
    role: str
    kind: str | None
    value: str | None


class Card(BaseModel):
    """A row as a page shows it."""

    request_id: int
    cells: list[Cell]
    guess: str | None = None


def values(frame: pd.DataFrame) -> list[list[Any]]:
    return [list(map(_plain, row)) for row in frame.to_numpy(object).tolist()]


def requests(frame: pd.DataFrame) -> list[dict[str, Any]]:
    names, ids = [REQUEST_ID, *frame.columns], frame.index.tolist()
    rows = zip(ids, values(frame), strict=True)
    return [dict(zip(names, [id, *row], strict=True)) for id, row in rows]


def cards(project: Project, ids: list[int]) -> list[Card]:
    schema = project.schema
    frame = rows_frame(schema.fields, project.rows(ids))
    fields = [schema.fields[schema.places[name]] for name in frame.columns]
    return [
        Card(
            request_id=id,
            cells=[
                Cell(column=field.name, role=field.role, kind=field.kind, value=text(value))
                for field, value in zip(fields, row, strict=True)
            ],
        )
        for id, row in zip(ids, values(frame), strict=True)
    ]


def text(value: Any) -> str | None:
    return None if (value := _plain(value)) is None else str(value)


def as_csv(rows: Iterable[Sequence[Any]]) -> bytes:
    write_rows(out := io.StringIO(), rows)
    return out.getvalue().encode(errors="replace")


def _plain(cell: Any) -> Any:
    if isinstance(cell, float):
        is_whole = cell.is_integer() and abs(cell) < LARGEST_EXACT
        return int(cell) if is_whole else cell if cell == cell else None
    if isinstance(cell, pd.Timestamp):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return None if cell is pd.NaT or cell is pd.NA else cell
