"""A served project. Its work is split up, so that no kind of call holds up another."""

import secrets
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, Request

from pyaclmoa.service import settings
from pyaclmoa.service.desk import Desk
from pyaclmoa.service.handle import Handle, Shared
from pyaclmoa.service.keeper import Keeper
from pyaclmoa.service.overview import Overview
from pyaclmoa.service.staging import Staging


class Hub:
    """Each part has its own handle on the store, and its own thread.

    Attributes:
        keeper: Does all that needs the model.
        desk: Takes answers and deals rows. It never waits for the model.
        reader: Makes reports and downloads.
    """

    def __init__(self, path: Path, owner_token: str, options: dict[str, Any]) -> None:
        self.path, self.owner_token, self.shared = path, owner_token, Shared(path)
        self.keeper = Keeper(self.shared, options)
        self.desk, self.reader = Desk(Handle(self.shared)), Handle(self.shared)
        self.overview, self.staging = Overview(), Staging()
        with self.reader.call(write=False) as project:
            self.project_id = project.progress.project
        self.labelling_token = labelling_token(self.desk.handle, renew=False)

    def close(self) -> None:
        for each in (self.keeper, self.desk.handle, self.reader):
            each.close()


def labelling_token(handle: Handle, renew: bool) -> str:
    """It is kept in the store, so that the team's link outlives a restart."""
    with handle.call(write=True) as project:
        if renew or not settings.read(project).labelling_token:
            settings.write(project, labelling_token=secrets.token_urlsafe(24))
        return settings.read(project).labelling_token


async def _hub_of(request: Request) -> Hub:
    hub: Hub = request.app.state.hub
    return hub


Served = Annotated[Hub, Depends(_hub_of)]
