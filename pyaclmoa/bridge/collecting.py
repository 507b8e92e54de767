"""Keep Python's garbage collector from holding up a long run."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

OLDEST = 2
THOROUGH_EVERY = 32


@contextmanager
def cheap_collections() -> Iterator[None]:
    """JPype answers each of Java's collections with a full one of Python's, which holds the GIL.

    Inside this context most of those pass over the objects that survived the one before.
    """
    gc.callbacks.append(_set_survivors_aside)
    try:
        yield
    finally:
        gc.callbacks.remove(_set_survivors_aside)
        gc.unfreeze()


def _set_survivors_aside(phase: str, info: dict[str, int]) -> None:
    if phase == "stop" and info["generation"] == OLDEST:
        gc.freeze() if gc.get_stats()[OLDEST]["collections"] % THOROUGH_EVERY else gc.unfreeze()
