"""Make a stream of an untyped table, by the same rules whatever its source."""

import math
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial

import numpy as np

from pyaclmoa.streams.columns.cells import CellError, Cells
from pyaclmoa.streams.columns.classes import OTHER_TARGET, check_class, require_rows
from pyaclmoa.streams.columns.coders import Categories, Coder, coder_for
from pyaclmoa.streams.columns.kinds import Sample, hidden_measure
from pyaclmoa.streams.columns.survey import Survey
from pyaclmoa.streams.reading import MAX_CLASSES, Kind, Reading, listing, quote
from pyaclmoa.streams.stream import Blocks, Column, Stream, blaming, block_rows, read_ahead
from pyaclmoa.streams.untyped import Batch, Batches, Table


def table_stream(table: Table, reading: Reading) -> Stream:
    with blaming(table.label):
        kept, target = reading.choose(table.names)
        names = [table.names[index] for index in kept]
        class_name = None if target is None else table.names[target]
        batches = partial(table.batches, kept, reading.limit)
        kinds, trusted = _kinds(_samples(names, batches), class_name, reading)
        coders = [coder_for(name, kinds[name], reading) for name in names]
        labels = Categories(names[-1], most=math.inf)  # Stays empty unless it codes the class.
        if reading.labelled:
            coders[-1] = labels
        survey = _survey(coders, labels, batches)
        columns = tuple(coder.column() for coder in coders)
        if reading.labelled:
            require_rows(survey.rows)
            check_class(columns[-1], survey.rows, class_name in trusted, reading.target is not None)
        survey.settle(table.decimal_commas_likely)
        for column in columns:
            if column.name != class_name and column.name not in trusted:
                _refuse_hidden_measure(column)

    def produce() -> Blocks:
        with blaming(table.label), closing(batches()) as source:
            for batch in source:
                yield from _encode(coders, batch)

    blocks = partial(read_ahead, produce)
    return Stream(table.name, columns, blocks, survey.rows, survey.rows, reading.limit)


def _samples(names: Sequence[str], batches: Callable[[], Batches]) -> dict[str, Sample]:
    samples = {name: Sample() for name in names}
    with closing(batches()) as source:
        for batch in source:
            for sample, cells in zip(samples.values(), batch.columns, strict=True):
                sample.add(cells)
            if all(sample.is_complete() for sample in samples.values()):
                break
    return samples


def _kinds(
    samples: dict[str, Sample], class_name: str | None, reading: Reading
) -> tuple[dict[str, Kind], set[str]]:
    """Each column's kind, and the columns whose categories are to be taken on trust."""
    kinds = {name: sample.kind() for name, sample in samples.items()}
    trusted = {name for name, sample in samples.items() if sample.declared == "nominal"}
    trusted |= reading.kinds.keys()
    last = list(samples)[-1]
    if class_name is not None:
        if reading.labelled and kinds[class_name] == "date" and class_name not in trusted:
            raise ValueError(
                f"the class column {quote(class_name)} holds dates: {OTHER_TARGET}, "
                f"or keep it with --nominal {quote(class_name)}."
            )
        kinds[class_name] = "nominal"
    elif samples[last].spelling_matters():
        # The last column is the class by default, even where no class is asked for.
        kinds[last] = "nominal"
        trusted.add(last)
    return kinds | dict(reading.kinds), trusted


def _survey(coders: Sequence[Coder], labels: Categories, batches: Callable[[], Batches]) -> Survey:
    survey = Survey(coders)
    with closing(read_ahead(batches, ahead=1)) as source:
        for batch in source:
            known = len(labels.codes)
            survey.add(batch)
            if len(labels.codes) > MAX_CLASSES:
                break  # The check of the class will refuse it, and say why.
            if batch.ends_abruptly and len(labels.codes) > known:
                with batch.locating(batch.columns[-1], labels.name):
                    _refuse_cut_label(batch.columns[-1], list(labels.codes))
    return survey


def _refuse_cut_label(cells: Cells, labels: Sequence[str]) -> None:
    """Refuse a last label that is new, and the start of an older one."""
    codes, values = cells.distinct
    *older, newest = labels
    is_new = values[codes[-1]] == newest and codes[-1] not in codes[:-1]
    if is_new and (whole := [label for label in older if label.startswith(newest)]):
        remedy = "complete the file, or end it with a line break"
        raise CellError(len(codes) - 1, f"looks like {quote(whole[0])} cut off: {remedy}")


def _refuse_hidden_measure(column: Column) -> None:
    if finding := hidden_measure(column.categories):
        name = quote(column.name)
        raise ValueError(
            f"column {name} {finding} ({listing(column.categories[:4])}): "
            f"correct it, or take it as categories with --nominal {name}."
        )


def _encode(coders: Sequence[Coder], batch: Batch) -> Blocks:
    columns = []
    for coder, cells in zip(coders, batch.columns, strict=True):
        with batch.locating(cells, coder.name):
            columns.append(coder.encode(cells))
    step = block_rows(len(coders))
    for start in range(0, len(batch.numbers), step):
        # Gathering whole columns and then transposing is faster than writing with a stride.
        yield np.array([values[start : start + step] for values in columns], float).T.copy()
