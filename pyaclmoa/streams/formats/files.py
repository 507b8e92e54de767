"""Files that can be read more than once, and what format they are in."""

import gzip
import io
import os
import re
import shutil
import sys
import tempfile
import weakref
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Literal, TextIO

from pyaclmoa.streams.reading import MAX_LINE
from pyaclmoa.streams.stream import blaming

GZIP, PARQUET, ZIP, OLD_WORKBOOK = b"\x1f\x8b", b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
OTHER_ARCHIVES = (b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf", b"Rar!\x1a")
JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
ARFF_START = re.compile(r"\s*(%.*\n\s*)*@(relation|attribute)\s", re.IGNORECASE)


@dataclass(frozen=True)
class File:
    """A path, its `label` in messages and its short `name`. A copy lasts as long as this object."""

    path: Path
    label: str
    name: str
    is_copy: bool = False

    @staticmethod
    def at(source: str | os.PathLike[str]) -> File:
        """The file at a path, or a copy of a pipe, of standard input (`-`) or of a zip's table."""
        return File._as_given(source)._unpacked()

    @staticmethod
    def _as_given(source: str | os.PathLike[str]) -> File:
        if source == "-":
            return File._copy_of(sys.stdin.buffer, "standard input", "stdin")
        path = Path(source).expanduser()
        label = str(source) if str(source).isprintable() else repr(str(source))
        name = Path(re.sub(r"(?i)\.(gz|zip)$", "", path.name)).stem
        if not path.exists():
            raise FileNotFoundError(
                f"{label}: no such file: give the path of an ARFF, CSV or other table, "
                "a generator such as moa:generators.SEAGenerator, or demo."
            )
        if path.is_dir():
            raise IsADirectoryError(f"{label or path} is a folder: give the path of one file.")
        with path.open("rb") as data:
            if path.is_file():
                return File(path.absolute(), label, name)
            return File._copy_of(data, label, name)

    @staticmethod
    def temporary(label: str, name: str) -> File:
        handle, path = tempfile.mkstemp(prefix="pyaclmoa-")
        os.close(handle)
        file = File(Path(path), label, name, is_copy=True)
        weakref.finalize(file, file.path.unlink, missing_ok=True)
        return file

    @staticmethod
    def _copy_of(data: IO[bytes], label: str, name: str) -> File:
        file = File.temporary(label, name)
        with file.path.open("wb") as copy:
            shutil.copyfileobj(data, copy)
        return file

    def copy(self) -> File:
        with self.path.open("rb") as data:
            return File._copy_of(data, self.label, self.name)

    def format(self, encoding: str) -> Literal["arff", "csv", "json lines", "parquet", "workbook"]:
        suffixes = {suffix.lower() for suffix in self.path.suffixes[-2:]}
        if self._starts_with(PARQUET) or self.path.suffix.lower() == ".parquet":
            return "parquet"
        if self._starts_with(ZIP, OLD_WORKBOOK):
            return "workbook"
        if self._starts_with(*OTHER_ARCHIVES):
            raise ValueError("this archive is neither zip nor gzip: unpack its table.")
        with self.text(encoding) as text:
            start = text.read(1 << 16)
        if "\0" in start:
            raise ValueError(
                "the file has NUL bytes, which text does not: remove them, "
                "or name its encoding, as in --encoding utf-16-le."
            )
        if JSON_START.match(start) or suffixes & {".jsonl", ".ndjson"}:
            return "json lines"
        named_arff = ".arff" in suffixes and ".csv" not in suffixes
        return "arff" if named_arff or ARFF_START.match(start) else "csv"

    @contextmanager
    def text(self, encoding: str, lines_above: int = 0) -> Iterator[TextIO]:
        """The file's text, unzipped, with every line end as a line feed."""
        try:
            with (
                gzip.open(self.path) if self._starts_with(GZIP) else self.path.open("rb") as data,
                io.TextIOWrapper(data, "utf-8-sig" if encoding == "utf-8" else encoding) as text,
            ):
                for _ in islice(text, lines_above):
                    pass
                yield text
        except UnicodeError as error:
            raise ValueError(
                f"the file is not {encoding.upper()} text: name its encoding, "
                "as in --encoding cp1252 or --encoding utf-16."
            ) from error
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise ValueError("the gzip data is cut off or damaged: fetch it again.") from error

    def _unpacked(self) -> File:
        if not self._starts_with(ZIP):
            return self
        from pyaclmoa.streams.formats.archive import packed_table

        with blaming(self.label), packed_table(self.path) as data:
            if data is None:
                return self
            file = File._copy_of(data, self.label, self.name)
        with blaming(self.label):
            if file._starts_with(ZIP):
                with packed_table(file.path) as inner:  # A workbook has its own limit.
                    if inner is not None:
                        raise ValueError("the zip holds another zip: unpack it.")
        return file

    def _starts_with(self, *signatures: bytes) -> bool:
        with self.path.open("rb") as data:
            return data.read(8).startswith(signatures)


def lines_of(text: TextIO, lines_above: int = 0) -> Iterator[str]:
    for number, line in enumerate(iter(partial(text.readline, MAX_LINE + 1), ""), lines_above + 1):
        if len(line) > MAX_LINE:
            raise long_line(number)
        yield line


def long_line(number: int) -> ValueError:
    return ValueError(
        f"line {number} is past the limit of {MAX_LINE:,} characters: put a row on each."
    )
