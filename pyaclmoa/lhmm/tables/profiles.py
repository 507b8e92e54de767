"""What each cluster is, in the table's own columns and units."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer

from pyaclmoa.lhmm.arrays import Flags, Floats, Ints
from pyaclmoa.lhmm.tables.columns import Kind
from pyaclmoa.lhmm.tables.features import joined_texts

ROWS_PER_CLUSTER = 2_000
MAX_TRAITS = 4
MAX_WORDS = 6
LEAST_CONTRAST = 0.3
COLUMNS_SHOWN = 8
CHARACTERS_SHOWN = 90


@dataclass(frozen=True)
class Trait:
    """Something that most of a cluster's rows have, and the other rows have less often.

    It is a `category` of a column, or a range of its numbers from `low` to `high`, which holds
    the cluster's middle 80%. `share` of the cluster's rows have it, and `share_elsewhere` of the
    others. For numbers, `median` and `median_elsewhere` say which way the cluster differs.

    >>> print(Trait("island", share=1.0, share_elsewhere=0.2, category="Biscoe"))
    island is 'Biscoe' (100%, others 20%)
    """

    column: Hashable
    share: float
    share_elsewhere: float
    category: Any = None
    low: float | None = None
    high: float | None = None
    median: float | None = None
    median_elsewhere: float | None = None

    @property
    def contrast(self) -> float:
        """From 0 to 1. A range is held to 80% of its rows, and would never match a category."""
        most = 1 if self.category is not None else self.share
        return (self.share - self.share_elsewhere) / most

    def __str__(self) -> str:
        if self.category is not None:
            shares = f"{self.share:.0%}, others {self.share_elsewhere:.0%}"
            return f"{self.column} is {shown(self.category)} ({shares})"
        span = " to ".join(dict.fromkeys([shown(self.low), shown(self.high)]))
        medians = f"median {shown(self.median)}, others {shown(self.median_elsewhere)}"
        return f"{self.column} {span} ({medians})"


@dataclass(frozen=True)
class Profile:
    """One cluster: its `size` in rows and as a `share`, and what sets it apart.

    `typical` has the values of the row nearest its middle, whose index is `typical_row`.

    >>> print(Profile(0, 30, 0.6, [], ["card", "lost"], 7, {"text": "I lost my card"}))
    cluster 0: 30 rows (60%)
      words: card, lost
      typical: row 7, with text 'I lost my card'
    """

    cluster: int
    size: int
    share: float
    traits: list[Trait]
    words: list[str]
    typical_row: Hashable
    typical: dict[Hashable, Any]

    def describe(self, noun: str = "cluster") -> str:
        telling = dict.fromkeys([*(trait.column for trait in self.traits), *self.typical])
        listed = [*telling][:COLUMNS_SHOWN]
        values = [f"{n} {shown(v)}" for n, v in self.typical.items() if n in listed]
        lines = [
            f"{noun} {self.cluster}: {self.size:,} row{'s' * (self.size != 1)} ({self.share:.0%})",
            *map(str, self.traits),
            *[f"words: {', '.join(self.words)}"] * bool(self.words),
            *[f"typical: row {self.typical_row}, with {', '.join(values)}"] * bool(values),
        ]
        return "\n  ".join(lines)

    def __str__(self) -> str:
        return self.describe()


def shown(value: Any) -> str:
    """A number to four figures or as a whole one, and text on one short line."""
    if value is None:
        return "blank"
    if isinstance(value, float):
        return f"{value:.0f}" if 1000 <= abs(value) < 1e15 else f"{value:z.4g}"
    if isinstance(value, str):
        return repr(value if len(value) <= CHARACTERS_SHOWN else value[:CHARACTERS_SHOWN] + "...")
    return str(value)


def profiles(
    table: pd.DataFrame, kinds: Mapping[Hashable, Kind], rows: Floats, labels: Ints
) -> list[Profile]:
    """The profile of each cluster, by the columns in `kinds`. `rows` are the table as numbers."""
    sizes = np.bincount(labels)
    places = evenly_drawn(labels, len(sizes))
    table, rows, labels = table.iloc[places][list(kinds)], rows[places], labels[places]
    weights = (sizes / np.bincount(labels))[labels]  # The rows that each drawn one stands for.
    by_kind = {kind: [n for n in kinds if kinds[n] == kind] for kind in set(kinds.values())}
    numeric = by_kind.get("number", [])
    numbers = table[numeric].astype(float).to_numpy()
    categories = {n: table[n].factorize() for n in kinds if kinds[n] in ("category", "flag")}
    vocabulary = Vocabulary(joined_texts(table, by_kind["text"])) if "text" in by_kind else None
    scaled, has_gaps = rows / np.maximum(rows.std(axis=0), 1e-300), table.isna().any(axis=1)

    def profile(cluster: int) -> Profile:
        inside, traits = labels == cluster, list[Trait]()
        if not inside.all():
            traits += number_traits(numeric, numbers, inside, weights)
            for name, (codes, values) in categories.items():
                traits += category_trait(name, codes, values, inside, weights, kinds[name])
        traits = nlargest(MAX_TRAITS, traits, key=lambda trait: trait.contrast)
        members = scaled[inside]
        distances = ((members - np.median(members, axis=0)) ** 2).sum(axis=1)
        middle = np.flatnonzero(inside)[np.lexsort((distances, has_gaps[inside]))[0]]
        return Profile(
            cluster,
            int(sizes[cluster]),
            float(sizes[cluster] / sizes.sum()),
            [trait for trait in traits if trait.contrast >= LEAST_CONTRAST],
            vocabulary.telling_words(inside, weights) if vocabulary else [],
            plain(table.index[middle]),
            dict(zip(kinds, map(plain, table.iloc[[middle]].to_numpy(object)[0]), strict=True)),
        )

    return list(map(profile, range(len(sizes))))


def centres(table: pd.DataFrame, labels: Ints) -> Floats:
    """Each cluster's mean in each column, of the values that it has, or NaN."""
    means, sizes = np.full((labels.max() + 1, table.shape[1]), np.nan), np.bincount(labels)
    for j, (_, column) in enumerate(table.items()):
        if pd.api.types.is_numeric_dtype(column):
            values = column.to_numpy(np.float64, na_value=np.nan)
            counts = sizes
            if (gaps := np.isnan(values)).any():
                values, counts = np.where(gaps, 0, values), np.bincount(labels, ~gaps).astype(int)
            np.divide(np.bincount(labels, values), counts, out=means[:, j], where=counts > 0)
    return means


