"""From format 1 to format 2, inside the caller's transaction.

The result depends on the file alone, so a copy migrated for reading agrees with the file itself
when a later write migrates that. Format 1 kept no times, labellers, chances or rounds.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import Any
from zlib import crc32

import numpy as np

from pyaclmoa.live.store.records import (
    ANSWERED,
    Answer,
    Category,
    KeptRow,
    Label,
    OptionChange,
    Pending,
    Progress,
    StoredClass,
    StoredColumn,
)
from pyaclmoa.live.store.tables import Damaged, Tables

_CLASS_FIELD = -1
_ROW = "id, key, features, prediction"
_COLUMNS = {
    "documents": "name, json",
    "dictionary": "field, json",
    "batch": f"{_ROW}, probabilities",
    "requests": f"{_ROW}, asked_at",
    "labels": f"{_ROW}, class",
}


def migrate_format_1(tables: Tables) -> None:
    old = {table: list(_verified(tables, table)) for table in _COLUMNS}
    for table in old:
        tables.connection.execute(f"DROP TABLE {table}")
    tables.connection.execute("ALTER TABLE keys ADD COLUMN row INTEGER")
    tables.create()

    documents = {name: json.loads(text) for name, text in old["documents"]}
    options = documents.get("options")
    _move_columns(tables, documents.get("columns", {}), options and options["id"])
    _move_dictionary(tables, old["dictionary"], Counter(row[-1] for row in old["labels"]))
    free_rows = _move_rows(tables, old)
    # A project is told from others by what can never change in it.
    birthmarks = [list(documents.get("columns", {})), *(row[:3] for row in old["labels"][:1])]
    progress = Progress(hashlib.sha256(ascii(birthmarks).encode()).hexdigest()[:32])
    if options:  # A kill may have come between creating the file and setting it up.
        tables.put([OptionChange(1, 0, None, json.dumps(options))])
        progress = _counted(progress, documents["counters"], options)
    labels = len(old["labels"])
    counts = {"answers": labels, "rounds": labels, "labels": labels, "free_rows": free_rows}
    tables.put([progress._replace(waiting_rows=len(old["batch"]), **counts)])  # type: ignore[arg-type]


def _verified(tables: Tables, table: str) -> Iterator[tuple[Any, ...]]:
    query = f"SELECT {_COLUMNS[table]}, checksum FROM {table} ORDER BY rowid"
    for *cells, checksum in tables.connection.execute(query):
        text = "|".join(["" if cell is None else str(cell) for cell in cells])
        if crc32(text.encode()) != checksum:
            raise Damaged
        yield tuple(cells)


def _move_columns(tables: Tables, kinds: dict[str, str | None], key: str | None) -> None:
    columns = [(name, "learnt", kind) for name, kind in kinds.items()]
    columns += [(key, "key", None)] if key and kinds else []
    tables.put(
        [
            StoredColumn(place, *column, "null", "[]", "[]", 0)
            for place, column in enumerate(columns)
        ]
    )


def _move_dictionary(tables: Tables, entries: list[Any], labels: Counter[int]) -> None:
    categories = [entry for entry in entries if entry[0] != _CLASS_FIELD]
    tables.put([Category(position, *entry) for position, entry in enumerate(categories, 1)])
    # Format 1 did not mark the declared classes, so any that has no label may be one.
    classes = enumerate(text for field, text in entries if field == _CLASS_FIELD)
    tables.put(
        [StoredClass(code, text, int(not labels[code]), labels[code]) for code, text in classes]
    )


def _move_rows(tables: Tables, old: dict[str, list[Any]]) -> int:
    """Returns the number of rows that were given to `learn`."""
    rows, answers, labels, free_rows = [], [], [], 0
    for id, key, features, prediction, probabilities in old["batch"]:
        opinion = np.array(json.loads(probabilities), "<f8").tobytes()
        rows.append(KeptRow(id, key, features, None, prediction, probabilities=opinion))
    for id, key, features, prediction, asked_at in old["requests"]:
        rows.append(KeptRow(id, key, features, None, prediction, asked_at_row=asked_at))
    for position, (id, key, features, prediction, code) in enumerate(old["labels"], 1):
        if id is None:
            free_rows += 1
            id = -free_rows
        rows.append(KeptRow(id, key, features, None, prediction))
        answers.append(Answer(position, id, ANSWERED, code, position, None, None))
        labels.append(Label(position, id, code, position))
    tables.put(rows)
    tables.put(answers)
    tables.put(labels)
    tables.put([Pending(row[0], row[-1]) for row in old["requests"]])
    tables.point_keys((row.key, row.id) for row in rows if row.key is not None)
    return free_rows


def _counted(progress: Progress, counters: dict[str, Any], options: dict[str, Any]) -> Progress:
    warmup_rows = min(counters["rows_seen"], options["warmup"])
    rate = Fraction(1 if options["strategy"] == "full" else str(options["budget"]))
    earned, remainder = divmod(rate * (counters["rows_seen"] - warmup_rows), 1)
    return progress._replace(
        revision=counters["revision"],
        rows_seen=counters["rows_seen"],
        warmup_rows=warmup_rows,
        requests=counters["warmup_requests"] + counters["later_requests"],
        labels_in_hand=earned - counters["later_requests"],
        budget_remainder=int(remainder * 10**18),
        n_clusters=counters["n_clusters"],
        state_names="paced.rows:1 paced.meanWorth:1" if counters["strategy"] else "",
        state=np.array(counters["strategy"], "<f8").tobytes(),
    )
