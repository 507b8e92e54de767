"""JSON lines: an object on each line, whose keys are the columns."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from pyaclmoa.streams.formats.dicts import saved_cells
from pyaclmoa.streams.formats.files import File, lines_of
from pyaclmoa.streams.reading import Reading
from pyaclmoa.streams.untyped import Batch, Batches, Table

BATCH_CELLS = 1 << 16


def json_lines_table(file: File, reading: Reading) -> Table:
    def objects(limit: int | None) -> Iterator[tuple[int, dict[str, Any]]]:
        return islice(_objects(file, reading.encoding), limit)

    names = list({key: None for _, row in objects(reading.limit) for key in row})
    if not names:
        raise ValueError("the file is empty: give one with an object on each line.")

    def batches(kept: Sequence[int], limit: int | None) -> Batches:
        source, wanted = objects(limit), [names[index] for index in kept]
        while rows := dict(islice(source, 1 + BATCH_CELLS // len(names))):
            cells = [saved_cells([row.get(name) for row in rows.values()], name) for name in wanted]
            yield Batch(cells, list(rows), "line")

    return Table(file.name, file.label, names, batches)


def _objects(file: File, encoding: str) -> Iterator[tuple[int, dict[str, Any]]]:
    with file.text(encoding) as text:
        for number, line in enumerate(lines_of(text), 1):
            if line.isspace():
                continue
            try:
                row, fault = json.loads(line), "it is another kind of value"
            except (ValueError, RecursionError) as error:
                row, fault = None, getattr(error, "msg", str(error))
            if not isinstance(row, dict):
                raise ValueError(
                    f"line {number} is not a JSON object ({fault}): "
                    'write each row on a line of its own, as in {"size": 1.5, "class": "a"}.'
                )
            yield number, row
