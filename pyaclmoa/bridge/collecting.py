"""Keep Python's garbage collector from holding up a long run."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager

THOROUGH_EVERY = 32


@contextmanager
def cheap_collections() -> Iterator[Callable[[], None]]:
    """JPype answers each of Java's collections with a full one of Python's, which holds the GIL.

    If the function given is called often, most of those pass over the objects that survived the one
    before. A hook in `gc.callbacks` would need no calls, but could swallow a Ctrl-C.
    """
    first = seen = _full_collections()

    def set_survivors_aside() -> None:
        nonlocal seen
        if (now := _full_collections()) != seen:
            gc.freeze() if now // THOROUGH_EVERY == seen // THOROUGH_EVERY else gc.unfreeze()
            seen = now

    try:
        yield set_survivors_aside
    finally:
        if seen != first:
            gc.unfreeze()


def _full_collections() -> int:
    return int(gc.get_stats()[-1]["collections"])
