"""The web application: its calls, its pages and its refusals."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, ValidationError

from pyaclmoa import __version__
from pyaclmoa.methods.guests.blame import users_traceback
from pyaclmoa.service.api import downloads, files, labelling, owner, pipeline
from pyaclmoa.service.guard import LARGEST_BODY, LARGEST_FILE, MEGABYTE, Guard
from pyaclmoa.service.hub import Hub
from pyaclmoa.streams.reading import quote

PAGES = Path(__file__).with_name("pages")
DESCRIPTION = f"""Rows flow in, and people label those that are worth it. A call that is refused
changes nothing. A body may have {LARGEST_BODY // MEGABYTE} MB, and a file
{LARGEST_FILE // MEGABYTE} MB."""


class Refusal(BaseModel):
    detail: str


_REFUSALS = {
    401: "The token is missing or wrong",
    403: "The labelling token, or another site's page, may not make this call",
    413: "The body is too large",
    422: "The input is refused",
    503: "The store cannot be used just now",
}


def make_app(hub: Hub) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        tending = asyncio.create_task(hub.keeper.tend())
        yield
        tending.cancel()
        hub.staging.close()  # After a SIGTERM, nothing else will run.

    # FastAPI's own pages of documentation would load scripts from elsewhere.
    app = FastAPI(
        title="pyaclmoa",
        version=__version__,
        description=DESCRIPTION,
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
    )
    app.state.hub = hub
    app.add_middleware(Guard, hub)
    api = APIRouter(
        prefix="/api",
        dependencies=[Depends(HTTPBearer())],  # This describes what the guard has checked.
        responses={code: {"model": Refusal, "description": why} for code, why in _REFUSALS.items()},
    )
    for module in (pipeline, labelling, owner, files, downloads):
        api.include_router(module.router)
    app.include_router(api)
    app.mount("/pages", StaticFiles(directory=PAGES))
    app.add_route("/", lambda _: FileResponse(PAGES / "owner.html"), include_in_schema=False)
    app.add_route("/label", lambda _: FileResponse(PAGES / "label.html"), include_in_schema=False)
    for kind in (RequestValidationError, ValueError, OSError):
        app.add_exception_handler(kind, _refuse)
    return app


async def _refuse(_: Request, error: Exception) -> JSONResponse:
    if users_traceback(error):  # The owner's own learner or strategy failed, and not the input.
        raise error
    is_shape = isinstance(error, RequestValidationError | ValidationError)
    detail = _worded(error.errors()[0]) if is_shape else str(error)  # type: ignore[attr-defined]
    return JSONResponse({"detail": detail}, 503 if isinstance(error, OSError) else 422)


def _worded(error: Any) -> str:
    if error["type"] == "json_invalid":
        return f"The body is not JSON ({error['ctx']['error']}): correct it."
    steps = [step for step in error["loc"] if step not in ("body", "query", "path", "header")]
    place = ", ".join(f"row {s}" if isinstance(s, int) else quote(s) for s in steps[:2])
    value = "" if error["type"] == "missing" else f" is {quote(error['input'])}"
    return f"{place[:1].upper() + place[1:] or 'The body'}{value}: {error['msg'].lower()}."
