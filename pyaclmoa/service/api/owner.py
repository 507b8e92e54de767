"""The calls of the owner's page: settings, activity and review."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from pyaclmoa.live import answers, teaching
from pyaclmoa.live.options import MOST_ROWS
from pyaclmoa.live.store.records import Upload
from pyaclmoa.service import overview, settings
from pyaclmoa.service.desk import Short
from pyaclmoa.service.handle import Handle
from pyaclmoa.service.hub import Hub, Served, labelling_token
from pyaclmoa.service.overview import Activity, Case
from pyaclmoa.service.settings import Body, Name, Settings

router = APIRouter(tags=["Owner"])


class Column(BaseModel):
    name: str
    role: str
    kind: str | None


class UploadedFile(BaseModel):
    name: str
    time: int
    rows: int
    unread: int


class Summary(BaseModel):
    name: str
    settings: Settings
    columns: list[Column]
    files: list[UploadedFile]
    labelling_token: str
    notes: list[str]


class ColumnChange(Body):
    add: list[Name] = []
    show: list[Name] = []
    drop: list[Name] = []


class Respelling(Body):
    old: Name
    new: Name


class Verdict(Body):
    row: Annotated[int, Field(gt=-MOST_ROWS, lt=MOST_ROWS)]
    label: Name
    by: Short = "owner"


@router.get("/project")
async def summary(hub: Served) -> Summary:
    """The project's settings, columns and files."""
    return await hub.desk.handle.run(_summary, hub)


@router.patch("/settings")
async def change_settings(hub: Served, new: Settings) -> Summary:
    """Change the settings, from the next row on."""
    await hub.desk.handle.run(_change_settings, new)
    return await summary(hub)


@router.patch("/columns")
async def change_columns(hub: Served, change: ColumnChange) -> Summary:
    """Learn from columns, only show them, or drop them. Every label is kept."""
    await hub.desk.handle.run(Handle.change_columns, **change.model_dump())
    return await summary(hub)


@router.post("/respell")
async def respell(hub: Served, names: Respelling) -> Summary:
    """Rename a class, or merge it into another."""
    await hub.desk.handle.run(Handle.respell, names.old, names.new, by="owner")
    return await summary(hub)


@router.post("/labelling-token")
async def renew_labelling_token(hub: Served) -> Summary:
    """Make a new labelling link. The old one stops working."""
    hub.labelling_token = await hub.desk.handle.run(labelling_token, renew=True)
    return await summary(hub)


@router.get("/activity")
async def activity(hub: Served) -> Activity:
    """The estimated accuracy over time, and who labelled how many."""
    return await hub.reader.run(hub.overview.activity)


@router.get("/doubts")
async def doubts(hub: Served) -> list[Case]:
    """The labels that the model most doubts."""
    return await hub.reader.run(overview.doubted)


@router.get("/disagreements")
async def disagreements(hub: Served) -> list[Case]:
    """The latest rows on which labellers differ."""
    return await hub.reader.run(hub.overview.disagreements)


@router.post("/review", status_code=204)
async def review(hub: Served, verdict: Verdict) -> None:
    """Confirm or correct a label. It is then neither doubted nor disputed."""
    await hub.desk.handle.run(_review, verdict)


def _summary(handle: Handle, hub: Hub) -> Summary:
    with handle.call(write=False) as project:
        first_unread = project.progress.filed_rows_observed
        return Summary(
            name=hub.path.name,
            settings=settings.current(project),
            columns=[Column(name=f.name, role=f.role, kind=f.kind) for f in project.schema.fields],
            files=[
                UploadedFile(
                    name=file.name,
                    time=file.time,
                    rows=file.end_row - file.first_row,
                    unread=max(0, file.end_row - max(file.first_row, first_unread)),
                )
                for file in project.tables.select(Upload, "ORDER BY time")
            ],
            labelling_token=hub.labelling_token,
            notes=list(hub.shared.notes),
        )


def _change_settings(handle: Handle, new: Settings) -> None:
    with handle.call(write=True) as project:
        settings.change(project, new)


def _review(handle: Handle, verdict: Verdict) -> None:
    if (label := answers.as_label(verdict.label)) is None:
        raise ValueError(f"{verdict.label!r} stands for a missing label: give a class.")
    with handle.call(write=True) as project:
        teaching.review(project, verdict.row, label, verdict.by)
