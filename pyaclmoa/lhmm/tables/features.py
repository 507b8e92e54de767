"""From a table of mixed and missing values to rows that can be clustered."""

import warnings
from collections.abc import Collection, Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyaclmoa.lhmm.arrays import Floats
from pyaclmoa.lhmm.tables.columns import Kind, clock_of, kind_of
from pyaclmoa.lhmm.tables.filling import Donors
from pyaclmoa.text import Embed, model_name

MAX_CATEGORIES = 30
# A text's embedding counts as this many other columns. Its first component then counts as two.
TEXT_WEIGHT = 16


class Features:
    """Turns a table into numbers: categories are one-hot, text is embedded and gaps are filled.

    Attributes:
        kinds: The kind of each column that is used.
        left_out: Why each other column is not.
        clock: For rows in time order, the column that tells the time, if there is one.
        sources: For each column of the rows, the place in `kinds` of the one that it came from.
        weights: How much each column of the rows counts, or None if that is left to their units.
    """

    def __init__(
        self, table: pd.DataFrame, ordered: bool, embed: Embed, text: Collection[Hashable] = ()
    ) -> None:
        if len(table) < 2:
            raise ValueError(f"Clustering needs at least 2 rows, and the table has {len(table)}.")
        if table.columns.has_duplicates:
            name = table.columns[table.columns.duplicated()][0]
            raise ValueError(f"Two columns are named {name!r}: rename or drop one.")
        self.columns, self.ordered, self.model = table.columns, ordered, model_name(embed)
        self.clock = clock_of(table) if ordered else None
        kinds: dict[Hashable, Kind] = {
            name: "text" if name in text else kind_of(column) for name, column in table.items()
        }
        usable = {"number", "category", "flag", *["text"] * bool(self.model)}
        self.left_out: dict[Hashable, str] = {n: k for n, k in kinds.items() if k not in usable}
        if self.clock is not None:
            self.left_out[self.clock] = "time"
        self.kinds = {name: kind for name, kind in kinds.items() if name not in self.left_out}
        self.categories = {name: commonest(table[name]) for name in self.names_of("category")}
        if not self.kinds and set(self.left_out.values()) != {"constant"}:
            raise nothing_to_cluster(self.left_out)
        if self.model and not self.names_of("text"):
            raise ValueError("No column holds text to embed: name one with --text, or drop embed.")
        if ordered and self.clock is None and (dated := [n for n in kinds if kinds[n] == "dates"]):
            message = f"The rows are not in the order of {dated[0]!r}: sort them if that is time."
            warnings.warn(message, stacklevel=2)

    def names_of(self, kind: Kind) -> list[Hashable]:
        return [name for name, its in self.kinds.items() if its == kind]

    def fit(self, table: pd.DataFrame) -> Floats:
        blocks = self.encoded(table)
        places = [list(self.kinds).index(name) for name in blocks]
        self.sources = np.repeat(places, [block.shape[1] for block in blocks.values()]).astype(int)
        self.weights: Floats | None = None
        if texts := self.names_of("text"):
            is_text = self.sources == list(self.kinds).index(texts[0])
            self.weights = np.where(is_text, np.sqrt(TEXT_WEIGHT / is_text.sum()), 1)
        rows = self.joined(blocks, len(table))
        self.donors = Donors(rows, self.sources)
        return self.donors.filled(rows)

    def __call__(self, table: pd.DataFrame) -> Floats:
        return self.donors.filled(self.joined(self.encoded(table), len(table)))

    def joined(self, blocks: dict[Hashable, Floats], n_rows: int) -> Floats:
        rows = np.hstack([*blocks.values()]) if blocks else np.zeros((n_rows, 1))
        return pd.DataFrame(rows).ffill().bfill().to_numpy() if self.ordered else rows

    def encoded(self, table: pd.DataFrame) -> dict[Hashable, Floats]:
        """The numbers for each column. Those for all the text stand under its first one."""
        texts = self.names_of("text")
        blocks = {name: self.encode(table[name]) for name in self.kinds if name not in texts}
        if texts and self.model:
            from pyaclmoa.text.embedding import embedder

            blocks[texts[0]] = embedder(self.model).embed(joined_texts(table, texts)).astype(float)
        return blocks

    def encode(self, column: pd.Series) -> Floats:
        if self.kinds[column.name] == "flag":
            return np.asarray(column.notna(), np.float64)[:, None]
        if self.kinds[column.name] == "number":
            return finite_numbers(column)[:, None]
        flags = np.column_stack([column.isin([each]) for each in self.categories[column.name]])
        return np.where(column.isna().to_numpy()[:, None], np.nan, flags)


@dataclass(frozen=True)
class Prepared:
    """A table and its rows of numbers. Several models can be fitted to it, for one embedding."""

    table: pd.DataFrame
    features: Features
    rows: Floats

    @property
    def times(self) -> pd.Index:
        """When each row was: by the clock column, or else by the table's index."""
        if self.features.clock is None:
            return self.table.index
        times = self.table[self.features.clock].ffill().bfill()
        are_whole = times.dtype == float and (times % 1 == 0).all()
        return pd.Index(times.astype(int) if are_whole else times)


def prepare(table: pd.DataFrame, features: Features) -> Prepared:
    return Prepared(table, features, features.fit(table))


def nothing_to_cluster(left_out: dict[Any, str]) -> ValueError:
    listed = ", ".join(f"{name!r} ({why})" for name, why in left_out.items())
    has_text = "text" in left_out.values()
    remedy = "--embed (embed=True) to cluster the text" if has_text else "numbers or categories"
    return ValueError(f"No column is left to cluster: {listed}. Give {remedy}.")


def commonest(column: pd.Series) -> list[Any]:
    """The categories that get a column. Of two, one says it all."""
    counts = column.value_counts()
    present = counts.index[counts > 0].tolist()
    return present[: 1 if len(present) == 2 else MAX_CATEGORIES]


def finite_numbers(column: pd.Series) -> Floats:
    try:
        numbers: Floats = column.to_numpy(np.float64, na_value=np.nan)
    except ValueError as error:
        raise ValueError(f"Column {column.name!r} must hold numbers ({error}).") from None
    if (infinite := np.isinf(numbers)).any():
        raise ValueError(
            f"Column {column.name!r} is infinite in row {infinite.argmax() + 1}. "
            "Empty the cell or ignore the column."
        )
    return numbers


def joined_texts(table: pd.DataFrame, names: list[Hashable]) -> list[str]:
    cells = table[names].to_numpy(object, na_value="")
    return [" ".join(map(str, row)).strip() for row in cells]
