"""Sums of the predictions over all rows, labelled or not, which the estimate leans on."""

import numpy as np

from pyaclmoa.live.project import Project
from pyaclmoa.live.store.records import Tally
from pyaclmoa.streams import Block

# A stretch of the stream ends with the first call that brings it to this many requests, so that
# the store grows with the labels and not with the rows.
REQUESTS_IN_A_STRETCH = 20
PREDICTED, CONFIDENCE = range(2)


def sums_of(opinions: Block) -> Block:
    """For each class: the rows predicted as it, its probability on those, and on all rows."""
    probabilities, predicted = opinions[:, :-1], opinions[:, -1].astype(int)
    classes, confidence = probabilities.shape[1], probabilities[range(len(predicted)), predicted]
    counts = np.bincount(predicted, minlength=classes)
    return np.array([counts, np.bincount(predicted, confidence, classes), probabilities.sum(0)]).T


def stored_sums(tally: Tally, classes: int) -> Block:
    """A tally's sums, with zeros for the classes that came later."""
    return np.frombuffer(tally.sums.ljust(3 * 8 * classes, b"\0"), "<f8").reshape(classes, 3)


def add(project: Project, first_row: int, sums: Block, requests: int) -> None:
    """Tally the rows from `first_row` to the latest."""
    for last in project.tables.select(Tally, "ORDER BY first_row DESC LIMIT 1"):
        goes_on = last.end_row == first_row > project.options.model_since
        if goes_on and last.requests < REQUESTS_IN_A_STRETCH:
            first_row, requests = last.first_row, last.requests + requests
            sums = sums + stored_sums(last, len(sums))
    tally = Tally(first_row, project.progress.rows_seen, requests, sums.astype("<f8").tobytes())
    project.tables.put([tally])
