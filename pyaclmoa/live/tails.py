"""A live project's text and sparse columns on their way to the learner, and their embeddings."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pyaclmoa.bridge.tails import joined_texts
from pyaclmoa.live.project import Project
from pyaclmoa.live.schema import features_by_place
from pyaclmoa.live.store.records import KeptRow
from pyaclmoa.streams.stream import Part


def has_tails(project: Project) -> bool:
    schema = project.schema
    return project.options.method.learner.reads_tails and bool(schema.texts or schema.sparse)


def embedded(project: Project, texts: Sequence[str]) -> Any:
    """The texts' embeddings, or None if the project makes none."""
    if project.options.embed is None or not texts:
        return None
    from pyaclmoa.text.embedding import embedder

    return embedder(project.options.embed).embed(texts)


def kept_rows(project: Project, rows: Sequence[KeptRow]) -> Part:
    schema, features = project.schema, features_by_place(rows)
    block = schema.encode(features, len(rows))
    texts = _texts(project, features, len(rows))
    if not rows or not has_tails(project):
        return Part(block, texts)
    sparse = embeddings = None
    for place in schema.sparse:
        sparse = spelt_matrix(schema.fields[place].name, _column(features, place, len(rows)))
    if rows[0].embedding:
        numbers = np.frombuffer(b"".join(row.embedding for row in rows), "<f4")
        embeddings = numbers.reshape(len(rows), -1)
    return Part(block, texts, sparse, embeddings)


def spelt_matrix(name: str, cells: Sequence[str | None]) -> Any:
    """The sparse columns, from cells such as `3:1 17:0.5`."""
    from pyaclmoa.streams.formats.sparse import matrix_of

    matrix = matrix_of(cells)
    matrix.check_format()
    matrix.resize(len(cells), int(name.split()[0]))  # Their one name begins with their count.
    return matrix


def embed_again(project: Project) -> None:
    """Bring the kept rows' embeddings in line with a new model, or with new columns of text."""
    if project.options.embed:
        embedded(project, [""])  # A model that cannot be had is refused before it is stored.
    rows = project.tables.select(KeptRow)
    texts = _texts(project, features_by_place(rows), len(rows))
    vectors = embedded(project, joined_texts(texts.values()))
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


def _texts(project: Project, features: Sequence[Sequence[Any]], count: int) -> dict[str, Any]:
    schema = project.schema
    return {schema.fields[place].name: _column(features, place, count) for place in schema.texts}


def _column(features: Sequence[Sequence[Any]], place: int, count: int) -> Sequence[Any]:
    return features[place] if place < len(features) else [None] * count
