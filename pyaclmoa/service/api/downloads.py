"""Labels and predictions as CSV. They are read a part at a time, so others' calls go on."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

import pandas as pd
from fastapi import APIRouter
from fastapi.responses import Response, StreamingResponse

from pyaclmoa.live import filing
from pyaclmoa.live.frames import plain_rows, rows_frame
from pyaclmoa.live.schema import LABEL
from pyaclmoa.live.store.records import FiledRow, Label
from pyaclmoa.service import rows
from pyaclmoa.service.handle import Handle
from pyaclmoa.service.hub import Served
from pyaclmoa.service.preview import FileReading
from pyaclmoa.service.staging import Staging

ROWS_AT_ONCE = 1000
BYTE_ORDER_MARK = "\N{BYTE ORDER MARK}".encode()  # Without it, Excel does not read UTF-8.

Part = tuple[pd.DataFrame, int | None]
"""Some rows, and where the next ones start if there may be any."""


class Csv(StreamingResponse):
    media_type = "text/csv"


router = APIRouter(tags=["Downloads"], default_response_class=Csv)


@router.get("/labels.csv")
async def labels(hub: Served) -> Response:
    """Every labelled row, as `pyaclmoa labels` prints them."""
    return await _streamed(lambda start: hub.reader.run(_labels, start))


@router.get("/predictions.csv")
async def predictions(hub: Served) -> Response:
    """The rows of the uploaded files, with today's prediction and any label that people gave."""
    return await _streamed(lambda start: hub.keeper.run(_predictions, start))


@router.post("/files/{file}/predictions.csv")
async def predictions_for_file(hub: Served, file: str, reading: FileReading) -> Response:
    """A prediction for each row of a file, as `pyaclmoa predict` prints them."""
    table = await hub.keeper.run(_predict_file, hub.staging, file, reading)

    def part(_: Handle, start: int) -> Part:
        end = start + ROWS_AT_ONCE
        return table[start:end], end if end < len(table) else None

    return await _streamed(lambda start: hub.reader.run(part, start))


async def _streamed(read: Callable[[int], Awaitable[Part]]) -> Response:
    first, following = await read(0)  # A refusal must come before the reply begins.

    async def parts(start: int | None) -> AsyncIterator[bytes]:
        yield BYTE_ORDER_MARK + rows.as_csv([list(first.columns), *plain_rows(first)])
        while start is not None:
            frame, start = await read(start)
            if list(frame.columns) != list(first.columns):
                raise ValueError("The columns changed during a download, so it was cut off.")
            yield rows.as_csv(plain_rows(frame))

    return Csv(parts(following))


def _labels(handle: Handle, start: int) -> Part:
    with handle.call(write=False) as project:
        clause = "WHERE position >= ? ORDER BY position LIMIT ?"
        found = project.tables.select(Label, clause, start, ROWS_AT_ONCE)
        kept = project.rows([label.row for label in found])
    frame = rows_frame(project.schema.fields, kept)
    frame[LABEL] = _objects([project.classes.names[label.class_code] for label in found])
    return frame.reset_index(), found[-1].position + 1 if found else None


def _predictions(handle: Handle, start: int) -> Part:
    with handle.call(write=False) as project:
        found = project.tables.select(
            FiledRow, "WHERE id >= ? ORDER BY id LIMIT ?", start, ROWS_AT_ONCE
        )
        ids = [row.row for row in found if row.row is not None]
        labels = project.tables.among(Label, "row", ids)
    given = {label.row: project.classes.names[label.class_code] for label in labels}
    frame = filing.frame_of(project, found)
    predicted = handle.predict_table(frame).round({"probability": 4})
    predicted[LABEL] = _objects([None if row.row is None else given.get(row.row) for row in found])
    return pd.concat([frame, predicted], axis=1), found[-1].id + 1 if found else None


def _predict_file(handle: Handle, staging: Staging, id: str, reading: FileReading) -> pd.DataFrame:
    table = handle.predict_table(staging.open(id), **reading.options()).round({"probability": 4})
    return table.reset_index(drop=table.index.name is None)


def _objects(labels: list[Any]) -> Any:
    return pd.array(labels, object)
