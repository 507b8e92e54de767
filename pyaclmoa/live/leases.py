"""Which labeller holds which pending rows, so that no two of them are given the same one."""

from collections.abc import Sequence

from pyaclmoa.live.project import Project, now
from pyaclmoa.live.store.records import Lease, Skip

# Browsers let a tab in the background renew its lease only once a minute.
LEASE_SECONDS = 90

_FREE = """
    SELECT row FROM pending WHERE asked_at_row > ?1
    AND NOT EXISTS (SELECT 1 FROM leases WHERE leases.row = pending.row AND tab != ?2)
    AND NOT EXISTS (SELECT 1 FROM skips WHERE skips.row = pending.row AND labeller = ?3)
"""
_ROUNDS_BEGUN = "SELECT asked_at_row FROM leases CROSS JOIN pending USING (row)"
_IN_TURN = "ORDER BY asked_at_row DESC, rank, row LIMIT ?4"


def deal(project: Project, tab: str, labeller: str, holding: Sequence[int], size: int) -> list[int]:
    """Lease up to `size` rows to a tab, in place of all that it had, and return them.

    It keeps those that it is `holding` if they are still free. Then come the rounds that someone
    has begun, as the estimate needs a fair share of a round's answers. Then comes the latest
    round, which was chosen with the most labels, and which tells the most of a drifting stream.
    """
    tables, time = project.tables, now()
    tables.query("DELETE FROM leases WHERE until <= ?", time)

    def free(condition: str, most: int) -> list[int]:
        values = _deadline(project), tab, labeller, most
        return [row for (row,) in tables.query(f"{_FREE} {condition} {_IN_TURN}", *values)]

    kept = free(f"AND row IN ({','.join(f'{id:d}' for id in holding)})", len(holding))
    hand = list(dict.fromkeys(id for id in holding if id in kept))
    for condition in (f"AND asked_at_row IN ({_ROUNDS_BEGUN})", ""):
        if len(hand) < size:
            hand += [id for id in free(condition, size + len(hand)) if id not in hand]
    tables.query("DELETE FROM leases WHERE tab = ?", tab)
    tables.put([Lease(id, labeller, tab, time + 1000 * LEASE_SECONDS) for id in hand[:size]])
    return hand[:size]


def skip(project: Project, id: int, labeller: str) -> None:
    position = project.tables.value("SELECT coalesce(max(position), 0) + 1 FROM skips")
    project.tables.put([Skip(position, id, labeller)])


def unskip(project: Project, id: int | None, labeller: str) -> None:
    """Offer a labeller one skipped row again, or all of them."""
    clause = "labeller = ?1 AND ?2 IS NULL" if id is None else "labeller = ?1 AND row = ?2"
    project.tables.query(f"DELETE FROM skips WHERE {clause}", labeller, id)


def skipped(project: Project, labeller: str) -> int:
    """The number of pending rows that a labeller has skipped."""
    query = "SELECT count(DISTINCT row) FROM skips CROSS JOIN pending USING (row)"
    clause = "WHERE labeller = ? AND asked_at_row > ?"
    return int(project.tables.value(f"{query} {clause}", labeller, _deadline(project)))


def at_work(project: Project) -> set[str]:
    """The labellers who hold rows now."""
    return {lease.labeller for lease in project.tables.select(Lease, "WHERE until > ?", now())}


def _deadline(project: Project) -> int:
    lifetime = project.options.expire_after
    return project.progress.rows_seen - lifetime if lifetime else -1


def waiting(project: Project) -> int:
    query = "SELECT count(*) FROM pending WHERE asked_at_row > ?"
    return int(project.tables.value(query, _deadline(project)))
