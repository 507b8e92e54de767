"""What commands write to standard output."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from pyaclmoa.spreadsheet import write_rows

if TYPE_CHECKING:
    import pandas as pd


def print_facts(facts: Mapping[str, object]) -> None:
    width = max(map(len, facts)) + 2
    for name, fact in facts.items():
        print(f"{name:<{width}}{fact}")


def print_note(note: object) -> None:
    print(f"note: {note}", file=sys.stderr)


def print_csv(table: "pd.DataFrame", path: Path | None = None) -> None:
    """To standard output or a file, in UTF-8 whatever the locale, so that `teach` reads it back."""
    from pyaclmoa.streams.stream import block_rows

    step = block_rows(table.shape[1])
    target = path or sys.stdout.fileno()
    with open(target, "w", encoding="utf-8", newline="", closefd=bool(path)) as out:
        write_rows(out, [table.columns])
        for start in range(0, len(table), step):
            part = table.iloc[start : start + step]
            cells = part.astype(object).where(part.notna(), None)
            write_rows(out, (map(_whole_if_exact, row) for row in cells.to_numpy().tolist()))


def _whole_if_exact(cell: object) -> object:
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15 else cell
