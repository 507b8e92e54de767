"""`ActiveLearner`: each call is one transaction on the project's store."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn, Self, Unpack

import pandas as pd

from pyaclmoa.checks import require_whole
from pyaclmoa.live import answers as sheets
from pyaclmoa.live import asking, columns, configuring, free_labels, teaching
from pyaclmoa.live.frames import history_frame, labels_frame, probabilities_frame, rows_frame
from pyaclmoa.live.model import Model
from pyaclmoa.live.options import Options
from pyaclmoa.live.project import Project
from pyaclmoa.live.reports import Predictions, Status, Step, Taught, prediction_table
from pyaclmoa.live.source import Source
from pyaclmoa.live.store import Store
from pyaclmoa.live.store.records import Answer
from pyaclmoa.live.vocabulary import plain
from pyaclmoa.methods import Learner, Strategy
from pyaclmoa.streams import Block, ReadOptions
from pyaclmoa.streams.columns.schema import Role
from pyaclmoa.text import Embed

_OPTIONS = (
    "strategy learner budget warmup seed max_labels expire_after id find balanced quota embed"
)


class ActiveLearner:
    """Predicts a live stream, asks for the labels worth paying for, and learns them when they come.

    Every call is all or nothing, and durable when it returns. An option left out keeps its stored
    value, and one that is given holds from the next row on. Once rows have been seen, `warmup`,
    `seed` and `id` cannot change.

    Args:
        path: The SQLite file, created if need be. With none, the project lives in memory.
        strategy: `paced` (the default), `aclstream`, `batch-random` or `full`, their objects, or a
            function as for `evaluate`. A function is never stored: give it each time.
        learner: As for `evaluate`; `rolling` by default. A Python learner is never stored either.
        budget: The largest fraction of the rows after the warm-up to ask for; 0.1 by default.
        warmup: The first rows, which are all asked for; 500 by default, less any given to `learn`.
        seed: Seeds the strategy and the learner; 1 by default.
        max_labels: The most requests ever, the warm-up's included.
        expire_after: The rows after which an unanswered request leaves `pending`.
        id: A column of unique keys. A row whose key was seen before is never asked for again.
        classes: The classes that may be taught. Giving more later adds them.
        find: A class to find and rank well, in place of accuracy as the goal.
        balanced: Aim at balanced accuracy instead. False goes back to accuracy from either goal.
        quota: Ask for the best so many rows of each call, in place of the budget and the warm-up,
            until a `budget` is given again.
        embed: As for `evaluate`. The kept rows' embeddings are stored with them.

    >>> learner = ActiveLearner(warmup=2)
    >>> learner.observe([{"links": 0}, {"links": 7}]).requests.index.tolist()
    [0, 1]
    >>> learner.teach({0: "ham", 1: "spam"}).new
    2
    >>> learner.predict({"links": 9}).tolist()
    ['spam']
    """

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        strategy: Strategy | None = None,
        learner: Learner | None = None,
        budget: float | None = None,
        *,
        warmup: int | None = None,
        seed: int | None = None,
        max_labels: int | None = None,
        expire_after: int | None = None,
        id: str | None = None,
        classes: Iterable[Any] = (),
        find: Any = None,
        balanced: bool | None = None,
        quota: int | None = None,
        embed: Embed = None,
    ) -> None:
        arguments = locals()
        given = {name: arguments[name] for name in _OPTIONS.split() if arguments[name] is not None}
        checked = Options().updated(given, started=False)
        specs = {"strategy": checked.method.strategy, "learner": checked.method.learner}
        given |= {name: spec for name, spec in specs.items() if name in given}
        if learner is not None:
            checked.method.learner.check()
        declared = [name for name in map(plain, _several(classes)) if name is not None]
        self._store = self._open(None if path is None else Path(path).expanduser())
        self._project = Project(self._store)
        self._model = Model(self._project, specs.values())
        try:
            self._configure(given, declared)
        except BaseException:
            self.close()
            raise

    def observe(
        self,
        rows: Any,
        *,
        quota: int | None = None,
        probabilities: Any = None,
        **reading: Unpack[ReadOptions],
    ) -> Step:
        """Predict the stream's next rows, and choose those to label.

        The rows are a DataFrame, a dict, a list of dicts, or anything that `read` takes. A file
        that was observed before is only predicted, and its pending requests are given again.
        With a `quota`, this call asks for just so many of its rows, the best first.

        `probabilities` has a column for each class, from a model that lives elsewhere. The rows
        are then chosen for that model, with no warm-up, and `status` estimates its accuracy.
        """
        source = Source(rows, reading)
        with self._call(write=True) as project:
            usual = project.options.method.goal.quota
            quota = usual if quota is None else require_whole("quota", quota)
            return asking.observe(project, self._model, source, quota, probabilities)

    def flush(self) -> Step:
        """Decide now on a part-filled batch."""
        with self._call(write=True) as project:
            return asking.flush(project, self._model)

    def teach(
        self,
        answers: Any,
        *,
        by: str | None = None,
        add_classes: bool = False,
        **reading: Unpack[ReadOptions],
    ) -> Taught:
        """Learn the labels of requests, or correct earlier ones. Blank labels stay pending.

        Args:
            answers: A dict or Series from request id to label, or a table or file with `label`
                and either `request_id` or the key column. Any other columns of the project's
                that it has must match the rows.
            by: The labeller's name, for `history`.
            add_classes: Take labels that are not among the declared `classes`.
            **reading: The options of `read`, for a file.
        """
        with self._project.glance():  # A long file must keep no other writer waiting.
            sheet = sheets.read_sheet(self._project, answers, reading)
        with self._call(write=True) as project:
            pairs = sheets.rows_answered(project, sheet)
            return teaching.teach(project, pairs, _name(by), add_classes)

    def learn(
        self,
        X: Any,
        y: Any = ...,
        *,
        by: str | None = None,
        add_classes: bool = False,
        **reading: Unpack[ReadOptions],
    ) -> Taught:
        """Learn rows whose labels you already have, outside the budget.

        With no `y`, the labels are the column `target`, or `label`, or else the last. A row whose
        key is pending closes that request.
        """
        source = Source(X, reading)
        with self._call(write=True) as project:
            pairs = free_labels.labelled_rows(project, source, y)
            return teaching.teach(project, pairs, _name(by), add_classes)

    def cancel(self, ids: int | Iterable[int]) -> None:
        """Take back unanswered requests, and refund them."""
        unique = dict.fromkeys(map(sheets.request_id, _several(ids)))
        with self._call(write=True) as project:
            asking.cancel(project, list(unique))

    def withdraw(
        self, ids: int | Iterable[int] = (), *, keys: Any = (), by: str | None = None
    ) -> int:
        """Take back labels, by request id or by key, and return how many there were.

        Their requests are pending again, and `history` keeps the answers.
        """
        with self._call(write=True) as project:
            rows = sheets.rows_called(project, _several(ids), _several(keys))
            return teaching.withdraw(project, rows, _name(by))

    def respell(self, old: Any, new: Any, *, by: str | None = None) -> int:
        """Rename a class, or merge it into another. Returns the number of its labels."""
        if plain(new) is None:
            raise ValueError(f"The new spelling is {new!r}: give a class, or use `withdraw`.")
        with self._call(write=True) as project:
            return teaching.respell(project, plain(old), plain(new), _name(by))

    def change_columns(
        self,
        *,
        add: Any = (),
        show: Any = (),
        drop: Any = (),
        rename: Mapping[Any, Any] | None = None,
    ) -> None:
        """Rename columns, then learn from those in `add`, only `show` some, and `drop` others.

        Every label is kept. Rows from before a column was added have no value in it.
        """
        asked: dict[Role, Any] = {"learnt": add, "shown": show, "ignored": drop}
        roles = [(str(name), role) for role, names in asked.items() for name in _several(names)]
        renames = {str(old): str(new) for old, new in (rename or {}).items()}
        with self._call(write=True) as project:
            columns.change(project, renames, roles)

    def predict(self, rows: Any, **reading: Unpack[ReadOptions]) -> "pd.Series[Any]":
        """Each row's likeliest class, missing before any label. Changes nothing."""
        source = Source(rows, reading)
        with self._store.held():
            opinions, index = self._opinions(source)
            return Predictions(self._project, [opinions[:, -1]], index).series()

    def predict_table(self, rows: Any, **reading: Unpack[ReadOptions]) -> pd.DataFrame:
        """Each row's `prediction`, and the `probability` of that class. Changes nothing."""
        source = Source(rows, reading)
        with self._store.held():
            return prediction_table(self._project, *self._opinions(source))

    def predict_proba(self, rows: Any, **reading: Unpack[ReadOptions]) -> pd.DataFrame:
        """Each row's probabilities, with a column for each known class. Changes nothing."""
        source = Source(rows, reading)
        with self._store.held():
            return probabilities_frame(self._project, *self._opinions(source))

    @property
    def pending(self) -> pd.DataFrame:
        """The requests that await a label, indexed by id."""
        return self._unanswered(expired=False)

    @property
    def expired(self) -> pd.DataFrame:
        """The requests that have waited too long. They can still be taught, or cancelled."""
        return self._unanswered(expired=True)

    @property
    def labels(self) -> pd.DataFrame:
        """Every labelled row in teaching order. Those given to `learn` have no request id."""
        with self._call(write=False) as project:
            return labels_frame(project)

    @property
    def history(self) -> pd.DataFrame:
        """Every answer ever given, with its labeller (`by`), `time`, `round` and `action`."""
        with self._call(write=False) as project:
            return history_frame(project, project.tables.select(Answer, "ORDER BY position"))

    @property
    def disagreements(self) -> pd.DataFrame:
        """The history of the rows on which two labellers' latest answers differ."""
        with self._call(write=False) as project:
            return history_frame(project, teaching.disputed_answers(project))

    @property
    def columns(self) -> pd.DataFrame:
        """Each column's `role` and `kind`, indexed by its name."""
        with self._call(write=False) as project:
            rows = [(field.name, field.role, field.kind) for field in project.schema.fields]
        return pd.DataFrame(rows, columns=["column", "role", "kind"]).set_index("column")

    def status(self) -> Status:
        with self._call(write=False) as project:
            return Status.of(project, self._model)

    def backup(self, path: str | os.PathLike[str]) -> None:
        """Write a whole copy of the store, also while it is in use or after a kill."""
        self._store.backup(Path(path).expanduser())

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "An ActiveLearner cannot be pickled or copied, as its store is all that it has: open "
            "ActiveLearner(path) where it is needed, or copy the store with backup(path)."
        )

    def _open(self, path: Path | None) -> Store:
        return Store(path)

    def _configure(self, given: dict[str, Any], declared: list[Any]) -> None:
        """Opening with the stored options must not write, so that a read-only store opens."""
        if not self._store.is_empty():
            with self._call(write=False) as project:
                if not configuring.would_change(project, given, declared):
                    return
        with self._call(write=True) as project:
            configuring.configure(project, given, declared)

    def _unanswered(self, expired: bool) -> pd.DataFrame:
        with self._call(write=False) as project:
            return rows_frame(project.schema.fields, project.rows(project.unanswered(expired)))

    def _opinions(self, source: Source) -> tuple[Block, Any]:
        self._catch_up()
        return asking.predict(self._project, self._model, source)

    def _catch_up(self) -> None:
        """It ends its transaction, so that predicting a long file keeps no writer waiting."""
        with self._call(write=False) as project:
            if project.progress.labels:
                self._model.catch_up()

    @contextmanager
    def _call(self, write: bool) -> Iterator[Project]:
        with self._project.call(write):
            yield self._project
            notes = self._project.notes
        for note in notes:
            warnings.warn(note, stacklevel=4)


def _several(values: Any) -> list[Any]:
    return (
        list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    )


def _name(labeller: str | None) -> str | None:
    return None if labeller is None else str(labeller).strip() or None
