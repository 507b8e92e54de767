"""What commands write to standard output."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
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


def print_csv(table: "pd.DataFrame") -> None:
    with csv_printer() as write:
        write(table)


@contextmanager
def csv_printer(path: Path | None = None) -> Iterator[Callable[["pd.DataFrame"], None]]:
    """Writes the pieces of one table, in UTF-8 whatever the locale, so `teach` reads it back."""
    from pyaclmoa.live.frames import plain_rows
    from pyaclmoa.streams.stream import block_rows

    has_header = False

    def write(table: "pd.DataFrame") -> None:
        nonlocal has_header
        write_rows(out, [] if has_header else [table.columns])
        has_header, step = True, block_rows(table.shape[1])
        for start in range(0, len(table), step):
            write_rows(out, plain_rows(table.iloc[start : start + step]))

    target = path or sys.stdout.fileno()
    with open(target, "w", encoding="utf-8", newline="", closefd=bool(path)) as out:
        yield write
