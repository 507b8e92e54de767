"""Find a table's columns of text and of ids, from its first rows."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any

from pyaclmoa.streams.columns.kinds import guess, hidden_measure
from pyaclmoa.streams.columns.looks import (
    FEWEST_VALUES,
    VALUES_WEIGHED,
    by_its_numbers,
    by_its_words,
)
from pyaclmoa.streams.columns.missing import category, is_missing
from pyaclmoa.streams.columns.schema import Field
from pyaclmoa.streams.reading import Reading
from pyaclmoa.streams.stream import blaming
from pyaclmoa.streams.untyped import Table

# Rows that come a few at a time are weighed again and again, so each verdict must be surer.
FEWEST_VALUES_OVER_CALLS = 500

_WHOLE_NUMBER = re.compile(r"(\d{1,99})([.,]0{1,2})?")

Earlier = tuple[Collection[Any], int]


def recognise(
    table: Table, reading: Reading, inputs: Sequence[Field], earlier: Mapping[str, Earlier]
) -> list[Field]:
    """The inputs, with those that hold text or ids marked so, and the user's choices applied.

    `earlier` has the distinct values and the number of rows that came before this table, for the
    columns of categories that are still to be weighed.
    """
    chosen = reading.nominal | reading.text | reading.show
    doubtful = [f for f in inputs if f.name not in chosen and (not f.kind or f.name in earlier)]
    values = _first_values(table, reading, doubtful) if doubtful else {}
    fields = []
    for field in inputs:
        if field.name in reading.text | reading.show:
            role = "shown" if field.name in reading.show else field.role
            field = replace(field.of_kind("text"), role=role)
        elif values.get(field.name):
            field = _weighed(field, values[field.name], earlier.get(field.name))
        fields.append(field)
    if any(field.role == "learnt" for field in fields):
        return fields
    # Ids that are all there is to learn from may be a measure after all.
    return [old if old.name not in chosen else new for old, new in zip(inputs, fields, strict=True)]


def _weighed(field: Field, values: list[Any], earlier: Earlier | None) -> Field:
    if earlier is None and None not in (numbers := list(map(_whole_number, values))):
        return by_its_numbers(field, numbers)  # type: ignore[arg-type]
    known, count = earlier or ((), 0)
    words = dict.fromkeys(map(str, [*known, *values]), 1)
    fewest = FEWEST_VALUES_OVER_CALLS if count else FEWEST_VALUES
    seen = by_its_words(field, words, count + len(values), fewest)
    is_measure = seen != field and (guess(words) != "nominal" or hidden_measure(list(words)))
    return field if is_measure else seen


def _first_values(table: Table, reading: Reading, fields: Sequence[Field]) -> dict[str, list[Any]]:
    """Each column's values in the first rows, unless it soon shows that it is neither kind."""
    places = {name: place for place, name in enumerate(table.names)}
    values: dict[str, list[Any]] = {field.name: [] for field in fields}
    limit = min(VALUES_WEIGHED, reading.limit or VALUES_WEIGHED)
    batches = table.batches([places[field.name] for field in fields], limit)
    with blaming(table.label), closing(batches):
        for batch in batches:
            rows = range(len(batch.numbers))
            for field, cells in zip(fields, batch.columns, strict=True):
                if field.name not in values:
                    continue
                if cells.kind not in (None, "numeric") or any(
                    map(_is_fraction, cells.take(rows[:5]))
                ):
                    del values[field.name]
                    continue
                taken = (category(cell) for cell in cells.take(rows) if _is_scalar(cell))
                absent = (*reading.missing, *field.missing)
                values[field.name] += [
                    v for v in taken if not is_missing(v) and str(v) not in absent
                ]
    return values


def _is_scalar(cell: Any) -> bool:
    return isinstance(cell, str | int | float)


def _is_fraction(cell: Any) -> bool:
    try:
        return float(cell) % 1 > 0
    except TypeError, ValueError, OverflowError:
        return False


def _whole_number(value: Any) -> int | None:
    if isinstance(value, str):
        return int(whole[1]) if (whole := _WHOLE_NUMBER.fullmatch(value)) else None
    return int(value) if value % 1 == 0 else None
