"""The labels that are likeliest to be mistakes.

A model believes what it has been taught, so each label is judged by models that never saw it: one
that learnt the other labels, and the one that met the row on arrival, which knew its times.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyaclmoa.live.frames import rows_frame
from pyaclmoa.live.learner import ActiveLearner
from pyaclmoa.live.project import Project
from pyaclmoa.live.store.records import REVIEWED, Label
from pyaclmoa.streams import Block
from pyaclmoa.streams.columns.schema import Field

LABELS_JUDGED, FEWEST_LABELS, FOLDS = 3000, 20, 5


class Doubt(NamedTuple):
    row: int
    probability: float
    """That of the row's label."""
    rival: Any
    rival_probability: float


def doubts(project: Project) -> list[Doubt]:
    """Of the latest labels, those that nobody has reviewed and the models deny, the worst first."""
    labels = project.tables.select(Label, "ORDER BY position DESC LIMIT ?", LABELS_JUDGED)
    if len(labels) < FEWEST_LABELS:
        return []
    rows, names = project.rows([label.row for label in labels]), project.classes.names
    codes = np.array([label.class_code for label in labels])
    inputs = [field for field in project.schema.fields if field.role == "learnt" and field.kind]
    beliefs = _held_out(rows_frame(project.schema.fields, rows), inputs, codes, len(names))
    for belief, row in zip(beliefs, rows, strict=True):
        if row.prediction is not None and row.probabilities:
            on_arrival = np.frombuffer(row.probabilities.ljust(8 * len(names), b"\0"), "<f8")
            belief[:] = (belief + on_arrival) / 2
    query = "SELECT row FROM answers WHERE position >= ? AND action = ?"
    reviewed = {row for (row,) in project.tables.query(query, labels[-1].position, REVIEWED)}
    found = [
        Doubt(row.id, float(belief[code]), names[belief.argmax()], float(belief.max()))
        for row, belief, code in zip(rows, beliefs, codes, strict=True)
        if belief[code] < belief.max() and row.id not in reviewed
    ]
    return sorted(found, key=lambda doubt: doubt.probability / doubt.rival_probability)


def _held_out(frame: pd.DataFrame, inputs: Sequence[Field], codes: Any, classes: int) -> Block:
    """Each row's probabilities by class code, from a model that learnt the other folds."""
    frame, beliefs = frame[[field.name for field in inputs]], np.zeros((len(codes), classes))
    text, nominal = ([f.name for f in inputs if f.kind == kind] for kind in ("text", "nominal"))
    folds = np.random.default_rng(0).permutation(len(codes)) % FOLDS
    for held in (folds == fold for fold in range(FOLDS)):
        with ActiveLearner() as judge:
            judge.learn(frame[~held], codes[~held], text=text, nominal=nominal)
            found = judge.predict_proba(frame[held])
        beliefs[np.ix_(held, np.array(found.columns, int))] = found.to_numpy()
    return beliefs
