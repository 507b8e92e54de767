"""The calls for a file that the owner drops in: send it, see how it is read, and add it."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel

from pyaclmoa.live import filing
from pyaclmoa.service import settings
from pyaclmoa.service.api.labelling import ask_from_files
from pyaclmoa.service.handle import Handle
from pyaclmoa.service.hub import Served
from pyaclmoa.service.preview import FileReading, Preview, preview
from pyaclmoa.service.settings import Body, Settings
from pyaclmoa.service.staging import Staging

router = APIRouter(tags=["Files"])

_TAKES_BYTES = {"requestBody": {"required": True, "content": {"application/octet-stream": {}}}}


class Sent(BaseModel):
    file: str


class Addition(Body):
    reading: FileReading = FileReading()
    settings: Settings = Settings()


class Added(BaseModel):
    to_label: int
    labelled: int
    repeats: int
    notes: list[str]


@router.post("/files", openapi_extra=_TAKES_BYTES)
async def send(
    hub: Served, request: Request, name: Annotated[str, Query(min_length=1, max_length=255)]
) -> Sent:
    """Send a file as the body. The project is not changed until the file is added."""
    return Sent(file=await hub.staging.keep(name, request.stream()))


@router.post("/files/{file}/preview")
async def see(hub: Served, file: str, addition: Addition) -> Preview:
    """How the file would be understood as a new project's first rows."""
    key = addition.settings.id
    return await hub.reader.run(lambda _: preview(hub.staging.open(file), addition.reading, key))


@router.post("/files/{file}/add")
async def add(hub: Served, file: str, addition: Addition) -> Added:
    """Apply the settings and keep the file's rows, which join the stream as labellers need them."""
    return await hub.keeper.run(_add, hub.staging, file, addition)


def _add(handle: Handle, staging: Staging, id: str, addition: Addition) -> Added:
    file = staging.open(id)
    source = addition.reading.source(file)
    with handle.call(write=True) as project:
        settings.change(project, addition.settings)
        addition.reading.vouch(project, source)
        filed = filing.add(project, source, file.label)
    added = Added(**filed._asdict(), notes=handle.notes)
    handle.shared.notes.clear()  # The owner has them in the reply.
    if filed.to_label:
        ask_from_files(handle, 1)
    return added
