"""How well the model has predicted all recent rows, judged by the requests that were answered."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyaclmoa.live.estimators import Share, estimate_share, part_of
from pyaclmoa.live.project import Project
from pyaclmoa.live.store.records import KeptRow, Label, Tally
from pyaclmoa.live.tallies import CONFIDENCE, PREDICTED, stored_sums
from pyaclmoa.streams import Block

Flags = NDArray[np.bool_]

RECENT_ANSWERS, EARLIER_ANSWERS, FEWEST_ANSWERS = 300, 900, 30
LEAST_SHARE_ANSWERED = 0.2
# An estimate is out of date once this many times its own rows have come since.
MOST_ROWS_SINCE = 5
# In standard errors. It is strict, because people look at the status day after day.
FALL = 2.8
HAS_LABELS = "EXISTS (SELECT 1 FROM labels WHERE row >= first_row AND row < end_row)"


class Stretch(NamedTuple):
    """Some rows of the stream, and those among them that were asked for and answered."""

    first_row: int
    end_row: int
    sums: Block
    probabilities: Block
    predictions: Block
    labels: Block
    weights: Block


@dataclass(frozen=True)
class Estimate:
    """By class code. Where no honest estimate exists there is only the reason."""

    reason: str | None = None
    accuracy: Share | None = None
    rows: int = 0
    answers: int = 0
    precision: dict[int, Share] = field(default_factory=dict)
    recall: dict[int, Share] = field(default_factory=dict)
    class_rows: dict[int, float] = field(default_factory=dict)
    fell_from: float | None = None


def estimate(project: Project, classes: int) -> Estimate:
    recent, found = estimate_accuracy(project, classes, project.progress.rows_seen)
    if recent is not None:
        for code in project.classes.in_use():
            _add_class(found, recent, code)
    return found


def estimate_accuracy(project: Project, classes: int, end: int) -> tuple[Stretch | None, Estimate]:
    """The rows that lead up to the row `end`, and the estimate for them, with no class's scores."""
    stretches = _stretches(project, classes, end)
    recent, earlier = _take(stretches, RECENT_ANSWERS), _take(stretches, EARLIER_ANSWERS)
    if recent is None:
        return None, Estimate(_why_not(project))
    rows = int(recent.sums[:, PREDICTED].sum())
    if (since := end - recent.end_row) > MOST_ROWS_SINCE * rows:
        reason = f"the latest {since:,} rows have no answered requests that had a chance"
        return None, Estimate(reason)
    accuracy, fell_from = _accuracy(recent), None
    if earlier is not None:
        before = _accuracy(earlier)
        if before.value - accuracy.value > FALL * math.hypot(before.error, accuracy.error):
            fell_from = before.value
    return recent, Estimate(None, accuracy, rows, len(recent.labels), fell_from=fell_from)


def _accuracy(rows: Stretch) -> Share:
    confidence = rows.probabilities[range(len(rows.labels)), rows.predictions.astype(int)]
    mean = rows.sums[:, CONFIDENCE].sum() / rows.sums[:, PREDICTED].sum()
    return estimate_share(rows.predictions == rows.labels, confidence, rows.weights, mean)


def _add_class(found: Estimate, rows: Stretch, code: int) -> None:
    def share_among(chosen: Flags, count: float, probability: float) -> Share | None:
        if not count:
            return Share(0, 0, 0, 0)
        drawn = (
            (rows.labels == code)[chosen],
            rows.probabilities[chosen, code],
            rows.weights[chosen],
        )
        return estimate_share(*drawn, probability / count) if chosen.any() else None

    flagged, confidence, probability = rows.sums[code].tolist()
    others = found.rows - flagged
    hits = share_among(rows.predictions == code, flagged, confidence)
    misses = share_among(rows.predictions != code, others, probability - confidence)
    if hits and flagged:
        found.precision[code] = hits
    if hits and misses:
        found.class_rows[code] = hits.value * flagged + misses.value * others
        if recall := part_of(hits, flagged, misses, others):
            found.recall[code] = recall


def _take(stretches: Iterator[Stretch], wanted: int) -> Stretch | None:
    """The next stretches as one, until they hold the answers wanted. None if they hold too few."""
    taken, answers = [], 0
    while answers < wanted and (stretch := next(stretches, None)):
        taken.append(stretch)
        answers += len(stretch.labels)
    if answers < FEWEST_ANSWERS:
        return None
    _, _, sums, *drawn = zip(*taken, strict=True)
    return Stretch(taken[-1].first_row, taken[0].end_row, sum(sums), *map(np.concatenate, drawn))  # type: ignore[arg-type]


def _stretches(project: Project, classes: int, before: int) -> Iterator[Stretch]:
    """From the latest back, those whose requests have been answered enough to speak for them."""
    tables = project.tables
    older = (
        f"WHERE first_row < ? AND first_row >= ? AND {HAS_LABELS} ORDER BY first_row DESC LIMIT 1"
    )
    asked = "WHERE id >= ? AND id < ? AND asked_at_row IS NOT NULL"
    while found := tables.select(Tally, older, before, project.options.model_since):
        tally, before = found[0], found[0].first_row
        labels = tables.select(Label, "WHERE row >= ? AND row < ?", *tally[:2])
        requests = tables.select(KeptRow, asked, *tally[:2])
        chances = np.array([request.chance for request in requests], float)
        if np.isnan(chances).any():
            return
        codes = {label.row: label.class_code for label in labels}
        is_answered = np.array([request.id in codes for request in requests], bool)
        if not requests or (weights := _weights(chances, is_answered)) is None:
            continue
        answered = [request for request in requests if request.id in codes]
        blobs = b"".join(request.probabilities.ljust(8 * classes, b"\0") for request in answered)
        yield Stretch(
            *tally[:2],
            stored_sums(tally, classes),
            np.frombuffer(blobs, "<f8").reshape(-1, classes),
            np.array([request.prediction for request in answered]),
            np.array([codes[request.id] for request in answered], float),
            weights,
        )


def _weights(chances: Block, is_answered: Flags) -> Block | None:
    """The rows that each answer stands for, its unanswered fellows' included.

    Labellers work down from the top of a quota, so its certain requests do not stand in for the
    ones that were drawn, nor those for them.
    """
    weights = 1 / chances
    for kind in (chances == 1, chances < 1):
        if kind.any():
            if (answered := is_answered[kind].mean()) < LEAST_SHARE_ANSWERED:
                return None
            weights[kind] /= answered
    return weights[is_answered]


def _why_not(project: Project) -> str:
    strategy = project.options.method.strategy
    if not strategy.draws_by_chance:
        return f"the strategy {strategy.name!r} gives rows no known chance of being asked for"
    reason = f"it needs {FEWEST_ANSWERS} answers to requests made since the warm-up"
    is_migrated = project.tables.value("SELECT time IS NULL FROM options ORDER BY position")
    return reason + ", and those from a format 1 store have no chances" * bool(is_migrated)
