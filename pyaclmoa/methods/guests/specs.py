"""The specs of guests. Each is known by its name, and only its name is ever stored."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, ClassVar

from pyaclmoa.checks import require_extra
from pyaclmoa.methods.guests.blame import blaming
from pyaclmoa.methods.guests.identity import Identity, name_of
from pyaclmoa.methods.spec import LearnerSpec, Spec, StrategySpec, no_guests

if TYPE_CHECKING:
    from pyaclmoa.methods import Method
    from pyaclmoa.methods.guests.models import GuestModel
    from pyaclmoa.methods.guests.rows import Window


@dataclass(frozen=True)
class Guest(Spec):
    """`template` is the user's object, or None where only a store's record of it is at hand."""

    label: str
    template: Any = field(default=None, compare=False, repr=False)
    is_guest: ClassVar[bool] = True

    @property
    def name(self) -> str:
        return self.label

    @property
    def stored(self) -> Any:
        return {"type": type(self).__name__, "label": self.label}

    @property
    def is_at_hand(self) -> bool:
        return self.template is not None

    @cached_property
    def identity(self) -> Identity:
        return Identity(self.template)

    @property
    def ledger_key(self) -> str:
        return self.identity.digest

    @property
    def users_modules(self) -> Collection[ModuleType]:
        return self.identity.modules

    def __getstate__(self) -> dict[str, Any]:
        return {"label": self.label, "template": self.template}


class PythonLearner(Guest, LearnerSpec):
    """A classifier of scikit-learn's, River's or CapyMOA's, or one that follows their rules."""

    moa_command: ClassVar[str] = "functions.NoChange"  # It only fills MOA's option.
    reads_tails: ClassVar[bool] = True
    reads_category_counts: ClassVar[bool] = False

    def check(self) -> None:
        pass

    def fresh_model(self, classes: Sequence[Any], seed: int, warmup: int) -> "GuestModel":
        library = "scikit_learn" if _learns(self.template) else "capymoa"
        library = "river" if hasattr(self.template, "learn_one") else library
        fresh = import_module(f"{__package__}.{library}").fresh
        return blaming(f"the learner {self.name!r}", fresh)(self.template, classes, seed, warmup)  # type: ignore[no-any-return]


class GuestStrategy(Guest, StrategySpec):
    """It takes the place of a part of `paced`."""

    def moa_command(self, learner: str, budget: float) -> str:
        return f"ALPaced -l ({learner}) -b {budget}"


class PythonUtility(GuestStrategy):
    """A function from rows and probabilities to a worth, on which `paced` spends the budget."""

    def hosted(self, window: "Window", classes: Callable[[], int], method: "Method") -> Any:
        from pyaclmoa.methods.guests.hosting import Scorer, java_guest

        calls = {"scores": Scorer(self.template, window, classes, method.seed).scores}
        has_quota = method.goal.quota is not None
        guest = java_guest("GuestUtility", f"the strategy {self.name!r}", calls, has_quota)
        return no_guests().withUtility(guest)


class ScikitActiveml(GuestStrategy):
    """A stream strategy of scikit-activeml's, which keeps its own budget and its own state."""

    is_ours: ClassVar[bool] = False

    @property
    def own_budget(self) -> float | None:
        return getattr(self.template, "budget", None)

    def check(self) -> None:
        self._library()

    def hosted(self, window: "Window", classes: Callable[[], int], method: "Method") -> Any:
        from pyaclmoa.methods.guests.hosting import java_guest

        library = self._library()
        template = library.NAMED[self.template] if isinstance(self.template, str) else self.template
        chooser = library.Chooser(template, window, classes(), method.budget, method.seed)
        calls = {"asks": chooser.asks, "hear": chooser.hear}
        return no_guests().withSelector(
            java_guest("GuestSelector", f"the strategy {self.name!r}", calls)
        )

    def _library(self) -> Any:
        require_extra(f"The strategy {self.name!r}", "peers", "skactiveml")
        return import_module(f"{__package__}.scikit_activeml")


def guest_strategy(strategy: Any) -> StrategySpec | None:
    if hasattr(strategy, "query") and hasattr(strategy, "update"):
        made = strategy() if isinstance(strategy, type) else strategy
        return ScikitActiveml(name_of(made), made)
    if callable(strategy) and not isinstance(strategy, type):
        return PythonUtility(name_of(strategy), strategy)
    return None


def guest_learner(learner: Any) -> PythonLearner | str | None:
    """A model, or what a class or a function of no arguments makes. A string is MOA's command."""
    from pyaclmoa.methods.guests import capymoa

    if isinstance(learner, type) and capymoa.is_classifier(learner):
        learner = capymoa.with_defaults(learner)
    elif isinstance(learner, type) or (callable(learner) and not _is_model(learner)):
        name, learner = name_of(learner), blaming(f"{name_of(learner)}()", learner)()
        return PythonLearner(name, learner) if _is_model(learner) else _of_capymoa(learner)
    return PythonLearner(name_of(learner), learner) if _is_model(learner) else _of_capymoa(learner)


def _of_capymoa(learner: Any) -> PythonLearner | str | None:
    from pyaclmoa.methods.guests import capymoa

    if not capymoa.is_classifier(type(learner)):
        return None
    recipe = capymoa.Recipe(type(learner), learner.get_params())
    return capymoa.moa_command(learner) or PythonLearner(type(learner).__name__, recipe)


def _is_model(model: Any) -> bool:
    if hasattr(model, "learn_one"):
        return hasattr(model, "predict_proba_one")
    if hasattr(model, "__sklearn_tags__") and model.__sklearn_tags__().estimator_type not in (
        "classifier",
        None,
    ):
        return False
    return _learns(model) and (hasattr(model, "predict") or hasattr(model, "predict_proba"))


def _learns(model: Any) -> bool:
    return hasattr(model, "fit") or hasattr(model, "partial_fit")
