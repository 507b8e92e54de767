"""Give an untyped table its types, by the same rules for files, frames and live rows."""

import math
import warnings
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from pyaclmoa.streams.columns.cells import CellError, Cells, require_short
from pyaclmoa.streams.columns.classes import OTHER_TARGET, check_class, require_rows
from pyaclmoa.streams.columns.coders import Categories, Coder, Verbatim, coder_for
from pyaclmoa.streams.columns.kinds import SAMPLE_SIZE, Sample, hidden_measure, placeholders
from pyaclmoa.streams.columns.schema import Field, Kind
from pyaclmoa.streams.columns.survey import Survey
from pyaclmoa.streams.reading import MAX_CLASSES, Reading, listing, quote, require_few_columns
from pyaclmoa.streams.recognition import recognise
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
from pyaclmoa.streams.untyped import Batch, Batches, Table

LONGER_LOOK_CELLS = 200_000


@dataclass(frozen=True)
class TypedTable:
    """A table whose every cell has been checked. `fields` says how its columns were understood."""

    label: str
    fields: Sequence[Field]
    coders: Sequence[Coder]
    rows: int
    batches: Callable[[], Batches]

    def encoded(self) -> Generator[tuple[Batch, list[Block]]]:
        """Each batch, with the floats of its typed columns."""
        with blaming(self.label), closing(self.batches()) as source:
            for batch in source:
                yield batch, batch.each(self.coders, lambda coder, cells: coder.encode(cells))


def table_stream(table: Table, reading: Reading) -> Stream:
    reading = reading.matched(table.names)
    with blaming(table.label):
        require_few_columns(len(table.names))
        kept, target = reading.choose(table.names)
    class_name = None if target is None else table.names[target]
    known = {table.names[place]: Field(table.names[place]) for place in kept}
    inputs = [field for name, field in known.items() if name != class_name]
    known |= {field.name: field for field in recognise(table, reading, inputs, {})}
    typed = type_table(table, reading, known, class_name=class_name)

    def produce() -> Parts:
        with closing(typed.encoded()) as batches:
            for batch, columns in batches:
                yield from _parts(typed.coders, batch, columns)

    columns = tuple(coder.column() for coder in typed.coders)
    blocks = partial(read_ahead, produce)
    return Stream(
        table.name,
        columns,
        blocks,
        typed.rows,
        typed.rows,
        reading.limit,
        class_name=table.class_name,
    )


