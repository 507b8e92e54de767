"""Records in and out of their tables. Each has a checksum, as SQLite notices no changed byte."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, compress, count, repeat
from operator import add, itemgetter
from typing import Any, get_args
from zlib import crc32

from pyaclmoa.live.store.records import FORMAT_VERSION, TABLES

APPLICATION_ID = int.from_bytes(b"ACLM")
MOST_VARIABLES = 900  # Old releases of SQLite take 999.

_SQL_TYPES = {int: "INTEGER", float: "REAL", str: "TEXT", bytes: "BLOB"}

Record = tuple[Any, ...]


class Damaged(Exception):
    pass


class Tables:
    """The queries of a format 2 database."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def create(self) -> None:
        for kind in TABLES:
            self.connection.execute(_table(kind).definition)
        for statement in (
            "CREATE UNIQUE INDEX labels_by_row ON labels (row)",
            "CREATE INDEX answers_by_row ON answers (row)",
            "CREATE INDEX pending_in_turn ON pending (asked_at_row DESC, rank)",
            "CREATE INDEX skips_by_row ON skips (row)",
            "CREATE INDEX receipts_by_time ON receipts (time)",
            "CREATE TABLE IF NOT EXISTS keys (key TEXT PRIMARY KEY, row INTEGER) WITHOUT ROWID",
            f"PRAGMA application_id = {APPLICATION_ID}",
            f"PRAGMA user_version = {FORMAT_VERSION}",
        ):
            self.connection.execute(statement)

    def select[R: Record](self, kind: type[R], clause: str = "", *values: object) -> list[R]:
        table: _Table[R] = _table(kind)
        return table.verified(self.query(f"SELECT * FROM {table.name} {clause}", *values))

    def among[R: Record](self, kind: type[R], column: str, wanted: Sequence[int]) -> list[R]:
        """The records whose column has one of these values."""
        found = []
        for marks, some in _in_parts(wanted):
            found += self.select(kind, f"WHERE {column} IN ({marks})", *some)
        return found

    def put[R: Record](self, records: Sequence[R]) -> None:
        """Add the records, each in place of any that has its primary key."""
        if records:
            table: _Table[R] = _table(type(records[0]))
            self._replace(table.name, list(table.signed(records)))

    def delete(self, kind: type[Record], column: str, unwanted: Iterable[int]) -> None:
        statement = f"DELETE FROM {TABLES[kind]} WHERE {column} = ?"
        self.connection.executemany(statement, zip(unwanted))

    def value(self, query: str, *values: object) -> Any:
        rows = self.query(query, *values)
        return rows[0][0] if rows else None

    def query(self, statement: str, *values: object) -> list[Any]:
        return self.connection.execute(statement, values).fetchall()

    def claim_keys(self, keys: Sequence[str], first_row: int) -> list[bool]:
        """Give the new keys the stream's next rows, and tell which of the keys were new."""
        seen, are_new = set[str](), []
        for marks, some in _in_parts(keys):
            seen.update(chain(*self.query(f"SELECT key FROM keys WHERE key IN ({marks})", *some)))
        for key in keys:
            are_new.append(key not in seen)
            seen.add(key)
        self.point_keys(zip(compress(keys, are_new), count(first_row)))
        return are_new

    def point_keys(self, rows: Iterable[tuple[str, int]]) -> None:
        self._replace("keys", list(rows))

    def row_of_key(self, key: str) -> int | None:
        row: int | None = self.value("SELECT row FROM keys WHERE key = ?", key)
        return row

    def _replace(self, table: str, rows: Sequence[tuple[Any, ...]]) -> None:
        """Many rows a statement, as each statement lets other threads take the interpreter."""
        width = len(rows[0]) if rows else 1
        for marks, some in _in_parts(rows, f"({','.join('?' * width)})", MOST_VARIABLES // width):
            self.connection.execute(f"REPLACE INTO {table} VALUES {marks}", list(chain(*some)))


def _in_parts[V](
    values: Sequence[V], mark: str = "?", most: int = MOST_VARIABLES
) -> Iterator[tuple[str, Sequence[V]]]:
    """As many values at a time as a statement takes, with their placeholders."""
    for start in range(0, len(values), most):
        some = values[start : start + most]
        yield ",".join([mark] * len(some)), some


class _Table[R: Record]:
    def __init__(self, kind: Any) -> None:
        self.name, self._kind = TABLES[kind], kind
        types = {name: (*get_args(hint), hint)[0] for name, hint in kind.__annotations__.items()}
        key, *others = (f"{name} {_SQL_TYPES[hint]}" for name, hint in types.items())
        columns = ", ".join([f"{key} PRIMARY KEY", *others, "checksum INTEGER"])
        self.definition = f"CREATE TABLE {self.name} ({columns})"
        texts = sum(hint is not bytes for hint in types.values())
        self._form, self._texts = "|".join(["%s"] * texts), itemgetter(slice(texts))
        self._blobs = [itemgetter(place) for place in range(texts, len(types))]

    # These run for every label of a replay, so they leave the looping to `map`.
    def signed(self, records: Sequence[R]) -> Iterable[tuple[Any, ...]]:
        return map(add, records, zip(self._checksums(records)), strict=True)

    def verified(self, rows: list[tuple[Any, ...]]) -> list[R]:
        try:
            if list(self._checksums(rows)) != list(map(itemgetter(-1), rows)):
                raise Damaged
        except TypeError:  # Damage has changed a cell's type.
            raise Damaged from None
        return list(map(tuple.__new__, repeat(self._kind), map(itemgetter(slice(-1)), rows)))

    def _checksums(self, rows: Sequence[tuple[Any, ...]]) -> Iterable[int]:
        totals = map(crc32, map(str.encode, map(self._form.__mod__, map(self._texts, rows))))
        for blob in self._blobs:
            totals = map(crc32, map(blob, rows), totals, strict=True)
        return totals


@cache
def _table(kind: type) -> _Table[Any]:
    return _Table(kind)
