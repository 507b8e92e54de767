"""The options of a read, and the columns that they choose."""

import codecs
import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import TypedDict, Unpack

MAX_COLUMNS = 100_000
MAX_SPARSE_COLUMNS = 1 << 20  # As many as scikit-learn's hashers make.
MAX_CATEGORIES = 100_000
MAX_CLASSES = 10_000
MAX_LINE = 10_000_000
MAX_CELL = 1_000_000
MAX_UNPACKED = 4_000_000_000
MAX_WORKBOOK = 500_000_000
MAX_SHEET_CELLS = 20_000_000


class ReadOptions(TypedDict, total=False):
    """The keyword arguments of `read`, which describes them."""

    target: Hashable | None
    ignore: Iterable[Hashable] | None
    show: Iterable[Hashable] | None
    text: Iterable[Hashable] | None
    limit: int | None
    encoding: str
    nominal: Iterable[Hashable] | None
    missing: Iterable[Hashable] | None
    separator: str | None
    header: int | None
    decimal: str | None
    day_first: bool | None


@dataclass(frozen=True)
class Reading:
    labelled: bool = False
    target: str | None = None
    ignore: frozenset[str] = frozenset()
    show: frozenset[str] = frozenset()
    text: frozenset[str] = frozenset()
    limit: int | None = None
    encoding: str = "utf-8"
    header: int | None = None
    decimal: str | None = None
    day_first: bool | None = None
    nominal: frozenset[str] = frozenset()
    missing: frozenset[str] = frozenset()
    separator: str | None = None
    max_categories: float = MAX_CATEGORIES

    def refined(self, **options: Unpack[ReadOptions]) -> Reading:
        """This reading with the user's options checked and laid over it."""
        if not options:
            return self
        if unknown := options.keys() - ReadOptions.__annotations__.keys():
            known = ", ".join(ReadOptions.__annotations__)
            raise TypeError(f"Unknown option {min(unknown)!r}: the reading options are {known}.")
        target, day_first = options.get("target"), options.get("day_first")
        limit = _count("limit", options.get("limit"), least=1)
        header = _count("header", options.get("header"), least=0)
        encoding = _codec(options.get("encoding", "utf-8"))
        nominal, decimal = _names(options.get("nominal")), options.get("decimal")
        if decimal not in (None, ".", ","):
            raise ValueError(f"decimal is {decimal!r}: give '.' or ','.")
        return replace(
            self,
            target=self.target if target is None else str(target),
            ignore=self.ignore | _names(options.get("ignore")),
            show=self.show | _names(options.get("show")),
            text=self.text | _names(options.get("text")),
            limit=min(filter(None, (self.limit, limit)), default=None),
            encoding=self.encoding if encoding == "utf-8" else encoding,
            header=self.header if header is None else header,
            decimal=decimal or self.decimal,
            day_first=self.day_first if day_first is None else day_first,
            nominal=self.nominal | nominal,
            missing=self.missing | {word.strip() for word in _names(options.get("missing"))},
            separator=_separator(options.get("separator")) or self.separator,
        )

    def matched(self, names: Sequence[str]) -> Reading:
        """This reading, with the columns that it names spelt as they are among `names`."""
        return replace(
            self,
            target=self.target and spelt_as([self.target], names)[0],
            ignore=frozenset(spelt_as(self.ignore, names)),
            show=frozenset(spelt_as(self.show, names)),
            text=frozenset(spelt_as(self.text, names)),
            nominal=frozenset(spelt_as(self.nominal, names)),
        )

    @property
    def left_out(self) -> frozenset[str]:
        """Where the labels are known there is no labeller to show a column to."""
        return self.ignore | self.show if self.labelled else self.ignore

    def with_class(self, name: str) -> Reading:
        """This reading, for a source that names its own class column."""
        needs_class = self.labelled and self.target is None and name not in self.left_out
        return replace(self, target=name) if needs_class else self

    def choose(self, names: Sequence[str]) -> tuple[list[int], int | None]:
        """The positions of the columns to give, in order, and of the class if there is one."""
        self.require_known(names)
        kept = [index for index, name in enumerate(names) if name not in self.left_out]
        if self.target in self.left_out:
            option = "--ignore" if self.target in self.ignore else "--show"
            raise ValueError(f"the class column {self.target!r} is ignored: drop it from {option}.")
        if len(kept) < 1 + self.labelled:
            needed = "a class column and at least one more" if self.labelled else "a column"
            raise ValueError(
                f"the columns left to read are [{listing(names[index] for index in kept)}]: "
                f"give {needed}, or name what sets a file's cells apart with --separator."
            )
        target = None if self.target is None else names.index(self.target)
        if not self.labelled:
            return kept, target
        target = kept[-1] if target is None else target
        if names[target] in self.text:
            raise ValueError(
                f"--text {names[target]!r} is the class column: name another --target."
            )
        return [*(index for index in kept if index != target), target], target

    def require_known(self, names: Sequence[str]) -> None:
        target = frozenset(() if self.target is None else [self.target])
        asked = {"--target": target, "--ignore": self.ignore, "--nominal": self.nominal}
        asked |= {"--show": self.show, "--text": self.text}
        if torn := (self.text & self.nominal) | (self.show & (self.text | self.nominal)):
            raise ValueError(f"{min(torn)!r} is in two of --text, --show and --nominal: keep one.")
        for option, wanted in asked.items():
            if unknown := wanted.difference(names):
                raise ValueError(
                    f"{option} {min(unknown)!r} is not a column: choose from {listing(names)}."
                )


