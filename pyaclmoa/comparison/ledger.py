"""Keep finished runs on disk, so that an interrupted study can go on."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from pyaclmoa.spreadsheet import write_rows

Outcome = dict[str, Any]

NAMES = ("stream", "strategy", "learner", "budget", "seed")
SETTING = ("label_delay", "round_size", "label_noise")
"""How the labels come back. Methods are only ever compared within one setting."""
SCORES = (
    *("accuracy", "balanced_accuracy", "kappa", "kappa_t", "kappa_m", "macro_f1", "g_mean"),
    *("rare_class", "rare_recall", "rare_f1"),
    *("labels_used", "warmup_labels", "rows_scored", "rows_skipped", "drifts"),
    *(*SETTING, "find", "balanced", "quota"),
    *("n_clusters", "seconds", "cpu_seconds", "moa_command"),
)
COLUMNS = (*NAMES, *SCORES, "error")


class Ledger:
    """A folder whose journal holds every run ever finished, and `runs.csv` the present grid's."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._journal = folder / "journal.jsonl"
        self._table = folder / "runs.csv"

    def finished(self) -> dict[str, Outcome]:
        outcomes = {}
        with self._journal.open("a+b") as journal:
            journal.seek(0)
            for line in journal:
                with suppress(ValueError):  # A kill can cut a line short; that run is done again.
                    key, outcome = json.loads(line)
                    outcomes[key] = outcome
        return outcomes

    def add(self, key: str, outcome: Outcome, rows: Iterable[Outcome]) -> None:
        if "error" not in outcome:
            with self._journal.open("a", encoding="utf-8") as journal:
                # The line end comes first, to close any line that was cut short.
                journal.write("\n" + json.dumps([key, outcome]))
        with self._table.open("a", encoding="utf-8", newline="") as table:
            write_rows(table, map(_cells, rows))

    def rewrite_table(self, rows: Iterable[Outcome]) -> None:
        draft = self._table.with_suffix(".tmp")
        with draft.open("w", encoding="utf-8", newline="") as table:
            write_rows(table, [COLUMNS, *map(_cells, rows)])
        draft.replace(self._table)


def _cells(row: Outcome) -> list[object]:
    return [row.get(column) for column in COLUMNS]
