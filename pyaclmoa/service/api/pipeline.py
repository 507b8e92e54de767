"""The calls of a pipeline: rows in, predictions and requests out, and labels from elsewhere."""

import hashlib
from typing import Annotated, Any

from fastapi import APIRouter, Header, Query, Request
from pydantic import BaseModel, Field

from pyaclmoa.checks import LARGEST_INT
from pyaclmoa.live import Status, Taught, asking, receipts
from pyaclmoa.live.frames import rows_frame
from pyaclmoa.live.intake import Intake
from pyaclmoa.live.options import MOST_ROWS
from pyaclmoa.live.source import Source
from pyaclmoa.live.store.records import Pending
from pyaclmoa.service import rows
from pyaclmoa.service.bodies import ANSWERS, Answer, described, rows_in
from pyaclmoa.service.handle import Handle
from pyaclmoa.service.hub import Served

router = APIRouter(tags=["Pipeline"])

_TAKES_ROWS = described(dict[str, Any], {"subject": "My parcel has not come", "items": 2})
_TAKES_ANSWERS = described(Answer, {"request_id": 0, "label": "delivery"})


class Observed(BaseModel):
    predictions: list[Any] = Field(description="A class for each row; null before any label.")
    requests: list[dict[str, Any]] = Field(description="The rows to label, with `request_id`.")
    repeats: int = Field(description="The rows that had come before, and were only predicted.")
    notes: list[str]


class Predicted(BaseModel):
    predictions: list[Any]
    probabilities: list[dict[str, float]] = Field(description="For each row, by class.")


class Requests(BaseModel):
    requests: list[dict[str, Any]]
    total: int
    next: int | None = Field(description="Give it as `after` for the next page.")


@router.post("/rows", openapi_extra=_TAKES_ROWS)
async def observe(
    hub: Served,
    request: Request,
    quota: Annotated[int | None, Query(ge=0, le=LARGEST_INT)] = None,
    idempotency_key: Annotated[str, Header()] = "",
) -> Observed:
    """Predict the stream's next rows, and choose those to label.

    The same body with the same `Idempotency-Key`, or again with none, counts once in 24 hours.
    """
    return await hub.keeper.run(_observe, await request.body(), idempotency_key, quota)


@router.post("/labels", openapi_extra=_TAKES_ANSWERS)
async def teach(
    hub: Served,
    request: Request,
    by: Annotated[str | None, Query(max_length=100)] = None,
    add_classes: bool = False,
) -> Taught:
    """Learn the labels of requests. Each has `label`, and `request_id` or the project's key."""
    return await hub.desk.handle.run(_teach, await request.body(), by, add_classes)


@router.post("/predict", openapi_extra=_TAKES_ROWS)
async def predict(hub: Served, request: Request) -> Predicted:
    """Predict rows by themselves. It changes nothing."""
    return await hub.keeper.run(_predict, await request.body())


@router.get("/requests")
async def pending(
    hub: Served,
    after: Annotated[int, Query(ge=-1, lt=MOST_ROWS)] = -1,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> Requests:
    """The requests that await a label, by rising id."""
    return await hub.desk.handle.run(_pending, after, limit)


@router.get("/status")
async def status(hub: Served) -> Status:
    """Where the project stands, and how accurate it is."""
    return await hub.keeper.run(Handle.status)


def _observe(handle: Handle, body: bytes, key: str, quota: int | None) -> Observed:
    mark = hashlib.sha256(ascii((key, quota)).encode() + body).hexdigest()
    with rows_in(body, handle) as given, handle.call(write=True) as project:
        if (receipt := receipts.find(project, mark)) and (source := Source(given, {})).open(
            project
        ):
            intake = Intake(project, source, write=True, need_key=True)
            step = asking.observe_again(project, handle.model, intake, receipt, None)
        else:
            first_row = project.progress.rows_seen
            step = handle.observe(given, quota=quota)
            if project.progress.rows_seen > first_row:
                receipts.write(project, mark, first_row, project.progress.rows_seen)
    return Observed(
        predictions=step.predictions.tolist(),
        requests=rows.requests(step.requests),
        repeats=step.repeats,
        notes=handle.notes,
    )


def _teach(handle: Handle, body: bytes, by: str | None, add_classes: bool) -> Taught:
    with rows_in(body, handle, ANSWERS) as answers:
        return handle.teach(answers, by=by, add_classes=add_classes)


def _predict(handle: Handle, body: bytes) -> Predicted:
    with rows_in(body, handle) as given:
        predictions, probabilities = handle.predict_both(given)
    names = list(map(str, probabilities.columns))
    return Predicted(
        predictions=predictions.tolist(),
        probabilities=[
            {name: share for name, share in zip(names, row, strict=True) if share == share}
            for row in probabilities.to_numpy().tolist()
        ],
    )


def _pending(handle: Handle, after: int, limit: int) -> Requests:
    with handle.call(write=False) as project:
        clause = "WHERE row > ? AND +asked_at_row > ? ORDER BY row LIMIT ?"
        found = project.tables.select(Pending, clause, after, project.deadline, limit + 1)
        ids = [pending.row for pending in found[:limit]]
        return Requests(
            requests=rows.requests(rows_frame(project.schema.fields, project.rows(ids))),
            total=project.count_unanswered(expired=False),
            next=ids[-1] if len(found) > limit else None,
        )
