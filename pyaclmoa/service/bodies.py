"""The lists that a pipeline sends. They are parsed in a handle's thread, as that takes a while."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NotRequired, TypedDict

from pydantic import ConfigDict, TypeAdapter, with_config

from pyaclmoa.service.handle import Handle
from pyaclmoa.streams.reading import quote

Rows = list[dict[str, Any]]


@with_config(ConfigDict(extra="allow"))
class Answer(TypedDict):
    """The project's key may stand for `request_id`. A null label changes nothing."""

    request_id: NotRequired[int | None]
    label: str | int | float | bool | None


# Only a list of objects gets past these. To the learner, a text would be the path of a file.
ROWS, ANSWERS = TypeAdapter(Rows), TypeAdapter(list[Answer])


def described(item: Any, example: dict[str, Any]) -> dict[str, Any]:
    """The OpenAPI description of a body that is a list."""
    schema = {"type": "array", "items": TypeAdapter(item).json_schema()}
    content = {"application/json": {"schema": schema, "example": [example]}}
    return {"requestBody": {"required": True, "content": content}}


@contextmanager
def rows_in(body: bytes, handle: Handle, shape: TypeAdapter[Any] = ROWS) -> Iterator[Rows]:
    """JSON can hold what no table does. If that is refused, the cell is named."""
    rows = shape.validate_json(body)
    try:
        yield rows
    except ValueError, OverflowError:
        roles = handle.columns["role"].to_dict()
        for number, row in enumerate(rows):
            for name, cell in row.items():
                is_read = not roles or roles.get(name) in ("learnt", "key")
                if problem := _problem(cell, is_read):
                    place = f"row {number}, column {quote(name)}"
                    raise ValueError(f"The rows: {place}: {quote(cell)} {problem}.") from None
        raise


def _problem(cell: Any, is_read: bool) -> str | None:
    if isinstance(cell, int) and abs(cell) > sys.float_info.max:
        return "is too large a number: correct it, or send it as text"
    if isinstance(cell, list | dict) and is_read:
        return "is not a single value: spread it over columns, or leave it out"
    return None
