"""Text as hashed pieces of words. That needs no vocabulary, and works in any script.

A text holds its words, its pairs of neighbouring words, and each run of 2 to 4 characters within a
word. Only whether a piece occurs counts, not how often.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher

PIECES = 1 << 18
PIECE_LENGTHS = (2, 3, 4)

_HASHER = FeatureHasher(PIECES, input_type="string", alternate_sign=False, dtype=np.float32)
_PUNCTUATION_AT_ENDS = re.compile(r"^\W+|(?<=\w)[!-/:-@[-`{-~]+$")
_PAIR_MULTIPLIER = 40_503  # Odd, so that either word changes a pair's place.


def pieces_of(texts: Sequence[str]) -> Any:
    """A sparse matrix with a row for each text, and 1 for each piece that it holds."""
    tokens = [unicodedata.normalize("NFKC", text).casefold().split() for text in texts]
    codes: dict[str, int] = {}
    sequence = np.array([codes.setdefault(t, len(codes)) for t in chain(*tokens)], np.int64)
    if not codes:
        return sparse.csr_array((len(texts), PIECES), dtype=np.float32)
    # Words repeat so often that cutting up only the distinct ones is several times faster.
    cut = _HASHER.transform(map(_cut, codes))
    words = _HASHER.transform([f"\0{_PUNCTUATION_AT_ENDS.sub('', token)}"] for token in codes)
    rows = np.repeat(np.arange(len(texts)), list(map(len, tokens)))
    places = words.indices.astype(np.int64)[sequence]
    are_neighbours = rows[1:] == rows[:-1]
    pairs = (places[:-1] * _PAIR_MULTIPLIER + places[1:] + 1)[are_neighbours] % PIECES
    found = _ones(rows, sequence, (len(texts), len(codes))) @ (cut + words)
    found = sparse.csr_array(found + _ones(rows[1:][are_neighbours], pairs, found.shape))
    found.sort_indices()
    found.data[:] = 1
    return found


def _cut(token: str) -> Iterator[str]:
    padded = f" {token} "
    return (padded[i : i + n] for n in PIECE_LENGTHS for i in range(len(padded) - n + 1))


def _ones(rows: Any, columns: Any, shape: tuple[int, int]) -> Any:
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)
