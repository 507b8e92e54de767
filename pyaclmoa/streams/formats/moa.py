"""MOA's own streams, and the blocks of any rows that Java reads."""

import warnings
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Any

from pyaclmoa.bridge.buffers import SharedBuffer
from pyaclmoa.bridge.jvm import java_class, java_errors
from pyaclmoa.streams.reading import column_names
from pyaclmoa.streams.stream import (
    Blocks,
    Column,
    Part,
    Parts,
    Stream,
    blaming,
    block_rows,
    read_ahead,
)

ENDLESS_ROWS = 100_000
NO_LIMIT = 2**63 - 1


def moa_stream(command: str, name: str, limit: int | None) -> Stream:
    """Every column of the MOA stream that the command makes."""
    with blaming(name):
        rows = _opened(command)
    columns, is_endless = moa_columns(header := rows.header()), bool(rows.isEndless())
    if is_endless and rows.wrapsFiles() and not limit:
        warnings.warn(
            f"A generator keeps {name} from ending, so it is cut at {ENDLESS_ROWS:,} rows: "
            "give a limit for more.",
            stacklevel=2,
        )
    limit = limit or (ENDLESS_ROWS if is_endless else None)
    most, guess = limit or NO_LIMIT, int(rows.estimatedRows())
    estimate = most if is_endless else min(most, guess if guess >= 0 else ENDLESS_ROWS)
    produce = partial(java_parts, partial(_opened, command), len(columns), most, name)
    return Stream(
        name,
        columns,
        partial(read_ahead, produce),
        n_rows=most if is_endless and not rows.wrapsFiles() else None,
        estimated_rows=estimate,
        limit=limit,
        moa_command=None if rows.wrapsFiles() else command,  # In MOA it would not end there.
        class_name=columns[header.classIndex()].name,
    )


def moa_columns(header: Any) -> tuple[Column, ...]:
    attributes = [header.attribute(index) for index in range(header.numAttributes())]
    return tuple(
        Column(name, "nominal", tuple(map(str, each.getAttributeValues())))
        if each.isNominal()
        else Column(name, "numeric")
        for name, each in zip(column_names(a.name() for a in attributes), attributes, strict=True)
    )


def _opened(command: str) -> Any:
    streams = java_class("moa.streams.ExampleStream")
    try:
        with java_errors():
            stream = java_class("moa.options.ClassOption").cliStringToObject(command, streams, None)
            return java_class("pyaclmoa.io.MoaRows")(stream)
    except ValueError as error:
        reason = str(error).removeprefix("java.lang.Exception: ").rstrip(".")
        raise ValueError(
            f"MOA cannot make {command!r} ({reason}): "
            "give a stream as MOA writes it, as in 'moa:generators.SEAGenerator -f 2'."
        ) from error


def java_parts(open_rows: Callable[[], Any], width: int, limit: int, label: str) -> Parts:
    with blaming(label), java_errors(), closing(open_rows()) as rows:
        yield from map(Part, filled_blocks(rows, width, limit))


def filled_blocks(rows: Any, width: int, limit: int, most_rows: int = NO_LIMIT) -> Blocks:
    buffer = SharedBuffer()
    block = buffer.reserve(min(block_rows(width), limit, most_rows), width)
    while count := rows.fill(buffer.java, min(len(block), limit), width):
        limit -= count
        yield block[:count].copy()
