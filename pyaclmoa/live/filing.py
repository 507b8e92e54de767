"""Uploaded files, whose rows join the stream only as fast as the labellers need questions.

Observed at once, a file's requests would all be chosen before any of them had been answered.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from pyaclmoa.live import asking, free_labels, teaching
from pyaclmoa.live.frames import rows_frame
from pyaclmoa.live.intake import Intake
from pyaclmoa.live.model import Model
from pyaclmoa.live.project import Project, now
from pyaclmoa.live.source import Source
from pyaclmoa.live.store.records import FiledRow, KeptRow, Upload

REQUESTS_IN_A_ROUND = 5
MOST_ROWS_IN_A_ROUND = 10_000


class Filed(NamedTuple):
    """What became of a file's rows."""

    to_label: int = 0
    labelled: int = 0
    repeats: int = 0


def add(project: Project, source: Source, name: str) -> Filed:
    """Check and keep a file's rows. Those with a label in the column `target` are learnt."""
    require_rows(project, source)
    tables, digest, count = project.tables, str(source.digest()), source.count_rows()
    if tables.select(Upload, "WHERE digest = ?", digest):
        return Filed(repeats=count)
    intake = Intake(project, source, write=True, need_key=True)
    labels = labels_in(project, source) or [None] * count
    first, keys, repeated = project.progress.filed_rows, set[str](), set[str]()
    start, end = 0, first
    for chunk in intake.chunks(for_model=False):
        blanks = [place for place in range(len(chunk)) if labels[start + place] is None]
        rows = intake.kept(chunk.take(blanks), range(end, end + len(blanks)))
        tables.put([FiledRow(*row[:4]) for row in rows])
        start, end = start + len(chunk), end + len(blanks)
        for key in chunk.keys or ():
            (repeated if key in keys else keys).add(key)
    intake.require_one_row_a_key(repeated)
    tables.put([Upload(digest, name, now(), first, end)])
    project.update(filed_rows=end)
    if labelled := count - (end - first):
        teaching.teach(project, free_labels.labelled_rows(project, source, labels), None, False)
    return Filed(end - first, labelled)


def require_rows(project: Project, source: Source) -> None:
    if not source.open(project):
        raise ValueError(f"{source.table.label} has no rows: give a file with some.")


def labels_in(project: Project, source: Source) -> list[Any]:
    """Each row's label or None, if the file has a column of them."""
    return [] if source.reading.target is None else free_labels.label_column(project, source)[1]


def unread(project: Project) -> int:
    return project.progress.filed_rows - project.progress.filed_rows_observed


def requests_to_come(project: Project) -> int:
    """About how many the unread rows will bring. With 0 they stay unread, for a later budget."""
    method, rows, first = (
        project.options.method,
        unread(project),
        project.progress.filed_rows_observed,
    )
    if method.goal.quota is None:
        warmup = min(rows, max(0, project.warmup_end(None) - project.progress.rows_seen))
        requests = warmup + math.ceil((rows - warmup) * method.budget)
    else:
        files = project.tables.value("SELECT count(*) FROM uploads WHERE end_row > ?", first)
        requests = min(rows, files * method.goal.quota)
    return requests if project.labels_left is None else min(requests, project.labels_left)


def observe_next(project: Project, model: Model) -> int:
    """Observe the next round of filed rows, and return the number of its requests."""
    progress, quota = project.progress, project.options.method.goal.quota
    first, clause = progress.filed_rows_observed, "WHERE id >= ? ORDER BY id LIMIT ?"
    rows = project.tables.select(FiledRow, clause, first, _round_size(project))
    step = asking.observe(project, model, Source(frame_of(project, rows), {}), quota, None)
    project.tables.put(
        [
            row._replace(row=id if row.key is None else project.tables.row_of_key(row.key))
            for id, row in enumerate(rows, progress.rows_seen)
        ]
    )
    project.update(filed_rows_observed=first + len(rows))
    if not unread(project):
        return len(step.requests) + len(asking.flush(project, model).requests)
    return len(step.requests)


def frame_of(project: Project, rows: Sequence[FiledRow]) -> pd.DataFrame:
    return rows_frame(project.schema.fields, [KeptRow(*row[:4]) for row in rows])


def _round_size(project: Project) -> int:
    method, progress = project.options.method, project.progress
    if method.goal.quota is not None:  # A quota is for each file, as it is under `ask`.
        first = progress.filed_rows_observed
        query = "SELECT min(end_row) FROM uploads WHERE end_row > ?"
        return int(project.tables.value(query, first)) - first
    if (warmup := project.warmup_end(None) - progress.rows_seen) > 0:
        return min(warmup, REQUESTS_IN_A_ROUND)
    return math.ceil(min(MOST_ROWS_IN_A_ROUND, REQUESTS_IN_A_ROUND / method.budget))
