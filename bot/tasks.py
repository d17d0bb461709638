"""Runs work in a thread or in background tasks, and stops those tasks reliably."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar, TypeVarTuple

from bot.timings import Timings

T = TypeVar("T")
Inputs = TypeVarTuple("Inputs")

_THREADS = ThreadPoolExecutor(2, "oddboard")
_CANCEL_AGAIN = Timings().cancel_again


log = logging.getLogger(__name__)


async def off_loop(work: Callable[[*Inputs], T], *inputs: *Inputs) -> T:
    """Run rules or drawing in a thread. Moves need these threads, so longer work goes to `CostlyWork`.

    Never await it inside a transaction, where every other change would have to wait too.
    """
    return await asyncio.get_running_loop().run_in_executor(_THREADS, work, *inputs)


async def stop(tasks: Iterable[asyncio.Task[Any]], cancel_again: float = _CANCEL_AGAIN) -> None:
    """Cancel tasks, and wait until they have ended.

    One cancellation is not enough. A library can swallow it, as discord.py does at the moment of connecting,
    and an error in cleaning up can take its place and be retried.
    """
    stopping = left = set(tasks)
    while left:
        for task in left:
            task.cancel()
        _, left = await asyncio.wait(left, timeout=cancel_again)
    await asyncio.gather(*stopping, return_exceptions=True)


async def shielded(task: asyncio.Task[T]) -> T:
    """Wait for a task that goes on if the waiter is cancelled. If it fails after that, nothing is logged."""
    task.add_done_callback(lambda done: done.cancelled() or done.exception())
    await asyncio.wait([task])
    return task.result()


class Tasks:
    """A group of background tasks that can be awaited and stopped together. Their failures are logged."""

    def __init__(self, cancel_again: float = _CANCEL_AGAIN) -> None:
        self._cancel_again = cancel_again
        self._running: set[asyncio.Task[None]] = set()
        self._closed = False

    def __len__(self) -> int:
        """How many are still running. A task that has just ended stays in the set for one more loop turn."""
        return sum(not task.done() for task in self._running)

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        if self._closed:
            work.close()
            return
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._finished)

    async def idle(self) -> None:
        while self._running:
            await asyncio.wait(self._running)

    async def close(self) -> None:
        self._closed = True
        await stop(self._running, self._cancel_again)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("A background task failed: %s", error, exc_info=error)