def require_few_columns(count: int, most: int = MAX_COLUMNS) -> None:
    if count > most:
        raise ValueError(f"{count:,} columns are past the limit of {most:,}: keep fewer.")


def column_names(names: Iterable[object]) -> list[str]:
    """Names as text. Those that repeat each get their column's number, as in `x#2`."""
    texts = [str(name) for name in names]
    counts = Counter(texts)
    return [f"{text}#{n}" if counts[text] > 1 else text for n, text in enumerate(texts, 1)]


def spelt_as(names: Collection[str], known: Collection[str]) -> list[str]:
    """The names, each as the one known name that differs from it only in case, if there is one."""
    if not (strangers := set(names).difference(known) if names else None):
        return list(names)
    free = set(known).difference(names)
    counts = Counter(name.casefold() for name in (*strangers, *free))
    twins = {name.casefold(): name for name in free if counts[name.casefold()] == 2}
    return [twins.get(name.casefold(), name) if name in strangers else name for name in names]


def listing(names: Iterable[str], most: int = 60) -> str:
    """Names for a message: of very many, the first and the last."""
    shown = [quote(name) for name in names]
    if len(shown) > most:
        shown[most // 2 : -most // 2] = [f"{len(shown) - most:,} more"]
    return ", ".join(shown)


def quote(value: object) -> str:
    """A value for a message, on one short line."""
    text = str(value)
    return repr(text if len(text) <= 40 else text[:40] + "...")


def _names(names: Iterable[Hashable] | None) -> frozenset[str]:
    if isinstance(names, str | int | float):
        names = [names]
    return frozenset(() if names is None else map(str, names))


def _count(option: str, value: object, least: int) -> int | None:
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{option} is {value!r}: give a whole number, {least} or more.")
    return int(value)


def _separator(separator: str | None) -> str | None:
    separator = "\t" if separator == r"\t" else separator  # As a shell passes it on.
    if separator is not None and not re.fullmatch(r'(?![\w"\r\n])[\x01-\x7f]', str(separator)):
        raise ValueError(f"separator is {separator!r}: give one character, such as ';' or ' '.")
    return separator


def _codec(encoding: str) -> str:
    try:
        "".encode(encoding)
    except LookupError:
        raise ValueError(f"encoding {encoding!r} is unknown: give one such as cp1252.") from None
    return codecs.lookup(encoding).name.removesuffix("-sig")
