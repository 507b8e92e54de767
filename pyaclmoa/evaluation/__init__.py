"""Score a strategy and a learner on a stream whose labels are known."""

from pyaclmoa.evaluation.result import Result
from pyaclmoa.evaluation.running import evaluate, run_method

__all__ = ["Result", "evaluate", "run_method"]
