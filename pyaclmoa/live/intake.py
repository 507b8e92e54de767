"""From users' rows to the engine's blocks, by the project's schema and the one typed reader."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, time, timedelta
from typing import Any

import numpy as np
import pandas as pd

from pyaclmoa.bridge.tails import joined_texts
from pyaclmoa.live import columns
from pyaclmoa.live.frames import LARGEST_EXACT
from pyaclmoa.live.project import Project
from pyaclmoa.live.source import Source
from pyaclmoa.live.store.records import KeptRow
from pyaclmoa.live.tails import as_blob, embedded, spelt_matrix
from pyaclmoa.live.vocabulary import plain
from pyaclmoa.streams import Block
from pyaclmoa.streams.columns.cells import Cells
from pyaclmoa.streams.columns.coders import Verbatim
from pyaclmoa.streams.reading import listing, quote
from pyaclmoa.streams.stream import PART_ROWS, Part, block_rows
from pyaclmoa.streams.typed import type_table
from pyaclmoa.streams.untyped import Batch

_COMPACT_JSON = json.JSONEncoder(separators=(",", ":"), default=str)
# Zip codes, telephone numbers and long order numbers, which a float would not give back.
_SPOILT_BY_FLOATS = re.compile(r"\s*(\+\d+|-?0\d+|-?\d{16,})\s*")


@dataclass(frozen=True)
class Chunk:
    """Some rows: as the engine takes them, and where to find their cells."""

    rows: Part
    keys: Sequence[str] | None
    places: Sequence[int]
    """Each row's place in the columns below."""
    floats: Sequence[Block]
    cells: Sequence[Cells]

    def __len__(self) -> int:
        return len(self.rows.block)

    def take(self, rows: Sequence[int]) -> Chunk:
        keys = self.keys and [self.keys[row] for row in rows]
        places = [self.places[row] for row in rows]
        return replace(self, rows=self.rows.take(rows), keys=keys, places=places)


