"""What tells one guest from another, so that a study never takes an old run for a new one."""

import dis
import hashlib
import importlib.util
import io
import pickle
import secrets
import site
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

LONGEST_NAME = 60

_OUTSIDE: tuple[str | Path, ...] = (
    *(sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()),
    Path(__file__).parents[2],
)


def name_of(guest: Any) -> str:
    """A function's name, or an object as it prints itself if that is short."""
    if hasattr(guest, "__name__"):
        return str(guest.__name__).strip("<>")
    if steps := getattr(guest, "steps", None):
        last = list(steps.values())[-1] if isinstance(steps, Mapping) else steps[-1][1]
        return f"Pipeline({name_of(last)})"
    printed = " ".join(repr(guest).split()).removesuffix("()")
    kind = type(guest).__name__
    return printed if printed.startswith(kind) and len(printed) <= LONGEST_NAME else kind


class Identity(pickle.Pickler):
    """A hash of an object's values, of the user's code that it reaches, and of its libraries.

    Attributes:
        digest: A random one for an object that cannot be read through, so its runs are done again.
        modules: The user's own modules that it reaches.
    """

    def __init__(self, guest: object) -> None:
        super().__init__(written := io.BytesIO())
        self.modules: set[ModuleType] = set()
        self._met: set[int] = set()
        try:
            self.dump(guest)
        except Exception:  # Each object may refuse in a way of its own.
            written.write(secrets.token_bytes())
        self.digest = hashlib.sha256(written.getbuffer()).hexdigest()

    def persistent_id(self, value: Any) -> Any:
        """Stands in for what pickle would write by name alone, or in no fixed order."""
        if isinstance(value, set | frozenset) and all(isinstance(each, str) for each in value):
            return sorted(value)
        if isinstance(value, CodeType):
            return [value.co_code, value.co_consts, value.co_names, value.co_varnames]
        if isinstance(value, staticmethod | classmethod):
            return [value.__func__]
        if isinstance(value, property):
            return [value.fget]
        if isinstance(value, ModuleType):
            return self._module(value.__name__)
        if isinstance(value, FunctionType | type):
            name = f"{value.__module__}.{value.__qualname__}"
            if id(value) in self._met:
                return name
            self._met.add(id(value))
            if not self._is_users(value.__module__):
                # A library's decorator may hold the user's function.
                cells = getattr(value, "__closure__", None) if "<locals>" in name else None
                return [
                    name,
                    self._module(value.__module__),
                    [c.cell_contents for c in cells or ()],
                ]
            return [name, *(_class(value) if isinstance(value, type) else self._function(value))]
        wrapped = getattr(value, "__wrapped__", None) if callable(value) else None
        return wrapped and [wrapped]  # Such as a cached or a compiled function.

    def _function(self, function: FunctionType) -> Iterator[object]:
        yield function.__code__, function.__defaults__, function.__kwdefaults__, vars(function)
        reached = [cell.cell_contents for cell in function.__closure__ or ()]
        steps = list(_instructions(function.__code__))
        for step in steps:
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                reached.append(function.__globals__.get(step.argval))
            elif step.opname == "IMPORT_NAME" and importlib.util.find_spec(step.argval):
                reached.append(importlib.import_module(step.argval))
        names = dict.fromkeys(step.argval for step in steps if step.opcode in dis.hasname)
        for value in reached:  # It grows by what is taken from the user's modules.
            yield value
            if isinstance(value, ModuleType) and self._is_users(value.__name__):
                found = [vars(value)[name] for name in names if name in vars(value)]
                reached += [each for each in found if not any(each is old for old in reached)]

    def _module(self, name: str) -> object:
        """A user's module by its text, and a library by when it was installed."""
        if not (file := getattr(sys.modules.get(name), "__file__", None)):
            return name
        return [
            name,
            Path(file).read_bytes() if self._is_users(name) else Path(file).stat().st_mtime,
        ]

    def _is_users(self, name: str) -> bool:
        module = sys.modules.get(name)
        file = getattr(module, "__file__", None)
        if module is None or name == "__main__":
            return True
        if not file or any(Path(file).is_relative_to(folder) for folder in _OUTSIDE):
            return False
        self.modules.add(module)
        return True


def _class(kind: type) -> Iterator[object]:
    yield kind.__bases__
    for name, value in vars(kind).items():
        is_made_by_python = name.startswith("__") and not isinstance(value, FunctionType)
        if not is_made_by_python and name != "_abc_impl":
            yield name, value


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _instructions(inner)
