"""`learn`: rows whose labels are already in hand, outside the stream and its budget."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from pyaclmoa.live.answers import as_label, folded_name, unprotected
from pyaclmoa.live.intake import Intake
from pyaclmoa.live.project import Project
from pyaclmoa.live.schema import LABEL
from pyaclmoa.live.source import Source
from pyaclmoa.live.store.records import SeenFile
from pyaclmoa.live.teaching import answerable
from pyaclmoa.streams.reading import Reading, quote


def labelled_rows(project: Project, source: Source, y: Any) -> list[tuple[int, Any]]:
    """Keep the rows, and pair each label with its row's id. With no `y`, a column holds them."""
    has_rows = source.open(project)
    if y is not ...:
        labels = _labels_for(source, y, project.options.id)
    elif has_rows:
        target, labels = label_column(project, source)
        source.reading = replace(source.reading, target=target)
    if not has_rows:
        return []
    intake = Intake(project, source, write=True, need_key=False)
    if project.options.id not in source.table.names and (digest := source.digest(labels)):
        given = [label for label in labels if label is not None]
        for seen in project.tables.select(SeenFile, "WHERE digest = ?", digest):
            return list(zip(reversed(range(seen.first_row, seen.end_row)), given, strict=True))
        end = -project.progress.free_rows
        project.tables.put([SeenFile(digest, end - len(given), end)])
    return _keep(project, intake, labels)


def _keep(project: Project, intake: Intake, labels: Sequence[Any]) -> list[tuple[int, Any]]:
    """A row whose key is pending or labelled is that row, and is not kept a second time."""
    tables, answers, start, repeated = project.tables, [], 0, set()
    rows_by_key: dict[str, int] = {}
    for chunk in intake.chunks():
        given, start = labels[start : start + len(chunk)], start + len(chunk)
        stored = {key: tables.row_of_key(key) for key in chunk.keys or () if key not in rows_by_key}
        open_rows = answerable(project, [id for id in stored.values() if id is not None])
        new: dict[int, int] = {}
        for place, label in enumerate(given):
            key = chunk.keys[place] if chunk.keys else None
            if label is None:
                continue
            if key in rows_by_key:
                repeated.add(key)
            id = None if key is None else rows_by_key.get(key, stored.get(key))
            if id is None or not (key in rows_by_key or id in open_rows):
                id = new[place] = -(project.progress.free_rows + len(new) + 1)
            if key is not None:
                rows_by_key[key] = id
            answers.append((id, label))
        rows = intake.kept(chunk.take(list(new)), list(new.values()))
        tables.put(rows)
        tables.point_keys((row.key, row.id) for row in rows if row.key is not None)
        project.update(free_rows=project.progress.free_rows + len(rows))
    intake.require_one_row_a_key(repeated)
    return answers


def _labels_for(source: Source, y: Any, key: str | None) -> list[Any]:
    """The labels that `learn` was given, one for each row and in the rows' order."""
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    count, index = source.count_rows(), source.index
    if isinstance(y, Mapping):
        names = range(count) if index is None else index
        choices = [list(names)]
        if key in source.table.names:
            choices += source.table.columns([str(key)], source.reading.limit)
        fitting = [choice for choice in choices if set(choice) == set(y)]
        if not fitting or fitting[0] != fitting[-1]:
            raise ValueError(
                "The keys of y must be just those of the rows' index, or of their key column: "
                "correct them, or give the labels as a list in the rows' order."
            )
        y = [y[name] for name in fitting[0]]
    elif isinstance(y, pd.DataFrame | set | frozenset):
        raise ValueError(f"y is a {type(y).__name__}: give one label a row, in the rows' order.")
    elif isinstance(y, pd.Series) and index is not None and _is_reordered(index, y.index):
        raise ValueError(
            "X and y have the same index in different orders: give y[X.index] to match them by "
            "index, or y.to_numpy() to match them by place."
        )
    labels = list(map(as_label, [y] if pd.api.types.is_scalar(y) else y))
    if len(labels) != count:
        raise ValueError(f"X has {count} rows and y {len(labels)} labels: give one a row.")
    return labels


def label_column(project: Project, source: Source) -> tuple[str, list[Any]]:
    """The name and the labels of the column that holds them: `target`, `label`, or the last."""
    table, reading = source.table, source.reading
    names = [name for name in table.names if name not in reading.ignore | reading.show]
    named = [name for name in names if folded_name(name) == LABEL]
    name = reading.target or (named or [table.class_name or names[-1]])[0]
    Reading(target=name).require_known(table.names)
    place = project.schema.places.get(name)
    if reading.target is None and (name == project.options.id or place in project.schema.learnt):
        raise ValueError(
            f"The rows have no column of labels, as their last, {quote(name)}, is one of the "
            "project's own: add a column 'label', or name it with target= (--target)."
        )
    cells = table.columns([name], reading.limit)[0]
    return name, list(map(as_label, unprotected(cells) if source.file else cells))


def _is_reordered(first: "pd.Index[Any]", second: "pd.Index[Any]") -> bool:
    return not first.equals(second) and set(first) == set(second)
