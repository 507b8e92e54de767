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
    from pyaclmoa.live.frames import plain_rows
    from pyaclmoa.streams.stream import block_rows

    step = block_rows(table.shape[1])
    target = path or sys.stdout.fileno()
    with open(target, "w", encoding="utf-8", newline="", closefd=bool(path)) as out:
        write_rows(out, [table.columns])
        for start in range(0, len(table), step):
            write_rows(out, plain_rows(table.iloc[start : start + step]))
