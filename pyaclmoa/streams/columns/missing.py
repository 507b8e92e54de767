"""The cells that stand for no value."""

import unicodedata
from pathlib import Path
from typing import Any

# The plugin's ARFF reader is built with the same file.
_WORDS = frozenset(Path(__file__).with_name("missing-words.txt").read_text("utf-8").split())


def category(value: Any) -> Any:
    """A value as a category, or None if it is missing. Texts that print alike become equal."""
    if not isinstance(value, str):
        return value
    text = unicodedata.normalize("NFC", value).replace("\N{NO-BREAK SPACE}", " ").strip()
    return None if text in ("", "?") else text


def is_missing(value: Any) -> bool:
    """Whether a cell stands for nothing in a column of numbers or dates."""
    return (value := category(value)) is None or str(value).lower() in _WORDS
