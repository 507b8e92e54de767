"""Choose the reader for a source. Each is imported only when it is needed."""

import os
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

from pyaclmoa.streams.columns.classes import check_class, require_rows
from pyaclmoa.streams.formats.files import File
from pyaclmoa.streams.reading import Reading, ReadOptions
from pyaclmoa.streams.stream import FEWEST_SPARSE, Opener, Stream, blaming

if TYPE_CHECKING:
    from pyaclmoa.streams.untyped import Table

DEMO_ROWS = 20_000
# Four concepts of 5,000 rows, each with a clearly different boundary from the one before.
DEMO = (
    "ConceptDriftStream -s (generators.SineGenerator -f 1) -p 5000 -w 50 -d "
    "(ConceptDriftStream -s (generators.SineGenerator -f 2 -i 2) -p 5000 -w 50 -d "
    "(ConceptDriftStream -s (generators.SineGenerator -f 3 -i 3) -p 5000 -w 50 -d "
    "(generators.SineGenerator -f 4 -i 4)))"
)


def read(source: Any, **options: Unpack[ReadOptions]) -> Stream:
    """Read every column of a source, in its own order. No class column is needed.

    Args:
        source: The path of an ARFF, CSV, JSON lines or Parquet file, of a workbook or of a zip
            that holds one of them, `"-"` for standard input, a DataFrame, an iterator of
            DataFrames, an array, `(X, y)`, a CapyMOA stream, a `Stream`, a MOA generator such as
            `"moa:generators.SEAGenerator -f 2"`, one of CapyMOA's data sets such as
            `"capymoa:Electricity"`, or `"demo"`.
        target: The class column. Its labels stay as they were typed.
        ignore: Columns to leave out.
        text: Columns to learn as text, whatever they look like.
        show: Columns for labellers to see, which are kept as they were typed and never learnt.
        limit: The most rows to read.
        encoding: The encoding of a text file; UTF-8 by default.
        nominal: Columns to take as categories, whatever they look like.
        missing: More words or numbers that stand for no value, in any column but the class.
        separator: The character between a CSV file's cells. `" "` is any run of spaces and tabs.
        header: The line of a CSV file or a sheet that names the columns, or 0 if none does.
        decimal: `"."` or `","`, for numbers such as 1,234 that could be read both ways.
        day_first: Whether 01/02/2024 is in February, for dates that could be read both ways.

    >>> import pandas as pd
    >>> stream = read(pd.DataFrame({"price": ["1,5", "-"], "shop": ["A", "B"]}), missing=["-"])
    >>> [column.kind for column in stream.columns]
    ['numeric', 'nominal']
    """
    return _read(source, options, labelled=False)


def read_labelled(source: Any, **options: Unpack[ReadOptions]) -> Stream:
    """Like `read`, with the class checked and placed last. It is the last column, or `target`."""
    return _read(source, options, labelled=True)


def _read(source: Any, options: ReadOptions, labelled: bool) -> Stream:
    # A stream is read again from its source, where the labels are still as they were typed.
    origin = source.origin if isinstance(source, Stream) else None
    earlier = origin[1] if origin else Reading()
    reading = replace(earlier.refined(**options), labelled=labelled or earlier.labelled)
    if origin and reading == earlier:
        return source  # type: ignore[no-any-return]
    opener = origin[0] if origin else opener_of(source, reading)
    return replace(opener(reading), origin=(opener, reading))


def file_of(source: Any) -> File | None:
    """The file that a source names, if it names one."""
    if isinstance(source, str) and (source == "demo" or source.startswith(("moa:", "capymoa:"))):
        return None
    if isinstance(source, str | os.PathLike):
        return File.at(source)
    return source if isinstance(source, File) else None


def open_table(source: Any, reading: Reading, fold_sparse: bool = False) -> "Table":
    """Every column of a source, for a caller that types them by a schema of its own.

    With `fold_sparse`, a source's sparse columns are given as one.
    """
    from pyaclmoa.streams.formats.frames import stream_table, table_of

    if file := file_of(source):
        if table := _file_table(file, reading):
            return table
    elif not (
        isinstance(source, str | Stream)
        or hasattr(source, "get_moa_stream")
        or _is_wide_matrix(source)
    ):
        return table_of(source, reading.limit)
    whole = Reading(limit=reading.limit, encoding=reading.encoding)
    stream = opener_of(file or source, whole)(whole)
    if fold_sparse and any(column.is_sparse for column in stream.columns):
        from pyaclmoa.streams.formats.sparse import folded_table

        return folded_table(stream)
    return stream_table(stream)


