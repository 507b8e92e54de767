"""Files that the owner has sent, kept on disk while their reading is being settled."""

import re
import secrets
from collections.abc import AsyncIterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from fastapi import HTTPException

from pyaclmoa.streams.formats.files import File

FILES_KEPT = 4


class _Staged(NamedTuple):
    name: str
    folder: TemporaryDirectory[str]
    path: Path


class Staging:
    def __init__(self) -> None:
        self._files: dict[str, _Staged] = {}

    async def keep(self, name: str, data: AsyncIterator[bytes]) -> str:
        """Returns the file's id. Of the name, only an ending that tells its format is used."""
        id, folder = secrets.token_hex(8), TemporaryDirectory(prefix="pyaclmoa-")
        path = Path(folder.name, id + re.findall(r"(?:\.[A-Za-z]{1,7}){0,2}\Z", name)[0])
        self._files[id] = _Staged(name, folder, path)
        for oldest in list(self._files)[:-FILES_KEPT]:
            self._files.pop(oldest).folder.cleanup()
        with path.open("wb") as file:
            async for part in data:
                file.write(part)
        return id

    def open(self, id: str) -> File:
        if id not in self._files:
            raise HTTPException(404, "The server no longer has that file: send it again.")
        name, _, path = self._files[id]
        try:
            return replace(File.at(path), label=name)
        except ValueError as error:
            raise ValueError(str(error).replace(str(path), name)) from error

    def close(self) -> None:
        for file in self._files.values():
            file.folder.cleanup()
