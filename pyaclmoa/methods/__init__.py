"""Strategies and learners. Each has one spec, and nothing else tests a method's name."""

from pyaclmoa.methods.goal import Goal
from pyaclmoa.methods.learners import DDM, LEARNERS, Learner, Rolling, learner_spec
from pyaclmoa.methods.method import Method
from pyaclmoa.methods.spec import LearnerSpec, StrategySpec
from pyaclmoa.methods.strategies import (
    STRATEGIES,
    ACLStream,
    BatchRandom,
    Strategy,
    strategy_spec,
    strategy_with,
)

__all__ = [
    "DDM",
    "LEARNERS",
    "STRATEGIES",
    "ACLStream",
    "BatchRandom",
    "Goal",
    "Learner",
    "LearnerSpec",
    "Method",
    "Rolling",
    "Strategy",
    "StrategySpec",
    "learner_spec",
    "strategy_spec",
    "strategy_with",
]
