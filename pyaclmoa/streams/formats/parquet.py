"""Parquet files."""

from base64 import b64decode
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import pandas as pd
import pyarrow as pa

from pyaclmoa.streams.formats.files import File
from pyaclmoa.streams.formats.frames import batch_rows, frame_batches
from pyaclmoa.streams.reading import column_names
from pyaclmoa.streams.untyped import Batches, Table


def parquet_table(file: File) -> Table:
    with _parquet(file) as parquet:
        stored = parquet.schema_arrow.names
        index = (parquet.schema_arrow.pandas_metadata or {}).get("index_columns", [])
        categorical = _categorical(parquet)
    places = [place for place, name in enumerate(stored) if name not in index]
    names = column_names(stored[place] for place in places)

    def frames(kept: Sequence[int]) -> Iterator[pd.DataFrame]:
        wanted = [places[column] for column in kept]
        # Arrow chooses columns by name, so where names repeat it must read them all.
        chosen = [stored[place] for place in wanted] if len(set(stored)) == len(stored) else None
        with _parquet(file) as parquet:
            for batch in parquet.iter_batches(batch_rows(len(chosen or stored)), columns=chosen):
                batch = batch.select(chosen or wanted).rename_columns([names[i] for i in kept])
                frame = batch.to_pandas(ignore_metadata=True, integer_object_nulls=True)
                for column, place in enumerate(wanted):
                    if place in categorical:
                        frame.isetitem(column, frame.iloc[:, column].astype("category"))
                yield frame

    def batches(kept: Sequence[int], limit: int | None) -> Batches:
        return frame_batches(partial(frames, kept), range(len(kept)), limit)

    return Table(file.name, file.label, names, batches)


def _categorical(parquet: Any) -> set[int]:
    """The columns that were written as categories. Arrow restores only those of text."""
    written = (parquet.metadata.metadata or {}).get(b"ARROW:schema")
    types = pa.ipc.read_schema(pa.py_buffer(b64decode(written))).types if written else []
    return {place for place, each in enumerate(types) if pa.types.is_dictionary(each)}


@contextmanager
def _parquet(file: File) -> Iterator[Any]:
    from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(file.path, pre_buffer=False, buffer_size=1 << 16) as parquet:
            yield parquet
    except (pa.ArrowException, OSError, UnicodeError) as error:
        reason = str(error).splitlines()[0]
        raise ValueError(f"this is not a whole Parquet file ({reason}): write it again.") from error
