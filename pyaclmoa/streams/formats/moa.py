"""MOA's own streams, and the blocks of any rows that Java reads."""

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
        stream = _prepared(command)
        header = stream.getHeader()
    columns = moa_columns(header)
    remaining = int(stream.estimatedRemainingInstances())
    endless = remaining < 0
    limit = limit or (ENDLESS_ROWS if endless else None)
    most = limit or NO_LIMIT

    def produce() -> Parts:
        rows = java_class("pyaclmoa.io.MoaRows")
        return java_parts(lambda: rows(_prepared(command)), len(columns), most, name)

    count, estimate = (most, most) if endless else (None, min(most, remaining))
    blocks, class_name = partial(read_ahead, produce), columns[header.classIndex()].name
    return Stream(name, columns, blocks, count, estimate, limit, command, class_name)


def moa_columns(header: Any) -> tuple[Column, ...]:
    attributes = [header.attribute(index) for index in range(header.numAttributes())]
    return tuple(
        Column(name, "nominal", tuple(map(str, each.getAttributeValues())))
        if each.isNominal()
        else Column(name, "numeric")
        for name, each in zip(column_names(a.name() for a in attributes), attributes, strict=True)
    )


def _prepared(command: str) -> Any:
    streams = java_class("moa.streams.InstanceStream")
    try:
        with java_errors():
            stream = java_class("moa.options.ClassOption").cliStringToObject(command, streams, None)
            stream.prepareForUse()
    except ValueError as error:
        reason = str(error).removeprefix("java.lang.Exception: ").rstrip(".")
        raise ValueError(
            f"MOA cannot make {command!r} ({reason}): "
            "give a stream as MOA writes it, as in 'moa:generators.SEAGenerator -f 2'."
        ) from error
    return stream


def java_parts(open_rows: Callable[[], Any], width: int, limit: int, label: str) -> Parts:
    with blaming(label), java_errors(), closing(open_rows()) as rows:
        yield from map(Part, filled_blocks(rows, width, limit))


def filled_blocks(rows: Any, width: int, limit: int, most_rows: int = NO_LIMIT) -> Blocks:
    buffer = SharedBuffer()
    block = buffer.reserve(min(block_rows(width), limit, most_rows), width)
    while count := rows.fill(buffer.java, min(len(block), limit), width):
        limit -= count
        yield block[:count].copy()
