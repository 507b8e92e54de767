"""Decide which rows of a drifting stream are worth labelling, and count clusters."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pyaclmoa.forking import guard_children

if TYPE_CHECKING:
    from pyaclmoa.bridge.jvm import moa_class as moa_class
    from pyaclmoa.comparison import Comparison as Comparison
    from pyaclmoa.comparison import compare as compare
    from pyaclmoa.evaluation import Result as Result
    from pyaclmoa.evaluation import evaluate as evaluate
    from pyaclmoa.evaluation.checking import check_method as check_method
    from pyaclmoa.lhmm import Layer as Layer
    from pyaclmoa.lhmm import LayeredHMM as LayeredHMM
    from pyaclmoa.lhmm import LHMMClustering as LHMMClustering
    from pyaclmoa.live import ActiveLearner as ActiveLearner
    from pyaclmoa.methods import DDM as DDM
    from pyaclmoa.methods import ACLStream as ACLStream
    from pyaclmoa.methods import BatchRandom as BatchRandom
    from pyaclmoa.methods import Rolling as Rolling
    from pyaclmoa.streams import read as read

__version__ = "0.2.0"

# Each name is imported on first use, so that a command pays only for what it needs.
_MODULES = {
    "ACLStream": "methods",
    "ActiveLearner": "live",
    "BatchRandom": "methods",
    "Comparison": "comparison",
    "DDM": "methods",
    "LHMMClustering": "lhmm",
    "Layer": "lhmm",
    "LayeredHMM": "lhmm",
    "Result": "evaluation",
    "Rolling": "methods",
    "check_method": "evaluation.checking",
    "compare": "comparison",
    "evaluate": "evaluation",
    "moa_class": "bridge.jvm",
    "read": "streams",
}
__all__ = list(_MODULES)

guard_children()


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
