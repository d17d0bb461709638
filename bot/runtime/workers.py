"""Worker processes for what can take seconds, such as a crosstable or an animation.

A busy thread would hold the GIL and so slow every move. A person's jobs run one after another, so people
take turns. Results are cached by the job's inputs.
"""

import asyncio
import hashlib
import multiprocessing
import os
import pickle
import signal
import threading
from collections import Counter
from collections.abc import AsyncIterator, Callable, Hashable
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from multiprocessing.connection import Connection
from typing import TypeVar, TypeVarTuple, cast

from cachetools import LRUCache

from rules import Refusal

T = TypeVar("T")
Inputs = TypeVarTuple("Inputs")

WORKERS = 2
"""Two, so that one person's job leaves a worker free."""
NICENESS = 10
IDLE_SECONDS = 300
MAX_WAITING = 20
CACHE_BYTES = 24 * 2**20


class PersonLocks:
    """A lock for each person, so that their requests run one at a time and in order."""

    def __init__(self, most_waiting: int | None = None) -> None:
        self._most_waiting = most_waiting
        self._locks: dict[Hashable, asyncio.Lock] = {}
        self._waiting: Counter[Hashable] = Counter()

    @asynccontextmanager
    async def of(self, who: Hashable) -> AsyncIterator[None]:
        if self._waiting[who] == self._most_waiting:
            raise Refusal(
                f"I am still working on {self._most_waiting} requests of yours. Wait for those first."
            )
        self._waiting[who] += 1
        try:
            async with self._locks.setdefault(who, asyncio.Lock()):
                yield
        finally:
            self._waiting[who] -= 1
            if not self._waiting[who]:
                del self._waiting[who], self._locks[who]


class CostlyWork:
    def __init__(self, *, in_process: bool) -> None:
        """`in_process` uses a thread instead, which is enough for the terminal, where nobody else waits."""
        self.locks = PersonLocks(MAX_WAITING)
        self._in_process = in_process
        self._results: LRUCache[bytes, bytes] = LRUCache(CACHE_BYTES, getsizeof=len)
        self._slots = asyncio.Semaphore(WORKERS)
        self._running = 0
        self._workers: Executor | None = None
        self._exit_pipe: tuple[Connection, ...] = ()
        self._idle: asyncio.TimerHandle | None = None

    async def run(self, work: Callable[[*Inputs], T], *arguments: *Inputs) -> T:
        """Run `work`, which must be a module-level function whose result depends only on its arguments."""
        job = pickle.dumps((work, arguments))
        key = hashlib.sha256(job).digest()
        if (result := self._results.get(key)) is None:
            async with self._slots:
                result = self._results.get(key) or await self._do(job)
            if len(result) <= CACHE_BYTES:
                self._results[key] = result
        return cast(T, pickle.loads(result))

    def clear_cache(self) -> None:
        self._results.clear()

    def close(self) -> None:
        """End the workers, also in the middle of a job. The next job starts new ones."""
        if self._idle:
            self._idle.cancel()
        if self._workers:
            self._workers.shutdown(wait=False, cancel_futures=True)
        for end in self._exit_pipe:
            end.close()
        self._workers, self._exit_pipe = None, ()

    async def _do(self, job: bytes) -> bytes:
        loop = asyncio.get_running_loop()
        if self._idle:
            self._idle.cancel()
        workers = self._workers = self._workers or self._start()
        self._running += 1
        try:
            return await loop.run_in_executor(workers, _perform, job)
        except BrokenExecutor:
            if workers is self._workers:
                self.close()
            raise Refusal("My work on that was stopped, perhaps for lack of memory. Try again.") from None
        finally:
            self._running -= 1
            if self._workers and not self._running:
                self._idle = loop.call_later(IDLE_SECONDS, self.close)

    def _start(self) -> Executor:
        if self._in_process:
            return ThreadPoolExecutor(1, "oddboard-costly")
        self._exit_pipe = theirs, _ = multiprocessing.Pipe(duplex=False)
        return ProcessPoolExecutor(WORKERS, multiprocessing.get_context("spawn"), _prepare_worker, (theirs,))


def _prepare_worker(exit_pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the bot to handle.
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    threading.Thread(target=_exit_when_closed, args=(exit_pipe,), daemon=True).start()


def _exit_when_closed(exit_pipe: Connection) -> None:
    """End this worker when the bot ends. The pipe closes even if the bot is killed with SIGKILL."""
    with suppress(EOFError, OSError):
        exit_pipe.recv_bytes()
    os._exit(0)


def _perform(job: bytes) -> bytes:
    work, arguments = pickle.loads(job)
    return pickle.dumps(work(*arguments))
