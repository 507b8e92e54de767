"""Blocks of floats that cross to Java without being converted."""

from typing import Any

import jpype
import numpy as np
from numpy.typing import NDArray

from pyaclmoa.bridge.jvm import java_class


class SharedBuffer:
    """Floats that numpy and Java both see, with no conversion between them.

    Use one for many blocks: Java holds on to a buffer's memory until its next full collection.
    """

    def __init__(self) -> None:
        self._allocate(1)

    def reserve(self, rows: int, columns: int) -> NDArray[np.float64]:
        """Point `java` at a block of that shape, and return the block."""
        if rows * columns > len(self._memory):
            self._allocate(max(rows * columns, 2 * len(self._memory)))
        self.java.clear().limit(rows * columns)
        return self._memory[: rows * columns].reshape(rows, columns)

    def holding(self, block: NDArray[np.float64]) -> Any:
        """The Java buffer, filled with a copy of the block."""
        self.reserve(1, block.size).reshape(block.shape)[:] = block
        return self.java

    def _allocate(self, size: int) -> None:
        order = java_class("java.nio.ByteOrder").nativeOrder()
        self._memory = np.empty(size)
        self.java = jpype.nio.convertToDirectBuffer(self._memory).order(order).asDoubleBuffer()
