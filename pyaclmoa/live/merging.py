"""When a class is respelt, what the model said of it on each row's arrival must follow."""

import numpy as np

from pyaclmoa.live.project import Project
from pyaclmoa.live.store.records import KeptRow, Tally
from pyaclmoa.live.tallies import CONFIDENCE, PREDICTED, stored_sums
from pyaclmoa.streams import Block

ROWS_AT_ONCE = 5000


def merge_predictions(project: Project, old: int, new: int) -> None:
    """Give the stored predictions and probabilities of the class `old` to the class `new`."""
    tables, classes = project.tables, len(project.classes.names)
    for tally in tables.select(Tally):
        rows = tables.select(KeptRow, "WHERE id >= ? AND id < ?", *tally[:2])
        sums = _merged(stored_sums(tally, classes), old, new)
        sums[new, CONFIDENCE] += sums[new, PREDICTED] * _confidence_gained(rows, classes, old, new)
        tables.put([tally._replace(sums=sums.tobytes())])
    clause, last = "WHERE id > ? AND length(probabilities) ORDER BY id LIMIT ?", -1
    while rows := tables.select(KeptRow, clause, last, ROWS_AT_ONCE):
        tables.put(
            [
                row._replace(
                    prediction=new if row.prediction == old else row.prediction,
                    probabilities=_merged(_probabilities(row, classes), old, new).tobytes(),
                )
                for row in rows
            ]
        )
        last = rows[-1].id


def _confidence_gained(rows: list[KeptRow], classes: int, old: int, new: int) -> float:
    """A row predicted as either class gains the other's probability. Requests give the mean."""
    other = {old: new, new: old}
    drawn = [
        (_probabilities(row, classes)[other[row.prediction]], 1 / row.chance)
        for row in rows
        if row.prediction in other and row.chance
    ]
    gains, weights = np.reshape(drawn, (-1, 2)).T
    return float(np.average(gains, weights=weights)) if drawn else 0.0


def _probabilities(row: KeptRow, classes: int) -> Block:
    return np.frombuffer(row.probabilities.ljust(8 * classes, b"\0"), "<f8")


def _merged(by_class: Block, old: int, new: int) -> Block:
    merged = by_class.copy()
    merged[new] += merged[old]
    merged[old] = 0
    return merged
