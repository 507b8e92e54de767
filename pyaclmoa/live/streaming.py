"""The commands' handle, whose memory does not grow with a file's length."""

import gc
from array import array
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Unpack

import pandas as pd

from pyaclmoa.live import asking
from pyaclmoa.live.frames import rows_frame
from pyaclmoa.live.learner import ActiveLearner
from pyaclmoa.live.reports import Predictions, prediction_table
from pyaclmoa.live.source import Source
from pyaclmoa.streams import Block, ReadOptions

REQUESTS_AT_ONCE = 5000


class StreamingLearner(ActiveLearner):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        gc.freeze()  # JPype sets off many full collections, which need not visit the libraries.
        super().__init__(*arguments, **options)

    def observe_file(
        self,
        file: str,
        hear: Callable[[pd.DataFrame], None] | None,
        probabilities: Any,
        **reading: Unpack[ReadOptions],
    ) -> tuple["array[int]", int]:
        """Returns the requests' ids and the count of repeats. `hear` gets the predictions."""
        source, ids = Source(file, reading), array("q")

        def pass_on(codes: Block, index: Any) -> None:
            if hear:
                found = Predictions(self._project, [codes], index, probabilities is not None)
                hear(found.series().to_frame())

        with self._call(write=True) as project:
            quota, outlet = project.options.method.goal.quota, asking.Outlet(pass_on, ids)
            step = asking.observe(project, self._model, source, quota, probabilities, outlet)
        return ids, step.repeats

    def predict_file(self, file: str, **reading: Unpack[ReadOptions]) -> Iterator[pd.DataFrame]:
        """`predict_table`, a piece at a time."""
        source = Source(file, reading)
        self._catch_up()
        for opinions, index in asking.predict_chunks(self._project, self._model, source):
            yield prediction_table(self._project, opinions, index)

    def pending_ids(self) -> list[int]:
        with self._call(write=False) as project:
            return project.unanswered(expired=False)

    def count_pending(self) -> int:
        with self._call(write=False) as project:
            return project.count_unanswered(expired=False)

    def requests(self, ids: Sequence[int]) -> Iterator[pd.DataFrame]:
        """These requests a piece at a time, and at least one piece."""
        fields = self._project.schema.fields
        for start in range(0, max(1, len(ids)), REQUESTS_AT_ONCE):
            with self._call(write=False) as project:
                rows = project.rows([*ids[start : start + REQUESTS_AT_ONCE]])
            yield rows_frame(fields, rows)
