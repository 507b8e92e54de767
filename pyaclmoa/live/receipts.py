"""What the service did lately, so that a call that is repeated after a timeout counts once."""

from pyaclmoa.live.project import Project, now
from pyaclmoa.live.store.records import Receipt

KEPT_HOURS = 24


def find(project: Project, mark: str) -> Receipt | None:
    found = project.tables.select(Receipt, "WHERE mark = ? AND time > ?", mark, _oldest())
    return found[0] if found else None


def write(project: Project, mark: str, first_row: int = 0, end_row: int = 0) -> None:
    project.tables.query("DELETE FROM receipts WHERE time <= ?", _oldest())
    project.tables.put([Receipt(mark, now(), first_row, end_row)])


def _oldest() -> int:
    return now() - KEPT_HOURS * 3_600_000
