"""The `pyaclmoa` command. Commands import what they need when they run, to start quickly."""

import atexit
import gc
import io
import os
import sys
import warnings

import click

from pyaclmoa import __version__
from pyaclmoa.cli import clusters, compare, java, live, run, serve, upkeep
from pyaclmoa.cli.printing import print_note

INTERRUPTED = 130
# With this many, neither an import nor a call's rows set off a full collection of 100 ms.
OBJECTS_BEFORE_COLLECTING = 50_000


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # In the order of use, not of the alphabet.


@click.group(
    cls=Commands,
    commands=[
        *(run.run, compare.compare, run.check, clusters.clusters),
        *(live.ask, live.teach, live.learn, live.predict, live.status, live.labels),
        serve.serve,
        *(
            upkeep.history,
            upkeep.cancel,
            upkeep.withdraw,
            upkeep.respell,
            upkeep.columns,
            upkeep.backup,
        ),
        *(java.gui, java.moa, java.jar, java.doctor),
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(__version__)
def commands() -> None:
    """Decide which rows of a drifting stream are worth labelling."""


def main() -> None:
    """Run a command. A user's mistake ends in one line on standard error."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A class's name must not fail a print.
    elif sys.stdout is None:
        _fail("standard output is closed, so nothing was done: send it to a file or /dev/null.")
    warnings.showwarning = lambda message, *_, **__: print_note(message)
    gc.set_threshold(OBJECTS_BEFORE_COLLECTING)
    atexit.register(gc.freeze)  # Collecting garbage on the way out only costs time.
    # OpenBLAS's idle threads would spin for a tenth of a second, while Java starts.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    try:
        status = commands(sys.argv[1:] or ["--help"], "pyaclmoa", standalone_mode=False)
        sys.stdout.flush()
        sys.exit(status)
    except click.Abort:
        sys.exit(INTERRUPTED)
    except click.ClickException as mistake:
        _fail(f"{mistake.format_message()} See --help.")
    except Exception as error:
        from pyaclmoa.methods.guests.blame import users_traceback

        if trace := users_traceback(error):
            sys.exit(trace.rstrip())
        if not isinstance(error, ValueError | OSError):
            raise
        _fail(str(error))


def _fail(message: str) -> None:
    try:
        print(end="", flush=True)
    except OSError:  # Python would try this output again at exit, and print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(f"error: {' '.join(message.splitlines())}")
