"""The `serve` command."""

import os
from pathlib import Path
from typing import Any

from click import IntRange, command, option

from pyaclmoa.checks import require_extra
from pyaclmoa.cli import live, options


@command()
@options.store
@option("--host", default="127.0.0.1", metavar="H", help="The address to listen on.")
@option("--port", default=8000, type=IntRange(0, 65535), metavar="N", help="0 takes a free one.")
@live.key
@options.strategy
@options.learner
@option("--classes", metavar="A,B", help="The classes that labellers choose from.")
@option("--budget", type=float, metavar="B", help="The fraction of rows to label (0.1).")
@option("--warmup", type=int, metavar="N", help="The first N rows are all asked for (500).")
@options.goal
@options.embed
def serve(db: Path, host: str, port: int, classes: str | None, **settings: Any) -> None:
    """Serve a labelling page for people, and an API for the pipeline.

    DB is created if need be, and the owner's page sets it up. PYACLMOA_TOKEN sets the token of
    that page and of the API; otherwise one is made and printed.
    """
    require_extra("serve", "serve", "fastapi", "uvicorn")
    from pyaclmoa.service.running import run

    settings["classes"] = classes.split(",") if classes else ()
    run(db, host, port, os.environ.get("PYACLMOA_TOKEN"), settings)
