"""How a dropped-in file is read, and what that makes of its columns."""

from collections.abc import Iterable
from typing import Any, Literal

from pydantic import BaseModel, Field

from pyaclmoa.live import columns, filing
from pyaclmoa.live.answers import as_label, folded_name, unprotected
from pyaclmoa.live.intake import Intake
from pyaclmoa.live.project import Project
from pyaclmoa.live.schema import LABEL
from pyaclmoa.live.source import Source
from pyaclmoa.live.store import Store
from pyaclmoa.service import rows
from pyaclmoa.service.settings import Body
from pyaclmoa.streams.formats.files import File

EXAMPLES, ROWS_SEARCHED_FOR_CLASSES, MOST_CLASSES_OFFERED = 3, 20_000, 500
MOST_COLUMNS_SEARCHED = 50

# Python imports a module for each encoding, so a call may name only these.
Encoding = Literal[
    "utf-8", "utf-16", "utf-16-le", "cp1252", "cp1250", "cp1251", "latin-1", "mac-roman",
    "shift_jis", "gb18030", "big5", "euc-kr",
]  # fmt: skip


class FileReading(Body):
    """The options of `read`. The column `target` holds any labels that are already known."""

    target: str | None = None
    ignore: list[str] = []
    show: list[str] = []
    text: list[str] = []
    nominal: list[str] = []
    learn: list[str] = Field(
        default=[], description="Inputs, though they look like ids or the answers."
    )
    missing: list[str] = []
    encoding: Encoding = "utf-8"
    separator: str | None = None
    header: int | None = Field(default=None, le=1_000_000)
    decimal: str | None = None
    day_first: bool | None = None

    def options(self) -> Any:
        return self.model_dump(exclude={"learn"})

    def source(self, file: File) -> Source:
        return Source(file, self.options())

    def vouch(self, project: Project, source: Source) -> None:
        """Start a new project's columns, if the owner has overruled a guess."""
        if self.learn and not project.has_started and source.open(project):
            columns.start(project, source.table, source.reading, self.learn)


class ColumnSeen(BaseModel):
    name: str
    role: str | None
    kind: str | None
    examples: list[str]
    classes: list[str] | None = Field(description="Its values, if they could be the classes.")
    seems_labels: bool


class Preview(BaseModel):
    rows: int | None = None
    labelled: int = 0
    columns: list[ColumnSeen] = []
    problem: str | None = Field(
        default=None, description="Why the file cannot be added as it is read."
    )


def preview(file: File, reading: FileReading, key: str | None) -> Preview:
    """Start a project in memory on the file. A problem still leaves the columns to correct."""
    seen, project = Preview(), Project(Store(None))
    try:
        with project.call(write=True):
            project.set_options(project.options.updated({"id": key} if key else {}, started=False))
            source = reading.source(file)
            filing.require_rows(project, source)
            seen.columns = _columns(source)
            reading.vouch(project, source)
            seen.rows = Intake(project, source, write=True, need_key=True).rows
            seen.labelled = sum(label is not None for label in filing.labels_in(project, source))
    except ValueError as problem:
        seen.problem = str(problem)
    for column, field in zip(seen.columns, project.schema.fields, strict=False):
        column.role, column.kind = field.role, field.kind
    project.store.close()
    return seen


def _columns(source: Source) -> list[ColumnSeen]:
    table = source.table
    first = table.columns(table.names, 20)
    searched = table.names[-MOST_COLUMNS_SEARCHED:]
    whole = dict(zip(searched, table.columns(searched, ROWS_SEARCHED_FOR_CLASSES), strict=True))
    return [
        ColumnSeen(
            name=name,
            role=None,
            kind=None,
            examples=[text[:200] for text in _distinct(cells)[:EXAMPLES]],
            classes=_classes(whole.get(name, [])),
            seems_labels=name == table.class_name or folded_name(name) in (LABEL, "class"),
        )
        for name, cells in zip(table.names, first, strict=True)
    ]


def _distinct(cells: Iterable[Any]) -> list[str]:
    return list(filter(None, dict.fromkeys(map(rows.text, cells))))


def _classes(cells: list[Any]) -> list[str] | None:
    if len(found := _distinct(cells)) > MOST_CLASSES_OFFERED:
        return None
    labels = (as_label(cell) for cell in unprotected(found))
    return sorted({str(label) for label in labels if label is not None}, key=str.casefold)