def opener_of(source: Any, reading: Reading) -> Opener:
    if isinstance(source, Stream):
        return partial(_reshape, source)
    if isinstance(source, str) and source == "demo":
        return partial(_open_moa, DEMO, "demo", DEMO_ROWS)
    if isinstance(source, str) and source.startswith("moa:"):
        command = source.removeprefix("moa:").strip()
        return partial(_open_moa, command, command.removeprefix("generators."), None)
    if isinstance(source, str) and source.startswith("capymoa:"):
        from pyaclmoa.streams.formats.capymoa import data_set_file

        return partial(_open_file, data_set_file(source.removeprefix("capymoa:")))
    if file := file_of(source):
        return partial(_open_file, file)
    if hasattr(source, "get_moa_stream"):
        from pyaclmoa.streams.formats.capymoa import capymoa_opener, generator_command

        if generator := generator_command(source):
            return opener_of(f"moa:{generator}", reading)
        return capymoa_opener(source, reading.limit)
    if _is_wide_matrix(source):
        return partial(_open_matrix, *(source if isinstance(source, tuple) else (source, None)))
    from pyaclmoa.streams.formats.frames import table_of
    from pyaclmoa.streams.typed import table_stream

    return partial(table_stream, table_of(source, reading.limit))


def _is_wide_matrix(source: Any) -> bool:
    features = source[0] if isinstance(source, tuple) and len(source) == 2 else source
    return hasattr(features, "tocsr") and features.shape[-1] >= FEWEST_SPARSE


def _open_matrix(features: Any, labels: Any, reading: Reading) -> Stream:
    from pyaclmoa.streams.formats.sparse import matrix_stream

    stream = matrix_stream(features, labels, reading)
    return stream if reading == Reading(limit=reading.limit) else _reshape(stream, reading)


def _open_file(file: File, reading: Reading) -> Stream:
    if table := _file_table(file, reading):
        from pyaclmoa.streams.typed import table_stream

        return table_stream(table, reading)
    from pyaclmoa.streams.formats.arff import arff_stream

    stream = arff_stream(file, reading)
    if not reading.missing:
        return stream
    # The plugin has chosen the columns, but knows no missing words of the user's.
    rest = Reading(reading.labelled, reading.target, missing=reading.missing, text=reading.text)
    return _reshape(stream, rest)


def _file_table(file: File, reading: Reading) -> "Table | None":
    """The file's cells, or None for ARFF, which declares its own types."""
    with blaming(file.label):
        match file.format(reading.encoding):
            case "csv":
                from pyaclmoa.streams.formats.delimited import csv_table

                return csv_table(file, reading)
            case "json lines":
                from pyaclmoa.streams.formats.json_lines import json_lines_table

                return json_lines_table(file, reading)
            case "parquet":
                from pyaclmoa.streams.formats.parquet import parquet_table

                return parquet_table(file)
            case "workbook":
                from pyaclmoa.streams.formats.workbook import workbook_table

                return workbook_table(file, reading)
    return None


def _open_moa(command: str, name: str, default_limit: int | None, reading: Reading) -> Stream:
    from pyaclmoa.streams.formats.moa import moa_stream

    stream = moa_stream(command, name, reading.limit or default_limit)
    return _reshape(stream, reading.with_class(str(stream.class_name)))


def _reshape(stream: Stream, reading: Reading) -> Stream:
    """A typed stream with the reading's choice of columns and rows."""
    columns = stream.columns
    names = [column.name for column in columns]
    reading = reading.matched(names)
    with blaming(stream.name):
        kept, target = reading.choose(names)
        nominal = reading.nominal | {None if target is None else names[target]}
        if (
            kept == list(range(len(names)))
            and all(column.kind == "nominal" for column in columns if column.name in nominal)
            and all(c.kind == "text" for c in columns if c.name in reading.show | reading.text)
            and reading.limit in (None, stream.limit)
            and not reading.missing
        ):
            if reading.labelled:
                require_rows(stream.n_rows != 0)
                check_class(columns[-1], stream.estimated_rows, declared=True)
            return stream
    from pyaclmoa.streams.formats.frames import stream_table
    from pyaclmoa.streams.typed import table_stream

    limit = min(filter(None, (stream.limit, reading.limit)), default=None)
    return table_stream(stream_table(stream), replace(reading, limit=limit))
