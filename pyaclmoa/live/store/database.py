"""Opening the file, transactions on it, and what can go wrong with either.

It uses SQLite's rollback journal, not its write-ahead log: then the one file is the whole store
between calls, and can lie in a read-only or shared folder.
"""

import os
import sqlite3
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

from pyaclmoa.live.store.migration import migrate_format_1
from pyaclmoa.live.store.records import FORMAT_VERSION, Progress
from pyaclmoa.live.store.tables import APPLICATION_ID, Damaged, Tables

WAIT_SECONDS = 600
# SQLite's own wait hears no Ctrl-C, and soon polls too seldom to slip between a rival's calls.
POLL_SECONDS = 0.005
# Until a call has changed this many 4 KB pages, they stay in memory and others can go on reading.
# SQLite takes a multiple of 256 to mean never.
PAGES_BEFORE_SPILL = 25_000

_DAMAGED = "is damaged: restore a backup"
_TROUBLES = {
    "BUSY": "is in use by another process: try again when that has finished",
    "FULL": "cannot grow, because the disk is full: free some space and try again",
    "IOERR": "cannot be written, perhaps because the disk is full: check it and try again",
    "READONLY": "is read-only: give write access to it and to its folder",
    "CANTOPEN": "cannot be opened: check the path and its permissions",
    "NOTADB": "is damaged, or is no pyaclmoa store: check the path, or restore a backup",
    "CORRUPT": _DAMAGED,
}


class Store:
    """One connection to a project's file, or to a database in memory."""

    def __init__(self, path: Path | None, check: bool = True) -> None:
        self.name = "The store" if path is None else str(path)
        self._path = path and path.absolute()
        self._lock, self._process = threading.RLock(), os.getpid()
        self._migrated_copy: tuple[int, Tables] | None = None
        with self.explaining():
            self._file = _connect(path)
        try:
            with self.explaining():
                # EXTRA also syncs the journal's removal, which is the moment of commit.
                self._file.value("PRAGMA synchronous = EXTRA")
                self._file.value(f"PRAGMA cache_spill = {PAGES_BEFORE_SPILL}")
                if check:
                    self._check()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        if self._process == os.getpid():
            with self._lock:
                self._file.connection.close()
                self._migrated_copy = None

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep this connection from other threads."""
        if self._process != os.getpid():
            raise OSError(
                f"{self.name} was opened before this process was forked, and neither it nor Java "
                'can be used in a forked child: start workers with get_context("spawn").'
            )
        with self._lock:
            yield

    @contextmanager
    def transaction(self, write: bool) -> Iterator[Tables]:
        """All or nothing. The tables are in the present format, whichever the file has."""
        with self.held(), self.explaining():
            try:
                self._file.value("BEGIN IMMEDIATE" if write else "BEGIN")
                yield self._tables(write)
                self._file.value("COMMIT")
            finally:
                self._file.connection.rollback()

    def backup(self, path: Path) -> None:
        """Copy the store to a new file, or over an earlier copy of the same project."""
        with self.transaction(write=False) as tables, closing(Store(path)) as copy:
            (ours,) = tables.select(Progress)
            with copy.transaction(write=False) as copied:
                earlier = copied.select(Progress) if copy._version() else []
            for theirs in earlier:
                if theirs.project != ours.project or theirs.revision > ours.revision:
                    holds = "a later state of this" if theirs.project == ours.project else "another"
                    raise ValueError(f"{path} holds {holds} project: give a new path.")
            if self._path and path.samefile(self._path):
                raise ValueError(f"{path} is the store itself: give another path.")
            with copy.explaining():
                self._file.connection.backup(copy._file.connection)

    def is_empty(self) -> bool:
        with self.transaction(write=False):
            return not self._version()

    def _tables(self, write: bool) -> Tables:
        version = self._version()
        if version > FORMAT_VERSION:
            raise OSError(
                f"{self.name} is from a newer release (format version {version}, and this one "
                f"reads {FORMAT_VERSION}): upgrade pyaclmoa."
            )
        if version == 0 and write:
            self._file.create()
            self._file.put([Progress(uuid4().hex)])
        elif version == 1 and write:
            migrate_format_1(self._file)
        elif version == 1:
            return self._copy_in_present_format()
        return self._file

    def _copy_in_present_format(self) -> Tables:
        changes = self._file.value("PRAGMA data_version")
        if self._migrated_copy is None or self._migrated_copy[0] != changes:
            copy = _connect(None)
            self._file.connection.backup(copy.connection)
            copy.connection.execute("BEGIN")
            migrate_format_1(copy)
            self._migrated_copy = changes, copy
        return self._migrated_copy[1]

    def _version(self) -> int:
        return int(self._file.value("PRAGMA user_version"))

    def _check(self) -> None:
        """Refuse a file that this release must not touch."""
        if not self._file.value("SELECT count(*) FROM sqlite_master"):
            return
        if self._file.value("PRAGMA application_id") != APPLICATION_ID:
            raise OSError(f"{self.name} is some other program's database: give another path.")
        if self._file.value("PRAGMA integrity_check") != "ok" or self._version() < 1:
            raise Damaged

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except Damaged:
            raise OSError(f"{self.name} {_DAMAGED}.") from None
        except sqlite3.ProgrammingError as error:
            raise ValueError(f"{self.name} cannot be used ({error}): open it again.") from error
        except sqlite3.Error as error:
            trouble = _TROUBLES.get(_kind(error), f"met an error in SQLite ({error})")
            raise OSError(f"{self.name} {trouble}. This call changed nothing.") from error


class _PatientConnection(sqlite3.Connection):
    """Any statement may have to wait for other processes."""

    def execute(self, statement: str, values: Any = (), /) -> sqlite3.Cursor:
        deadline = time.monotonic() + WAIT_SECONDS
        while True:
            try:
                return super().execute(statement, values)
            except sqlite3.OperationalError as error:
                if _kind(error) != "BUSY" or time.monotonic() > deadline:
                    raise


def _connect(path: Path | None) -> Tables:
    connection = sqlite3.connect(
        ":memory:" if path is None else path.absolute(),
        timeout=POLL_SECONDS,
        isolation_level=None,
        check_same_thread=False,
        factory=_PatientConnection,
    )
    tables = Tables(connection)
    # Every call is committed, so an unclosed learner needs no warning. Exit hooks may still use it.
    weakref.finalize(tables, connection.close).atexit = False
    return tables


def _kind(error: sqlite3.Error) -> str:
    if str(error).startswith("Could not decode"):  # We write only UTF-8.
        return "CORRUPT"
    return f"{getattr(error, 'sqlite_errorname', '')}_".split("_")[1]
