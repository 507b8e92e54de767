"""The strategies: each one's name, its MOA form, and what it can do."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from pyaclmoa.checks import require_whole
from pyaclmoa.methods.guests.specs import PythonUtility, ScikitActiveml, guest_strategy
from pyaclmoa.methods.learners import BuiltIn
from pyaclmoa.methods.moa_strategy import moa_strategy
from pyaclmoa.methods.spec import StrategySpec, from_stored, short_name

LARGEST_BATCH = 10_000


@dataclass(frozen=True)
class BatchRandom(StrategySpec):
    """The strategy `batch-random`: label a random part of each batch.

    >>> import pyaclmoa as acl
    >>> acl.evaluate("demo", BatchRandom(batch_size=50), budget=0.1, limit=3000).labels_used
    250
    """

    family = "batch-random"
    batch_size: int = 100

    def __post_init__(self) -> None:
        _set_whole(self, "batch_size")

    def moa_command(self, learner: str, budget: float) -> str:
        return f"ALBatchRandom -l ({learner}) -b {budget} -s {self.batch_size}"


@dataclass(frozen=True)
class ACLStream(StrategySpec):
    """The strategy `aclstream`: cluster each batch, then label its doubtful, central rows.

    With `n_clusters="auto"`, the layered HMM counts the clusters in the warm-up rows.

    >>> import pyaclmoa as acl
    >>> acl.evaluate("demo", ACLStream(n_clusters=10), "ddm-nb", limit=3000).strategy
    'aclstream(n_clusters=10)'
    """

    family = "aclstream"
    draws_by_chance = False
    batch_size: int = 100
    n_clusters: int | Literal["auto"] = 5

    def __post_init__(self) -> None:
        _set_whole(self, "batch_size")
        if not self.counts_clusters:
            _set_whole(self, "n_clusters")

    def moa_command(self, learner: str, budget: float) -> str:
        return f"ACLStream -l ({learner}) -b {budget} -s {self.batch_size} -k {self.n_clusters}"

    @property
    def counts_clusters(self) -> bool:
        return self.n_clusters == "auto"

    @property
    def clusters(self) -> int | None:
        return None if self.n_clusters == "auto" else self.n_clusters

    def with_clusters(self, count: int) -> ACLStream:
        return replace(self, n_clusters=count)


class Paced(StrategySpec):
    family = "paced"

    def moa_command(self, learner: str, budget: float) -> str:
        return f"ALPaced -l ({learner}) -b {budget}"


class Full(StrategySpec):
    family = "full"

    def moa_command(self, learner: str, budget: float) -> str:
        return BatchRandom(1).moa_command(learner, 1)


class MVC(StrategySpec):
    family = "mvc"
    takes_late_labels = is_ours = False
    own_learner = BuiltIn("j48")

    def moa_command(self, learner: str, budget: float) -> str:
        return f"MVC -b {budget}"


class MoaRandom(StrategySpec):
    family = "random"
    takes_late_labels = is_ours = False

    def moa_command(self, learner: str, budget: float) -> str:
        return f"ALRandom -l ({learner}) -b (FixedBM -b {budget})"


@dataclass(frozen=True)
class MoaUncertainty(StrategySpec):
    takes_late_labels = is_ours = False
    short: str
    rule: str

    @property
    def name(self) -> str:
        return self.short

    def moa_command(self, learner: str, budget: float) -> str:
        return f"ALUncertainty -l ({learner}) -b {budget} -d {self.rule}"


def _set_whole(strategy: StrategySpec, option: str) -> None:
    whole = require_whole(option, getattr(strategy, option), 1, LARGEST_BATCH)
    object.__setattr__(strategy, option, whole)


Strategy = Any
"""A name, a MOA string, a spec, a function, or a stream strategy of scikit-activeml's."""

STRATEGIES: dict[str, StrategySpec] = {
    strategy.name: strategy
    for strategy in (
        *(ACLStream(), BatchRandom(), Paced(), Full(), MVC(), MoaRandom()),
        MoaUncertainty("rand-unc", "RandVarUncertainty"),
        MoaUncertainty("var-unc", "VarUncertainty"),
        MoaUncertainty("fixed-unc", "FixedUncertainty"),
        MoaUncertainty("sel-sampling", "SelSampling"),
        *(ScikitActiveml(name, name) for name in ("split", "pals", "dbal", "cogdqs")),
    )
}


def strategy_spec(strategy: Strategy) -> StrategySpec:
    if isinstance(strategy, StrategySpec):
        return strategy
    if isinstance(strategy, str):
        found = STRATEGIES.get(short_name(strategy)) or moa_strategy(strategy.strip())
    else:
        found = guest_strategy(strategy)
    if found is None:
        raise ValueError(
            f"Unknown strategy {strategy!r}: use one of {', '.join(STRATEGIES)}, a MOA active "
            "learner, or a function of rows and probabilities."
        )
    return found


def strategy_with(name: Strategy | None, **options: Any) -> StrategySpec:
    """The named strategy with those of the options that are not None.

    With no name it is `paced`, unless there are options, which imply `aclstream`.
    """
    given = {option: value for option, value in options.items() if value is not None}
    strategy = strategy_spec(name or ("aclstream" if given else "paced"))
    for option in given:
        if not hasattr(strategy, option):
            raise ValueError(
                f"The strategy {strategy.name!r} has no {option}: leave that option out."
            )
    return replace(strategy, **given) if given else strategy


def stored_strategy(stored: Any) -> StrategySpec:
    return strategy_spec(from_stored(stored, ACLStream, BatchRandom, PythonUtility))
