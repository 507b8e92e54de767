"""One setting's answer: who won, by how much, and how surely."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pyaclmoa.comparison import significance, statistics
from pyaclmoa.comparison.metrics import Metric
from pyaclmoa.comparison.report import wording

# Nemenyi's test rests on a normal approximation, which is too bold on fewer streams.
FEWEST_STREAMS_FOR_NEMENYI = 5
NAMES_LISTED = 4


@dataclass(frozen=True, eq=False)
class Answer:
    finished: pd.DataFrame
    metric: Metric
    control: tuple[str, str] | None

    def __str__(self) -> str:
        setting = f"{self.setting.capitalize()}: " if self.setting else ""
        return " ".join([f"{setting}{self.headline}.", *self.sentences()])

    __repr__ = __str__

    @cached_property
    def runs(self) -> pd.DataFrame:
        return statistics.rankable(self.finished, self.metric)

    @cached_property
    def setting(self) -> str:
        return wording.setting(self.runs.iloc[0])

    @cached_property
    def table(self) -> pd.DataFrame:
        """The ranking, by method. Where it has too few streams, Nemenyi's test may still tell."""
        table = statistics.rank(self.runs, self.metric, self.control)
        if self._test == "Nemenyi's test":
            bound = significance.critical_difference(len(table), len(self._all_scores))
            is_behind = table["rank"] - table["rank"].iloc[0] > bound
            is_behind &= table["friedman_p"] < significance.SIGNIFICANCE
            verdicts = np.where(is_behind, "worse than the best", "not told apart from the best")
            table["verdict"] = ["best", *verdicts[1:]]
        return table.set_index(statistics.method_names(table).rename("method"))

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row for each stream, and a column for each method in the order of their ranks."""
        methods = list(zip(self.table["strategy"], self.table["learner"], strict=True))
        return self._all_scores[methods].set_axis(self.table.index, axis="columns")

    @property
    def winners(self) -> list[str]:
        return list(self.table.index[self.table["rank"] == self.table["rank"].iloc[0]])

    @property
    def headline(self) -> str:
        if len(self.table) == 1:
            return f"{self.winners[0]} is the only method"
        verb = "ranks first" if len(self.winners) == 1 else "share the first rank"
        return f"{_listed(self.winners)} {verb}"

    def sentences(self) -> Iterator[str]:
        (streams, methods), metric = self.scores.shape, self.metric
        where = f"over {streams} streams" if streams > 1 else f"on {self.scores.index[0]}"
        first = wording.score(self.scores.iloc[:, 0].mean(), metric)
        whose = "Its mean" if len(self.winners) == 1 else f"For {self.winners[0]}, the mean"
        yield f"{whose} {metric.words} {where} is {first}."
        if methods > 1:
            yield self._lead()
            yield self._sureness()
        if unranked := sorted({*statistics.method_names(self.finished)} - {*self.table.index}):
            yield f"Too many runs failed to rank {_listed(unranked)}."

    @cached_property
    def _all_scores(self) -> pd.DataFrame:
        return statistics.stream_scores(self.runs, self.metric)

    def _lead(self) -> str:
        """Over the runner-up, with an interval over the streams, or over one stream's seeds."""
        unit = "stream" if len(self.scores) > 1 else "seed"
        scores = statistics.stream_scores(self.runs, self.metric, by=unit)
        first, second = (tuple(row) for row in self.table[statistics.METHOD].to_numpy()[:2])
        leads = (scores[first] - scores[second]).round(12)
        mean, half = leads.mean(), significance.half_interval(leads.sem(), len(leads))
        side = "ahead of" if mean >= 0 else "behind"
        lead = f"{wording.gap(abs(mean), self.metric)} {side} {self.table.index[1]}"
        if len(leads) == 1:
            return f"That is {lead}, with one seed."
        low, high = (
            wording.gap(end, self.metric, unit=False) for end in (mean - half, mean + half)
        )
        return (
            f"That is {lead} (the lead's 95% interval is {low} to {high}), and it wins on "
            f"{(leads > 0).sum()} of the {len(leads)} {unit}s."
        )

    def _sureness(self) -> str:
        verdicts, test = self.table["verdict"], self._test
        if test is None:
            by_ranks = not self._has_control and len(verdicts) > 2
            needed = FEWEST_STREAMS_FOR_NEMENYI if by_ranks else significance.streams_needed(1)
            return f"There are too few streams to tell how others would go: a test needs {needed}."
        reference = verdicts.index[verdicts.isin(["best", "control"])][0]
        worse, better, level = (
            list(verdicts.index[verdicts.str.startswith(word)]) for word in ("wor", "bet", "not")
        )
        count = "all" if len(worse) == len(verdicts) - 1 else f"{len(worse) or 'none'} of"
        findings = [f"is surely ahead of {count} the others"]
        findings += [f"is surely behind {_listed(better)}"] if better else []
        findings += (
            [f"cannot be told apart from {_listed(level)}"] if level and (worse or better) else []
        )
        subject = f"the control, {reference}," if self._has_control else reference
        return f"By {test} at the 5% level, {subject} {', and '.join(findings)}."

    @property
    def _has_control(self) -> bool:
        return self.control is not None and self.control in self._all_scores.columns

    @property
    def _test(self) -> str | None:
        """It follows from the numbers of streams and methods alone, never from the scores."""
        streams, methods = self._all_scores.shape
        if self._has_control:
            is_enough = streams >= significance.streams_needed(1)
            return "Wilcoxon's test with Hochberg's correction" if is_enough else None
        if methods > 1 and streams >= significance.streams_needed(methods * (methods - 1) // 2):
            return "Wilcoxon's test with Holm's correction"
        return "Nemenyi's test" if methods > 2 and streams >= FEWEST_STREAMS_FOR_NEMENYI else None


def _listed(names: list[str]) -> str:
    if len(names) > NAMES_LISTED:
        return f"{', '.join(names[: NAMES_LISTED - 1])} and {len(names) - NAMES_LISTED + 1} more"
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
