"""Excel and OpenDocument workbooks, which calamine reads."""

import math
import warnings
from collections.abc import Sequence
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from pyaclmoa.streams.formats.dicts import saved_cells
from pyaclmoa.streams.formats.files import File
from pyaclmoa.streams.formats.layout import HEAD_ROWS, Row, find_layout, refuse_total
from pyaclmoa.streams.reading import MAX_SHEET_CELLS, Reading, quote
from pyaclmoa.streams.untyped import Batch, Batches, Table


def workbook_table(file: File, reading: Reading) -> Table:
    rows = ((line, list(map(_value, cells))) for line, cells in enumerate(_sheet(file), 1))
    sheet = {
        line: values
        for line, values in rows
        if line >= (reading.header or 0) and values.count(None) < len(values)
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
        if read:
            columns = {names[i]: [sheet[line][margin + named[i]] for line in read] for i in kept}
            cells = [saved_cells(columns[names[i]], names[i]) for i in kept]
            yield Batch(cells, read, places=[line - layout.lines_above - 1 for line in read])
        if read and len(read) != limit:
            refuse_total(list(map(row, read[-HEAD_ROWS:])))

    return Table(file.name, file.label, names, batches)


def _sheet(file: File) -> list[list[Any]]:
    """The cells of the first visible sheet that holds a table. One column of notes is none."""
    try:
        with file.path.open("rb") as data, CalamineWorkbook.from_filelike(data) as book:
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in shown]
    except CalamineError as error:
        raise ValueError(
            f"the workbook cannot be read ({error}): save its table as CSV."
        ) from error
    tables = [sheet for sheet in sheets if min(sheet.height, sheet.width) > 1]
    tables = tables or [sheet for sheet in sheets if sheet.height]
    if len(tables) > 1:
        note = f"Of {len(tables)} sheets, only {quote(tables[0].name)} is read"
        warnings.warn(f"{note}: to read another, move it to the front.", stacklevel=2)
    if not tables:
        return []
    if math.prod(last + 1 for last in tables[0].end or ()) > MAX_SHEET_CELLS:
        raise ValueError(
            f"the sheet is past the limit of {MAX_SHEET_CELLS:,} cells, empty ones included: "
            "clear those outside its table, or save that as CSV."
        )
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
