"""Text, sparse columns and embeddings, as the tail that follows a row's ordinary columns."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from pyaclmoa.bridge.jvm import java_class
from pyaclmoa.streams import Block
from pyaclmoa.streams.stream import Part


def for_java(part: Part, has_tails: bool) -> Block:
    if not has_tails or not len(part.block):
        return part.block
    return _with_tails(part.block, joined_texts(part.texts.values()), part.sparse, part.embeddings)


def joined_texts(columns: Iterable[Sequence[Any]]) -> list[str]:
    """Each row's texts as one. They are learnt together."""
    rows = zip(*columns, strict=True)
    return ["\n".join(str(text) for text in row if text is not None) for row in rows]


def _with_tails(block: Block, texts: Sequence[str], sparse: Any, embeddings: Any) -> Block:
    """The rows end to end, each followed by its number of pairs, and its (index, value) pairs."""
    tail, (rows, width) = java_class("pyaclmoa.engine.Tail"), block.shape
    pieces: list[tuple[Any, Any, Any]] = []  # For each kind: pairs in each row, indices, values.
    if texts:
        from pyaclmoa.text.pieces import pieces_of

        found = pieces_of(texts)
        pieces.append((np.diff(found.indptr), found.indices, found.data))
    if sparse is not None:
        indices = sparse.indices + int(tail.FIRST_SPARSE_COLUMN)
        pieces.append((np.diff(sparse.indptr), indices, sparse.data))
    if embeddings is not None:
        indices = np.tile(np.arange(embeddings.shape[1]) + int(tail.FIRST_EMBEDDED), rows)
        pieces.append((np.full(rows, embeddings.shape[1]), indices, embeddings.ravel()))
    counts = sum((each[0] for each in pieces), np.zeros(rows, np.int64))
    lengths = width + 1 + 2 * counts
    starts, flat = np.cumsum(lengths) - lengths, np.empty(lengths.sum())
    flat[starts[:, None] + np.arange(width + 1)] = np.column_stack([block, counts])
    free = starts + width + 1
    for count, indices, values in pieces:
        places = np.repeat(free - 2 * (np.cumsum(count) - count), count) + 2 * np.arange(
            len(values)
        )
        flat[places], flat[places + 1] = indices, values
        free = free + 2 * count
    return flat
