"""A live project's text and sparse columns on their way to the learner, and their embeddings."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pyaclmoa.bridge.tails import joined_texts, with_tails
from pyaclmoa.live.project import Project
from pyaclmoa.live.schema import features_by_place
from pyaclmoa.live.store.records import KeptRow
from pyaclmoa.streams import Block


class Rows(NamedTuple):
    """Rows as the model takes them: the header's columns with a class last, and what follows."""

    block: Block
    texts: Sequence[str] = ()
    sparse: Any = None
    embeddings: Any = None

    def take(self, rows: list[int]) -> "Rows":
        texts = [self.texts[row] for row in rows] if self.texts else ()
        sparse, embeddings = (None if each is None else each[rows] for each in self[2:])
        return Rows(self.block[rows], texts, sparse, embeddings)

    def for_java(self, has_tails: bool) -> Block:
        return with_tails(*self) if has_tails and len(self.block) else self.block


def has_tails(project: Project) -> bool:
    schema = project.schema
    return project.options.method.learner.reads_tails and bool(schema.texts or schema.sparse)


def embedded(project: Project, texts: Sequence[str]) -> Any:
    """The texts' embeddings, or None if the project makes none."""
    if project.options.embed is None or not texts:
        return None
    from pyaclmoa.text.embedding import embedder

    return embedder(project.options.embed).embed(texts)


def kept_rows(project: Project, rows: Sequence[KeptRow]) -> Rows:
    schema, features = project.schema, features_by_place(rows)
    block = schema.encode(features, len(rows))
    if not rows or not has_tails(project):
        return Rows(block)
    sparse = embeddings = None
    for place in schema.sparse:
        from pyaclmoa.streams.formats.sparse import matrix_of

        sparse = matrix_of(_column(features, place, len(rows)))
    if rows[0].embedding:
        embeddings = np.frombuffer(b"".join(row.embedding for row in rows), "<f4")
        embeddings = embeddings.reshape(len(rows), -1)
    return Rows(block, _texts(project, features, len(rows)), sparse, embeddings)


def embed_again(project: Project) -> None:
    """Bring the kept rows' embeddings in line with a new model, or with new columns of text."""
    if project.options.embed:
        embedded(project, [""])  # A model that cannot be had is refused before it is stored.
    rows = project.tables.select(KeptRow)
    vectors = embedded(project, _texts(project, features_by_place(rows), len(rows)))
    blobs = [b""] * len(rows) if vectors is None else map(as_blob, vectors)
    pairs = zip(rows, blobs, strict=True)
    project.tables.put([row._replace(embedding=b) for row, b in pairs if row.embedding != b])
    project.restart_surroundings()


def require_readable(project: Project) -> None:
    """Say so if the learner cannot use some of the columns, and refuse it if it can use none."""
    schema, learner = project.schema, project.options.method.learner
    unread = [schema.fields[place].name for place in (*schema.texts, *schema.sparse)]
    if unread and not learner.reads_tails:
        project.notes.append(learner.leaves_out(unread, others=bool(schema.dense)))


def as_blob(vector: Any) -> bytes:
    return bytes(vector.astype("<f4").tobytes())


def _texts(project: Project, features: Sequence[Sequence[Any]], count: int) -> list[str]:
    return joined_texts(_column(features, place, count) for place in project.schema.texts)


def _column(features: Sequence[Sequence[Any]], place: int, count: int) -> Sequence[Any]:
    return features[place] if place < len(features) else [None] * count
