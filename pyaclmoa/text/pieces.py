"""Text as hashed pieces of words. That needs no vocabulary, and works in any script.

A text holds its words, its pairs of neighbouring words, and each run of 2 to 4 characters within a
word. Only whether a piece occurs counts, not how often.
"""

import re
import unicodedata
from collections.abc import Sequence
from itertools import chain
from typing import Any
from zlib import crc32

import numpy as np
from scipy import sparse

PIECE_BITS = 18
PIECES = 1 << PIECE_BITS
LONGEST_RUN = 4

_PUNCTUATION_AT_ENDS = re.compile(r"^\W+|(?<=\w)[!-/:-@[-`{-~]+$")
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # Its products' highest bits are evenly spread.


def pieces_of(texts: Sequence[str]) -> Any:
    """A sparse matrix with a row for each text, and 1 for each piece that it holds."""
    tokens = [unicodedata.normalize("NFKC", text).casefold().split() for text in texts]
    # Words repeat so often that cutting up only the distinct ones is several times faster.
    codes = {token: code for code, token in enumerate(dict.fromkeys(chain(*tokens)))}
    sequence = np.fromiter(map(codes.__getitem__, chain(*tokens)), np.int64)
    rows = np.repeat(np.arange(len(texts)), list(map(len, tokens)))
    bare = (token if token.isalnum() else _PUNCTUATION_AT_ENDS.sub("", token) for token in codes)
    words = _mixed(np.fromiter((crc32(w.encode(errors="replace")) for w in bare), np.uint64), 1)
    words, are_neighbours = words[sequence], rows[1:] == rows[:-1]
    pairs = _mixed(words[:-1], words[1:])[are_neighbours]
    runs = _runs_of(list(codes))[sequence]
    keys = np.concatenate(
        [
            np.repeat(rows << PIECE_BITS, np.diff(runs.indptr)) + runs.indices,
            (rows << PIECE_BITS) + _place(words),
            (rows[1:][are_neighbours] << PIECE_BITS) + _place(pairs),
        ]
    )
    keys.sort()
    keys = keys[np.diff(keys, prepend=-1) > 0]
    ends = np.searchsorted(keys, np.arange(len(texts) + 1) << PIECE_BITS)
    ones, places = np.ones(len(keys), np.float32), (keys % PIECES).astype(np.int32)
    return sparse.csr_array((ones, places, ends), (len(texts), PIECES))


def _runs_of(tokens: list[str]) -> Any:
    """A row for each token, with the runs of characters in it once a space stands at each end."""
    padded = "".join(f" {token} " for token in tokens).encode("utf-32-le", "surrogatepass")
    characters = np.frombuffer(padded, "<u4").astype(np.uint64)
    owners = np.repeat(np.arange(len(tokens)), [len(token) + 2 for token in tokens])
    hashes, found = _mixed(characters, 0), []
    for extra in range(1, LONGEST_RUN):
        hashes = _mixed(hashes[:-1], characters[extra:])
        is_whole = owners[:-extra] == owners[extra:]
        found.append((owners[extra:][is_whole], _place(hashes[is_whole])))
    rows, places = map(np.concatenate, zip(*found, strict=True))
    return sparse.csr_array((np.ones(len(rows), bool), (rows, places)), (len(tokens), PIECES))


def _mixed(hashes: Any, values: Any) -> Any:
    """Each hash with one more value in it."""
    return ((hashes ^ (hashes >> np.uint64(32))) * _GOLDEN + values) * _GOLDEN


def _place(hashes: Any) -> Any:
    return (hashes >> np.uint64(64 - PIECE_BITS)).astype(np.int64)
