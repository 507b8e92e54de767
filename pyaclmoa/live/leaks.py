"""Find a column that merely repeats the labels. A model that learns it learns nothing else."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pyaclmoa.live.columns import HOW_TO_LEARN, set_fields
from pyaclmoa.live.project import Project
from pyaclmoa.live.schema import features_by_place
from pyaclmoa.live.store.records import Label
from pyaclmoa.live.vocabulary import shortest_number
from pyaclmoa.streams.columns.classes import folded
from pyaclmoa.streams.reading import quote

LABELS_COMPARED = 200
FEWEST_LABELS = 20
FEWEST_OF_A_CLASS = 3
# Below 1, because labellers slip. It is a mean over the classes, so a common one cannot carry it.
LEAST_AGREEMENT = 0.95


def stop_learning_leaks(project: Project, labels_before: int) -> None:
    """Look whenever the labels have doubled or passed a thousand, which costs next to nothing."""
    labels, schema = project.progress.labels, project.schema
    if labels < FEWEST_LABELS or _milestone(labels) == _milestone(labels_before):
        return
    latest = project.tables.select(Label, "ORDER BY position DESC LIMIT ?", LABELS_COMPARED)
    columns = features_by_place(project.rows([label.row for label in latest]))
    rows_by_class = defaultdict(list)
    for row, label in enumerate(latest):
        rows_by_class[label.class_code].append(row)
    classes = {
        _gist(project.classes.names[code]): rows
        for code, rows in rows_by_class.items()
        if len(rows) >= FEWEST_OF_A_CLASS
    }
    leaks = [
        place
        for place in schema.learnt
        if place < len(columns) and not schema.fields[place].vouched_for
        if _repeats(columns[place], classes)
    ]
    if leaks and len(leaks) < len(schema.learnt):
        for place in leaks:
            project.notes.append(
                f"The column {quote(schema.fields[place].name)} repeats the labels, so it is now "
                f"shown and not learnt: if it is an input, {HOW_TO_LEARN}."
            )
        fields = enumerate(schema.fields)
        set_fields(project, [replace(f, role="shown") if p in leaks else f for p, f in fields])


def _milestone(labels: int) -> tuple[int, int]:
    return (labels // FEWEST_LABELS).bit_length(), labels // 1000


def _repeats(values: Sequence[Any], classes: dict[str, list[int]]) -> bool:
    if len(classes) < 2:
        return False
    misses = 0.0
    for name, rows in classes.items():
        for row in rows:
            misses += (_gist(values[row]) != name) / len(rows)
            if misses > (1 - LEAST_AGREEMENT) * len(classes):
                return False
    return True


def _gist(value: Any) -> str:
    return shortest_number(value) or folded(value)
