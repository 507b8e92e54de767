"""ARFF files, which the plugin reads."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np

from pyaclmoa.bridge.jvm import java_class, java_errors
from pyaclmoa.streams.columns.classes import check_class, require_rows
from pyaclmoa.streams.columns.looks import VALUES_WEIGHED, by_its_words
from pyaclmoa.streams.columns.schema import Field
from pyaclmoa.streams.formats.files import File
from pyaclmoa.streams.formats.moa import NO_LIMIT, filled_blocks
from pyaclmoa.streams.reading import (
    MAX_CATEGORIES,
    Reading,
    column_names,
    quote,
    require_few_columns,
)
from pyaclmoa.streams.stream import (
    PART_ROWS,
    Block,
    Column,
    Part,
    Parts,
    Stream,
    blaming,
    block_rows,
    read_ahead,
)

SAMPLE_ROWS = 200


def arff_stream(file: File, reading: Reading) -> Stream:
    paths = java_class("java.io.File")
    if not (str(file.path).isprintable() and paths(str(file.path)).exists()):
        file = file.copy()  # Java cannot name a path that the locale's encoding cannot spell.
    with blaming(file.label), java_errors():
        path, charset = paths(str(file.path)), _charset(reading.encoding)
        header = java_class("pyaclmoa.io.ArffHeader").read(path, charset)
        names = column_names(header.names())
        reading = reading.matched(names)
        kept, target = reading.choose(names)
        forced = [index for index in kept if names[index] in reading.nominal]
        as_typed = reading.nominal | reading.show | reading.text
        nominal = [index for index in kept if names[index] in as_typed or index == target]
        tables = java_class("pyaclmoa.io.ArffTable")
        table = tables(header, kept, nominal, reading.limit or NO_LIMIT)
        is_sparse, in_java = np.array(table.sparseColumns()).tolist(), table.columns()
        others = {place: in_java.get(place) for place in table.otherThanNumbers()}
        types = {kept[place]: str(column.type()) for place, column in others.items()}
        coded = tuple(
            _arff_column(names[i], others.get(p), is_sparse[p]) for p, i in enumerate(kept)
        )
        dense = [column for column in coded if not column.is_sparse]
        require_few_columns(len(dense))
        wanted = min(VALUES_WEIGHED, max(SAMPLE_ROWS, block_rows(len(dense))))
        with closing(table.rows(True)) as rows:
            first = np.concatenate(
                [np.empty((0, len(dense))), *filled_blocks(rows, len(dense), wanted)]
            )
            seen = len(first)
            count = seen if seen < wanted else None
            estimate = seen + int(rows.estimateRemaining()) if count is None else count
        strings = {names[i] for i, held in types.items() if held == "STRING"} - reading.nominal
        strings -= set() if target is None else {names[target]}
        strings |= (reading.show | reading.text) & {column.name for column in dense}
        values = {column.name: first[:, place] for place, column in enumerate(dense)}
        columns = tuple(
            _recognised(c, values[c.name], reading) if c.name in strings else c for c in coded
        )
        listed = types.get(kept[-1]) == "NOMINAL"
        if reading.labelled:
            require_rows(seen)
            declared = listed or target in forced
            check_class(
                columns[-1],
                int(table.rowsSurveyed()) or estimate,
                declared,
                named=reading.target is not None,
            )

    texts = {
        c.name: old.categories for c, old in zip(columns, coded, strict=True) if c.kind == "text"
    }

    def produce() -> Parts:
        with blaming(file.label), java_errors(), closing(table.rows(True)) as rows:
            most = PART_ROWS if texts or any(is_sparse) else NO_LIMIT
            for block in filled_blocks(rows, len(dense), NO_LIMIT, most):
                sparse = _sparse(rows, len(block), sum(is_sparse)) if any(is_sparse) else None
                yield Part(block, _take_texts(block, dense, texts), sparse)

    command = None
    if (
        reading.labelled
        and not file.is_copy
        and all(c.kind != "text" or c.role == "shown" for c in columns)
    ):
        given = [index for index, c in zip(kept, columns, strict=True) if c.role == "learnt"]
        command = _arff_command(file.path, len(names), given, forced, reading)
    blocks = partial(read_ahead, produce)
    class_name = names[-1] if listed and kept[-1] == len(names) - 1 else None
    return Stream(file.name, columns, blocks, count, estimate, reading.limit, command, class_name)


def _recognised(column: Column, codes: Block, reading: Reading) -> Column:
    """A column of strings as text, ids or categories, by its first codes."""
    field = Field(column.name, "shown" if column.name in reading.show else "learnt", "text")
    if column.name not in reading.show | reading.text:
        present = codes[~np.isnan(codes)].astype(int)
        distinct = [str(column.categories[code]) for code in np.unique(present)]
        field = by_its_words(Field(column.name), distinct, len(present))
    if field.kind == "text":
        return Column(column.name, "text", role=field.role)
    if len(column.categories) > MAX_CATEGORIES:
        raise ValueError(
            f"{quote(column.name)} is past the limit of {MAX_CATEGORIES:,} categories: "
            "leave it out with --ignore, or take it as text with --text."
        )
    return column


def _take_texts(
    block: Block, columns: Sequence[Column], texts: Mapping[str, Sequence[Any]]
) -> dict[str, list[Any]]:
    """Turn the codes of the columns of text into their texts, and leave NaN in the block."""
    taken = {}
    for place, column in enumerate(columns if texts else ()):
        if (known := texts.get(column.name)) is not None:
            taken[column.name] = [
                known[int(c)] if c == c else None for c in block[:, place].tolist()
            ]
            block[:, place] = np.nan
    return taken


def _sparse(rows: Any, count: int, width: int) -> Any:
    from scipy.sparse import csr_array

    ends, pairs = np.array(rows.pairEnds()), np.array(rows.takePairs()).reshape(-1, 2)
    return csr_array((pairs[:, 1], pairs[:, 0].astype(int), np.r_[0, ends]), (count, width))


def _arff_column(name: str, column: Any, is_sparse: bool) -> Column:
    if column is None:
        return Column(name, "numeric", is_sparse=is_sparse)
    if (holds := str(column.type())) == "DATE":
        return Column(name, "date")
    categories = [str(category) for category in column.categories()]
    if holds == "NUMBERED":
        return Column(name, "nominal", tuple(float(n) if "." in n else int(n) for n in categories))
    return Column(name, "nominal", tuple(categories), is_sparse=is_sparse)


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
