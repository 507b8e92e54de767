"""The probabilities of a model that lives elsewhere."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyaclmoa.live.guests import class_count
from pyaclmoa.live.project import Project
from pyaclmoa.live.source import Source
from pyaclmoa.live.vocabulary import plain
from pyaclmoa.streams import Block, read
from pyaclmoa.streams.reading import listing

# Probabilities that were rounded for a file need not sum to 1 exactly.
SUM_TOLERANCE = 0.05
_NAME_THEM = "give a DataFrame with a column for each class, as in DataFrame(p, columns=classes)."


def take_probabilities(project: Project, source: Source, given: Any) -> Block | None:
    """Each row's probabilities by class code. The project notes whose model it now follows."""
    if (given is not None) != project.options.elsewhere:
        since = project.progress.rows_seen
        project.set_options(
            replace(project.options, elsewhere=given is not None, model_since=since)
        )
    if given is None:
        return None
    table = _in_order(_table(project, given), source)
    values = table.apply(pd.to_numeric, errors="coerce").to_numpy(float)
    are_sound = (values >= 0).all(axis=1) & (abs(values.sum(axis=1) - 1) <= SUM_TOLERANCE)
    if not are_sound.all():
        row = int(np.argmin(are_sound))
        raise ValueError(
            f"Row {row + 1:,} of the probabilities is {listing(table.iloc[row].tolist())}: give "
            "every class's probability, so that each row sums to 1."
        )
    codes = _codes(project, [plain(name) for name in table.columns])
    by_code = np.zeros((len(values), class_count(project)))
    by_code[:, codes] = values / values.sum(axis=1, keepdims=True)
    return by_code


def _table(project: Project, given: Any) -> pd.DataFrame:
    if isinstance(given, str | os.PathLike):
        return read(given).to_frame()
    if isinstance(given, Mapping | pd.Series):
        is_one_row = np.isscalar(next(iter(dict(given).values()), None))
        return pd.DataFrame([dict(given)] if is_one_row else given)
    table = given if isinstance(given, pd.DataFrame) else pd.DataFrame(given)
    if table is given or not isinstance(table.columns, pd.RangeIndex):
        return table
    # An array names no class. Its order is plain only if the project's is also scikit-learn's.
    names = list(project.classes.counts())
    if len(names) != table.shape[1] or np.any(np.sort(names) != np.array(names)):
        raise ValueError(f"The probabilities do not name their classes: {_NAME_THEM}")
    return table.set_axis(names, axis="columns")


def _in_order(table: pd.DataFrame, source: Source) -> pd.DataFrame:
    """Rows are matched by place, unless the table has the rows' own index in another order."""
    if len(table) != (count := source.count_rows()):
        raise ValueError(f"There are probabilities for {len(table):,} rows, and {count:,} rows.")
    index = source.index
    if index is None or table.index.equals(index) or table.index.equals(pd.RangeIndex(count)):
        return table
    if not (index.is_unique and index.isin(table.index).all()):
        raise ValueError("The probabilities have another index than the rows: give them the same.")
    return table.loc[index]


def _codes(project: Project, names: list[Any]) -> list[int]:
    classes, strict = project.classes, project.options.only_known_classes
    strangers = [name for name in names if classes.meant_by(name) is None]
    if None in names or (project.progress.labels and strangers == names):
        raise ValueError(
            f"The probabilities' columns ({listing(names)}) are not the project's classes "
            f"({listing(classes.counts())}): {_NAME_THEM}"
        )
    if strict and strangers:
        raise ValueError(
            f"The probabilities have the column {strangers[0]!r}, which is none of the declared "
            f"classes ({listing(classes.counts())}): add it to classes=, or leave it out."
        )
    by_text = classes.resolve(project.tables, names, {}, strict)
    codes = [by_text[str(name)] for name in names]
    if len(set(codes)) < len(codes):
        raise ValueError(f"The probabilities name a class twice ({listing(names)}): merge them.")
    for code in codes:
        classes.set_declared(project.tables, code, True)
    return codes
