"""The rows that guests are shown. They hold no class."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd

from pyaclmoa.streams import Column
from pyaclmoa.streams.stream import Part, decode

ROWS_CUT_AHEAD = 128


@dataclass(frozen=True)
class GuestRows:
    """Some rows, with their learnt columns. The block has those that are not text."""

    columns: Sequence[Column]
    rows: Part

    def __len__(self) -> int:
        return len(self.rows.block)

    def take(self, places: Sequence[int]) -> GuestRows:
        return GuestRows(self.columns, self.rows.take(places))

    @cached_property
    def dense_columns(self) -> list[Column]:
        return [column for column in self.columns if column.kind != "text"]

    def frame(self) -> pd.DataFrame:
        """The user's own columns. Categories are categorical, and a missing text is empty."""
        frame = decode(self.dense_columns, [Part(self.rows.block)])
        for place, column in enumerate(self.columns):
            if column.kind == "text":
                texts = ["" if text is None else str(text) for text in self.rows.texts[column.name]]
                frame.insert(place, column.name, np.array(texts, object))
        return frame


def joined(pieces: Sequence[GuestRows]) -> GuestRows:
    """The pieces end to end, under the last one's columns, which know the most categories."""
    from scipy import sparse

    last, parts = pieces[-1].rows, [piece.rows for piece in pieces]
    rows = Part(
        np.concatenate([part.block for part in parts]),
        {name: list(chain(*(part.texts[name] for part in parts))) for name in last.texts},
        None if last.sparse is None else sparse.vstack([part.sparse for part in parts], "csr"),
        None if last.embeddings is None else np.concatenate([part.embeddings for part in parts]),
    )
    return replace(pieces[-1], rows=rows)


class Window:
    """The stream's latest rows, which the engine names by their ids."""

    def __init__(self) -> None:
        self.restart(0)

    def restart(self, first_id: int) -> None:
        self.end = first_id
        self._starts: list[int] = []
        self._blocks: list[GuestRows] = []
        self._frames: dict[int, pd.DataFrame] = {}
        self._single_rows: dict[int, pd.DataFrame] = {}

    def add(self, rows: GuestRows, earlier_rows_needed: int) -> None:
        done = max(0, bisect_right(self._starts, self.end - earlier_rows_needed) - 1)
        for start in self._starts[:done]:
            self._frames.pop(start, None)
        del self._starts[:done], self._blocks[:done]
        if len(rows):
            self._starts.append(self.end)
            self._blocks.append(rows)
            self.end += len(rows)

    def take(self, ids: Sequence[int]) -> GuestRows:
        """The rows of rising ids."""
        pieces = []
        while ids:
            start, block = self._holding(ids[0])
            count = bisect_right(ids, start + len(block) - 1)
            pieces.append(block.take([id - start for id in ids[:count]]))
            ids = ids[count:]
        return pieces[0] if len(pieces) == 1 else joined(pieces)

    def frame(self, first_id: int, count: int) -> pd.DataFrame:
        """Rows indexed by their ids."""
        if count > 1:
            return self._frame(first_id, count)
        if first_id not in self._single_rows:
            # Cutting many in one loop is far quicker than one between each two calls into Java.
            ids = range(first_id, min(first_id + ROWS_CUT_AHEAD, self.end))
            rows = self._frame(first_id, len(ids)).iloc
            self._single_rows = {id: rows[n : n + 1] for n, id in enumerate(ids)}
        return self._single_rows.pop(first_id)

    def _frame(self, first_id: int, count: int) -> pd.DataFrame:
        """A block is decoded only once, as few of its rows are wanted at a time."""
        start, block = self._holding(first_id)
        if first_id + count > start + len(block):
            ids = range(first_id, first_id + count)
            return self.take(ids).frame().set_axis(ids)
        if start not in self._frames:
            # A copy gathers the columns of one type, which makes slices quicker.
            self._frames[start] = block.frame().set_axis(range(start, start + len(block))).copy()
        return self._frames[start].iloc[first_id - start : first_id - start + count]

    def _holding(self, id: int) -> tuple[int, GuestRows]:
        place = bisect_right(self._starts, id) - 1
        return self._starts[place], self._blocks[place]
