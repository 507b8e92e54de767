"""One column's cells in a batch of rows, before they have a type."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

from pyaclmoa.streams.columns.missing import category
from pyaclmoa.streams.columns.schema import Kind
from pyaclmoa.streams.reading import MAX_CELL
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
    def take(self, rows: Sequence[int]) -> list[Any]:
        """Some of the cells, exactly as they came."""

    def text(self) -> Any:
        """The cells as an Arrow array of strings, with no nulls."""
        codes, values = self.distinct
        return to_arrow(list(map(_text, values))).take(codes % len(values))

    def without(self, words: Sequence[str]) -> Cells:
        """The cells, with those that hold one of these words left empty."""
        if not words:
            return self
        unwanted = pc.is_in(pc.utf8_trim_whitespace(text := self.text()), to_arrow(words))
        return TextCells(pc.if_else(unwanted, to_arrow([""])[0], text))

    @abstractmethod
    def __getitem__(self, rows: slice) -> Cells: ...

    @abstractmethod
    def __len__(self) -> int: ...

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

    def take(self, rows: Sequence[int]) -> list[Any]:
        return list(self._strings.take(to_indices(rows)).to_pylist())

    def __getitem__(self, rows: slice) -> Cells:
        return TextCells(self._strings[rows])

    def __len__(self) -> int:
        return len(self._strings)


def require_short(values: Sequence[Any], row_of: Callable[[int], int] = int) -> None:
    for place, value in enumerate(values):
        if isinstance(value, str) and len(value) > MAX_CELL:
            remedy = "shorten it, or leave the column out with --ignore"
            raise CellError(
                row_of(place), f"is past the limit of {MAX_CELL:,} characters: {remedy}"
            )


def _text(value: Any) -> str:
    if isinstance(value, float) and math.isfinite(value):
        # As 1234e-3, a float among texts reads the same whatever their decimal mark.
        number = Decimal(str(value))
        exponent = int(number.as_tuple().exponent)
        return f"{number.scaleb(-exponent):f}e{exponent}"
    return "" if value is None else str(value)


# Arrow's own conversions import pandas, which takes longer than reading most files.
def to_numpy(array: Any) -> NDArray[Any]:
    if pa.types.is_boolean(array.type):
        return np.from_dlpack(array.cast(pa.uint8())).view(bool)
    return np.from_dlpack(array)


def to_indices(places: ArrayLike) -> Any:
    indices = np.ascontiguousarray(places, np.int64)
    return pa.Array.from_buffers(pa.int64(), len(indices), [None, pa.py_buffer(indices)])


def to_arrow(texts: Sequence[str]) -> Any:
    encoded = [text.encode(errors="replace") for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    data = pa.py_buffer(b"".join(encoded))
    return pa.StringArray.from_buffers(len(encoded), pa.py_buffer(offsets), data)
