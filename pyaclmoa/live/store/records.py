"""Format 2: a record type for each table. The first field is the table's primary key.

A row's id is its place in the stream, and is its request id too. Rows given to `learn` lie outside
the stream, and count down from -1. Times are milliseconds since 1970 UTC. Fields named `json` or
ending in it hold JSON, and `bytes` are little-endian doubles.
"""

from typing import NamedTuple

FORMAT_VERSION = 2


class Progress(NamedTuple):
    """Where the project stands. There is one such record."""

    project: str
    revision: int = 0
    """Grows with every call that changes anything."""
    edition: int = 0
    """Takes a new random value whenever what was learnt no longer holds."""
    corrections: int = 0
    """The rounds that changed or withdrew a label. Each calls for a new model too."""
    rows_seen: int = 0
    warmup_rows: int = 0
    waiting_rows: int = 0
    """The latest rows, on which the strategy has not decided yet."""
    requests: int = 0
    """Those made and not cancelled."""
    labels_in_hand: int = 0
    budget_remainder: int = 0
    answers: int = 0
    rounds: int = 0
    labels: int = 0
    free_rows: int = 0
    filed_rows: int = 0
    filed_rows_observed: int = 0
    n_clusters: int | None = None
    surroundings_since: int = 0
    """Earlier rows' surroundings were noted by another learner, or for other columns."""
    state_names: str = ""
    state: bytes = b""


class OptionChange(NamedTuple):
    position: int
    since_row: int
    time: int | None
    json: str


class StoredColumn(NamedTuple):
    place: int
    name: str
    role: str
    kind: str | None
    spelling_json: str
    missing_json: str
    placeholders_json: str
    vouched_for: int


class Category(NamedTuple):
    """A category's code is its rank by position among those of its column."""

    position: int
    column_place: int
    json: str


class StoredClass(NamedTuple):
    code: int
    json: str
    declared: int
    labels: int


class KeptRow(NamedTuple):
    """A row that was asked for, is waiting for a decision, or was given to `learn`."""

    id: int
    key: str | None
    features_json: str
    """A value for each column by its place. Columns added later have none."""
    shown_json: str | None = None
    """By place, the cells that labellers must see as they came."""
    prediction: int | None = None
    chance: float | None = None
    asked_at_row: int | None = None
    asked_at_time: int | None = None
    from_quota: int = 0
    probabilities: bytes = b""
    surroundings: bytes = b""
    embedding: bytes = b""
    """In single precision, unlike other blobs."""


class Pending(NamedTuple):
    row: int
    asked_at_row: int
    rank: int = 0
    """Its place among the requests of its round."""


class Answer(NamedTuple):
    """One thing that a labeller did. These are only ever appended."""

    position: int
    row: int
    action: str
    class_code: int | None
    round: int
    labeller: str | None
    time: int | None


class Label(NamedTuple):
    """What a row's answers come to. A correction keeps the first answer's position and round."""

    position: int
    row: int
    class_code: int
    round: int


class Tally(NamedTuple):
    """The model's predictions on a stretch of the stream, summed over all its rows."""

    first_row: int
    end_row: int
    requests: int
    sums: bytes
    """For each class: the rows predicted as it, its probability on those, and on all rows."""


class SeenFile(NamedTuple):
    """A file of rows with no key, and the range of ids that its rows took."""

    digest: str
    first_row: int
    end_row: int


class Lease(NamedTuple):
    """A pending row that one labeller holds for a while, in one tab of a browser."""

    row: int
    labeller: str
    tab: str
    until: int


class Skip(NamedTuple):
    """A pending row that a labeller has left to the others."""

    position: int
    row: int
    labeller: str


class Receipt(NamedTuple):
    """Something that the service has done, and the range of ids that any rows of it took."""

    mark: str
    time: int
    first_row: int = 0
    end_row: int = 0


class Upload(NamedTuple):
    """A file that was given to the service, and the range of its filed rows."""

    digest: str
    name: str
    time: int
    first_row: int
    end_row: int


class FiledRow(NamedTuple):
    """A row of an upload. Its first fields are those of a `KeptRow`, but `id` counts filed rows."""

    id: int
    key: str | None
    features_json: str
    shown_json: str | None
    row: int | None = None
    """Its place in the stream, once it has been observed."""


class Setting(NamedTuple):
    """A choice of the owner's that concerns the service, and not what is learnt."""

    name: str
    json: str


ANSWERED, WITHDRAWN, RESPELT, REVIEWED = "answered", "withdrawn", "respelt", "reviewed"

TABLES: dict[type, str] = {
    Progress: "progress",
    OptionChange: "options",
    StoredColumn: "columns",
    Category: "categories",
    StoredClass: "classes",
    KeptRow: "kept_rows",
    Pending: "pending",
    Answer: "answers",
    Label: "labels",
    Tally: "tallies",
    SeenFile: "files",
    Lease: "leases",
    Skip: "skips",
    Receipt: "receipts",
    Upload: "uploads",
    FiledRow: "filed_rows",
    Setting: "settings",
}
