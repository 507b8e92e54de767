"""Give an untyped table its types, by the same rules for files, frames and live rows."""

import math
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from pyaclmoa.streams.columns.cells import CellError, Cells
from pyaclmoa.streams.columns.classes import OTHER_TARGET, check_class, require_rows
from pyaclmoa.streams.columns.coders import Categories, Coder, coder_for
from pyaclmoa.streams.columns.kinds import Sample, hidden_measure, placeholders
from pyaclmoa.streams.columns.schema import Field, Kind
from pyaclmoa.streams.columns.survey import Survey
from pyaclmoa.streams.reading import MAX_CLASSES, Reading, listing, quote
from pyaclmoa.streams.stream import Block, Blocks, Column, Stream, blaming, block_rows, read_ahead
from pyaclmoa.streams.untyped import Batch, Batches, Table


@dataclass(frozen=True)
class TypedTable:
    """A table whose every cell has been checked. `fields` says how its columns were understood."""

    label: str
    fields: Sequence[Field]
    coders: Sequence[Coder]
    rows: int
    batches: Callable[[], Batches]

    def encoded(self) -> Generator[tuple[Batch, list[Block]], None, None]:
        """Each batch, with the floats of its typed columns."""
        with blaming(self.label), closing(self.batches()) as source:
            for batch in source:
                yield batch, batch.each(self.coders, lambda coder, cells: coder.encode(cells))


def table_stream(table: Table, reading: Reading) -> Stream:
    with blaming(table.label):
        kept, target = reading.choose(table.names)
    known = {table.names[place]: Field(table.names[place]) for place in kept}
    typed = type_table(
        table, reading, known, class_name=None if target is None else table.names[target]
    )

    def produce() -> Blocks:
        with closing(typed.encoded()) as batches:
            for _, columns in batches:
                yield from blocks_of(columns)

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
    places = {name: place for place, name in enumerate(table.names)}
    batches = partial(table.batches, [places[name] for name in (*known, *carried)], reading.limit)
    with blaming(table.label):
        samples = _samples(known, batches)
        kinds, guessed = _kinds(known, samples, class_name, reading)
        fields = [known[name].of_kind(kind) for name, kind in kinds.items()]
        coders = [coder_for(field, reading) for field in fields]
        labels = Categories(fields[-1], most=math.inf)  # Stays empty unless it codes the class.
        if reading.labelled:
            coders[-1] = labels
        survey = _survey(coders, labels, batches() if table.in_memory else read_ahead(batches, 1))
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


def blocks_of(columns: Sequence[Block]) -> Blocks:
    step = block_rows(len(columns))
    for start in range(0, len(columns[0]), step):
        # Gathering whole columns and then transposing is faster than writing with a stride.
        yield np.array([values[start : start + step] for values in columns], float).T.copy()


def _samples(known: Mapping[str, Field], batches: Callable[[], Batches]) -> dict[str, Sample]:
    """The first values of each column whose kind is not settled."""
    samples = {
        name: Sample((*field.missing, *field.placeholders))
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
    forced = (reading.nominal | reading.show) & kinds.keys()
    last = next(reversed(kinds))
    if class_name is not None:
        if reading.labelled and kinds[class_name] == "date" and class_name not in forced:
            raise ValueError(
                f"the class column {quote(class_name)} holds dates: {OTHER_TARGET}, "
                f"or keep it with --nominal {quote(class_name)}."
            )
        kinds[class_name] = "nominal"
    elif last in samples and samples[last].spelling_matters():
        forced |= {last}  # The last column is the class by default, even where none is asked for.
    return kinds | dict.fromkeys(forced, "nominal"), guessed - forced


def _survey(coders: Sequence[Coder], labels: Categories, batches: Batches) -> Survey:
    survey = Survey(coders)
    with closing(batches) as source:
        for batch in source:
            known = len(labels.codes)
            survey.add(batch)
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
            f"correct it, or take it as categories with --nominal {name}."
        )
