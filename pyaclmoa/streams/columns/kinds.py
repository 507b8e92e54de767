"""Tell from its first values whether a column holds numbers, dates or categories."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from pyaclmoa.streams.columns.cells import Cells
from pyaclmoa.streams.columns.classes import FEW_CLASSES
from pyaclmoa.streams.columns.dates import LOOKS_LIKE_DATE
from pyaclmoa.streams.columns.missing import is_missing
from pyaclmoa.streams.columns.numbers import LOOKS_LIKE_NUMBER
from pyaclmoa.streams.columns.schema import Kind

SAMPLE_SIZE = 50
MOST_PLACEHOLDERS = 5
FEWEST_WORDS, WORD_SHARE, FEW_CODES = 3, 0.1, 12
NUMBER_WITH_UNIT = re.compile(r"[-+]?\d[\d.,]* ?(?P<unit>[^\d.,]{1,10})")


class Sample:
    """The first values of a column that are not missing."""

    def __init__(self, passed_over: Collection[str] = (), size: int = SAMPLE_SIZE) -> None:
        self._passed_over, self._size = passed_over, size
        self.declared: Kind | None = None
        self._words: Counter[str] = Counter()

    def is_complete(self) -> bool:
        return self.declared is not None or self._words.total() == self._size

    def add(self, cells: Cells) -> None:
        if self.is_complete():
            return
        if cells.kind and not self._words:
            # pandas types an empty column as floats, and later frames may say otherwise.
            floats = cells.floats() if cells.kind == "numeric" else None
            empty = floats is not None and np.isnan(floats).all()
            self.declared = None if empty else cells.kind
            return
        for rows in (slice(2 * self._size), slice(2 * self._size, None)):
            if wanted := self._size - self._words.total():
                codes, values = cells[rows].distinct
                present = np.array(
                    [not is_missing(v) and str(v) not in self._passed_over for v in values]
                )
                self._words.update(str(values[code]) for code in codes[present[codes]][:wanted])

    def kind(self) -> Kind | None:
        return self.declared or (guess(self._words) if self._words else None)

    def holds_codes(self) -> bool:
        """Whether whole numbers stand among too many words for those to be slips.

        One word among many different numbers is not enough: it may stand for no value.
        """
        words = {word: n for word, n in self._words.items() if not word.isdecimal()}
        return (
            0 < len(words) < len(self._words)
            and sum(words.values()) >= max(FEWEST_WORDS, WORD_SHARE * self._words.total())
            and (len(words) >= FEWEST_WORDS or len(self._words) <= FEW_CODES)
            and all(word[0].isalnum() and guess({word: 1}) == "nominal" for word in words)
            and not _have_units(words)
        )

    def spelling_matters(self) -> bool:
        """Whether these look like labels that numbers would spoil: 007, or 1.1 beside 1.10."""
        decimals = [word.rstrip("0") for word in self._words if re.fullmatch(r"\d+\.\d+", word)]
        padded = any(re.fullmatch(r"0\d+", word) for word in self._words)
        return len(self._words) <= FEW_CLASSES and (padded or len(set(decimals)) < len(decimals))


def guess(words: Mapping[str, int]) -> Kind:
    """Half the cells, or half the distinct values, decide: dirty cells must not hide numbers."""
    looks: dict[Kind, re.Pattern[str]] = {"date": LOOKS_LIKE_DATE, "numeric": LOOKS_LIKE_NUMBER}
    for kind, look in looks.items():
        counts = [count for word, count in words.items() if look.fullmatch(word)]
        if 2 * sum(counts) >= sum(words.values()) or 2 * len(counts) > len(words):
            return kind
    return "nominal"


def placeholders(categories: Sequence[object]) -> tuple[str, ...]:
    """All the categories, if they are too little evidence against numbers: `-`, and one word.

    Should numbers follow, no information is lost by taking a single word for "missing".
    """
    texts = tuple(dict.fromkeys(map(str, categories)))
    words = [text for text in texts if not is_missing(text) and re.search(r"[^\W_]", text)]
    return texts if len(words) <= 1 and len(texts) <= MOST_PLACEHOLDERS else ()


def hidden_measure(categories: Sequence[object]) -> str | None:
    """What a column that began with words turned out to hold, if not categories."""
    words = [str(category) for category in categories if not is_missing(category)]
    if words and (kind := guess(dict.fromkeys(words, 1))) != "nominal":
        return f"mixes text with {kind} values"
    return "holds numbers with a unit" if _have_units(words) else None


def _have_units(words: Collection[str]) -> bool:
    units = Counter(match["unit"] for match in map(NUMBER_WITH_UNIT.fullmatch, words) if match)
    return max(units.values(), default=0) > max(FEW_CLASSES, len(words) / 2)
