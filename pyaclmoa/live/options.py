"""A live project's options, as its store keeps them."""

import json
from dataclasses import dataclass, replace
from typing import Any

from pyaclmoa.checks import require_whole
from pyaclmoa.methods import Goal, Method
from pyaclmoa.methods.learners import stored_learner
from pyaclmoa.methods.strategies import stored_strategy, strategy_spec
from pyaclmoa.text import model_name

MOST_ROWS = 2**62
_OF_METHOD = ("strategy", "learner", "budget", "seed", "warmup")
_FIXED_ONCE_STARTED = ("warmup", "seed", "id")


@dataclass(frozen=True)
class Options:
    """`elsewhere` says that the probabilities come from the caller. That has been so, or has not,
    from the row `model_since` on."""

    method: Method = Method.of("paced", "rolling", 0.1, 1, 500)  # noqa: RUF009 (it is frozen)
    max_labels: int | None = None
    expire_after: int | None = None
    id: str | None = None
    only_known_classes: bool = False
    embed: str | None = None
    elsewhere: bool = False
    model_since: int = 0

    def updated(self, given: dict[str, Any], started: bool) -> Options:
        """These options with the given ones checked and laid over them."""
        before = self._flat()
        if "strategy" in given and (own := strategy_spec(given["strategy"]).own_budget):
            given = {"budget": own} | given
        method = Method.of(*(given.get(name, before[name]) for name in _OF_METHOD))
        method.require_ours("ActiveLearner")
        method = method.aiming(_goal(self.method.goal, given))
        new = replace(self, method=method, id=str(given["id"]) if "id" in given else self.id)
        if "embed" in given:
            new = replace(new, embed=model_name(given["embed"]))
        for name, least in (("max_labels", 0), ("expire_after", 1)):
            if name in given:
                limit: Any = {name: require_whole(name, given[name], least, MOST_ROWS)}
                new = replace(new, **limit)
        for name in _FIXED_ONCE_STARTED:
            if started and (value := new._flat()[name]) != before[name]:
                raise ValueError(
                    f"This project began with {name} {before[name]!r}, which cannot become "
                    f"{value!r}: leave {name} out, or start a new store and `learn` the old labels."
                )
        return new

    def to_json(self) -> str:
        specs = {"strategy": self.method.strategy.stored, "learner": self.method.learner.stored}
        return json.dumps(self._flat() | specs | vars(self.method.goal))

    @classmethod
    def from_json(cls, text: str) -> Options:
        stored = json.loads(text)
        strategy, learner, *numbers = map(stored.pop, _OF_METHOD)
        method = Method.of(stored_strategy(strategy), stored_learner(learner), *numbers)
        goal = Goal(
            stored.pop("find", None), stored.pop("balanced", False), stored.pop("quota", None)
        )
        return cls(method.aiming(goal), **stored)

    def _flat(self) -> dict[str, Any]:
        own = {name: value for name, value in vars(self).items() if name != "method"}
        return {name: getattr(self.method, name) for name in _OF_METHOD} | own


def _goal(before: Goal, given: dict[str, Any]) -> Goal:
    """A goal that is given replaces the other one, and a budget replaces a quota."""
    keeps_aim = "find" not in given and "balanced" not in given
    find, balanced = (
        (before.find, before.balanced) if keeps_aim else (given.get("find"), given.get("balanced"))
    )
    return Goal.of(find, balanced, given.get("quota", None if "budget" in given else before.quota))