def type_table(
    table: Table,
    reading: Reading,
    known: Mapping[str, Field],
    carried: Sequence[str] = (),
    class_name: str | None = None,
) -> TypedTable:
    """Type the columns in `known`, starting from what it says of them.

    The `carried` columns follow them in each batch, as they came.
    """
    try:
        return _typed(table, reading, known, carried, class_name)
    except ValueError:
        # Its first values may pass a column of codes off as numbers, so take a longer look.
        with blaming(table.label):
            size = max(SAMPLE_SIZE, LONGER_LOOK_CELLS // len(known))
            samples = _samples(known, _batches(table, reading, known), reading, size)
        codes = [name for name, sample in samples.items() if sample.holds_codes()]
        if not (codes := [name for name in codes if name not in (class_name, *reading.nominal)]):
            raise
    reading = replace(reading, nominal=reading.nominal.union(codes))
    typed = _typed(table, reading, known, carried, class_name)
    warnings.warn(
        f"Words stand among the whole numbers of {listing(codes)}, so they are read as "
        "categories: if the words stand for no value, give them with --missing.",
        stacklevel=2,
    )
    return typed


def _typed(
    table: Table,
    reading: Reading,
    known: Mapping[str, Field],
    carried: Sequence[str],
    class_name: str | None,
) -> TypedTable:
    batches = _batches(table, reading, [*known, *carried])
    with blaming(table.label):
        samples = _samples(known, batches, reading)
        kinds, guessed = _kinds(known, samples, class_name, reading)
        fields = [known[name].of_kind(kind) for name, kind in kinds.items()]
        if reading.missing:
            fields = [f if f.name == class_name else f.lacking(reading.missing) for f in fields]
        coders = [coder_for(field, reading) for field in fields]
        labels = Categories(fields[-1], most=math.inf)  # Stays empty unless it codes the class.
        if reading.labelled:
            coders[-1] = labels
        source = batches() if table.in_memory else read_ahead(batches, 1)
        survey = _survey(coders, labels, carried, source)
        if reading.labelled:
            require_rows(survey.rows)
            declared = class_name not in guessed
            check_class(labels.column(), survey.rows, declared, reading.target is not None)
        survey.settle(table.decimal_commas_likely)
        fields = [
            _weighed(coder) if coder.name in guessed and coder.name != class_name else coder.field
            for coder in coders
        ]
    return TypedTable(table.label, fields, coders, survey.rows, batches)


def _batches(table: Table, reading: Reading, names: Iterable[str]) -> Callable[[], Batches]:
    places = {name: place for place, name in enumerate(table.names)}
    return partial(table.batches, [places[name] for name in names], reading.limit)


def _parts(coders: Sequence[Coder], batch: Batch, columns: Sequence[Block]) -> Parts:
    pairs = zip(coders, batch.columns, strict=True)
    verbatim = [(coder, cells) for coder, cells in pairs if isinstance(coder, Verbatim)]
    step = min(block_rows(len(columns)), PART_ROWS if verbatim else len(batch.numbers))
    for start in range(0, len(batch.numbers), max(1, step)):
        rows = range(len(batch.numbers))[start : start + step]
        # Gathering whole columns and then transposing is faster than writing with a stride.
        block = np.array([values[start : start + step] for values in columns], float).T.copy()
        yield Part(block, {coder.name: coder.values(cells, rows) for coder, cells in verbatim})


def _samples(
    known: Mapping[str, Field],
    batches: Callable[[], Batches],
    reading: Reading,
    size: int = SAMPLE_SIZE,
) -> dict[str, Sample]:
    """The first values of each column whose kind is not settled."""
    samples = {
        name: Sample((*field.missing, *field.placeholders, *reading.missing), size)
        for name, field in known.items()
        if not field.is_settled
    }
    if samples:
        with closing(batches()) as source:
            for batch in source:
                for name, cells in zip(known, batch.columns, strict=False):
                    if name in samples:
                        samples[name].add(cells)
                if all(sample.is_complete() for sample in samples.values()):
                    break
    return samples


def _kinds(
    known: Mapping[str, Field], samples: dict[str, Sample], class_name: str | None, reading: Reading
) -> tuple[dict[str, Kind | None], set[str]]:
    """Each column's kind, and the columns whose categories, if they have any, are only a guess."""
    kinds = {name: field.kind for name, field in known.items()}
    kinds |= {name: kind for name, sample in samples.items() if (kind := sample.kind())}
    guessed = {name for name, sample in samples.items() if sample.declared != "nominal"}
    forced = reading.nominal & kinds.keys()
    last = next(reversed(kinds))
    if class_name is not None:
        if reading.labelled and kinds[class_name] == "date" and class_name not in forced:
            raise ValueError(
                f"the class column {quote(class_name)} holds dates: {OTHER_TARGET}, "
                f"or keep it with --nominal {quote(class_name)}."
            )
        kinds[class_name] = "nominal"
    elif last in samples and known[last].role == "learnt" and samples[last].spelling_matters():
        forced |= {last}  # The last column is the class by default, even where none is asked for.
    return kinds | dict.fromkeys(forced, "nominal"), guessed - forced


def _survey(
    coders: Sequence[Coder], labels: Categories, carried: Sequence[str], batches: Batches
) -> Survey:
    survey = Survey(coders)
    with closing(batches) as source:
        for batch in source:
            known = len(labels.codes)
            survey.add(batch)
            for name, cells in zip(carried, batch.columns[len(coders) :], strict=True):
                try:
                    require_short(cells.take(range(len(batch.numbers))))
                except CellError as error:
                    raise ValueError(batch.describe(error, cells, name)) from None
            if len(labels.codes) > MAX_CLASSES:
                break  # The check of the class will refuse it, and say why.
            if batch.ends_abruptly and len(labels.codes) > known:
                replace(batch, columns=batch.columns[-1:]).each([labels], _refuse_cut_label)
    return survey


def _refuse_cut_label(labels: Categories, cells: Cells) -> None:
    """Refuse a last label that is new, and the start of an older one."""
    codes, values = cells.distinct
    *older, newest = labels.codes
    is_new = values[codes[-1]] == newest and codes[-1] not in codes[:-1]
    if is_new and (whole := [label for label in older if label.startswith(newest)]):
        remedy = "complete the file, or end it with a line break"
        raise CellError(len(codes) - 1, f"looks like {quote(whole[0])} cut off: {remedy}")


def _weighed(coder: Coder) -> Field:
    """A guessed column's field, now that all its categories are known."""
    column, field = coder.column(), coder.field
    _refuse_hidden_measure(column)
    if column.kind != "nominal":
        return field
    return replace(
        field, placeholders=placeholders([*coder.known.placeholders, *column.categories])
    )


def _refuse_hidden_measure(column: Column) -> None:
    if finding := hidden_measure(column.categories):
        name = quote(column.name)
        raise ValueError(
            f"column {name} {finding} ({listing(column.categories[:4])}): "
            "correct it, give --missing for a word that stands for no value, "
            f"or take it as categories with --nominal {name}."
        )
