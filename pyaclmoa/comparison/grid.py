"""The runs that a comparison asks for."""

import hashlib
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count, product
from numbers import Integral
from typing import Any

from pyaclmoa import __version__
from pyaclmoa.checks import require_whole
from pyaclmoa.comparison.ledger import SETTING
from pyaclmoa.methods import Goal, Learner, Method, Strategy, learner_spec, strategy_spec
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

    @cached_property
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
            **{name: getattr(self.method, name) for name in SETTING},
        }


def list_methods(
    strategies: object,
    learners: object,
    budgets: object,
    seeds: int | Iterable[int],
    warmup: int | None,
    settings: Mapping[str, object],
    goal: Goal,
) -> tuple[list[Method], dict[str, str]]:
    """Every combination once, and for each strategy that was left out of some, the reason."""
    if isinstance(seeds, Integral):
        require_whole("seeds", seeds, 1)
        seeds = range(1, int(seeds) + 1)
    pairs: Iterable[tuple[Strategy, Learner]] = PAPER_AND_OURS
    if strategies is not None or learners is not None:
        pairs = product(
            _specs("strategies", strategies, USUAL_STRATEGIES, strategy_spec),
            _specs("learners", learners, "rolling", learner_spec),
        )
    axes = [_several(name, settings[name]) for name in SETTING]
    shares = _several("budgets", budgets) if goal.quota is None else [None]
    methods, refusals = [], {}
    for setting, (strategy, learner), budget, seed in product(
        product(*axes), pairs, shares, _several("seeds", seeds)
    ):
        try:
            method = Method.of(strategy, learner, budget, seed, warmup, *setting)
            if goal.quota is not None:
                method = replace(method, budget=min(1, goal.quota / method.round_size))
            methods.append(method.aiming(goal.in_rounds_of(method.round_size)))
        except UnableError as refusal:
            refusals[strategy_spec(strategy).name] = refusal
    if not methods:
        raise next(iter(refusals.values()))
    return list(dict.fromkeys(methods)), {name: each.reason for name, each in refusals.items()}


def _specs(name: str, given: object, usual: object, spec_of: Callable[[Any], Any]) -> list[Any]:
    """The specs of a list, or of a dict that names Python methods. No two share a name."""
    values = _several(name, usual if given is None else given)
    if isinstance(given, Mapping):
        specs = [spec_of(given[label]) for label in values]
        return [
            replace(spec, label=str(label)) if spec.is_guest else spec
            for label, spec in zip(values, specs, strict=True)
        ]
    found: dict[str, Any] = {}
    once = {value if isinstance(value, str) else id(value): value for value in values}
    for spec in map(spec_of, once.values()):
        if spec.is_guest:
            spec = replace(spec, label=_distinct(spec.name, found))
        found[spec.name] = spec
    return list(found.values())


def _distinct(name: str, taken: Container[str]) -> str:
    names = chain([name], (f"{name} ({copy})" for copy in count(2)))
    return next(each for each in names if each not in taken)


def method_called(name: str, methods: Iterable[tuple[str, str]]) -> tuple[str, str]:
    """The strategy and learner that "paced + rolling" means, or a part that only one method has."""
    known, wanted = list(dict.fromkeys(methods)), "".join(str(name).split()).lower()
    spelt = [["".join(part.split()).lower() for part in method] for method in known]
    meant = [
        m for m, parts in zip(known, spelt, strict=True) if wanted in ("+".join(parts), *parts)
    ]
    if len(meant) != 1:
        choices = ", ".join(repr(" + ".join(method)) for method in meant or known)
        raise ValueError(f"control is {name!r}: give one of {choices}.")
    return meant[0]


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
        name = _distinct(stream.name if given is None else str(given), streams)
        streams[name] = replace(stream, name=name)
    return list(streams.values())


def _is_features_and_labels(sources: list[Any] | tuple[Any, ...]) -> bool:
    return len(sources) == 2 and (
        getattr(sources[1], "ndim", None) == 1 or isinstance(sources[1], list)
    )


def _several(name: str, values: object) -> list[Any]:
    # A pipeline or an ensemble can be iterated too, and is still one learner.
    is_one = isinstance(values, str) or hasattr(values, "fit") or hasattr(values, "learn_one")
    listed = [*values] if isinstance(values, Iterable) and not is_one else [values]
    if not listed:
        raise ValueError(f"{name} is empty: give at least one.")
    return listed
