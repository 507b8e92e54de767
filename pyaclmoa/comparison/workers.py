"""Carry out runs, in threads that share one JVM or on a Dask cluster."""

import pickle
import threading
import warnings
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextlib import ExitStack

from pyaclmoa.checks import require_extra
from pyaclmoa.comparison.grid import Run
from pyaclmoa.comparison.ledger import SCORES, Outcome
from pyaclmoa.evaluation import run_method
from pyaclmoa.methods import Method
from pyaclmoa.methods.guests.blame import users_traceback
from pyaclmoa.streams import Stream

CURVE_POINTS = 100
CONNECT_SECONDS = 10

Finished = Generator[tuple[Run, Outcome]]


def attempt(
    method: Method, stream: Stream, advance: Callable[[int], None] = lambda rows: None
) -> Outcome:
    """A run's scores and curve as plain values, or its error."""
    window = max(100, stream.estimated_rows // CURVE_POINTS)
    try:
        result = run_method(method, stream, window, advance=advance)
    except CancelledError:
        raise
    except (Exception, SystemExit) as failure:  # Whatever befalls one run must lose no other.
        return _failed(failure)
    scores = {name: getattr(result, name) for name in SCORES}
    return scores | {
        "curve": {name: points.tolist() for name, points in result.curve_columns.items()},
        "versions": result.provenance["versions"],
    }


def in_threads(runs: Sequence[Run], jobs: int) -> Finished:
    stopped = threading.Event()

    def check_stopped(rows: int) -> None:
        if stopped.is_set():
            raise CancelledError

    with ThreadPoolExecutor(jobs, "pyaclmoa-run") as pool:
        try:
            futures = {pool.submit(attempt, r.method, r.stream, check_stopped): r for r in runs}
            for future in as_completed(futures):
                yield futures.pop(future), future.result()
        finally:
            stopped.set()
            pool.shutdown(cancel_futures=True)


def on_cluster(runs: Sequence[Run], scheduler: str) -> Finished:
    require_extra("A scheduler", "dask", "distributed")
    import distributed

    try:
        client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as failure:
        raise OSError(
            f"No Dask scheduler answers at {scheduler!r}: start one, or correct the address."
        ) from failure
    with client:
        with warnings.catch_warnings():
            # The rows travel in the graph on purpose: scattered data would die with its worker.
            warnings.filterwarnings("ignore", "Sending large graph")
            streams = {run.stream for run in runs}
            sent = {stream: client.submit(_hold, stream, pure=False) for stream in streams}
        futures = {}
        for run in runs:
            try:
                packed = _packed(run.method)
            except Exception as failure:
                yield run, {"error": f"The method cannot be sent to a cluster: {failure}"}
            else:
                futures[client.submit(_attempt_packed, packed, sent[run.stream], pure=False)] = run
        for future in distributed.as_completed(futures, loop=client.loop):
            try:
                outcome = future.result()
            except Exception as failure:  # Whatever befalls one worker must lose no other run.
                outcome = _failed(failure)
            yield futures[future], outcome


def _failed(failure: BaseException) -> Outcome:
    """One line, and then the traceback if a user's method is to blame."""
    trace = users_traceback(failure)
    if not trace and isinstance(failure, ValueError | OSError):
        return {"error": str(failure)}
    return {"error": f"{type(failure).__name__}: {failure}\n{trace or ''}".strip()}


def _packed(method: Method) -> bytes:
    """The method with the user's own modules inside, as workers do not have those."""
    import cloudpickle

    modules = {*method.strategy.users_modules, *method.learner.users_modules}
    with ExitStack() as registered:
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
            registered.callback(cloudpickle.unregister_pickle_by_value, module)
        return bytes(cloudpickle.dumps(method))


def _attempt_packed(method: bytes, stream: Stream) -> Outcome:
    return attempt(pickle.loads(method), stream)


def _hold(stream: Stream) -> Stream:
    return stream
