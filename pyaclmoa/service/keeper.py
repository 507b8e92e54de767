"""Keeps the model ready, without making labellers or a pipeline wait while it is rebuilt."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Concatenate

from pyaclmoa.service.handle import Handle, Shared

# Up to here a rebuild is quick, so calls wait for it and a correction holds at once.
FEW_LABELS = 2000
# A large team undoes something every few seconds, so rebuilds may take only this share of the time.
REBUILDING_SHARE = 0.2
POLL_SECONDS = 1


class Keeper:
    """After a correction the model goes on serving, until a spare has learnt every label anew."""

    def __init__(self, shared: Shared, options: dict[str, Any]) -> None:
        self._serving = Handle(shared, **options)
        self._spare = Handle(
            shared, **{name: options.get(name) for name in ("learner", "strategy")}
        )

    async def run[**P, T](
        self, work: Callable[Concatenate[Handle, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        def when_ready(handle: Handle) -> T:
            _catch_up(handle, may_lag=True)
            return work(handle, *args, **kwargs)

        return await self._serving.run(when_ready)

    async def tend(self) -> None:
        """Runs as long as the server does."""
        await self._serving.run(_catch_up, may_lag=True)
        while True:
            start = time.monotonic()
            with suppress(OSError):  # The callers hear of a store in trouble.
                if await self._spare.run(self._is_needed):
                    await self._spare.run(_catch_up, may_lag=False)
                    self._serving, self._spare = self._spare, self._serving
            spent = time.monotonic() - start
            await asyncio.sleep(max(POLL_SECONDS, spent / REBUILDING_SHARE - spent))

    def close(self) -> None:
        self._serving.close()
        self._spare.close()

    def _is_needed(self, spare: Handle) -> bool:
        with spare.call(write=False) as project:
            progress = project.progress
        is_outdated = self._serving.model.corrections not in (None, progress.corrections)
        return is_outdated and progress.labels > FEW_LABELS


def _catch_up(handle: Handle, may_lag: bool) -> None:
    """Learn outside any transaction. If that fails, the call that needs the model will say why."""
    with suppress(Exception), handle.glance() as project:
        handle.model.overlooks_corrections = may_lag and project.progress.labels > FEW_LABELS
        if project.progress.labels:
            handle.model.catch_up()
