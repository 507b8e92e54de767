"""What a live learner's calls return."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyaclmoa.evaluation.metrics import rare_classes
from pyaclmoa.live.estimate import estimate
from pyaclmoa.live.frames import rows_frame
from pyaclmoa.live.model import Model
from pyaclmoa.live.project import Project
from pyaclmoa.live.store.records import KeptRow
from pyaclmoa.streams import Block

Interval = tuple[float, float]


class Predictions:
    """Predicted classes by their codes, which become a Series only if they are looked at."""

    def __init__(
        self, project: Project, codes: Sequence[Block], index: Any, elsewhere: bool = False
    ) -> None:
        self._names = list(project.classes.names) if project.progress.labels or elsewhere else None
        self._codes, self._index = codes, index

    def __len__(self) -> int:
        return sum(map(len, self._codes))

    def series(self) -> "pd.Series[Any]":
        if self._names is None or not len(self):
            return pd.Series([None] * len(self), self._index, dtype=object, name="prediction")
        labels = [self._names[code] for part in self._codes for code in part.astype(int).tolist()]
        return pd.Series(labels, self._index, name="prediction")


def prediction_table(project: Project, opinions: Block, index: Any) -> pd.DataFrame:
    codes = opinions[:, -1]
    table = Predictions(project, [codes], index).series().to_frame()
    return table.assign(probability=opinions[range(len(codes)), np.nan_to_num(codes).astype(int)])


class Step:
    """The outcome of `observe`. Its tables are made when first used.

    Attributes:
        repeats: The rows that had been observed before, and so were only predicted.
    """

    def __init__(
        self,
        project: Project,
        predictions: Predictions,
        requests: Sequence[KeptRow],
        repeats: int = 0,
    ) -> None:
        self._fields, self._requests = project.schema.fields, requests
        self._predictions, self.repeats = predictions, repeats

    @cached_property
    def predictions(self) -> "pd.Series[Any]":
        """Each row's predicted class, with the rows' own index. Missing before any label."""
        return self._predictions.series()

    @cached_property
    def requests(self) -> pd.DataFrame:
        """The rows to label, indexed by request id. A batch may ask for rows of earlier calls."""
        return rows_frame(self._fields, self._requests)

    def __repr__(self) -> str:
        return f"Step({len(self._predictions)} predictions, {len(self._requests)} requests)"


@dataclass(frozen=True)
class Taught:
    """The outcome of `teach` or `learn`, in numbers of labels.

    Attributes:
        disagreements: The rows on which another labeller has given another label, by request id,
            or by key if they have none.
    """

    new: int = 0
    corrected: int = 0
    unchanged: int = 0
    new_classes: list[Any] = field(default_factory=list)
    disagreements: list[Any] = field(default_factory=list)


@dataclass(frozen=True)
class Status:
    """Where a project stands.

    Attributes:
        labels_spent: The requests made and not cancelled, the warm-up's included.
        labels_left: The requests that `max_labels` still allows, if it is set.
        labels_available: The requests that the budget has earned and not yet made.
        recent_accuracy: An estimate of how often the prediction made on arrival was right, over
            all of the latest `recent_rows`, from the `recent_labels` among them. It and the scores
            by class each have a 95% interval.
        model_is_elsewhere: Whether those are of the model whose probabilities `observe` was given.
        no_estimate: Why those are missing, if they are.
        accuracy_fell_from: The earlier accuracy, if it has fallen by more than chance explains.
        rare_classes: The class to find, and any others so rare that accuracy says nothing of them.
    """

    strategy: str
    learner: str
    budget: float
    find: Any
    balanced: bool
    quota: int | None
    rows_seen: int
    labels_spent: int
    labels_taught: int
    pending: int
    expired: int
    labels_left: int | None
    labels_available: int
    class_counts: dict[Any, int]
    drifts: int
    recent_accuracy: float | None
    recent_accuracy_interval: Interval | None
    recent_rows: int
    recent_labels: int
    recent_precision: dict[Any, float]
    recent_precision_interval: dict[Any, Interval]
    recent_recall: dict[Any, float]
    recent_recall_interval: dict[Any, Interval]
    model_is_elsewhere: bool
    no_estimate: str | None
    accuracy_fell_from: float | None
    rare_classes: list[Any]

    @classmethod
    def of(cls, project: Project, model: Model) -> Status:
        method, progress = project.options.method, project.progress
        found, names = estimate(project, model.classes), project.classes.names
        accuracy = found.accuracy
        class_rows = {names[code]: rows for code, rows in found.class_rows.items()}
        return cls(
            strategy=method.strategy.name,
            learner=method.learner.name,
            budget=method.budget,
            find=method.goal.find,
            balanced=method.goal.balanced,
            quota=method.goal.quota,
            rows_seen=progress.rows_seen,
            labels_spent=progress.requests,
            labels_taught=progress.labels,
            pending=project.count_unanswered(expired=False),
            expired=project.count_unanswered(expired=True),
            labels_left=project.labels_left,
            labels_available=progress.labels_in_hand,
            class_counts=project.classes.counts(),
            drifts=model.drifts() if progress.labels else 0,
            recent_accuracy=accuracy.value if accuracy else None,
            recent_accuracy_interval=(accuracy.low, accuracy.high) if accuracy else None,
            recent_rows=found.rows,
            recent_labels=found.answers,
            recent_precision={names[c]: share.value for c, share in found.precision.items()},
            recent_precision_interval={
                names[c]: (s.low, s.high) for c, s in found.precision.items()
            },
            recent_recall={names[c]: share.value for c, share in found.recall.items()},
            recent_recall_interval={names[c]: (s.low, s.high) for c, s in found.recall.items()},
            model_is_elsewhere=project.options.elsewhere,
            no_estimate=found.reason,
            accuracy_fell_from=found.fell_from,
            rare_classes=rare_classes(class_rows, method.goal.find),
        )
