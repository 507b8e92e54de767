"""What every source becomes: typed columns, and blocks of rows as floats."""

import hashlib
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from pyaclmoa.streams.columns.schema import Kind as Kind
from pyaclmoa.streams.reading import Reading

if TYPE_CHECKING:
    import pandas as pd

Block = NDArray[np.float64]
Blocks = Generator[Block, None, None]
T = TypeVar("T")

BLOCK_CELLS = 1 << 17
BLOCKS_AHEAD = 4


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    categories: tuple[Any, ...] = ()

    def decode(self, values: Block) -> Any:
        """A block's column as pandas holds it: floats, a categorical or datetimes in UTC."""
        import pandas as pd

        if self.kind == "nominal":
            codes = np.nan_to_num(values, nan=-1).astype(np.int32)
            return pd.Categorical.from_codes(codes, pd.Index(self.categories, tupleize_cols=False))
        return values.astype("datetime64[ms]") if self.kind == "date" else values


@dataclass(frozen=True, eq=False)
class Stream:
    """Rows that can be read any number of times, from any number of threads.

    Attributes:
        name: A short name, such as the file's stem.
        columns: The columns of each block.
        n_rows: The number of rows, or None if only reading them would tell.
        estimated_rows: `n_rows`, or else a guess at it.
        limit: The most rows that are read, if there is a limit.
        moa_command: The MOA stream that gives the same rows, if there is one.
        class_name: The column that the source itself marks as its class, if it does.
    """

    name: str
    columns: tuple[Column, ...]
    produce: Callable[[], Blocks]
    n_rows: int | None
    estimated_rows: int
    limit: int | None = None
    moa_command: str | None = None
    class_name: str | None = None
    origin: "tuple[Opener, Reading] | None" = None

    def __repr__(self) -> str:
        rows = f"about {self.estimated_rows:,}" if self.n_rows is None else f"{self.n_rows:,}"
        return f"<Stream {self.name!r}: {rows} rows, {len(self.columns):,} columns>"

    def blocks(self) -> Blocks:
        """The rows from the start, in float arrays of up to 1 MB that the caller may keep.

        Categories are codes, dates are milliseconds since 1970 UTC and missing values are NaN.
        """
        return self.produce()

    def to_frame(self) -> "pd.DataFrame":
        """All the rows, with their values decoded."""
        return decode(self.columns, self.blocks())

    def in_memory(self) -> "Stream":
        """The same stream, parsed once and for all. It can be pickled."""
        blocks = list(self.blocks())
        rows = sum(map(len, blocks))
        held = partial(_copies, blocks)
        return replace(self, produce=held, n_rows=rows, estimated_rows=rows, origin=None)

    def fingerprint(self) -> str:
        """A hash of the columns and the rows."""
        digest = hashlib.sha256(ascii(self.columns).encode())
        for block in self.blocks():
            # NaN has many bit patterns, and processors differ in the one they make.
            digest.update(np.where(np.isnan(block), np.nan, block).data)
        return digest.hexdigest()


Opener = Callable[[Reading], Stream]


def decode(columns: Sequence[Column], blocks: Iterable[Block]) -> "pd.DataFrame":
    import pandas as pd

    # Column by column, as pandas holds them, so that it need not copy them again.
    parts = [np.empty((len(columns), 0)), *(block.T.copy() for block in blocks)]
    cells = np.concatenate(parts, axis=1)
    frame = pd.DataFrame(cells.T, columns=[column.name for column in columns], copy=False)
    for place, column in enumerate(columns):
        if column.kind != "numeric":
            frame.isetitem(place, column.decode(cells[place]))
    return frame


def block_rows(width: int) -> int:
    return max(1, BLOCK_CELLS // width)


def read_ahead(
    produce: Callable[[], Generator[T, None, None]], ahead: int = BLOCKS_AHEAD
) -> Generator[T, None, None]:
    """The same items, made in another thread while the caller works on earlier ones."""
    with closing(produce()) as items, ThreadPoolExecutor(1, "pyaclmoa-reader") as reader:
        coming = deque(reader.submit(next, items, None) for _ in range(ahead))
        try:
            while (item := coming.popleft().result()) is not None:
                coming.append(reader.submit(next, items, None))
                yield item
        finally:
            reader.shutdown(cancel_futures=True)


@contextmanager
def blaming(source: str) -> Iterator[None]:
    """Start the message of any refusal with the source's name."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{source}: {error}") from error


def _copies(blocks: Sequence[Block]) -> Blocks:
    return (block.copy() for block in blocks)
