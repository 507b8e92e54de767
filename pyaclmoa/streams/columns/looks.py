"""Tell text and ids from categories and measures. One rule serves every source and command."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise
from statistics import median

from pyaclmoa.streams.columns.schema import Field

VALUES_WEIGHED = 1000
FEWEST_VALUES = 20
WORDS_IN_A_PHRASE, WORDS_IN_A_SENTENCE = 3, 6
LEAST_DISTINCT_IDS = 0.95

_LINK = re.compile(r"(?i)([a-z][a-z0-9+]*://|www\.)\S+")
_ID_NAME = re.compile(r"(^|[\W_])(?i:id)$|[a-z]I[dD]$")
# Thai, Lao, Tibetan, Burmese, Khmer, Japanese and Chinese put no spaces between words.
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")


def by_its_words(
    field: Field, distinct: Collection[str], count: int, fewest: int = FEWEST_VALUES
) -> Field:
    """The field as text or as ids, if that is what these distinct values of `count` look like.

    Sentences and links show at once. Phrases and codes might be categories, until `fewest` values
    have come with hardly a repeat.
    """
    if 2 * len(distinct) <= count:
        return field
    words = median(map(_words_in, distinct))
    if words >= WORDS_IN_A_SENTENCE or (words >= WORDS_IN_A_PHRASE and count >= fewest):
        return field.of_kind("text")
    are_links = 2 * sum(map(bool, map(_LINK.fullmatch, distinct))) > len(distinct)
    if are_links or (count >= fewest and len(distinct) >= LEAST_DISTINCT_IDS * count):
        return replace(field.of_kind("text"), role="shown")
    return field


def by_its_numbers(field: Field, numbers: Collection[int]) -> Field:
    """The field as ids, if its whole numbers never repeat, and count the rows or are named so."""
    if len(numbers) < FEWEST_VALUES or len(set(numbers)) < len(numbers):
        return field
    rising = sorted(numbers)
    counts_rows = median(b - a for a, b in pairwise(rising)) == 1
    return replace(field, role="shown") if counts_rows or _ID_NAME.search(field.name) else field


def _words_in(text: str) -> float:
    return len(text.split()) + len(_UNSPACED.findall(text)) / 2
