"""What the rest of the package may ask of any strategy or learner."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, dataclass, fields
from types import ModuleType
from typing import TYPE_CHECKING, Any, ClassVar

from pyaclmoa.bridge.jvm import java_class, java_errors

if TYPE_CHECKING:
    from pyaclmoa.methods.guests.models import GuestModel
    from pyaclmoa.methods.guests.rows import Window
    from pyaclmoa.methods.method import Method


@dataclass(frozen=True)
class Spec:
    """A method with its options, which are the dataclass's fields."""

    family: ClassVar[str]
    is_guest: ClassVar[bool] = False
    """Whether it is written in Python."""

    @property
    def name(self) -> str:
        """The family's name, with the options that are not its defaults."""
        changed = [
            f"{option.name}={getattr(self, option.name)}"
            for option in fields(self)
            if getattr(self, option.name) != option.default
        ]
        return f"{self.family}({', '.join(changed)})" if changed else self.family

    @property
    def stored(self) -> Any:
        """The spec as JSON: a name, or the name of its class and its options."""
        options = asdict(self)
        return {**options, "type": type(self).__name__} if options else self.name

    @property
    def is_at_hand(self) -> bool:
        """False for a guest that is known only from a store."""
        return True

    @property
    def ledger_key(self) -> str:
        """What tells it from others, beyond its MOA command."""
        return ""

    @property
    def users_modules(self) -> Collection[ModuleType]:
        """The user's own modules that it needs."""
        return ()

    def check(self) -> None:
        """Refuse a method that cannot be made."""


class LearnerSpec(Spec, ABC):
    """A live learner is rebuilt whenever a part of the header that it reads has grown."""

    reads_tails: ClassVar[bool] = False
    """Whether it learns from text, and takes sparse columns as they are."""

    @property
    @abstractmethod
    def moa_command(self) -> str: ...

    @property
    def reads_class_count(self) -> bool:
        return True

    @property
    def reads_category_counts(self) -> bool:
        """If it does, it may also fail on a category that its header lacks."""
        return True

    def fresh_model(self, classes: Sequence[Any], seed: int, warmup: int) -> "GuestModel | None":
        """An untrained copy of a guest. Other learners are made in Java."""
        return None

    def leaves_out(self, columns: Sequence[str], others: bool) -> str:
        """The note that it cannot use these columns. With no others, that is a refusal."""
        names = ", ".join(map(repr, columns))
        fact = f"The learner {self.name!r} cannot use text or sparse columns, such as {names}"
        if not others:
            raise ValueError(f"{fact}, and there are no others: use the learner 'rolling'.")
        return f"{fact}, so it learns from the others alone. 'rolling' can use them all."

    def check(self) -> None:
        """Refuse a learner that MOA does not know, or that does not classify."""
        advice = "use rolling, ddm-nb, ddm-ht, arf or a MOA classifier such as 'lazy.kNN -k 5'"
        with java_errors(f"Cannot make the learner {self.name!r} ({advice}): "):
            learner = moa_object(self.moa_command, "moa.classifiers.Classifier")
        regresses = isinstance(learner, java_class("moa.classifiers.Regressor"))
        wanted = "MultiClassClassifier" if regresses else "Classifier"
        if not isinstance(learner, java_class(f"moa.classifiers.{wanted}")):
            raise ValueError(f"The learner {self.name!r} is no classifier: {advice}.")


class StrategySpec(Spec, ABC):
    takes_late_labels: ClassVar[bool] = True
    """False for a strategy that sees the label before it decides, and so cannot wait for it."""
    is_ours: ClassVar[bool] = True
    """Whether it keeps our budget, follows a goal, and can be resumed from a store."""
    draws_by_chance: ClassVar[bool] = True
    """Whether every row has a known chance of being asked for, as an estimate needs."""

    @property
    def own_learner(self) -> LearnerSpec | None:
        """The learner that it brings, whatever the run's is."""
        return None

    @property
    def own_budget(self) -> float | None:
        """The budget that it was made with, for a run that gives none."""
        return None

    @abstractmethod
    def moa_command(self, learner: str, budget: float) -> str:
        """The active learner in MOA's command-line form."""

    @property
    def counts_clusters(self) -> bool:
        """Whether the layered HMM must count the warm-up's clusters before it can choose."""
        return False

    @property
    def clusters(self) -> int | None:
        return None

    def with_clusters(self, count: int) -> StrategySpec:
        return self

    def hosted(self, window: "Window", classes: Callable[[], int], method: "Method") -> Any:
        """The Java `Guests`, with this strategy among them if it is one."""
        return no_guests()


def from_stored(stored: Any, *kinds: type[Spec]) -> Any:
    """The name or the object that `Spec.stored` gave. Only these kinds are ever made."""
    if isinstance(stored, str):
        return stored
    options = dict(stored)
    return {kind.__name__: kind for kind in kinds}[options.pop("type")](**options)


def short_name(name: object) -> str:
    return str(name).strip().lower().replace("_", "-")


def no_guests() -> Any:
    return java_class("pyaclmoa.engine.Guests").NONE


def moa_object(command: str, kind: str) -> Any:
    return java_class("moa.options.ClassOption").cliStringToObject(command, java_class(kind), None)
