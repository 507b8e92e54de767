"""Excel and OpenDocument workbooks, which calamine reads."""

import warnings
from collections.abc import Sequence
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from pyaclmoa.streams.formats.dicts import saved_cells
from pyaclmoa.streams.formats.files import File
from pyaclmoa.streams.formats.layout import HEAD_ROWS, Row, find_layout, refuse_total
from pyaclmoa.streams.reading import Reading, quote
from pyaclmoa.streams.untyped import Batch, Batches, Table


def workbook_table(file: File, reading: Reading) -> Table:
    sheet = {
        line: values
        for line, cells in enumerate(_sheet(file), 1)
        if line >= (reading.header or 0)
        if (values := list(map(_value, cells))).count(None) < len(values)
    }
    # Empty columns to the left of the table are a margin.
    margin = min((_first_filled(values) for values in sheet.values()), default=0)

    def row(line: int) -> Row:
        return Row(line, line, ["" if v is None else str(v).strip() for v in sheet[line][margin:]])

    layout = find_layout(list(map(row, list(sheet)[:HEAD_ROWS])), reading)
    lines = [line for line in sheet if line > layout.lines_above]
    names, named, unnamed = layout.names(), layout.named(), layout.unnamed()

    def batches(kept: Sequence[int], limit: int | None) -> Batches:
        read = lines[:limit]
        for line in read:
            if any(sheet[line][margin + index] is not None for index in unnamed):
                layout.check_width(line, row(line).cells)
        if read and len(read) != limit:
            refuse_total(list(map(row, read[-HEAD_ROWS:])))
        if read:
            columns = {names[i]: [sheet[line][margin + named[i]] for line in read] for i in kept}
            yield Batch([saved_cells(columns[names[i]], names[i]) for i in kept], read)

    return Table(file.name, file.label, names, batches)


def _sheet(file: File) -> list[list[Any]]:
    """The cells of the first visible sheet that holds a table. One column of notes is none."""
    try:
        with file.path.open("rb") as data, CalamineWorkbook.from_filelike(data) as book:
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            sheets = [sheet for sheet in map(book.get_sheet_by_name, shown) if sheet.height]
    except CalamineError as error:
        raise ValueError(
            f"this is not a whole workbook ({error}): save it again, with no password."
        ) from error
    tables = [sheet for sheet in sheets if min(sheet.height, sheet.width) > 1] or sheets
    if len(tables) > 1:
        note = f"Of {len(tables)} sheets, only {quote(tables[0].name)} is read"
        warnings.warn(f"{note}: to read another, move it to the front.", stacklevel=2)
    if not tables:
        return []
    return tables[0].to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)


def _first_filled(values: Sequence[Any]) -> int:
    return next(index for index, value in enumerate(values) if value is not None)


def _value(cell: Any) -> Any:
    """A cell as its sheet shows it. A workbook stores the number 3 as 3.0."""
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() and abs(cell) < 2**53 else cell
    if isinstance(cell, str):
        return cell if cell.strip() else None
    return cell.value if isinstance(cell, CellError) else cell
