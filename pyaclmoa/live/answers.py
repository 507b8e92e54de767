"""Labels as people hand them back, and the rows that they belong to."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import pandas as pd

from pyaclmoa.live.options import MOST_ROWS
from pyaclmoa.live.project import Project
from pyaclmoa.live.schema import LABEL, REQUEST_ID
from pyaclmoa.live.sheet_check import require_same_rows
from pyaclmoa.live.source import Source
from pyaclmoa.live.store.records import Label
from pyaclmoa.live.teaching import answerable
from pyaclmoa.live.vocabulary import plain
from pyaclmoa.spreadsheet import is_error_value, unprotect
from pyaclmoa.streams import ReadOptions
from pyaclmoa.streams.reading import listing, quote
from pyaclmoa.streams.sources import file_of
from pyaclmoa.streams.untyped import Table

# As spreadsheets may write a whole number: 1234, 1234.0, 1,234 or 1.234,00.
_WHOLE_NUMBER = re.compile(r"(\d+|[1-9]\d{0,2}([,.' \N{NO-BREAK SPACE}]\d{3})+)(?:[.,]0{0,2})?")


@dataclass
class Sheet:
    """Answers as columns of equal length. A row is named by its request id, or else by its key."""

    name: str
    labels: Sequence[Any]
    ids: Sequence[Any] | None = None
    keys: Sequence[Any] | None = None
    cells: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """The project's own columns, which show whether these are its rows."""
    ids_may_be_places: bool = False


def read_sheet(project: Project, answers: Any, options: ReadOptions) -> Sheet:
    key = project.options.id
    if isinstance(answers, Mapping):
        return Sheet("The answers", list(answers.values()), list(answers))
    if isinstance(answers, pd.Series):
        index, labels = answers.index, answers.tolist()
        if key is not None and index.name == key:
            return Sheet("The Series", labels, keys=index.tolist())
        is_default = index.name is None and index.equals(pd.RangeIndex(len(index)))
        return Sheet("The Series", labels, index.tolist(), ids_may_be_places=is_default)
    if isinstance(answers, pd.DataFrame):
        name = answers.index.name
        if name is not None and name in (REQUEST_ID, key) and name not in answers:
            answers = answers.reset_index()
    elif not (file := file_of(answers)) and not _are_dicts(answers):
        raise ValueError(
            f"The answers are a {type(answers).__name__}: give a dict from request id to label, "
            "a Series, a DataFrame or a file."
        )
    else:
        answers = file or answers
    source = Source(answers, options)
    if not source.open(project, fill=False) and not source.table.names:
        return Sheet("The answers", [], [])
    return _sheet_of(project, source.table, source.file is not None)


def rows_answered(project: Project, sheet: Sheet) -> list[tuple[int, Any]]:
    """Pair each label that is not blank with its row's id, or refuse the whole sheet."""
    given = [
        (line, label) for line, label in enumerate(map(as_label, sheet.labels)) if label is not None
    ]
    ids = rows_named(project, sheet, [line for line, _ in given])
    if sheet.ids_may_be_places:
        _refuse_changes(project, {id: label for id, (_, label) in zip(ids, given, strict=True)})
    return [(id, label) for id, (_, label) in zip(ids, given, strict=True)]


def rows_named(project: Project, sheet: Sheet, lines: Sequence[int]) -> list[int]:
    """The ids of the rows on these lines, each pending or labelled and matching its line."""
    ids = [_row_id(project, sheet, line) for line in lines]
    known = answerable(project, [id for id in ids if id is not None])
    for line, id in zip(lines, ids, strict=True):
        if id not in known and sheet.keys and _is_blank(sheet.ids, line):
            raise ValueError(
                f"The key {quote(sheet.keys[line])} has no request (never made, or "
                "cancelled), so nothing was changed: correct it, or give its whole row to `learn`."
            )
        if id not in known:
            raise ValueError(
                f"Request {id} is unknown (never made, or cancelled), so nothing was changed: "
                "correct or remove it."
            )
    found = [id for id in ids if id is not None]
    if sheet.cells:
        require_same_rows(project, sheet.name, sheet.cells, lines, found)
    return found


