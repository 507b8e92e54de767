"""Wide scipy matrices, which stay sparse."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd
from scipy import sparse

from pyaclmoa.streams.columns.cells import Cells, Distinct
from pyaclmoa.streams.formats.frames import SeriesCells, joined_table
from pyaclmoa.streams.reading import MAX_SPARSE_COLUMNS, Reading, require_few_columns
from pyaclmoa.streams.stream import PART_ROWS, Column, Part, Parts, Stream, decode
from pyaclmoa.streams.typed import table_stream
from pyaclmoa.streams.untyped import Batch, Batches, Table


def matrix_stream(features: Any, labels: Any, reading: Reading) -> Stream:
    """A matrix's columns, and then the labels if there are any."""
    require_few_columns(features.shape[1], MAX_SPARSE_COLUMNS)
    whole = sparse.csr_array(features, dtype=float, copy=True)
    whole.sum_duplicates()
    if np.isinf(whole.data).any():
        raise ValueError("The matrix holds an infinite value: correct it, or make it NaN.")
    matrix = whole[: reading.limit]
    rows, width = matrix.shape
    columns = _columns(width)
    block, class_name = np.empty((rows, 0)), None
    if labels is not None:
        table = joined_table(pd.DataFrame({"x": np.zeros(whole.shape[0])}), labels)
        as_class = Reading(
            reading.labelled, limit=reading.limit, nominal=reading.nominal & {*table.names}
        )
        typed = table_stream(table, as_class)
        block = np.concatenate([np.empty((0, 2)), *typed.blocks()])[:, 1:]
        columns, class_name = (*columns, typed.columns[-1]), table.class_name
    parts = partial(_parts, block, matrix)
    return Stream("arrays", columns, parts, rows, rows, reading.limit, class_name=class_name)


@lru_cache(1)  # A live project is given matrices of one width again and again.
def _columns(width: int) -> tuple[Column, ...]:
    return tuple(Column(f"x{place}", "numeric", is_sparse=True) for place in range(width))


def _parts(block: Any, matrix: Any) -> Parts:
    for start in range(0, len(block), PART_ROWS):
        rows = slice(start, start + PART_ROWS)
        yield Part(block[rows].copy(), sparse=matrix[rows])


class SparseCells(Cells):
    """All the sparse columns as one. A cell lists its row's non-zeros, as in `3:1 17:0.5`."""

    kind = "sparse"

    def __init__(self, matrix: Any) -> None:
        self.matrix = matrix

    def factorize(self) -> Distinct:
        return np.arange(len(self)), self.take(range(len(self)))

    def take(self, rows: Sequence[int]) -> list[Any]:
        ends, cells = self.matrix.indptr, []
        for row in rows:
            held = slice(ends[row], ends[row + 1])
            pairs = zip(self.matrix.indices[held], self.matrix.data[held].tolist(), strict=True)
            cells.append(" ".join(f"{place}:{value}".removesuffix(".0") for place, value in pairs))
        return cells

    def __getitem__(self, rows: slice) -> Cells:
        return SparseCells(self.matrix[rows])

    def __len__(self) -> int:
        return int(self.matrix.shape[0])


def matrix_of(cells: Sequence[str | None]) -> Any:
    """The matrix that `SparseCells.take` spelt."""
    texts = [cell or "" for cell in cells]
    pairs = np.array(" ".join(texts).replace(":", " ").split(), float).reshape(-1, 2)
    ends = np.cumsum([0, *(text.count(":") for text in texts)])
    return sparse.csr_array(
        (pairs[:, 1], pairs[:, 0].astype(int), ends), (len(texts), MAX_SPARSE_COLUMNS)
    )


def folded_table(stream: Stream) -> Table:
    """The stream as a table in which its sparse columns are one, named after them all."""
    dense = [column for column in stream.columns if not column.is_sparse]
    names = [column.name for column in stream.columns if column.is_sparse]
    folded = f"{len(names)} sparse columns {crc32(' '.join(names).encode()):08x}"

    def batches(kept: Sequence[int], limit: int | None) -> Batches:
        done = 0
        with closing(stream.parts()) as parts:
            for part in parts:
                frame = decode(dense, [part._replace(sparse=None)])
                cells = [
                    SparseCells(part.sparse),
                    *(SeriesCells(each) for _, each in frame.items()),
                ]
                count = len(part.block) if limit is None else min(len(part.block), limit - done)
                yield Batch([cells[place][:count] for place in kept], range(done, done + count))
                if (done := done + count) == limit:
                    return

    table = Table(stream.name, stream.name, [folded, *(column.name for column in dense)], batches)
    return replace(table, folds_sparse=True, class_name=stream.class_name)
