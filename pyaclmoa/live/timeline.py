"""The estimate of accuracy as it stands for earlier stretches of the stream."""

from typing import NamedTuple

from pyaclmoa.live.estimate import HAS_LABELS, estimate_accuracy
from pyaclmoa.live.project import Project

MOST_POINTS = 40


class Point(NamedTuple):
    """The estimate for the rows that lead up to `row`, which came at `time`."""

    row: int
    time: int | None
    accuracy: float
    low: float
    high: float
    alarm: bool


def timeline(project: Project, classes: int) -> list[Point]:
    query = f"SELECT end_row FROM tallies WHERE {HAS_LABELS} ORDER BY first_row DESC"
    ends = [end for (end,) in project.tables.query(query)]
    came = "SELECT asked_at_time FROM kept_rows WHERE id < ? ORDER BY id DESC LIMIT 1"
    points = []
    for end in reversed(ends[:: len(ends) // MOST_POINTS + 1]):
        _, found = estimate_accuracy(project, classes, end)
        if share := found.accuracy:
            time, alarm = project.tables.value(came, end), found.fell_from is not None
            points.append(Point(end, time, share.value, share.low, share.high, alarm))
    return points
