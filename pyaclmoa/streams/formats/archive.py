"""Zip files: one that holds a table, or a workbook, which is a zip too."""

import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from pyaclmoa.streams.reading import MAX_UNPACKED, MAX_WORKBOOK, listing

WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}
TABLE_NAME = re.compile(r"(?i)\.([ct]sv|data?|arff|parquet|jsonl|ndjson|xls[xmb]?|ods)(\.gz)?$")
HIDDEN_NAME = re.compile(r"(^|/)(\.[^/]|__MACOSX/)|/$")


@contextmanager
def packed_table(path: Path) -> Iterator[IO[bytes] | None]:
    """The data of a zip's one table, or None if the zip is a workbook."""
    try:
        with ZipFile(path) as archive:
            names = [name for name in archive.namelist() if not HIDDEN_NAME.search(name)]
            if WORKBOOK_PARTS.intersection(names):
                _require_within(MAX_WORKBOOK, archive, names, "save its table as CSV")
                yield None
                return
            tables = list(filter(TABLE_NAME.search, names)) or names
            if len(tables) != 1:
                raise ValueError(
                    f"the zip holds {len(tables):,} tables, not one [{listing(tables, 6)}]: "
                    "unpack the one to read."
                )
            _require_within(MAX_UNPACKED, archive, tables, "unpack it yourself")
            with archive.open(tables[0]) as data:
                yield data
    except (BadZipFile, EOFError, zlib.error, RuntimeError) as error:
        raise ValueError(
            f"the zip or workbook cannot be unpacked ({error}): fetch it again, or unpack it."
        ) from error


def _require_within(limit: int, archive: ZipFile, names: list[str], remedy: str) -> None:
    # `zipfile` never gives more than the stated size.
    if (size := sum(archive.getinfo(name).file_size for name in names)) > limit:
        raise ValueError(f"{size:,} bytes unpacked are past the limit of {limit:,}: {remedy}.")
