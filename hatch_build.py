"""Compile the MOA plugin into the package. Run this file to rebuild it after editing Java."""

import importlib.util
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).parent


def build_plugin() -> None:
    home = os.environ.get("JAVA_HOME")
    javac = shutil.which("javac", path=Path(home, "bin") if home else None)
    if javac is None:
        raise OSError(
            f"Building pyaclmoa needs javac, and {f'JAVA_HOME={home}' if home else 'PATH'} "
            "has none: install a JDK (25 or later), or install a built wheel."
        )
    capymoa = importlib.util.find_spec("capymoa")
    assert capymoa and capymoa.origin, "capymoa is a build requirement"
    moa = Path(capymoa.origin).parent / "jar" / "moa.jar"
    sources = sorted((ROOT / "java/src/main/java").rglob("*.java"))
    with tempfile.TemporaryDirectory(dir=ROOT, suffix=".jar") as scratch:
        classes = Path(scratch, "classes")
        # Inline concatenation spares each short run the start-up cost of invokedynamic.
        flags = ["--release", "25", "-proc:none", "-XDstringConcat=inline"]
        subprocess.run([javac, *flags, "-cp", moa, "-d", classes, *sources], check=True)
        shutil.copy(ROOT / "pyaclmoa/streams/columns/missing-words.txt", classes / "pyaclmoa/io")
        archive = shutil.make_archive(str(classes), "zip", classes)
        Path(archive).replace(ROOT / "pyaclmoa" / "pyaclmoa.jar")


class PluginHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build_plugin()


if __name__ == "__main__":
    build_plugin()
