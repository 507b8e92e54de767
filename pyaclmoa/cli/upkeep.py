"""Looking after a live project: its history, its mistakes, its columns and its backups."""

from pathlib import Path

from click import UsageError, argument, command, option

from pyaclmoa.cli import options
from pyaclmoa.cli.live import opened
from pyaclmoa.cli.printing import print_csv, print_facts

request_ids = argument("ids", nargs=-1, metavar="[ID]...")


@command()
@options.store
@option("--disagreements", is_flag=True, help="Only the rows on which labellers differ.")
def history(db: Path, disagreements: bool) -> None:
    """Print every answer, with its labeller and time, as CSV."""
    with opened(db) as project:
        print_csv((project.disagreements if disagreements else project.history).reset_index())


@command()
@options.store
@request_ids
@option("--expired", is_flag=True, help="Cancel all the requests that have expired.")
def cancel(db: Path, ids: tuple[str, ...], expired: bool) -> None:
    """Take back unanswered requests, and refund them."""
    if not ids and not expired:
        raise UsageError("Give request ids, or --expired.")
    with opened(db) as project:
        chosen = {*_split(ids), *(project.expired.index if expired else ())}
        project.cancel(chosen)
        print(f"Requests: {len(chosen):,} cancelled; {len(project.pending):,} still pending.")


@command()
@options.store
@request_ids
@option("--key", "keys", multiple=True, metavar="KEY", help="A row's key. Repeatable.")
@options.labeller
def withdraw(db: Path, ids: tuple[str, ...], keys: tuple[str, ...], by: str | None) -> None:
    """Take back labels. Their requests are pending again."""
    if not ids and not keys:
        raise UsageError("Give request ids, or --key.")
    with opened(db) as project:
        count = project.withdraw(_split(ids), keys=keys, by=by)
        print(f"Labels: {count:,} withdrawn; {len(project.pending):,} now pending.")


@command()
@options.store
@argument("old")
@argument("new")
@options.labeller
def respell(db: Path, old: str, new: str, by: str | None) -> None:
    """Rename the class OLD, or merge it into the class NEW."""
    with opened(db) as project:
        print(f"Labels: {project.respell(old, new, by=by):,} respelt.")


@command()
@options.store
@option("--add", multiple=True, metavar="COL", help="Learn from this column. Repeatable.")
@option("--show", multiple=True, metavar="COL", help="Show it, and do not learn it. Repeatable.")
@option("--drop", multiple=True, metavar="COL", help="Leave it out from now on. Repeatable.")
@option("--rename", multiple=True, nargs=2, metavar="OLD NEW", help="Repeatable.")
def columns(db: Path, rename: tuple[tuple[str, str], ...], **roles: tuple[str, ...]) -> None:
    """Show or change the project's columns. No label is lost."""
    with opened(db) as project:
        if rename or any(roles.values()):
            project.change_columns(rename=dict(rename), **roles)
        facts = {
            str(name): f"{role}, {kind or 'no values yet'}" if role == "learnt" else role
            for name, role, kind in project.columns.itertuples()
        }
    print_facts(facts or {"columns": "none yet"})


@command()
@options.store
@argument("copy", type=Path)
def backup(db: Path, copy: Path) -> None:
    """Write a whole copy of the store, also while it is in use."""
    with opened(db) as project:
        project.backup(copy)
    print(f"Wrote {copy}.")


def _split(ids: tuple[str, ...]) -> list[int]:
    from pyaclmoa.live.answers import request_id

    return [request_id(id) for listed in ids for id in listed.split(",") if id]
