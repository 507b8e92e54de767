"""The checks that every strategy and learner must pass, ours and users' alike."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Unpack

import numpy as np
import pandas as pd

from pyaclmoa.evaluation.running import evaluate
from pyaclmoa.live import ActiveLearner
from pyaclmoa.methods import Learner, Method, Strategy
from pyaclmoa.streams import ReadOptions, read_labelled

ROWS, WARMUP, ROUND, BUDGET = 700, 100, 150, 0.1


class _DoesNotApplyError(Exception):
    pass


@dataclass(frozen=True)
class Trial:
    """A method on some labelled rows, whose class is last."""

    method: Method
    frame: pd.DataFrame

    def rows(self, frame: pd.DataFrame | None = None, **options: Any) -> pd.DataFrame:
        """Each scored row's prediction, probabilities and whether it was asked for."""
        settings: Any = {"budget": BUDGET, "warmup": WARMUP, "keep_rows": True} | options
        stream = self.frame if frame is None else frame
        result = evaluate(stream, self.method.strategy, self.method.learner, **settings)
        return result.rows.drop(columns="label")

    @cached_property
    def usual(self) -> pd.DataFrame:
        return self.rows()

    def require_ours(self) -> None:
        if not self.method.strategy.is_ours:
            raise _DoesNotApplyError("it keeps its own budget")


def the_same_seed_gives_the_same_run(trial: Trial) -> None:
    _require_same(
        trial.usual,
        trial.rows(),
        "a second run differs: draw from the argument `rng`, and keep no state outside the method",
    )


def unasked_labels_change_nothing(trial: Trial) -> None:
    unasked = trial.usual.index[~trial.usual["queried"]]
    lies = trial.frame.copy()
    lies.iloc[unasked, -1] = np.random.default_rng(0).permutation(lies.iloc[unasked, -1])
    _require_same(trial.usual, trial.rows(lies), "labels that were not asked for changed the run")


def later_rows_change_no_prediction(trial: Trial) -> None:
    middle = (WARMUP + len(trial.frame)) // 2 + 1
    other = pd.concat([trial.frame[:middle], trial.frame[middle:][::-1]])
    first, second = (rows.loc[: middle - 1] for rows in (trial.usual, trial.rows(other)))
    _require_same(first, second, "a prediction depends on rows that come after it", choices=False)


def it_learns(trial: Trial) -> None:
    labels = trial.frame.iloc[WARMUP:, -1].astype(object).to_numpy()
    if (trial.usual["prediction"] == labels).mean() <= 1 / len(set(labels)):
        raise AssertionError("it predicts no better than a guess")


def it_starts_with_no_labels(trial: Trial) -> None:
    if trial.method.strategy.counts_clusters:
        raise _DoesNotApplyError("it reads the warm-up")
    probabilities = trial.rows(warmup=0, budget=0.3).filter(like="probability_")
    if not np.allclose(probabilities.sum(axis=1), 1):
        raise AssertionError("its probabilities do not sum to 1")


def it_keeps_the_budget(trial: Trial) -> None:
    trial.require_ours()
    spent = trial.usual["queried"].to_numpy().cumsum()
    if spent[-1] == len(spent):
        raise _DoesNotApplyError("it asks for every row")
    if not 0 < spent[-1] <= BUDGET * len(spent):
        raise AssertionError(f"it asked for {spent[-1]} of {len(spent)} rows at budget {BUDGET}")


def late_labels_are_not_used_early(trial: Trial) -> None:
    if not trial.method.strategy.takes_late_labels:
        raise _DoesNotApplyError("it needs each label in hand")
    lies = trial.frame.copy()
    lies.iloc[WARMUP:, -1] = np.random.default_rng(0).permutation(lies.iloc[WARMUP:, -1])
    first, second = (trial.rows(frame, round_size=ROUND)[:ROUND] for frame in (None, lies))
    _require_same(first, second, "the first round depends on its own labels", choices=False)


def a_live_project_gives_the_same_run(trial: Trial) -> None:
    trial.require_ours()
    method, X, y = trial.method, trial.frame.iloc[:, :-1], trial.frame.iloc[:, -1]
    steps, classes = [], y.cat.categories.tolist()
    options: Any = {"budget": BUDGET, "warmup": WARMUP, "classes": classes}
    with ActiveLearner(None, method.strategy, method.learner, **options) as live:
        for start in (0, *range(WARMUP, len(X), ROUND)):
            steps.append(live.observe(X[start : start + (ROUND if start else WARMUP)]))
            live.teach(y[steps[-1].requests.index].to_dict())
    predictions = pd.concat([step.predictions for step in steps[1:]])
    expected = trial.rows(round_size=ROUND)["prediction"].astype(object)
    if predictions.tolist() != expected.tolist():
        raise AssertionError("`ActiveLearner` predicts otherwise than `evaluate` promises")


CHECKS: tuple[Callable[[Trial], None], ...] = (
    the_same_seed_gives_the_same_run,
    unasked_labels_change_nothing,
    later_rows_change_no_prediction,
    it_learns,
    it_starts_with_no_labels,
    it_keeps_the_budget,
    late_labels_are_not_used_early,
    a_live_project_gives_the_same_run,
)


def check_method(
    strategy: Strategy = "paced",
    learner: Learner = "rolling",
    stream: object = "demo",
    **reading: Unpack[ReadOptions],
) -> dict[str, str]:
    """Run the checks that our own methods pass, on a stream's first 700 rows.

    Returns each check's outcome: "passed", or why it does not apply. Any that fail raise one
    AssertionError. Give a `stream` of your own if the method needs certain columns.

    >>> check_method(lambda rows, probabilities: -probabilities.max(axis=1))["it learns"]
    'passed'
    """
    frame = read_labelled(stream, **({"limit": ROWS} | reading)).to_frame()
    frame = frame[frame.iloc[:, -1].notna()].reset_index(drop=True)
    trial = Trial(Method.of(strategy, learner, BUDGET, 1, WARMUP), frame)
    outcomes, failures = {}, []
    for check in CHECKS:
        name = check.__name__.replace("_", " ")
        try:
            with warnings.catch_warnings(action="ignore"):
                check(trial)
            outcomes[name] = "passed"
        except _DoesNotApplyError as reason:
            outcomes[name] = f"does not apply, as {reason}"
        except AssertionError as failure:
            failures.append(f"'{name}' failed: {failure}.")
    if failures:
        raise AssertionError("\n".join(failures))
    return outcomes


def _require_same(
    first: pd.DataFrame, second: pd.DataFrame, message: str, choices: bool = True
) -> None:
    """A batch's choices may depend on the rest of that batch, so some checks leave them out."""
    numbers = first.columns.drop(["prediction"] if choices else ["prediction", "queried"])
    # Some libraries' last digits depend on how many rows they predict at once.
    is_close = np.allclose(first[numbers].astype(float), second[numbers].astype(float), atol=1e-6)
    if not is_close:
        raise AssertionError(message)
