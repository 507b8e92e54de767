"""Which labeller holds which rows, so that no two of them are given the same one."""

from collections.abc import Sequence

from pyaclmoa.live.project import Project, now
from pyaclmoa.live.store.records import Lease, Skip

# Browsers let a tab in the background renew its lease only once a minute.
LEASE_SECONDS = 90
ANSWERS_OPEN_TO_A_SECOND = 1000

_IS_FREE = """
    NOT EXISTS (SELECT 1 FROM leases WHERE row = offered.row AND tab != :tab)
    AND NOT EXISTS (SELECT 1 FROM skips WHERE row = offered.row AND labeller = :labeller)
"""
_REQUESTS = f"""
    SELECT row FROM pending AS offered WHERE {{}} AND asked_at_row > :deadline AND {_IS_FREE}
    ORDER BY asked_at_row DESC, rank, row LIMIT :most
"""
# Multiples of the golden ratio spread any share evenly over the rows.
_SECOND_OPINIONS = f"""
    SELECT row FROM labels AS offered WHERE {{}} AND position > :recent AND +row >= 0
    AND row % 1000000 * 618033 % 1000000 < :share * 1000000 AND {_IS_FREE}
    AND NOT EXISTS (
        SELECT 1 FROM answers WHERE row = offered.row AND position >= offered.position
        AND (position > offered.position OR labeller = :labeller)
    )
    ORDER BY position LIMIT :most
"""
_IN_A_ROUND_BEGUN = (
    "asked_at_row IN (SELECT asked_at_row FROM leases CROSS JOIN pending USING (row))"
)


def deal(
    project: Project, tab: str, labeller: str, holding: Sequence[int], size: int, twice: float
) -> list[int]:
    """Lease up to `size` rows to a tab, in place of all that it had, and return them.

    It keeps those that it is `holding` if they are still free. Then come others' answers, of which
    the share `twice` gets a second opinion. Then come the rounds that someone has begun, as the
    estimate needs a fair share of a round's answers. Last comes the latest round, which was chosen
    with the most labels, and which tells the most of a drifting stream.
    """
    tables, time = project.tables, now()
    tables.query("DELETE FROM leases WHERE until <= ?", time)
    values = {
        "tab": tab,
        "labeller": labeller,
        "deadline": project.deadline,
        "share": twice,
        "recent": project.progress.answers - (ANSWERS_OPEN_TO_A_SECOND if twice else 0),
        "most": size + len(holding),
    }

    def free(query: str, condition: str = "1") -> list[int]:
        return [row for (row,) in tables.connection.execute(query.format(condition), values)]

    is_held = f"row IN ({','.join(f'{id:d}' for id in holding)})"
    kept = free(_REQUESTS, is_held) + free(_SECOND_OPINIONS, is_held)
    hand = list(dict.fromkeys(id for id in holding if id in kept))
    for offer in ((_SECOND_OPINIONS,), (_REQUESTS, _IN_A_ROUND_BEGUN), (_REQUESTS,)):
        if len(hand) < size:
            hand += [id for id in free(*offer) if id not in hand]
    tables.query("DELETE FROM leases WHERE tab = ?", tab)
    tables.put([Lease(id, labeller, tab, time + 1000 * LEASE_SECONDS) for id in hand[:size]])
    return hand[:size]


def skip(project: Project, id: int, labeller: str) -> None:
    position = project.tables.value("SELECT coalesce(max(position), 0) + 1 FROM skips")
    project.tables.put([Skip(position, id, labeller)])


def unskip(project: Project, id: int | None, labeller: str) -> None:
    """Offer a labeller one skipped row again, or all of them."""
    statement = "DELETE FROM skips WHERE labeller = ? AND row = coalesce(?, row)"
    project.tables.query(statement, labeller, id)


def skipped(project: Project, labeller: str) -> int:
    """The number of pending rows that a labeller has skipped."""
    query = "SELECT count(DISTINCT row) FROM skips CROSS JOIN pending USING (row)"
    clause = "WHERE labeller = ? AND asked_at_row > ?"
    return int(project.tables.value(f"{query} {clause}", labeller, project.deadline))


def at_work(project: Project) -> set[str]:
    """The labellers who hold rows now."""
    return {lease.labeller for lease in project.tables.select(Lease, "WHERE until > ?", now())}
