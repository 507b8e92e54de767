"""ARFF files, which the plugin reads."""

from collections.abc import Iterable
from contextlib import closing
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

from pyaclmoa.bridge.jvm import java_class, java_errors
from pyaclmoa.streams.columns.classes import check_class, require_rows
from pyaclmoa.streams.formats.files import File
from pyaclmoa.streams.formats.moa import NO_LIMIT, filled_blocks, java_blocks
from pyaclmoa.streams.reading import Reading, column_names
from pyaclmoa.streams.stream import Blocks, Column, Stream, blaming, block_rows, read_ahead

SAMPLE_ROWS = 200


def arff_stream(file: File, reading: Reading) -> Stream:
    tables, paths = java_class("pyaclmoa.io.ArffTable"), java_class("java.io.File")
    if not (str(file.path).isprintable() and paths(str(file.path)).exists()):
        file = file.copy()  # Java cannot name a path that the locale's encoding cannot spell.
    with blaming(file.label), java_errors():
        path, charset = paths(str(file.path)), _charset(reading.encoding)
        names = column_names(tables.names(path, charset))
        reading = reading.matched(names)
        kept, target = reading.choose(names)
        as_typed = reading.nominal | reading.show
        forced = [index for index in kept if names[index] in as_typed]
        nominal = forced if target is None else [*forced, target]
        table = tables(path, charset, kept, nominal, reading.limit or NO_LIMIT)
        columns = tuple(map(_arff_column, (names[index] for index in kept), table.columns()))
        with closing(table.rows()) as rows:
            wanted = min(SAMPLE_ROWS, block_rows(len(kept)))
            seen = sum(map(len, filled_blocks(rows, len(kept), wanted)))
            count = seen if seen < wanted else None
            estimate = seen + int(rows.estimateRemaining()) if count is None else count
        listed = str(table.columns().get(len(kept) - 1).type()) == "NOMINAL"
        if reading.labelled:
            require_rows(seen)
            declared = listed or target in forced
            check_class(
                columns[-1],
                int(table.rowsSurveyed()) or estimate,
                declared,
                named=reading.target is not None,
            )

    def produce() -> Blocks:
        return java_blocks(table.rows, len(kept), NO_LIMIT, file.label)

    command = None
    if reading.labelled and not file.is_copy:
        command = _arff_command(file.path, len(names), kept, forced, reading)
    blocks = partial(read_ahead, produce)
    class_name = names[-1] if listed and kept[-1] == len(names) - 1 else None
    return Stream(file.name, columns, blocks, count, estimate, reading.limit, command, class_name)


def _arff_column(name: str, column: Any) -> Column:
    holds = str(column.type())
    if not column.isNominal():
        return Column(name, "date" if holds == "DATE" else "numeric")
    categories = [str(category) for category in column.categories()]
    if holds == "NUMBERED":
        return Column(name, "nominal", tuple(float(n) if "." in n else int(n) for n in categories))
    return Column(name, "nominal", tuple(categories))


def _charset(encoding: str) -> Any:
    charsets = java_class("java.nio.charset.Charset")
    name = encoding.replace("-le", "le").replace("-be", "be").replace("mac-", "mac")
    if not charsets.isSupported(name):
        raise ValueError(f"Java cannot read the encoding {encoding!r}: save the file as UTF-8.")
    return charsets.forName(name)


def _arff_command(
    path: Path, width: int, kept: list[int], forced: list[int], reading: Reading
) -> str | None:
    depths = list(accumulate({"(": 1, ")": -1}.get(symbol, 0) for symbol in str(path)))
    if min(depths) < 0 or depths[-1]:
        return None  # MOA finds the end of a nested option by counting brackets.
    options = {
        "f": f"({path})" if " " in str(path) else path,
        "c": kept[-1] < width - 1 and kept[-1] + 1,
        "x": _numbers(set(range(width)).difference(kept)),
        "n": _numbers(forced),
        "e": reading.encoding != "utf-8" and _charset(reading.encoding).name(),
        "l": reading.limit and min(reading.limit, 2**31 - 1),
    }
    return "ArffStream" + "".join(f" -{flag} {value}" for flag, value in options.items() if value)


def _numbers(indices: Iterable[int]) -> str:
    return ",".join(str(index + 1) for index in sorted(indices))
