"""Scores by class: which classes are rare, and how their scores are worded."""

import math
from collections.abc import Mapping
from typing import Any

RARE_SHARE = 0.1
MOST_RARE_CLASSES = 3
FEWEST_ROWS_TO_SCORE = 20


def rare_classes(rows: Mapping[Any, float], wanted: Any = None) -> list[Any]:
    """The class to find, and the rarest few of those with under a fifth of an even share.

    Accuracy says nothing of them: a model that never predicts them loses almost none.
    """
    total = sum(rows.values())
    present = sorted((name for name in rows if rows[name] > 0), key=lambda name: rows[name])
    most = total * min(RARE_SHARE, 1 / (5 * max(1, len(present))))
    rare = [name for name in present if rows[name] < most][:MOST_RARE_CLASSES]
    return list(dict.fromkeys([*([] if wanted is None else [wanted]), *rare]))


def rarest_class(rows: Mapping[Any, int]) -> Any:
    """The rarest class that has rows enough for its recall to mean something."""
    enough = min(FEWEST_ROWS_TO_SCORE, max(rows.values()))
    return min((name for name in rows if rows[name] >= enough), key=lambda name: rows[name])


def percent(share: float | None) -> str:
    return "unknown" if share is None or math.isnan(share) else f"{share:.1%}"
