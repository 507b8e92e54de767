"""The runs that a comparison asks for."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import product
from numbers import Integral
from typing import Any

from pyaclmoa import __version__
from pyaclmoa.checks import require_whole
from pyaclmoa.methods import Goal, Learner, Method, Strategy, strategy_spec
from pyaclmoa.methods.method import UnableError
from pyaclmoa.streams import ReadOptions, Stream, read_labelled

PAPER_AND_OURS = (
    ("aclstream", "ddm-nb"),
    ("random", "ddm-nb"),
    ("rand-unc", "ddm-nb"),
    ("mvc", "j48"),
    ("aclstream", "rolling"),
    ("paced", "rolling"),
)
USUAL_STRATEGIES = ("aclstream", "paced", "random", "rand-unc")


@dataclass(frozen=True)
class Run:
    stream: Stream
    fingerprint: str
    method: Method

    @property
    def key(self) -> str:
        """Equal for two runs just when their data, options and release are."""
        method = self.method
        parts = (__version__, self.fingerprint, *method.ledger_key)
        return hashlib.sha256(ascii((*parts, self.stream.moa_command)).encode()).hexdigest()[:20]

    @property
    def labels(self) -> dict[str, Any]:
        """The columns that name this run in the table of runs."""
        return {
            "stream": self.stream.name,
            "strategy": self.method.strategy.name,
            "learner": self.method.learner.name,
            "budget": self.method.budget,
            "seed": self.method.seed,
        }


def list_methods(
    strategies: Strategy | Iterable[Strategy] | None,
    learners: Learner | Iterable[Learner] | None,
    budgets: float | Iterable[float],
    seeds: int | Iterable[int],
    warmup: int | None,
    label_delay: int,
    round_size: int,
    goal: Goal,
) -> tuple[list[Method], list[str]]:
    """Every combination once, and the strategies left out because they cannot wait for labels."""
    if isinstance(seeds, Integral):
        require_whole("seeds", seeds, 1)
        seeds = range(1, int(seeds) + 1)
    pairs: Iterable[tuple[Strategy, Learner]] = PAPER_AND_OURS
    if strategies is not None or learners is not None:
        pairs = product(
            _several("strategies", USUAL_STRATEGIES if strategies is None else strategies),
            _several("learners", "rolling" if learners is None else learners),
        )
    shares = (
        _several("budgets", budgets) if goal.quota is None else [min(1, goal.quota / round_size)]
    )
    grid = product(pairs, shares, _several("seeds", seeds))
    methods, refusals = [], {}
    for (strategy, learner), budget, seed in grid:
        try:
            method = Method.of(strategy, learner, budget, seed, warmup, label_delay, round_size)
            methods.append(method.aiming(goal))
        except UnableError as refusal:
            refusals[strategy_spec(strategy).name] = refusal
    if not methods:
        raise next(iter(refusals.values()))
    return list(dict.fromkeys(methods)), list(refusals)


def open_streams(sources: object, reading: ReadOptions) -> list[Stream]:
    """The streams of a list or a dict of sources, or of a single one, under distinct names."""
    named: list[tuple[object, object]]
    if isinstance(sources, Mapping):
        named = list(sources.items())
    elif isinstance(sources, list | tuple) and not _is_features_and_labels(sources):
        named = [(None, source) for source in sources]
    else:
        named = [(None, sources)]
    if not named:
        raise ValueError("streams is empty: give at least one, such as 'demo'.")
    streams: dict[str, Stream] = {}
    for given, source in named:
        stream = read_labelled(source, **reading)
        name = base = stream.name if given is None else str(given)
        for copy in range(2, len(named) + 1):
            name = f"{base} ({copy})" if name in streams else name
        streams[name] = replace(stream, name=name)
    return list(streams.values())


def _is_features_and_labels(sources: list[Any] | tuple[Any, ...]) -> bool:
    return len(sources) == 2 and (
        getattr(sources[1], "ndim", None) == 1 or isinstance(sources[1], list)
    )


def _several(name: str, values: object) -> list[Any]:
    listed = [values] if isinstance(values, str) or not isinstance(values, Iterable) else [*values]
    if not listed:
        raise ValueError(f"{name} is empty: give at least one.")
    return listed
