"""A live project's columns and their categories, kept in step with the store."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

import numpy as np

from pyaclmoa.live.store.records import Category, KeptRow, StoredColumn
from pyaclmoa.live.store.tables import Tables
from pyaclmoa.live.vocabulary import Vocabulary
from pyaclmoa.streams import Block
from pyaclmoa.streams.columns.schema import Field

REQUEST_ID, LABEL = "request_id", "label"
# Past this, a column remembers only taught categories, so unlabelled rows cannot bloat the store.
MOST_UNTAUGHT = 10_000


class Schema:
    """A column keeps its place for ever, also when it is renamed or dropped."""

    def __init__(self) -> None:
        self.vocabularies: defaultdict[int, Vocabulary] = defaultdict(Vocabulary)
        self._categories = 0
        self._stored: list[StoredColumn] = []
        self._hold(())

    def catch_up(self, tables: Tables) -> None:
        if (stored := tables.select(StoredColumn, "ORDER BY place")) != self._stored:
            self._stored = stored
            self._hold(tuple(map(_field, stored)))
        news = tables.select(Category, "WHERE position > ? ORDER BY position", self._categories)
        for category in news:
            self.vocabularies[category.column_place].extend([json.loads(category.json)])
        self._categories += len(news)

    def save(self, tables: Tables, fields: Sequence[Field]) -> None:
        stored = list(map(_stored, range(len(fields)), fields, strict=True))
        tables.put([new for new, old in zip_longest(stored, self._stored) if new != old])
        self._stored = stored
        self._hold(tuple(fields))

    def remember(self, tables: Tables, place: int, values: Iterable[Any], taught: bool) -> None:
        """Give codes to a column's new categories."""
        new = self.vocabularies[place].extend(values, math.inf if taught else MOST_UNTAUGHT)
        positions = enumerate(new, self._categories + 1)
        tables.put([Category(position, place, json.dumps(value)) for position, value in positions])
        self._categories += len(new)

    def crowded(self) -> list[int]:
        """The columns in which a kept row may hold a category that has no code."""
        return [p for p, known in self.vocabularies.items() if len(known.values) >= MOST_UNTAUGHT]

    def encode(self, features: Sequence[Sequence[Any]], count: int) -> Block:
        """The dense columns of stored rows as the engine takes them, with an empty class last."""
        block = np.full((count, len(self.dense) + 1), np.nan)
        for column, place in enumerate(self.dense):
            if place < len(features):
                values = features[place]
                is_nominal = self.nominal[column]
                block[:, column] = self.vocabularies[place].encode(values) if is_nominal else values
        return block

    def _hold(self, fields: tuple[Field, ...]) -> None:
        self.fields = fields
        self.places = {field.name: place for place, field in enumerate(fields)}
        self.learnt = [place for place, field in enumerate(fields) if field.role == "learnt"]
        self.texts = [place for place in self.learnt if fields[place].kind == "text"]
        self.sparse = [place for place in self.learnt if fields[place].kind == "sparse"]
        self.dense = [p for p in self.learnt if fields[p].kind not in ("text", "sparse")]
        self.nominal = [fields[place].kind == "nominal" for place in self.dense]
        self.shown = [place for place, field in enumerate(fields) if field.role == "shown"]


def features_by_place(rows: Sequence[KeptRow]) -> list[tuple[Any, ...]]:
    """The rows' stored values, column by column, as far as any row has them."""
    return list(zip_longest(*json.loads(f"[{','.join(row.features_json for row in rows)}]")))


def _field(column: Any) -> Field:
    missing, placeholders = json.loads(column.missing_json), json.loads(column.placeholders_json)
    spelling = json.loads(column.spelling_json)
    return Field(
        column.name,
        column.role,
        column.kind,
        spelling,
        (*missing,),
        (*placeholders,),
        bool(column.vouched_for),
    )


def _stored(place: int, field: Field) -> StoredColumn:
    spelling, missing, placeholders = map(
        json.dumps, (field.spelling, field.missing, field.placeholders)
    )
    return StoredColumn(
        place,
        field.name,
        field.role,
        field.kind,
        spelling,
        missing,
        placeholders,
        int(field.vouched_for),
    )
