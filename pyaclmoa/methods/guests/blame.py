"""Tell an exception in a user's method from a mistake that we refuse."""

import traceback
from collections.abc import Callable
from functools import wraps
from pathlib import Path

_NOTE = "pyaclmoa was calling "
_PACKAGE = Path(__file__).parents[2]


def blaming[**P, T](guest: str, call: Callable[P, T]) -> Callable[P, T]:
    """The call, whose exceptions pass on unchanged but for a note that names the guest."""

    @wraps(call)
    def noted(*arguments: P.args, **options: P.kwargs) -> T:
        try:
            return call(*arguments, **options)
        except (Exception, SystemExit) as error:
            error.add_note(f"{_NOTE}{guest}.")
            raise

    return noted


def users_traceback(error: BaseException) -> str | None:
    """The traceback without our own frames, if a guest raised the exception."""
    if not any(note.startswith(_NOTE) for note in getattr(error, "__notes__", ())):
        return None
    trace = traceback.TracebackException.from_exception(error)
    are_ours = [Path(frame.filename).is_relative_to(_PACKAGE) for frame in trace.stack]
    del trace.stack[: len(are_ours) - are_ours[::-1].index(True)]
    return "".join(trace.format())
