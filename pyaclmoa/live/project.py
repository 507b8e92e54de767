"""One handle's view of a live project: what the store holds, and what follows from it."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pyaclmoa.live.classes import Classes
from pyaclmoa.live.options import Options
from pyaclmoa.live.schema import Schema
from pyaclmoa.live.store import Store
from pyaclmoa.live.store.records import KeptRow, OptionChange, Pending, Progress
from pyaclmoa.live.store.tables import Damaged, Tables


class Project:
    """Inside a `call`, every attribute agrees with the store.

    Attributes:
        notes: What the user should be told once the call has succeeded.
    """

    tables: Tables
    progress: Progress
    classes: Classes

    def __init__(self, store: Store) -> None:
        self.store = store
        self.options = Options()
        self.schema = Schema()
        self.notes: list[str] = []
        self._option_changes = 0
        self._committed: Progress | None = None

    @contextmanager
    def call(self, write: bool) -> Iterator[None]:
        """One transaction. It first reads whatever other handles have added since the last one."""
        with self.store.held():
            # Memory runs ahead of the store during a write. Should that fail, it is read again.
            committed, self._committed, changed = self._committed, None, False
            try:
                with self.store.transaction(write) as self.tables:
                    self._catch_up(committed)
                    self.notes = []
                    before, changes = self.progress, self.tables.connection.total_changes
                    try:
                        yield
                    finally:
                        changed = self.tables.connection.total_changes != changes
                    if changed or self.progress != before:
                        self.update(revision=before.revision + 1)
                        self.tables.put([self.progress])
            except BaseException:
                if changed:
                    self.schema, self._option_changes = Schema(), 0
                raise
            self._committed = self.progress

    @contextmanager
    def glance(self) -> Iterator[None]:
        """For long reads, which keep no writer waiting. Each query may see a newer store."""
        with self.store.held():
            with self.call(write=False):
                pass
            with self.store.explaining():
                yield

    def update(self, **progress: Any) -> None:
        self.progress = self.progress._replace(**progress)

    def relearn(self) -> None:
        """Make every handle rebuild its model from the labels."""
        self.update(edition=secrets.randbits(62))

    def restart_surroundings(self) -> None:
        """Set aside all that a learner noted of the passing rows, as it fits no longer."""
        self.update(surroundings_since=self.progress.rows_seen, state_names="", state=b"")
        self.relearn()

    def set_options(self, new: Options) -> None:
        """Use these options from the next row on."""
        if new == self.options and self._option_changes:
            return
        method, old = new.method, self.options.method
        if method.learner != old.learner:
            self.restart_surroundings()
        if method.budget < old.budget:  # Or a paused project would go on asking from its savings.
            self.update(labels_in_hand=0, budget_remainder=0)
        position, row = self._option_changes + 1, self.progress.rows_seen
        self.tables.put([OptionChange(position, row, now(), new.to_json())])
        self.options, self._option_changes = new, position

    @property
    def has_started(self) -> bool:
        return bool(self.schema.fields)

    @property
    def has_model(self) -> bool:
        """Whether the rows that arrive get a prediction."""
        return self.progress.labels > 0 or self.options.elsewhere

    def warmup_end(self, quota: int | None) -> int:
        """The id of the first row after the warm-up. Free labels shorten it.

        A quota ends it, and so does a model that lives elsewhere.
        """
        progress = self.progress
        if progress.warmup_rows < progress.rows_seen or quota is not None or self.options.elsewhere:
            return progress.warmup_rows
        return max(progress.rows_seen, self.options.method.warmup - progress.free_rows)

    @property
    def labels_left(self) -> int | None:
        most = self.options.max_labels
        return None if most is None else max(0, most - self.progress.requests)

    @property
    def deadline(self) -> int:
        """The requests that were made at this row or before have expired."""
        lifetime = self.options.expire_after
        return self.progress.rows_seen - lifetime if lifetime else -1

    def unanswered(self, expired: bool) -> list[int]:
        clause = f"WHERE asked_at_row {'<=' if expired else '>'} ? ORDER BY row"
        return [pending.row for pending in self.tables.select(Pending, clause, self.deadline)]

    def count_unanswered(self, expired: bool, most: int = -1) -> int:
        """Counting a million takes a while, so a caller in a hurry can stop at `most`."""
        if not expired and self.deadline < 0 and most < 0:  # A whole table counts far faster.
            return int(self.tables.value("SELECT count(*) FROM pending"))
        rows = f"SELECT 1 FROM pending WHERE asked_at_row {'<=' if expired else '>'} ? LIMIT ?"
        return int(self.tables.value(f"SELECT count(*) FROM ({rows})", self.deadline, most))

    def rows(self, ids: list[int]) -> list[KeptRow]:
        found = {row.id: row for row in self.tables.among(KeptRow, "id", ids)}
        if len(found) < len(set(ids)):
            raise Damaged
        return [found[id] for id in ids]

    def waiting_ids(self) -> list[int]:
        seen = self.progress.rows_seen
        return list(range(seen - self.progress.waiting_rows, seen))

    def _catch_up(self, committed: Progress | None) -> None:
        tables = self.tables
        if committed and committed.revision == tables.value("SELECT revision FROM progress"):
            self.progress = committed
            return
        if len(found := tables.select(Progress)) != 1:
            raise Damaged
        self.progress, self.classes = found[0], Classes(tables)
        self.schema.catch_up(tables)
        newer = "WHERE position > ? ORDER BY position DESC LIMIT 1"
        for change in tables.select(OptionChange, newer, self._option_changes):
            self.options, self._option_changes = Options.from_json(change.json), change.position


def now() -> int:
    return time.time_ns() // 1_000_000
