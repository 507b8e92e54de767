"""One column's cells in a batch of rows, before they have a type."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pyaclmoa.streams.columns.missing import category
from pyaclmoa.streams.reading import Kind
from pyaclmoa.streams.stream import Block

Distinct = tuple[NDArray[np.integer], list[Any]]


class CellError(Exception):
    """A cell that its column cannot take. The reason follows the cell's text in a message."""

    def __init__(self, row: int, reason: str) -> None:
        self.row, self.reason = row, reason


class Misfit(CellError):
    """A cell that is not a number, or not a date, in the spelling that was tried."""


class Cells(ABC):
    kind: Kind | None = None
    """The type that the source declares, if it does."""

    @abstractmethod
    def factorize(self) -> Distinct:
        """Codes, and the values that they index in order of first appearance, or as declared."""

    @abstractmethod
    def text(self) -> Any:
        """The cells as an Arrow array of strings, with no nulls."""

    @abstractmethod
    def __getitem__(self, rows: slice) -> "Cells": ...

    def floats(self) -> Block | None:
        """The cells, if they are numbers or dates already."""
        return None

    @cached_property
    def distinct(self) -> Distinct:
        """`factorize`, with text tidied. The values end with None, which the code -1 indexes."""
        codes, values = self.factorize()
        if self.kind is None:
            values = [category(value) for value in values]
        return codes, [*values, None]

    def at(self, row: int) -> Any:
        codes, values = self.distinct
        return values[codes[row]]

    def first_row(self, code: int) -> int:
        return int(np.argmax(self.distinct[0] == code))


class TextCells(Cells):
    def __init__(self, strings: Any) -> None:
        self._strings = strings

    def factorize(self) -> Distinct:
        encoded = self._strings.dictionary_encode()
        return to_numpy(encoded.indices), encoded.dictionary.to_pylist()

    def text(self) -> Any:
        return self._strings

    def __getitem__(self, rows: slice) -> Cells:
        return TextCells(self._strings[rows])


# Arrow's own conversions import pandas, which takes longer than reading most files.
def to_numpy(array: Any) -> NDArray[Any]:
    if pa.types.is_boolean(array.type):
        return np.from_dlpack(array.cast(pa.uint8())).view(bool)
    return np.from_dlpack(array)


def to_arrow(texts: Sequence[str]) -> Any:
    encoded = [text.encode(errors="replace") for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    data = pa.py_buffer(b"".join(encoded))
    return pa.StringArray.from_buffers(len(encoded), pa.py_buffer(offsets), data)
