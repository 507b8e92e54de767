"""Rows as they leave the service: as JSON, as cards for a page, or as CSV."""

import io
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd
from pydantic import BaseModel

from pyaclmoa.live.frames import plain_rows, rows_frame, whole_if_exact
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


def requests(frame: pd.DataFrame) -> list[dict[str, Any]]:
    names, ids = [REQUEST_ID, *frame.columns], frame.index.tolist()
    rows = zip(ids, plain_rows(frame), strict=True)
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
        for id, row in zip(ids, plain_rows(frame), strict=True)
    ]


def text(value: Any) -> str | None:
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return None if value is None or value != value else str(whole_if_exact(value))


def as_csv(rows: Iterable[Sequence[Any]]) -> bytes:
    write_rows(out := io.StringIO(), rows)
    return out.getvalue().encode(errors="replace")
