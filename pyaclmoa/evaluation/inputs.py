"""A labelled stream as one learner takes it."""

import warnings
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from pyaclmoa.bridge.tails import for_java, joined_texts
from pyaclmoa.methods import LearnerSpec
from pyaclmoa.progress import progress_bar
from pyaclmoa.streams import Block, Stream
from pyaclmoa.streams.stream import Part, Parts, densified, read_ahead

if TYPE_CHECKING:
    from pyaclmoa.methods.guests.rows import GuestRows

ROWS_EMBEDDED_AT_ONCE = 256


class Inputs:
    """The columns that go in MOA's header, and the rest as each row's tail if the learner reads it.

    Attributes:
        columns: Those of the header, the class last.
        texts: The names of the columns of text that the learner is given.
    """

    def __init__(self, stream: Stream, learner: LearnerSpec) -> None:
        self._stream, reads_tails = stream, learner.reads_tails
        self.has_sparse = reads_tails and any(column.is_sparse for column in stream.columns)
        held = [c for c in stream.columns if not (self.has_sparse and c.is_sparse)]
        self._places = [p for p, c in enumerate(held) if c.role == "learnt" and c.kind != "text"]
        self._learnt = [column for column in held if column.role == "learnt"]
        self.columns = [held[place] for place in self._places]
        self.texts = stream.names_of("text") if reads_tails else []
        self.has_tails = self.has_sparse or bool(self.texts)
        if not reads_tails and (unread := stream.names_of("text")):
            warnings.warn(learner.leaves_out(unread, others=len(self.columns) > 1), stacklevel=2)

    def blocks(self) -> Generator[tuple[Part, Block]]:
        """Each block of rows, and the same rows as Java takes them."""
        return read_ahead(self._blocks, 2) if self.has_tails else self._blocks()

    def for_guests(self, rows: Part) -> "GuestRows":
        """The rows that the engine will see, without their class."""
        from pyaclmoa.methods.guests.rows import GuestRows

        labelled = rows.take(np.flatnonzero(~np.isnan(rows.block[:, -1])).tolist())
        return GuestRows(self._learnt[:-1], labelled._replace(block=labelled.block[:, :-1].copy()))

    def _blocks(self) -> Generator[tuple[Part, Block]]:
        names = self._stream.names_of("text")
        with closing(self._stream.parts()) as parts:
            for part in parts:
                start, sparse = 0, part.sparse if self.has_sparse else None
                for block in (
                    [part.block] if self.has_sparse else densified(self._stream.columns, part)
                ):
                    block = block if len(self._places) == block.shape[1] else block[:, self._places]
                    texts = {name: part.texts[name][start : start + len(block)] for name in names}
                    rows, start = Part(block, texts, sparse, part.embeddings), start + len(block)
                    yield rows, for_java(rows, self.has_tails)


def with_embeddings(stream: Stream, model: str | None, progress: bool) -> Stream:
    """The stream with an embedding of each row's text, made whenever it is read."""
    if model is None:
        return stream
    if not stream.names_of("text"):
        warnings.warn(f"{stream.name} has no column of text, so nothing is embedded.", stacklevel=3)
        return stream
    from pyaclmoa.text.embedding import embedder

    embedder(model)  # A model that cannot be had is refused before any work.
    return replace(stream, produce=partial(_embedded, stream, model, progress), origin=None)


def _embedded(stream: Stream, model: str, progress: bool) -> Parts:
    from pyaclmoa.text.embedding import embedder

    bar = progress_bar(f"embedding {stream.name}", stream.estimated_rows, progress)
    with closing(stream.parts()) as parts, bar as advance:
        for whole in parts:
            for start in range(0, len(whole.block), ROWS_EMBEDDED_AT_ONCE):
                part: Part = whole.rows(slice(start, start + ROWS_EMBEDDED_AT_ONCE))
                texts = joined_texts(part.texts[name] for name in stream.names_of("text"))
                yield part._replace(embeddings=embedder(model).embed(texts, progress=False))
                advance(len(texts))
