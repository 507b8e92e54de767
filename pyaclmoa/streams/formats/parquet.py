"""Parquet files."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import pandas as pd
import pyarrow as pa

from pyaclmoa.streams.formats.files import File
from pyaclmoa.streams.formats.frames import batch_rows, frame_batches
from pyaclmoa.streams.stream import blaming
from pyaclmoa.streams.untyped import Batches, Table


def parquet_table(file: File) -> Table:
    with blaming(file.label), _parquet(file) as parquet:
        index = (parquet.schema_arrow.pandas_metadata or {}).get("index_columns", [])
        names = [name for name in parquet.schema_arrow.names if name not in index]

    def frames(wanted: Sequence[str]) -> Iterator[pd.DataFrame]:
        with _parquet(file) as parquet:
            for batch in parquet.iter_batches(batch_rows(len(wanted)), columns=wanted):
                yield batch.to_pandas(ignore_metadata=True, integer_object_nulls=True)[wanted]

    def batches(kept: Sequence[int], limit: int | None) -> Batches:
        wanted = [names[index] for index in kept]
        return frame_batches(partial(frames, wanted), range(len(kept)), limit)

    return Table(file.name, file.label, names, batches)


@contextmanager
def _parquet(file: File) -> Iterator[Any]:
    from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(file.path, pre_buffer=False, buffer_size=1 << 16) as parquet:
            yield parquet
    except (pa.ArrowException, OSError, UnicodeError) as error:
        reason = str(error).splitlines()[0]
        raise ValueError(f"this is not a whole Parquet file ({reason}): write it again.") from error
