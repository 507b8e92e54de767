"""What every source becomes: typed columns, and blocks of rows as floats."""

import hashlib
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyaclmoa.streams.columns.schema import Kind as Kind
from pyaclmoa.streams.columns.schema import Role
from pyaclmoa.streams.reading import Reading

if TYPE_CHECKING:
    import pandas as pd

Block = NDArray[np.float64]
Blocks = Generator[Block]

BLOCK_CELLS = 1 << 17
BLOCKS_AHEAD = 4
PART_ROWS = 4096
# A sparse source with fewer columns than this is held dense, where trees can use it.
FEWEST_SPARSE = 1024


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    categories: tuple[Any, ...] = ()
    role: Role = "learnt"
    is_sparse: bool = False

    def decode(self, values: Block) -> Any:
        """A block's column as pandas holds it: floats, a categorical or datetimes in UTC."""
        import pandas as pd

        if self.kind == "nominal":
            codes = np.nan_to_num(values, nan=-1).astype(np.int32)
            return pd.Categorical.from_codes(codes, pd.Index(self.categories, tupleize_cols=False))
        return values.astype("datetime64[ms]") if self.kind == "date" else values


class Part(NamedTuple):
    """Some rows of a stream.

    Attributes:
        block: The columns that are not sparse. Those of text hold NaN, or are left out once the
            rows are on their way to a learner.
        texts: Each column of text by its name, with None where it is missing.
        sparse: The sparse columns, as a scipy CSR array.
        embeddings: A vector for each row's text, if those were asked for.
    """

    block: Block
    texts: Mapping[str, Sequence[Any]] = {}
    sparse: Any = None
    embeddings: Any = None

    def rows(self, rows: slice) -> Part:
        texts = {name: cells[rows] for name, cells in self.texts.items()}
        sparse, embeddings = (None if each is None else each[rows] for each in self[2:])
        return Part(self.block[rows], texts, sparse, embeddings)

    def take(self, places: Sequence[int]) -> Part:
        rows = list(places)
        texts = {name: [cells[row] for row in rows] for name, cells in self.texts.items()}
        sparse, embeddings = (None if each is None else each[rows] for each in self[2:])
        return Part(self.block[rows], texts, sparse, embeddings)


Parts = Generator[Part]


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
    produce: Callable[[], Parts]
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
        So is text.
        """
        with closing(self.parts()) as parts:
            for part in parts:
                yield from densified(self.columns, part)

    def parts(self) -> Parts:
        """The rows from the start, with their text, and with sparse columns kept sparse."""
        return self.produce()

    def names_of(self, kind: Kind) -> list[str]:
        """The columns of this kind that are learnt."""
        return [c.name for c in self.columns if c.kind == kind and c.role == "learnt"]

    @property
    def shown(self) -> list[str]:
        return [column.name for column in self.columns if column.role == "shown"]

    def to_frame(self) -> "pd.DataFrame":
        """All the rows, with their values decoded."""
        return decode(self.columns, self.parts())

    def in_memory(self) -> Stream:
        """The same stream, parsed once and for all. It can be pickled."""
        parts = list(self.parts())
        rows = sum(len(part.block) for part in parts)
        held = partial(_copies, parts)
        return replace(self, produce=held, n_rows=rows, estimated_rows=rows, origin=None)

    def fingerprint(self) -> str:
        """A hash of the columns and the rows."""
        digest = hashlib.sha256(ascii(self.columns).encode())
        for block, texts, sparse, embeddings in self.parts():
            # NaN has many bit patterns, and processors differ in the one they make.
            digest.update(np.where(np.isnan(block), np.nan, block).data)
            digest.update("".join(map(ascii, zip(*texts.values(), strict=True))).encode())
            for numbers in () if sparse is None else (sparse.indptr, sparse.indices, sparse.data):
                digest.update(np.nan_to_num(numbers.astype(float), nan=np.inf).data)
            digest.update(b"" if embeddings is None else embeddings.tobytes())
        return digest.hexdigest()


Opener = Callable[[Reading], Stream]


def decode(columns: Sequence[Column], parts: Iterable[Part]) -> "pd.DataFrame":
    import pandas as pd

    # Column by column, as pandas holds them, so that it need not copy them again.
    pieces = [np.empty((len(columns), 0))]
    texts: dict[str, list[Any]] = {column.name: [] for column in columns if column.kind == "text"}
    for part in parts:
        pieces += [block.T.copy() for block in densified(columns, part)]
        for name, cells in texts.items():
            cells += part.texts[name]
    numbers = np.concatenate(pieces, axis=1)
    frame = pd.DataFrame(numbers.T, columns=[column.name for column in columns], copy=False)
    for place, column in enumerate(columns):
        if column.kind == "text":
            frame.isetitem(place, np.fromiter(texts[column.name], object, len(frame)))
        elif column.kind != "numeric":
            frame.isetitem(place, column.decode(numbers[place]))
    return frame


def densified(columns: Sequence[Column], part: Part) -> Iterator[Block]:
    """A part as blocks that have every column."""
    if part.sparse is None:
        yield part.block
        return
    is_sparse, step = np.array([column.is_sparse for column in columns]), block_rows(len(columns))
    for start in range(0, len(part.block), step):
        some = part.rows(slice(start, start + step))
        block = np.empty((len(some.block), len(columns)))
        block[:, is_sparse], block[:, ~is_sparse] = some.sparse.toarray(), some.block
        yield block


def block_rows(width: int) -> int:
    return max(1, BLOCK_CELLS // width)


def read_ahead[T](produce: Callable[[], Generator[T]], ahead: int = BLOCKS_AHEAD) -> Generator[T]:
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


def _copies(parts: Sequence[Part]) -> Parts:
    return (part._replace(block=part.block.copy()) for part in parts)
