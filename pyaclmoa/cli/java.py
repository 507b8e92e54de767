"""The commands that hand over to Java, or report on it."""

import os
import platform
import subprocess
import sys

from click import argument, command

from pyaclmoa import __version__
from pyaclmoa.bridge import runtime
from pyaclmoa.cli.printing import print_facts


@command()
def gui() -> None:
    """Open MOA's window with the plugin loaded."""
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        raise OSError(
            "DISPLAY is not set, so no window can open: use a desktop, or `pyaclmoa moa`."
        )
    _hand_over("moa.gui.GUI")


@command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@argument("task", nargs=-1, required=True)
def moa(task: tuple[str, ...]) -> None:
    """Run a MOA task with the plugin loaded, and print its result."""
    _hand_over("pyaclmoa.bridge.RunTask", *task)


@command()
def jar() -> None:
    """Print the path of the plugin, for use in your own MOA."""
    print(runtime.PLUGIN_JAR)


@command()
def doctor() -> None:
    """Check the installation, and print its versions."""
    from importlib.metadata import version

    from pyaclmoa.evaluation import evaluate

    java = runtime.find_java()
    result = evaluate("demo", limit=2000)
    facts = {
        "pyaclmoa": __version__,
        "Python": platform.python_version(),
        "Java": f"{java.version} in {java.home}",
        "JPype": version("jpype1"),
        "MOA": f"{runtime.moa_jar()} (capymoa {version('capymoa')})",
        "plugin": runtime.PLUGIN_JAR,
        "test run": f"ok: {result.rows_scored:,} rows, accuracy {result.accuracy:.1%}",
    }
    print_facts(facts)


def _hand_over(main_class: str, *arguments: str) -> None:
    sys.exit(
        subprocess.run([*runtime.java_command(main_class), *arguments], check=False).returncode
    )