def evenly_drawn(labels: Ints, k: int) -> Ints:
    """The places of up to `ROWS_PER_CLUSTER` rows of each cluster."""
    rng = np.random.default_rng(0)
    members = (np.flatnonzero(labels == cluster) for cluster in range(k))
    drawn = [rng.choice(each, min(len(each), ROWS_PER_CLUSTER), replace=False) for each in members]
    return np.sort(np.concatenate(drawn))


def plain(value: Any) -> Any:
    if pd.isna(value) is True:
        return None
    return value.item() if isinstance(value, np.generic) else value


def number_traits(
    names: Sequence[Hashable], values: Floats, inside: Flags, weights: Floats
) -> Iterator[Trait]:
    """The most telling ranges. Medians cost most, so only those get them."""
    known = ~np.isnan(values)
    usable = np.flatnonzero(known[inside].any(axis=0) & known[~inside].any(axis=0))
    if len(usable) < len(names):
        values, known = values[:, usable], known[:, usable]
    ranked, counts = np.sort(values[inside], axis=0), known[inside].sum(axis=0)
    low, high = np.take_along_axis(ranked, np.array([counts // 10, counts - 1 - counts // 10]), 0)
    within = (low <= values) & (values <= high)
    sides = weights * np.array([inside, ~inside])
    here, there = np.einsum("sr,rc->sc", sides, within) / np.einsum("sr,rc->sc", sides, known)
    for j in np.argsort(there / here, kind="stable")[:MAX_TRAITS]:
        others = known[:, j] & ~inside
        yield Trait(
            names[usable[j]],
            float(here[j]),
            float(there[j]),
            low=float(low[j]),
            high=float(high[j]),
            median=float(np.nanmedian(values[inside, j])),
            median_elsewhere=float(
                np.quantile(values[others, j], 0.5, weights=weights[others], method="inverted_cdf")
            ),
        )


def category_trait(
    name: Hashable, codes: Ints, values: Any, inside: Flags, weights: Floats, kind: Kind
) -> Iterator[Trait]:
    """The category that the cluster has most in excess. Only for a flag is a blank an answer."""
    counted = weights * ((codes >= 0) | (kind == "flag"))
    here, there = (
        np.bincount(codes + 1, counted * side)[1:] / ((counted * side).sum() or np.nan)
        for side in (inside, ~inside)
    )
    if len(values) and np.isfinite(here - there).all():
        best = (here - there).argmax()
        yield Trait(name, float(here[best]), float(there[best]), plain(values[best]))


class Vocabulary:
    """Which words each text holds, but for the commonest English ones."""

    def __init__(self, texts: list[str]) -> None:
        counter = CountVectorizer(binary=True, stop_words="english")
        # One more text keeps the vocabulary from being empty, which the counter refuses.
        self.held = counter.fit_transform([*texts, "nil"])[:-1]
        self.words = counter.get_feature_names_out()

    def telling_words(self, inside: Flags, weights: Floats) -> list[str]:
        """The words that are both frequent in the cluster and rarer outside it."""
        here, there = (
            (weights * side) @ self.held / max((weights * side).sum(), 1)
            for side in (inside, ~inside)
        )
        scores = here * np.log((here + 0.01) / (there + 0.01))
        best = np.argsort(-scores, kind="stable")[:MAX_WORDS]
        return [str(word) for word in self.words[best[scores[best] > 0]]]
