"""Answer the Java engine's calls to one run's guests."""

import copy
import inspect
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import jpype
import numpy as np

from pyaclmoa.bridge.jvm import java_class
from pyaclmoa.methods.guests.blame import blaming
from pyaclmoa.methods.guests.models import GuestModel
from pyaclmoa.methods.guests.rows import Window
from pyaclmoa.streams import Block

if TYPE_CHECKING:
    from pyaclmoa.methods import Method

FEWEST_ROWS_AHEAD = 64


def java_guest(kind: str, guest: str, calls: dict[str, Callable[..., Any]], *options: Any) -> Any:
    """The Java part of that kind, which passes its calls on to Python."""
    noted = {name: blaming(guest, call) for name, call in calls.items()}
    proxy = jpype.JProxy(java_class(f"pyaclmoa.guest.{kind}$Calls"), dict=noted)
    return java_class(f"pyaclmoa.guest.{kind}")(proxy, *options)


def java_learner(name: str, votes: Callable[[int], Block], learn: Callable[..., bool]) -> Any:
    def flat_votes(id: int) -> Any:
        return jpype.JDouble[:](votes(int(id)).ravel())

    calls = {"votes": flat_votes, "learn": learn}
    return java_guest("GuestLearner", f"the learner {name!r}", calls)


class Lookahead:
    """A model in an evaluation. It predicts as far ahead as it is likely to stay unchanged."""

    def __init__(self, model: GuestModel, window: Window, warmup: int) -> None:
        self._model, self._window, self._warmup = model, window, warmup
        self._has_changed, self._changed_at, self._last_stay = True, warmup, 0

    def votes(self, id: int) -> Block:
        if id < self._warmup:  # These rows are not scored.
            return np.zeros((1, len(self._model.classes)))
        if self._has_changed:
            self._has_changed, self._last_stay, self._changed_at = False, id - self._changed_at, id
        ahead = max(FEWEST_ROWS_AHEAD, self._last_stay, id - self._changed_at)
        end = min(id + (ahead if self._model.predicts_in_blocks else 1), self._window.end)
        return self._model.votes(self._window.take(range(id, end)))

    def learn(self, ids: Sequence[int], labels: Sequence[int]) -> bool:
        rows = self._window.take(np.array(ids).tolist())
        changed = self._model.learn(rows, np.array(labels).tolist(), [len(rows)])
        self._has_changed |= changed
        return changed


class Scorer:
    """One run of a user's function. It implements Java's `GuestUtility.Calls`."""

    def __init__(
        self, function: Any, window: Window, classes: Callable[[], int], seed: int
    ) -> None:
        self._function = copy.deepcopy(function)  # An object may keep a state of its own.
        self._window, self._classes, self._seed = window, classes, seed
        self._is_random = "rng" in inspect.signature(function).parameters

    def scores(self, first_id: int, flat: Sequence[float]) -> Any:
        probabilities = np.array(flat).reshape(-1, self._classes())
        first_id, count = int(first_id), len(probabilities)
        options = {"rng": np.random.default_rng([self._seed, first_id])} if self._is_random else {}
        given = self._function(self._window.frame(first_id, count), probabilities, **options)
        scores = np.asarray(given, float).ravel()
        if given is None or len(scores) != count:
            found = "None" if given is None else f"the shape {np.shape(given)}"
            raise ValueError(f"It gave {found} for {count:,} rows: return one number for each row.")
        # A missing value in a row often gives no score. Such a row ranks last.
        return jpype.JDouble[:](np.fmax(scores, -np.inf))


def evaluation_guests(method: "Method", window: Window, classes: Sequence[Any]) -> Any:
    """The Java `Guests` of one evaluation."""
    guests = method.strategy.hosted(window, lambda: len(classes), method)
    if model := method.learner.fresh_model(classes, method.seed, method.warmup):
        ahead = Lookahead(model, window, method.warmup)
        guests = guests.withLearner(java_learner(method.learner.name, ahead.votes, ahead.learn))
    return guests
