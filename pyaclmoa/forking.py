"""Keeps a forked child from hanging before it can be told that Java does not survive a fork."""

import gc
import os


def guard_children() -> None:
    if hasattr(os, "register_at_fork"):  # Windows has no fork.
        os.register_at_fork(after_in_child=_unlink_collectors)


def _unlink_collectors() -> None:
    """JPype has Python's garbage collector run Java's, whose threads the child lacks."""
    gc.callbacks[:] = [
        hook for hook in gc.callbacks if getattr(hook, "__module__", None) != "_jpype"
    ]
