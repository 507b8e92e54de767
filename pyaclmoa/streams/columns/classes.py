"""Refuse a class column that cannot be what the user meant."""

import math
import unicodedata
from collections.abc import Sequence

from pyaclmoa.streams.reading import MAX_CLASSES, listing, quote
from pyaclmoa.streams.stream import Column

FEW_CLASSES = 20
OTHER_TARGET = "name the class column with --target"


def require_rows(count: int) -> None:
    if not count:
        raise ValueError("the stream is empty: give one with rows.")


def check_class(column: Column, rows: int, declared: bool, named: bool = True) -> None:
    """Check the class of a stream of about that many rows. A declared one is taken on trust."""
    count = len(column.categories)
    subject = f"the class column {quote(column.name)}"
    if not count:
        raise ValueError(f"{subject} holds no label: {OTHER_TARGET}.")
    if count == 1 and rows > 1 and not declared and not named:
        raise ValueError(
            f"the last column, {quote(column.name)}, holds only {listing(column.categories)}, "
            f"so any learner would score 100% on it: {OTHER_TARGET}."
        )
    if not declared and (look := _wrong_look(column.categories, rows)):
        examples = listing(column.categories[:3])
        kept = "" if count > MAX_CLASSES else f", or keep it with --nominal {quote(column.name)}"
        raise ValueError(
            f"{subject} looks {look} ({count:,} values such as {examples}): "
            f"{OTHER_TARGET}, or cut this one into a few classes{kept}."
        )
    if not declared and (twins := _twins(column.categories)):
        raise ValueError(
            f"{subject} has both {twins[0]!r} and {twins[1]!r}: spell them alike, "
            f"or keep them apart with --nominal {quote(column.name)}."
        )
    if count > MAX_CLASSES:
        raise ValueError(
            f"{subject} is past the limit of {MAX_CLASSES:,} classes: "
            f"{OTHER_TARGET}, or merge the rare ones."
        )


def folded(label: object) -> str:
    """A label without what slips in typing change: case, width, spacing and a last full stop."""
    return " ".join(unicodedata.normalize("NFKC", str(label)).casefold().rstrip(".").split())


def as_number(label: object) -> float:
    """The number that a label spells, or NaN."""
    try:
        return float(str(label).replace(",", "."))
    except ValueError:
        return math.nan


def _wrong_look(labels: Sequence[object], rows: int) -> str | None:
    count = len(labels)
    many, mostly_unique = count > FEW_CLASSES, count > rows / 2
    numbers = [number for label in labels if math.isfinite(number := as_number(label))]
    numeric = len(numbers) > 0.9 * count
    fractional = numeric and any(number % 1 for number in numbers)
    if fractional and (many or (mostly_unique and count > FEW_CLASSES / 2)):
        return "continuous"
    if many and mostly_unique:
        return "continuous, or like an id" if numeric else "like an id"
    # Class codes are nearly consecutive; prices and counts have gaps.
    if numeric and count > 5 * FEW_CLASSES and max(numbers) - min(numbers) > 1.2 * count:
        return "continuous"
    return None


def _twins(labels: Sequence[object]) -> tuple[str, str] | None:
    """Two labels that differ only as a slip would."""
    seen: dict[str, str] = {}
    # Single letters may well differ by case.
    for word in (label for label in labels if isinstance(label, str) and len(label) > 1):
        if (earlier := seen.setdefault(folded(word), word)) != word:
            return earlier, word
    return None
