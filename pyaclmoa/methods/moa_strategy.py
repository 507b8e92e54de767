"""Any active learner of MOA's, given as a string."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pyaclmoa.bridge.jvm import java_class, java_errors
from pyaclmoa.methods.learners import BuiltIn, learner_spec
from pyaclmoa.methods.spec import LearnerSpec, StrategySpec, moa_object

ACTIVE = "moa.classifiers.active.ALClassifier"


@dataclass(frozen=True)
class MoaStrategy(StrategySpec):
    """The run sets its budget, and its learner too unless the string names one."""

    command: str

    @property
    def name(self) -> str:
        return self.command

    stored = name

    @cached_property
    def is_ours(self) -> bool:  # type: ignore[override]
        return isinstance(self._made(), java_class("pyaclmoa.engine.EngineClassifier"))

    @property
    def takes_late_labels(self) -> bool:  # type: ignore[override]
        return self.is_ours

    @property
    def own_learner(self) -> LearnerSpec | None:
        option = _option(self._made(), "baseLearner")
        if option is None:
            return BuiltIn("its own")
        return learner_spec(str(option.getValueAsCLIString())) if self._sets(option) else None

    @property
    def own_budget(self) -> float | None:
        made = self._made()
        outer = _option(made, "budgetManager") or _option(made, "budget")
        return float(_budget_option(made).getValue()) if outer and self._sets(outer) else None

    def moa_command(self, learner: str, budget: float) -> str:
        made = self._made()
        if (option := _option(made, "baseLearner")) is not None:
            with java_errors(f"Cannot make the learner {learner!r}: "):
                option.setValueViaCLIString(learner)
        if (option := _budget_option(made)) is not None:
            option.setValue(budget)
        return str(made.getCLICreationString(java_class(ACTIVE))).strip()

    def _sets(self, option: Any) -> bool:
        """Whether the string gives the option itself, outside any brackets."""
        outer = self.command
        while (shorter := re.sub(r"\([^()]*\)", "", outer)) != outer:
            outer = shorter
        return not {f"-{option.getCLIChar()}", f"--{option.getName()}"}.isdisjoint(outer.split())

    def _made(self) -> Any:
        with java_errors(f"Cannot make the strategy {self.command!r}: "):
            return moa_object(self.command, ACTIVE)


def moa_strategy(command: str) -> MoaStrategy | None:
    """The strategy, if the string begins with the name of an active learner."""
    try:
        with java_errors():
            made = moa_object(command.partition(" ")[0], ACTIVE)
    except ValueError:
        return None
    return MoaStrategy(command) if isinstance(made, java_class(ACTIVE)) else None


def _option(handler: Any, name: str) -> Any:
    return handler.getOptions().getOption(name)


def _budget_option(handler: Any) -> Any:
    manager = _option(handler, "budgetManager")
    return _option(manager.getPreMaterializedObject() if manager else handler, "budget")
