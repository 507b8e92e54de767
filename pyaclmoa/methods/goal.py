"""What the labels are for, and how many a round may have."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from pyaclmoa.checks import require_whole


@dataclass(frozen=True)
class Goal:
    """Accuracy, or else to `find` one class or be `balanced`. A `quota` replaces the budget."""

    find: Any = None
    balanced: bool = False
    quota: int | None = None

    @classmethod
    def of(cls, find: Any, balanced: bool | None, quota: int | None) -> Self:
        if balanced not in (True, False, None):
            raise ValueError(f"balanced is {balanced!r}: give True or False.")
        if find is not None and balanced:
            raise ValueError("find and balanced are two different goals: give one of them.")
        if find is not None and not np.isscalar(find):
            raise ValueError(f"find is {find!r}: give one class.")
        count = None if quota is None else require_whole("quota", quota)
        return cls(find.item() if isinstance(find, np.generic) else find, bool(balanced), count)

    def in_rounds_of(self, size: int) -> Self:
        """This goal, checked for an evaluation with such rounds."""
        if self.quota and size == 1:
            raise ValueError(
                f"A quota is for each round: give round_size too, such as {50 * self.quota}."
            )
        return self

    def worded(self, budget: float) -> str:
        spending = f"budget {budget:g}" if self.quota is None else f"quota {self.quota:,}"
        aim = ", balanced" * self.balanced if self.find is None else f", to find {self.find!r}"
        return spending + aim

    @property
    def moa_flags(self) -> str:
        finds = "" if self.find is None else f" -f ({self.find})"
        return finds + " -a" * self.balanced + ("" if self.quota is None else f" -q {self.quota}")
