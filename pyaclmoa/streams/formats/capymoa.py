"""CapyMOA's streams, which are read from their start."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from pyaclmoa.bridge.jvm import java_class, start
from pyaclmoa.streams.formats.arff import arff_stream
from pyaclmoa.streams.formats.files import File
from pyaclmoa.streams.formats.moa import ENDLESS_ROWS, moa_columns
from pyaclmoa.streams.reading import Reading, quote, spelt_as
from pyaclmoa.streams.stream import Opener, Part, Stream, block_rows, decode

if TYPE_CHECKING:
    import pandas as pd


def data_set_file(name: str) -> File:
    """The ARFF file of one of CapyMOA's standard data sets, which CapyMOA downloads once."""
    start()  # Or the import would start Java, with its own options.
    from capymoa import datasets
    from capymoa.env import capymoa_datasets_dir

    kinds = {known: getattr(datasets, known) for known in datasets.__all__}
    names = [known for known, kind in kinds.items() if isinstance(kind, type)]
    (found,) = spelt_as([name.strip()], names)
    if found not in names:
        raise ValueError(f"CapyMOA has no data set {quote(name)}: use one of {', '.join(names)}.")
    try:
        return File.at(kinds[found]().path)
    except OSError as failure:
        raise OSError(
            f"CapyMOA could not download {found} ({failure}): try again, or put its ARFF file in "
            f"{capymoa_datasets_dir().resolve()}."
        ) from failure


def generator_command(source: Any) -> str | None:
    """The command of a stream that MOA generates."""
    inner = source.get_moa_stream()
    if _is_file(inner) or not isinstance(inner, java_class("moa.options.OptionHandler")):
        return None
    return str(inner.getCLICreationString(java_class("moa.streams.ExampleStream"))).strip()


def capymoa_opener(source: Any, limit: int | None) -> Opener:
    """A file goes to our ARFF reader, and a stream written in Python to a temporary file."""
    from pyaclmoa.streams.formats.frames import spooled_table
    from pyaclmoa.streams.typed import table_stream

    inner, header = source.get_moa_stream(), source.get_schema().get_moa_header()
    class_name = moa_columns(header)[header.classIndex()].name
    if _is_file(inner):
        file = File.at(str(inner.arffFileOption.getValue()))
        return lambda reading: arff_stream(file, reading.with_class(class_name))
    if not hasattr(source, "__len__") and getattr(source, "length", None) is None:
        limit = limit or ENDLESS_ROWS
    table = spooled_table(_frames(source, header, limit), type(source).__name__, limit)
    table = replace(table, class_name=class_name)

    def opener(reading: Reading) -> Stream:
        return table_stream(
            table, replace(reading.with_class(class_name), limit=reading.limit or limit)
        )

    return opener


def _is_file(inner: Any) -> bool:
    return isinstance(inner, java_class("moa.streams.ArffFileStream"))


def _own_labels(source: Any) -> list[int] | None:
    """A `NumpyStream` names its classes 0, 1 and so on, but hands out the labels that it was given.

    They are its classes if they are as many. Elsewhere, -1 stands for no label.
    """
    from capymoa.stream import NumpyStream

    if not isinstance(source, NumpyStream):
        return None
    source.restart()
    labels = sorted({int(y) for each in source if (y := each.y_index) == y})
    count = source.get_schema().get_num_classes()
    return labels if len(labels) == count else [label for label in labels if label >= 0]


def _frames(source: Any, header: Any, limit: int | None) -> Iterator["pd.DataFrame"]:
    columns, target = moa_columns(header), int(header.classIndex())
    n_classes = len(columns[target].categories)
    values = _own_labels(source) if n_classes else None
    if values is not None:
        columns = (*columns[:target], replace(columns[target], categories=tuple(map(str, values))))
    source.restart()
    instances = islice(source, limit)
    while batch := list(islice(instances, block_rows(len(columns)))):
        labels = np.array([each.y_index if n_classes else each.y_value for each in batch], float)
        if values is not None:
            labels = np.where(np.isin(labels, values), np.searchsorted(values, labels), np.nan)
        elif n_classes:
            labels[labels < 0] = np.nan
            if (labels >= n_classes).any():
                raise ValueError(
                    f"column {quote(columns[target].name)} has the code {np.nanmax(labels):g} and "
                    f"only {n_classes} classes: number them from 0, or give (X, y) instead."
                )
        features = np.array([np.ravel(each.x) for each in batch], float)
        yield decode(columns, [Part(np.insert(features, target, labels, axis=1))])
