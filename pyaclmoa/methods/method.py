"""A strategy and a learner, with the options of a run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, Self

from pyaclmoa.bridge.jvm import java_errors
from pyaclmoa.checks import require_whole
from pyaclmoa.methods.goal import Goal
from pyaclmoa.methods.learners import Learner, learner_spec
from pyaclmoa.methods.spec import LearnerSpec, StrategySpec, moa_object
from pyaclmoa.methods.strategies import STRATEGIES, Strategy, strategy_spec
from pyaclmoa.streams.columns.classes import folded
from pyaclmoa.streams.reading import listing

USUAL_BUDGET, USUAL_WARMUP = 0.1, 500
FEWEST_ROWS_TO_CLUSTER = 10


class UnableError(ValueError):
    """A strategy was asked to wait for its labels, or to follow a goal, and cannot."""

    reason: str
    """What is true of all such strategies."""


@dataclass(frozen=True)
class Method:
    """Everything about a run except its stream."""

    strategy: StrategySpec
    learner: LearnerSpec
    budget: float
    seed: int
    warmup: int
    label_delay: int = 0
    round_size: int = 1
    label_noise: float = 0
    goal: Goal = Goal()  # noqa: RUF009 (it is frozen)

    @classmethod
    def of(
        cls,
        strategy: Strategy,
        learner: Learner,
        budget: float | None,
        seed: int,
        warmup: int | None,
        label_delay: int = 0,
        round_size: int = 1,
        label_noise: float = 0,
    ) -> Self:
        """The method that a user's options stand for, checked."""
        chooser = strategy_spec(strategy)
        if budget is None:
            budget = USUAL_BUDGET if chooser.own_budget is None else chooser.own_budget
        method = cls(
            chooser,
            chooser.own_learner or learner_spec(learner),
            _fraction("budget", budget),
            require_whole("seed", seed),
            require_whole("warmup", USUAL_WARMUP if warmup is None else warmup),
            require_whole("label_delay", label_delay),
            require_whole("round_size", round_size, 1),
            _fraction("label_noise", label_noise),
        )
        if label_delay or round_size > 1:
            method.require_late_labels("label_delay" if label_delay else "round_size")
        if chooser.counts_clusters and method.warmup < FEWEST_ROWS_TO_CLUSTER:
            raise ValueError(
                f'n_clusters="auto" reads the warm-up, and warmup is {warmup}: '
                f"raise it to {FEWEST_ROWS_TO_CLUSTER} or more, or give a number of clusters."
            )
        return method

    def require_late_labels(self, feature: str) -> None:
        if not self.strategy.takes_late_labels:
            able = [name for name, strategy in STRATEGIES.items() if strategy.takes_late_labels]
            self._refuse(feature, able)

    def require_ours(self, feature: str) -> None:
        if not self.strategy.is_ours:
            able = [name for name, strategy in STRATEGIES.items() if strategy.is_ours]
            self._refuse(feature, [*able, "or a function"])

    def _refuse(self, feature: str, able: Sequence[str]) -> None:
        one, many = (
            ("keeps its own budget", "keep their own budget")
            if self.strategy.takes_late_labels
            else ("needs each label in hand", "need each label in hand")
        )
        error = UnableError(
            f"The strategy {self.strategy.name!r} {one}, so it cannot work with {feature}: "
            f"use one of {', '.join(able)}."
        )
        error.reason = f"they {many}"
        raise error

    def aiming(self, goal: Goal) -> Self:
        """This method with a goal. Only our own strategies can follow one."""
        if goal != Goal():
            self.require_ours("find, balanced or quota")
        return replace(self, goal=goal)

    def finding_among(self, classes: Sequence[Any]) -> Self:
        """This method with its class to find spelt as it is among these."""
        if (wanted := self.goal.find) is None:
            return self
        meant = [name for name in classes if str(name) == str(wanted)]
        meant = meant or [
            name for name in classes if folded(name) == folded(wanted) or name == wanted
        ]
        if len(meant) != 1:
            raise ValueError(f"find is {wanted!r}: give one of the classes {listing(classes)}.")
        return replace(self, goal=replace(self.goal, find=meant[0]))

    def with_clusters(self, count: int) -> Self:
        return replace(self, strategy=self.strategy.with_clusters(count))

    @property
    def moa_command(self) -> str:
        """The active learner in MOA's command-line form."""
        delay = f" -d {self.label_delay}" if self.label_delay else ""
        rounds = f" -r {self.round_size}" if self.round_size > 1 else ""
        chooser = self.strategy.moa_command(self.learner.moa_command, self.budget)
        return chooser + delay + rounds + self.goal.moa_flags

    @property
    def has_guests(self) -> bool:
        return self.strategy.is_guest or self.learner.is_guest

    @property
    def ledger_key(self) -> tuple[object, ...]:
        """Equal for two methods just when they give the same run."""
        guests = self.strategy.ledger_key, self.learner.ledger_key
        return self.moa_command, self.seed, self.warmup, self.label_noise, *guests

    def build(self, classes: Sequence[Any] = ()) -> Any:
        """The MOA `ALClassifier`, for a header that has these classes by their codes.

        Only our own are prepared, as MOA's must be given their learner by the evaluator.
        """
        if self.goal.find is not None:
            code = list(map(str, classes)).index(str(self.goal.find))
            return replace(self, goal=replace(self.goal, find=code))._built()
        return self._built()

    def _built(self) -> Any:
        self.learner.check()
        with java_errors(f"Cannot make the learner {self.learner.name!r}: "):
            classifier = moa_object(self.moa_command, "moa.classifiers.active.ALClassifier")
            if self.strategy.takes_late_labels:
                classifier.prepareForUse()
        return classifier


def _fraction(name: str, value: float) -> float:
    if not isinstance(value, Real) or not 0 <= value <= 1:
        raise ValueError(f"{name} is {value!r}: give a fraction from 0 to 1, such as 0.1.")
    return float(str(value * 1))  # Through its text, so that a float32 0.29 stays 0.29.
