"""Tables that pandas holds: DataFrames, iterators of them and arrays."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from pyaclmoa.streams.columns.cells import Cells, Distinct
from pyaclmoa.streams.columns.schema import Kind
from pyaclmoa.streams.formats.files import File
from pyaclmoa.streams.reading import column_names, listing, quote
from pyaclmoa.streams.stream import Block, Stream, blaming, decode
from pyaclmoa.streams.untyped import Batch, Batches, Table

BATCH_CELLS = 1 << 22
BATCH_ROWS = 1 << 15
_KINDS: dict[str, Kind] = {"b": "nominal", "M": "date", **dict.fromkeys("iufm", "numeric")}


class SeriesCells(Cells):
    def __init__(self, series: "pd.Series[Any]") -> None:
        self._series = series
        self._categorical = isinstance(series.dtype, pd.CategoricalDtype)
        self.kind = "nominal" if self._categorical else _KINDS.get(series.dtype.kind)

    def factorize(self) -> Distinct:
        series = self._series
        if self._categorical:
            return series.cat.codes.to_numpy(), series.cat.categories.tolist()
        try:
            codes, values = pd.factorize(series)
        except TypeError, pa.ArrowException:
            raise ValueError(
                f"column {quote(series.name)} holds lists or other nested values: "
                "spread them over columns, or leave it out with --ignore."
            ) from None
        return codes, [value.item() if isinstance(value, np.generic) else value for value in values]

    def take(self, rows: Sequence[int]) -> list[Any]:
        return self._series.iloc[list(rows)].tolist()

    def __getitem__(self, rows: slice) -> Cells:
        return SeriesCells(self._series.iloc[rows])

    def __len__(self) -> int:
        return len(self._series)

    def floats(self) -> Block | None:
        series, letter = self._series, self._series.dtype.kind
        if letter in "mM":
            moments = np.asarray(
                pd.DatetimeIndex(series) if letter == "M" else series, f"{letter}8[ms]"
            )
            return np.where(np.isnat(moments), np.nan, moments.view(np.int64))
        if series.dtype == np.float64:
            return series.to_numpy()
        return series.to_numpy(np.float64, na_value=np.nan) if letter in "iuf" else None


def table_of(source: Any, limit: int | None) -> Table:
    """A DataFrame, `(X, y)`, anything that makes a DataFrame, or an iterable of DataFrames."""
    if isinstance(source, tuple) and len(source) == 2 and not _are_chunks(source):
        return joined_table(*source)
    if isinstance(source, Iterator) or _are_chunks(source):
        return spooled_table(source, "frames", limit)
    return _frame_table(_features(source), "frame" if hasattr(source, "columns") else "array")


def joined_table(features: Any, labels: Any) -> Table:
    table = _frame_table(_joined(features, labels), "arrays")
    return replace(table, class_name=table.names[-1])


def stream_table(stream: Stream) -> Table:
    names = [column.name for column in stream.columns]

    def frames() -> Iterator[pd.DataFrame]:
        for part in stream.parts():
            step = len(part.block) if part.sparse is None else batch_rows(len(names))
            for start in range(0, len(part.block), step):
                yield decode(stream.columns, [part.rows(slice(start, start + step))])

    batches = partial(frame_batches, frames)
    return Table(stream.name, stream.name, names, batches, class_name=stream.class_name)


def _frame_table(frame: pd.DataFrame, name: str) -> Table:
    @cache  # Cells remember their distinct values, so later passes need not find them again.
    def held(kept: tuple[int, ...], limit: int | None) -> list[Batch]:
        return list(frame_batches(lambda: [frame], kept, limit))

    def batches(kept: Sequence[int], limit: int | None) -> Batches:
        yield from held(tuple(kept), limit)

    return Table(name, name, column_names(frame.columns), batches, in_memory=True)


def spooled_table(frames: Iterable[Any], name: str, limit: int | None) -> Table:
    """An iterator gives its frames once, so they wait in a temporary file."""
    file = File.temporary(name, name)
    columns: pd.Index[Any] = pd.Index([])
    count = rows = 0
    with blaming(file.label), file.path.open("wb") as spool:
        for count, frame in enumerate(frames, 1):
            if not isinstance(frame, pd.DataFrame):
                raise ValueError(f"item {count} is a {type(frame).__name__}: yield DataFrames.")
            columns = frame.columns if count == 1 else columns
            if odd := set(columns) ^ set(frame.columns):
                raise ValueError(
                    f"frames 1 and {count} differ in the columns {listing(sorted(map(str, odd)))}: "
                    "give every frame the same columns."
                )
            pickle.dump(frame if frame.columns.equals(columns) else frame[columns], spool)
            rows += len(frame)
            if limit and rows >= limit:
                break
        if not count:
            raise ValueError("the iterator is empty: give one that has not been used up.")

    def replay() -> Iterator[pd.DataFrame]:
        with file.path.open("rb") as spool:
            for _ in range(count):
                yield pickle.load(spool)

    return Table(name, name, column_names(columns), partial(frame_batches, replay))


def frame_batches(
    frames: Callable[[], Iterable[pd.DataFrame]], kept: Sequence[int], limit: int | None
) -> Batches:
    done, step = 0, batch_rows(len(kept))
    for frame in frames():
        frame = frame.iloc[: limit - done] if limit else frame
        for start in range(0, len(frame), step):
            rows = frame if len(frame) <= step else frame.iloc[start : start + step]
            columns = [series for _, series in rows.items()]
            yield Batch([SeriesCells(columns[i]) for i in kept], range(done, done + len(rows)))
            done += len(rows)
        if done == limit:
            return


def batch_rows(width: int) -> int:
    return min(BATCH_ROWS, BATCH_CELLS // width)


def _are_chunks(source: Any) -> bool:
    """Whether this is a list of DataFrames, rather than rows or the pair (X, y)."""
    if not isinstance(source, list | tuple) or not source:
        return False
    if not all(isinstance(item, pd.DataFrame) for item in source):
        return False
    return isinstance(source, list) or source[0].columns.equals(source[-1].columns)


def _features(source: Any) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return source
    if hasattr(source, "to_pandas"):
        return pd.DataFrame(source.to_pandas())
    if hasattr(source, "toarray"):
        source = source.toarray()
    if not (isinstance(source, list | Mapping) or hasattr(source, "__array__")):
        raise ValueError(
            f"A stream cannot be made from the type {type(source).__name__}: give a path, "
            "a DataFrame, (X, y), an iterator of DataFrames, a CapyMOA stream, 'moa:...' or 'demo'."
        )
    with blaming("The rows do not make a table"):
        frame = pd.DataFrame(source, copy=False)
    return frame.add_prefix("x") if isinstance(frame.columns, pd.RangeIndex) else frame


def _joined(features: Any, labels: Any) -> pd.DataFrame:
    frame, classes = _features(features), _features(labels)
    if classes.shape != (len(frame), 1):
        raise ValueError(
            f"X has {len(frame):,} rows and y has the shape {np.shape(labels)}: "
            "give one label for each row."
        )
    name = classes.columns[0] if isinstance(labels, pd.DataFrame) else getattr(labels, "name", None)
    name = name or ("class" if "y" in frame.columns else "y")
    joined = frame.copy(deep=False)
    joined.insert(joined.shape[1], name, classes.iloc[:, 0].array, allow_duplicates=True)
    return joined
