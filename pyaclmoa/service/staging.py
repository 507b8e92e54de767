"""Files that the owner has sent, kept on disk while their reading is being settled."""

import re
import secrets
from collections.abc import AsyncIterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import HTTPException

from pyaclmoa.streams.formats.files import File

FILES_KEPT = 4


class Staging:
    def __init__(self) -> None:
        self._folder = TemporaryDirectory(prefix="pyaclmoa-")
        self._files: dict[str, tuple[Path, str]] = {}

    async def keep(self, name: str, data: AsyncIterator[bytes]) -> str:
        """Returns the file's id. Of the name, only an ending that tells its format is used."""
        id, ending = secrets.token_hex(8), re.search(r"(\.[A-Za-z]{1,7}){0,2}\Z", name)
        path = Path(self._folder.name, id + (ending[0] if ending else ""))
        self._files[id] = path, name
        for oldest in list(self._files)[:-FILES_KEPT]:
            self._files.pop(oldest)[0].unlink(missing_ok=True)
        with path.open("wb") as file:
            async for part in data:
                file.write(part)
        return id

    def open(self, id: str) -> File:
        if id not in self._files:
            raise HTTPException(404, "The server no longer has that file: send it again.")
        path, name = self._files[id]
        try:
            return replace(File.at(path), label=name)
        except ValueError as error:
            raise ValueError(str(error).replace(str(path), name)) from error

    def close(self) -> None:
        self._folder.cleanup()