class Intake:
    """One call's rows, with every cell checked. A call that writes also updates the schema."""

    def __init__(self, project: Project, source: Source, write: bool, need_key: bool) -> None:
        table, reading, schema = source.table, source.reading, project.schema
        if write:
            columns.admit(project, table, reading)
        self._key = project.options.id if need_key or project.options.id in table.names else None
        self._needs_every_key = write
        self._is_indexed_by_key = source.index is None and not table.in_memory
        known = {schema.fields[place].name: schema.fields[place] for place in schema.learnt}
        key = [] if self._key is None else [self._key]
        if absent := {*known, *key}.difference(table.names):
            raise ValueError(
                f"The rows lack the column {listing(sorted(absent))}, and have "
                f"{listing(table.names)}: add it, empty if its values are unknown, or rename or "
                "drop it with change_columns (`pyaclmoa columns DB`)."
            )
        self._shown = [p for p in schema.shown if write and schema.fields[p].name in table.names]
        carried = [*(schema.fields[place].name for place in self._shown), *key]
        nominal = reading.nominal if write else frozenset()
        reading = replace(reading, max_categories=math.inf, nominal=nominal)
        self._typed = typed = type_table(table, reading, known, carried)
        self.rows, self._learnt, self._project = typed.rows, schema.learnt, project
        if write and any(
            new is not old for new, old in zip(typed.fields, known.values(), strict=True)
        ):
            news = dict(zip(schema.learnt, typed.fields, strict=True))
            columns.set_fields(
                project, [news.get(p, field) for p, field in enumerate(schema.fields)]
            )
        # A prediction settles no kind, so values that would settle one count as missing.
        self._unknown = [
            column
            for column, place in enumerate(schema.learnt)
            if typed.fields[column].kind != schema.fields[place].kind
        ]
        self._verbatim = {
            c: coder for c, coder in enumerate(typed.coders) if isinstance(coder, Verbatim)
        }
        self._categories: dict[int, list[Any]] = {}
        self._codes: dict[int, Block] = {}
        for column, place in enumerate(schema.learnt):
            if schema.fields[place].kind == "nominal" and column not in self._unknown:
                self._code_categories(project, column, place, write)

    def index_of(self, chunk: Chunk) -> "pd.Index[Any] | None":
        """The chunk's keys, if the source is indexed by those."""
        is_keyed = self._is_indexed_by_key and chunk.keys
        return pd.Index(chunk.keys or (), name=self._key) if is_keyed else None

    def chunks(self, for_model: bool = True) -> Iterator[Chunk]:
        step = block_rows(len(self._learnt) + 1)
        step = min(step, PART_ROWS) if self._verbatim else step
        for batch, floats in self._typed.encoded():
            keys = None if self._key is None else self._keys(batch)
            for start in range(0, len(batch.numbers), step):
                places = range(len(batch.numbers))[start : start + step]
                rows = slice(start, start + step)
                block = np.full((len(places), len(floats) + 1), np.nan)
                block.T[:-1] = [values[rows] for values in floats]
                for column, codes in self._codes.items():
                    block[:, column] = codes[_whole(block[:, column])]
                if self._unknown:
                    block[:, self._unknown] = np.nan
                inputs = (
                    self._with_tails(block, batch.columns, places, for_model)
                    if self._verbatim
                    else Part(block)
                )
                yield Chunk(inputs, keys and keys[rows], places, floats, batch.columns)

    def kept(self, chunk: Chunk, ids: Sequence[int]) -> list[KeptRow]:
        """The chunk's rows as the store keeps them, under these ids."""
        places, count = list(chunk.places), len(chunk)
        by_place: list[Sequence[Any]] = [[None] * count] * (self._learnt[-1] + 1)
        shown: list[dict[int, Any]] = [{} for _ in places]
        chosen = np.array(places, int)
        for column, place in enumerate(self._learnt):
            values = chunk.floats[column][chosen]
            if column in self._verbatim:
                cells = self._verbatim[column].values(chunk.cells[column], places)
                by_place[place] = [None if cell is None else str(cell) for cell in cells]
                continue
            if column in self._categories:
                by_place[place] = [self._categories[column][code] for code in _whole(values)]
                continue
            by_place[place] = np.where(np.isnan(values), np.array(None), values).tolist()
            for row, cell in self._as_typed(chunk, column, values):
                shown[row][place] = cell
        for place, carried in zip(self._shown, chunk.cells[len(self._learnt) :], strict=False):
            for row, cell in enumerate(carried.take(places)):
                shown[row][place] = _as_json(cell)
        keys: Sequence[Any] = chunk.keys or [None] * count
        encode = _COMPACT_JSON.encode
        rows = [
            KeptRow(id, key, encode(features), encode(cells) if cells else None)
            for id, key, features, cells in zip(
                ids, keys, zip(*by_place, strict=True), shown, strict=True
            )
        ]
        if (vectors := chunk.rows.embeddings) is None:
            return rows
        return [row._replace(embedding=as_blob(v)) for row, v in zip(rows, vectors, strict=True)]

    def require_one_row_a_key(self, repeated: set[str]) -> None:
        """Refuse different rows under one key. Only a call with repeats pays for this pass."""
        first: dict[str, int] = {}
        for chunk in self.chunks(for_model=False) if repeated else ():
            chunk = chunk.take([row for row, key in enumerate(chunk.keys or ()) if key in repeated])
            for row in self.kept(chunk, [0] * len(chunk)):
                if first.setdefault(str(row.key), hash(row)) != hash(row):
                    raise ValueError(
                        f"Different rows have the key {quote(row.key)} in {quote(self._key)}, so "
                        "nothing was changed: give every row a key of its own."
                    )

    def _with_tails(
        self, block: Block, columns: Sequence[Cells], places: range, for_model: bool
    ) -> Part:
        """Take the text and the sparse columns out of a block that has every learnt column."""
        block = np.delete(block, list(self._verbatim), axis=1)
        if not for_model:
            return Part(block)
        texts, sparse = {}, None
        for column, coder in self._verbatim.items():
            if (cells := columns[column]).kind == "sparse":
                sparse = cells[places.start : places.stop].matrix  # type: ignore[attr-defined]
            elif self._typed.fields[column].kind == "sparse":
                sparse = spelt_matrix(coder.name, coder.values(cells, places))
            else:
                texts[coder.name] = coder.values(cells, places)
        return Part(block, texts, sparse, embedded(self._project, joined_texts(texts.values())))

    def _code_categories(self, project: Project, column: int, place: int, write: bool) -> None:
        """Map the reader's codes to the project's. The last entry stands for a missing value."""
        found = self._typed.coders[column].column()
        vocabulary = project.schema.vocabularies[place]
        values = vocabulary.respelt([*map(plain, found.categories), None], found.name)
        if write:
            project.schema.remember(project.tables, place, values, taught=False)
        self._categories[column], self._codes[column] = values, np.array(vocabulary.encode(values))

    def _as_typed(self, chunk: Chunk, column: int, values: Block) -> Iterator[tuple[int, Any]]:
        """The cells of a column of numbers that their floats do not show."""
        cells, field = chunk.cells[column], self._typed.fields[column]
        if field.kind != "numeric":
            return
        if cells.kind == "numeric":
            rows = np.flatnonzero(abs(values) >= LARGEST_EXACT).tolist()
        else:
            rows = np.flatnonzero(~(values % 1 > 0)).tolist()
        typed = cells.take([chunk.places[row] for row in rows]) if rows else []
        for row, cell in zip(rows, typed, strict=True):
            if _SPOILT_BY_FLOATS.fullmatch(str(cell)) or str(cell).strip() in field.missing:
                yield row, _as_json(cell)

    def _keys(self, batch: Batch) -> list[str]:
        codes, values = batch.columns[-1].distinct
        texts = [None if (key := plain(value)) is None else str(key) for value in values]
        keys: list[Any] = [texts[code] for code in codes.tolist()]
        if self._needs_every_key and None in keys:
            place = f"{batch.unit} {batch.numbers[keys.index(None)]}"
            raise ValueError(f"A row has no {quote(self._key)} ({place}): give every row its key.")
        return keys


def _whole(codes: Block) -> Any:
    return np.fmax(codes, -1).astype(int)


def _as_json(cell: Any) -> Any:
    if isinstance(cell, np.ndarray | np.number | np.bool_):
        return cell.tolist()
    if pd.api.types.is_scalar(cell) and (pd.isna(cell) or cell == ""):
        return None
    return str(cell) if isinstance(cell, date | time | timedelta) else cell
