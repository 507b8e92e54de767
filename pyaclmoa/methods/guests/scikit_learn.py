"""scikit-learn's classifiers, and any that follow its conventions."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse, special
from sklearn.base import clone
from sklearn.preprocessing import normalize
from sklearn.utils import get_tags

from pyaclmoa.bridge.tails import joined_texts
from pyaclmoa.methods.guests.models import GuestModel, Refitted, RowByRow
from pyaclmoa.methods.guests.numbers import Numbers
from pyaclmoa.methods.guests.rows import GuestRows
from pyaclmoa.streams import Block


def fresh(template: Any, classes: Sequence[Any], seed: int, warmup: int) -> GuestModel:
    estimator = Estimator(template, classes, seed)
    if hasattr(template, "partial_fit"):
        return PartlyFitted(estimator)
    return RefittedEstimator(estimator, warmup)


def with_options(template: Any, **options: Any) -> Any:
    """An unfitted copy, with these options set wherever it has them, at any depth."""
    copy = clone(template, safe=False)
    names = copy.get_params() if hasattr(copy, "get_params") else ()
    found = {name: options[end] for name in names if (end := name.rpartition("__")[2]) in options}
    return copy.set_params(**found) if found else copy


class Estimator:
    """A user's estimator, and the form in which it takes rows and labels."""

    def __init__(self, template: Any, classes: Sequence[Any], seed: int) -> None:
        self._template, self._seed, self.classes = template, seed, classes
        # Its classes keep the user's names, which an option such as class_weight may use.
        names = np.array(classes)
        self.labels = names.astype(str) if names.dtype.kind in "fO" else names
        self._codes = {label: code for code, label in enumerate(self.labels.tolist())}
        self._form = _form_for(template)
        self.restart()

    def restart(self) -> None:
        self.model = with_options(self._template, random_state=self._seed)
        self._used: Any = None
        is_bare = self._form == "numbers"
        self.numbers = Numbers(not (is_bare and get_tags(self.model).input_tags.allow_nan))

    def fit(self, rows: GuestRows, labels: Sequence[int]) -> None:
        self.restart()
        self.numbers.learn(rows)
        inputs = self.inputs(rows)
        if self._form == "numbers" and sparse.issparse(inputs):
            # Nearly all the columns of a text are empty, and would only cost time.
            self._used = np.unique(inputs.indices)
            inputs = inputs[:, self._used]
        self.model.fit(inputs, self.labels[labels])

    def inputs(self, rows: GuestRows) -> Any:
        if self._form == "numbers" or rows.rows.sparse is not None:
            return self._matrix(rows)
        frame = rows.frame()
        if self._form == "texts":
            texts = frame[list(rows.rows.texts)] if rows.rows.texts else frame.astype(str)
            return joined_texts(cells.tolist() for _, cells in texts.items())
        if self._form == "categories":
            _leave_out_text(rows)
            dates = {
                column.name: rows.rows.block[:, place]
                for place, column in enumerate(rows.dense_columns)
                if column.kind == "date"
            }
            return frame.drop(columns=list(rows.rows.texts)).assign(**dates)
        return frame

    def votes(self, rows: GuestRows) -> Block:
        inputs, votes = self.inputs(rows), np.zeros((len(rows), len(self.classes)))
        inputs = inputs if self._used is None else inputs[:, self._used]
        if hasattr(self.model, "predict_proba"):
            found = np.asarray(self.model.predict_proba(inputs))
        elif hasattr(self.model, "decision_function"):
            scores = np.asarray(self.model.decision_function(inputs))
            found = special.softmax(np.c_[0 * scores, scores] if scores.ndim == 1 else scores, 1)
        else:
            return np.asarray(np.c_[self.model.predict(inputs)] == self.labels, float)
        for label, column in zip(np.asarray(self.model.classes_).tolist(), found.T, strict=False):
            if label in self._codes:  # A model that was frozen may know others.
                votes[:, self._codes[label]] = column
        return votes

    def _matrix(self, rows: GuestRows) -> Any:
        from pyaclmoa.text.pieces import pieces_of

        dense, texts = self.numbers.of(rows), rows.rows.texts
        tails = [] if rows.rows.sparse is None else [rows.rows.sparse]
        if texts and rows.rows.embeddings is None:
            if get_tags(self.model).input_tags.sparse:
                tails.append(normalize(pieces_of(joined_texts(texts.values()))))
            else:
                _leave_out_text(rows)
        if not tails:
            return dense
        matrix = sparse.hstack([sparse.csr_array(dense), *tails], "csr")
        # Made again from its parts, it gets the 32-bit indices that most estimators need.
        return sparse.csr_matrix((matrix.data, matrix.indices, matrix.indptr), matrix.shape)


class RefittedEstimator(Refitted):
    def __init__(self, estimator: Estimator, warmup: int) -> None:
        super().__init__(estimator.classes, warmup)
        self._estimator = estimator

    def fit(self, rows: GuestRows, labels: Sequence[int]) -> None:
        self._estimator.fit(rows, labels)

    def trained_votes(self, rows: GuestRows) -> Block:
        return self._estimator.votes(rows)


class PartlyFitted(RowByRow):
    def __init__(self, estimator: Estimator) -> None:
        super().__init__(estimator.classes)
        self._estimator = estimator

    def learn_row(self, row: GuestRows, label: int) -> None:
        estimator = self._estimator
        estimator.numbers.learn(row)
        labels = estimator.labels
        estimator.model.partial_fit(estimator.inputs(row), labels[[label]], classes=labels)

    def trained_votes(self, rows: GuestRows) -> Block:
        with np.errstate(all="ignore"):  # A class that has no label yet may divide by zero.
            return self._estimator.votes(rows)


def _form_for(model: Any) -> str:
    """A DataFrame, unless the model is a library's own and would certainly refuse one."""
    parts = [model, *(model.get_params().values() if hasattr(model, "get_params") else ())]
    if pipelines := [part for part in parts if hasattr(part, "steps")]:
        return "texts" if hasattr(pipelines[0].steps[0][1], "build_analyzer") else "frame"
    libraries = {type(part).__module__.partition(".")[0] for part in parts if hasattr(part, "fit")}
    if not libraries <= {"sklearn", "lightgbm"} or type(model).__name__ == "FrozenEstimator":
        return "frame"
    takes_categories = "lightgbm" in libraries or hasattr(model, "categorical_features")
    return "categories" if takes_categories else "numbers"


def _leave_out_text(rows: GuestRows) -> None:
    if names := ", ".join(map(repr, rows.rows.texts)):
        advice = f"This learner cannot use the text in {names}: put it in a Pipeline that can."
        if not rows.dense_columns:
            raise ValueError(advice)
        warnings.warn(advice, stacklevel=1)
