"""Checks of the numbers that users give as options, and of the packages that those need."""

from importlib.util import find_spec
from numbers import Integral

LARGEST_INT = 2**31 - 1


def require_whole(name: str, value: object, low: int = 0, high: int = LARGEST_INT) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise ValueError(f"{name} is {value!r}: give a whole number from {low:,} to {high:,}.")
    return int(value)


def require_extra(feature: str, extra: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise OSError(f'{feature} needs more packages: run pip install "pyaclmoa[{extra}]".')
