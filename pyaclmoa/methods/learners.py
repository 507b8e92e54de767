"""The learners: each one's name, its MOA form, and what it reads of a stream's header."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from pyaclmoa.bridge.jvm import java_class, java_errors
from pyaclmoa.methods.spec import Spec, from_stored, moa_object, short_name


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

    def leaves_out(self, columns: Sequence[str], others: bool) -> str:
        """The note that it cannot use these columns. With no others, that is a refusal."""
        names = ", ".join(map(repr, columns))
        fact = f"The learner {self.name!r} cannot use text or sparse columns, such as {names}"
        if not others:
            raise ValueError(f"{fact}, and there are no others: use the learner 'rolling'.")
        return f"{fact}, so it learns from the others alone. 'rolling' can use them all."

    def check(self) -> None:
        """Refuse a learner that MOA does not know, or that does not classify."""
        advice = f"use {', '.join(LEARNERS)} or a MOA classifier such as 'lazy.kNN -k 5'"
        with java_errors(f"Cannot make the learner {self.name!r} ({advice}): "):
            learner = moa_object(self.moa_command, "moa.classifiers.Classifier")
        regresses = isinstance(learner, java_class("moa.classifiers.Regressor"))
        wanted = "MultiClassClassifier" if regresses else "Classifier"
        if not isinstance(learner, java_class(f"moa.classifiers.{wanted}")):
            raise ValueError(f"The learner {self.name!r} is no classifier: {advice}.")


@dataclass(frozen=True)
class Rolling(LearnerSpec):
    """The learner `rolling`: our ensemble for scarce labels.

    With `order=False` it takes each row by itself, and draws nothing from the rows before it.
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
    """A MOA classifier that is replaced whenever a MOA drift detector sees its error rise."""

    base: str = "bayes.NaiveBayes"
    detector: str = "DDM"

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


class MVCTrees(LearnerSpec):
    """The trees that `mvc` grows for itself."""

    family = "j48"
    moa_command: ClassVar[str] = ""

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


Learner = str | LearnerSpec

LEARNERS: dict[str, LearnerSpec] = {
    "rolling": Rolling(),
    "ddm-nb": DDM(),
    "ddm-ht": DDM("trees.HoeffdingTree"),
    "arf": AdaptiveForest(),
}


def learner_spec(learner: Learner) -> LearnerSpec:
    if isinstance(learner, LearnerSpec):
        return learner
    if not isinstance(learner, str):
        raise ValueError(
            f"The learner is {learner!r}: give a name, a MOA string, a Rolling or a DDM."
        )
    return LEARNERS.get(short_name(learner)) or MoaClassifier(learner.strip())


def stored_learner(stored: Any) -> LearnerSpec:
    return learner_spec(from_stored(stored, DDM, Rolling))
