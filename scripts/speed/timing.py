"""Time calls and whole processes."""

import subprocess
import sys
import time

from pyaclmoa.bridge import runtime

# A child's peak memory starts at its parent's, so a small launcher stands between them.
LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
KILOBYTE = 1024 if sys.platform == "darwin" else 1


def process(command: list) -> tuple[float, float]:
    """A command's seconds and peak megabytes."""
    launched = [sys.executable, "-S", "-c", LAUNCHER, *map(str, command)]
    done = subprocess.run(launched, capture_output=True, text=True, check=False)
    if done.returncode or "Exception" in done.stderr:  # DoTask exits with 0 even when it fails.
        raise RuntimeError(done.stderr)
    seconds, peak = map(float, done.stdout.split())
    return seconds, peak / KILOBYTE / 1024


def fastest(call, repeats: int = 3) -> float:
    """The least seconds that a call took."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return min(times)


def command_line(*arguments) -> list:
    return [sys.executable, "-m", "pyaclmoa", *arguments]


def do_task(task: str) -> list:
    """MOA as its users start it. -S spares it the second that its status line waits."""
    java, *_, classpath, main = runtime.java_command("moa.DoTask")
    return [java, "-cp", classpath, main, task, "-S"]