def rows_called(project: Project, ids: list[Any], keys: list[Any]) -> list[int]:
    """The pending or labelled rows that have these request ids or these keys."""
    if keys and project.options.id is None:
        raise ValueError("The project has no key column: give request ids.")
    by_id, by_key = Sheet("The ids", (), ids), Sheet("The keys", (), keys=keys)
    found = rows_named(project, by_id, range(len(ids)))
    return found + rows_named(project, by_key, range(len(keys)))


def as_label(cell: Any) -> Any:
    """A label, or None for a blank. A failed formula's #N/A is a blank too."""
    return None if is_error_value(cell) else plain(cell)


def request_id(cell: Any) -> int:
    if type(cell) is int and 0 <= cell < MOST_ROWS:
        return cell
    if isinstance(cell, str) and (number := _WHOLE_NUMBER.fullmatch(cell.strip())):
        cell = int(re.sub(r"\D", "", number[1]))
    is_number = isinstance(cell, Real) and not isinstance(cell, bool)
    if not (is_number and 0 <= float(cell) < MOST_ROWS and cell % 1 == 0):
        raise ValueError(f"{cell!r} is no request id, so nothing was changed: correct it.")
    return int(cell)


def _sheet_of(project: Project, table: Table, is_file: bool) -> Sheet:
    name, key = table.label if is_file else "The table", project.options.id
    ours = [field.name for field in project.schema.fields if field.role != "ignored"]
    folded: dict[str, list[str]] = {}
    for each in table.names:
        folded.setdefault(folded_name(re.sub(r"#\d+$", "", each)), []).append(each)
    present = set(table.names)

    def header_of(column: str) -> str | None:
        alike = [column] if column in present else folded.get(folded_name(column), [])
        return alike[0] if len(alike) == 1 else None

    headers = {
        column: header for column in (REQUEST_ID, LABEL, *ours) if (header := header_of(column))
    }
    for needed in ([] if key in headers else [REQUEST_ID]) + [LABEL]:
        if len(folded.get(needed, [])) != 1:
            raise ValueError(
                f"{name} needs one column {needed!r}, and has {listing(table.names)}: "
                "keep the columns that `ask` gave."
            )
    _refuse_foreign_columns(name, table.names, headers)
    columns = dict(zip(headers, table.columns(headers.values()), strict=True))
    if is_file:
        columns = {column: unprotected(cells) for column, cells in columns.items()}
    labels, ids = columns.pop(LABEL), columns.pop(REQUEST_ID, None)
    keys = None if key is None else columns.get(key)
    return Sheet(name, labels, ids, keys, columns)


def _refuse_foreign_columns(name: str, names: Sequence[str], headers: Mapping[str, str]) -> None:
    """`ask` prints a row between its id and its label. Here that must be a row of ours."""
    if headers.keys() == {REQUEST_ID, LABEL}:
        between = names[names.index(headers[REQUEST_ID]) + 1 : names.index(headers[LABEL])]
        if between:
            raise ValueError(
                f"{name} seems to be another project's sheet, as none of its columns "
                f"{listing(between)} is this one's, so nothing was changed: check the store's "
                "path, or keep only request_id and label."
            )


def _row_id(project: Project, sheet: Sheet, line: int) -> int | None:
    if sheet.keys is None or not _is_blank(sheet.ids, line):
        return request_id((sheet.ids or ())[line])
    if (key := plain(sheet.keys[line])) is None:
        raise ValueError(f"{sheet.name} has a row with no request id and no key: complete it.")
    return project.tables.row_of_key(str(key))


def _refuse_changes(project: Project, labels: Mapping[int, Any]) -> None:
    for taught in sorted(project.tables.among(Label, "row", list(labels))):
        if str(project.classes.names[taught.class_code]) != str(labels[taught.row]):
            raise ValueError(
                f"The Series has the default index 0, 1, 2, ..., and as request ids that would "
                f"change the label of request {taught.row}, so nothing was taught: give it the "
                "requests' index, or give a dict to correct labels."
            )


def unprotected(cells: Iterable[Any]) -> list[Any]:
    return [unprotect(cell) if isinstance(cell, str) else cell for cell in cells]


def _is_blank(column: Sequence[Any] | None, line: int) -> bool:
    return column is None or plain(column[line]) is None


def _are_dicts(answers: Any) -> bool:
    return isinstance(answers, list) and all(isinstance(answer, Mapping) for answer in answers)


def folded_name(name: object) -> str:
    return re.sub(r"[\s_-]+", "_", unprotect(str(name)).strip().lower())
