"""scikit-activeml's stream strategies, called row by row as in its own loop."""

import inspect
from collections.abc import Sequence
from typing import Any

import numpy as np
import sklearn
from skactiveml import stream
from skactiveml.base import SkactivemlClassifier
from skactiveml.utils import call_func

from pyaclmoa.methods.guests.numbers import Numbers
from pyaclmoa.methods.guests.rows import Window
from pyaclmoa.methods.guests.scikit_learn import with_options
from pyaclmoa.streams import Block

MOST_LABELS_SHOWN = 500
# PALS takes about exp(labels × log(classes)), and stops asking if that overflows.
LARGEST_EXPONENT = 700

NAMED = {
    "split": stream.Split(),
    "pals": stream.StreamProbabilisticAL(),
    "dbal": stream.StreamDensityBasedAL(),
    # By default it leaves much of the budget unspent, and could not be compared.
    "cogdqs": stream.CognitiveDualQueryStrategyRanVarUn(force_full_budget=True),
}


class Opinion(SkactivemlClassifier):  # type: ignore[misc]
    """Stands in for the learner, with what that made of the present row."""

    probabilities: Block

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Opinion:
        return self

    def predict_proba(self, X: Any) -> Block:
        return self.probabilities


class Chooser:
    """One run of a strategy. It implements Java's `GuestSelector.Calls`."""

    def __init__(
        self, template: Any, window: Window, classes: int, budget: float, seed: int
    ) -> None:
        codes = np.arange(classes)
        self._strategy = with_options(template, budget=budget, random_state=seed, classes=codes)
        if getattr(self._strategy, "metric", "") is None:
            self._strategy.metric = "rbf"  # PALS then needs only probabilities of the learner.
        self._window, self._budget, self._numbers = window, budget, Numbers()
        self._opinion = Opinion(classes=codes, missing_label=-1)
        self._takes = inspect.signature(self._strategy.query).parameters
        self._shown = min(MOST_LABELS_SHOWN, int(LARGEST_EXPONENT / np.log(max(2, classes))))
        self._labelled: dict[str, Any] = {}

    def asks(self, id: int, probabilities: Sequence[float]) -> bool:
        if not self._budget:  # The library refuses a budget of 0.
            return False
        candidates = self._numbers_of([id])
        self._opinion.probabilities = np.array(probabilities, ndmin=2)
        offered = {"clf": self._opinion, "X": candidates, "y": [-1]} | self._labelled
        options = {name: value for name, value in offered.items() if name in self._takes}
        with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
            asked, utilities = self._strategy.query(candidates, return_utilities=True, **options)
            call_func(
                self._strategy.update,
                candidates=candidates,
                queried_indices=asked,
                budget_manager_param_dict={"utilities": utilities},
            )
        return len(asked) > 0

    def hear(self, ids: Sequence[int], labels: Sequence[int]) -> None:
        ids = np.array(ids).tolist()
        self._numbers.learn(self._window.take(ids))
        for name, new in (("X", self._numbers_of(ids)), ("y", np.array(labels, int))):
            known = self._labelled.get(name, new[:0])
            self._labelled[name] = np.concatenate([known, new])[-self._shown :]

    def _numbers_of(self, ids: list[int]) -> Block:
        numbers = self._numbers.of(self._window.take(ids))
        return numbers if numbers.size else np.zeros((len(ids), 1))  # The rows hold only text.
