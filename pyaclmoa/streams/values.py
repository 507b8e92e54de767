"""Reading for callers that keep their own column types and categories, by the rules of `read`."""

import math
from collections.abc import Collection, Mapping
from typing import Any, Unpack

import pandas as pd

from pyaclmoa.streams.columns.coders import coder_for
from pyaclmoa.streams.columns.survey import Survey
from pyaclmoa.streams.formats.frames import SeriesCells
from pyaclmoa.streams.reading import Kind, Reading, ReadOptions
from pyaclmoa.streams.sources import opener_of
from pyaclmoa.streams.stream import Block
from pyaclmoa.streams.untyped import Batch


def read_frame(
    source: Any,
    kinds: Mapping[str, Kind],
    only: Collection[str] = (),
    **options: Unpack[ReadOptions],
) -> pd.DataFrame:
    """A whole source, with the given kinds forced on those of its columns that they name.

    A nominal column keeps its text as typed, and may have any number of values, as ids do.
    If the source has some of the columns in `only`, its other columns are left unread.
    ARFF files declare their types, so there only `nominal` has an effect.
    """
    reading = Reading(kinds=kinds, only=frozenset(only), max_categories=math.inf).refined(**options)
    return opener_of(source, reading)(reading).to_frame()


def floats_of(series: "pd.Series[Any]", kind: Kind, **options: Unpack[ReadOptions]) -> Block:
    """A column as numbers, or as dates in milliseconds. It may share the column's memory."""
    cells = SeriesCells(series)
    coder = coder_for(str(series.name), kind, Reading().refined(**options))
    survey = Survey([coder])
    survey.add(Batch([cells], range(len(series))))
    survey.settle()
    return coder.encode(cells)
