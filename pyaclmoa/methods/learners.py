"""The learners: each one's name, its MOA form, and what it reads of a stream's header."""

import reprlib
from dataclasses import dataclass
from typing import Any, ClassVar

from pyaclmoa.methods.guests.specs import PythonLearner, guest_learner
from pyaclmoa.methods.spec import LearnerSpec, from_stored, short_name


@dataclass(frozen=True)
class Rolling(LearnerSpec):
    """The learner `rolling`: our ensemble for scarce labels.

    With `order=False` it takes each row by itself, and draws nothing from the rows before it.

    >>> import pyaclmoa as acl
    >>> acl.evaluate("demo", learner=Rolling(order=False), limit=3000).accuracy > 0.95
    True
    """

    family = "rolling"
    order: bool = True
    reads_tails: ClassVar[bool] = True
    reads_class_count: ClassVar[bool] = False
    reads_category_counts: ClassVar[bool] = False

    def __post_init__(self) -> None:
        if self.order not in (True, False):
            raise ValueError(f"order is {self.order!r}: give True or False.")
        object.__setattr__(self, "order", bool(self.order))

    @property
    def moa_command(self) -> str:
        return "meta.RollingEnsemble" if self.order else "meta.RollingEnsemble -u"


@dataclass(frozen=True)
class DDM(LearnerSpec):
    """A MOA classifier that is replaced whenever a MOA drift detector sees its error rise.

    >>> import pyaclmoa as acl
    >>> acl.evaluate("demo", "full", DDM("trees.HoeffdingTree"), limit=7000).drifts > 0
    True
    """

    base: str = "bayes.NaiveBayes"
    detector: str = "DDM"

    def __post_init__(self) -> None:
        if not isinstance(self.base, str | LearnerSpec):
            raise ValueError(f"DDM's base is {self.base!r}: give a MOA classifier as a string.")

    @property
    def name(self) -> str:
        named = (name for name, learner in LEARNERS.items() if learner == self)
        return next(named, f"ddm({self.base}, {self.detector})")

    @property
    def moa_command(self) -> str:
        base = learner_spec(self.base).moa_command
        return f"drift.DriftDetectionMethodClassifier -l ({base}) -d ({self.detector})"

    @property
    def reads_category_counts(self) -> bool:
        return self not in LEARNERS.values()


class AdaptiveForest(LearnerSpec):
    family = "arf"
    moa_command: ClassVar[str] = "meta.AdaptiveRandomForest"
    reads_category_counts: ClassVar[bool] = False


@dataclass(frozen=True)
class BuiltIn(LearnerSpec):
    """The learner of a strategy that takes no other."""

    label: str
    moa_command: ClassVar[str] = ""

    @property
    def name(self) -> str:
        return self.label

    def check(self) -> None:
        pass


@dataclass(frozen=True)
class MoaClassifier(LearnerSpec):
    """Any classifier, as MOA writes it."""

    command: str

    @property
    def moa_command(self) -> str:
        return self.command

    name = stored = moa_command

    @property
    def reads_tails(self) -> bool:  # type: ignore[override]
        """True of `rolling` too when it is given with MOA's flags."""
        return self.command.partition(" ")[0].endswith("meta.RollingEnsemble")


Learner = Any
"""A name, a MOA string, a spec, or a classifier of scikit-learn's, River's or CapyMOA's."""

LEARNERS: dict[str, LearnerSpec] = {
    "rolling": Rolling(),
    "ddm-nb": DDM(),
    "ddm-ht": DDM("trees.HoeffdingTree"),
    "arf": AdaptiveForest(),
}


def learner_spec(learner: Learner) -> LearnerSpec:
    found = learner if isinstance(learner, str | LearnerSpec) else guest_learner(learner)
    if found is None:
        raise ValueError(
            f"The learner is {reprlib.repr(learner)}: give a name, a MOA string, a Rolling, "
            "a DDM, or a classifier of scikit-learn's, River's or CapyMOA's."
        )
    if isinstance(found, str):
        return LEARNERS.get(short_name(found)) or MoaClassifier(found.strip())
    return found


def stored_learner(stored: Any) -> LearnerSpec:
    return learner_spec(from_stored(stored, DDM, Rolling, PythonLearner))
