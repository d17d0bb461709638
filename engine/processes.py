"""Starting worker processes, keeping the idle ones for a while, and ending them."""

import asyncio
import json
import logging
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress
from pathlib import Path
from typing import Any

from engine.cache import compiling_notice, is_compiled
from engine.worker import COMPILING

log = logging.getLogger(__name__)

PACKAGES = Path(__file__).resolve().parent.parent
"""Workers start here, so that they run this very code wherever the bot was started."""
WORKER = (sys.executable, "-m", "engine.worker")
START_SECONDS = 60.0
COMPILE_SECONDS = 1800.0
"""Beyond these a worker counts as stuck. They allow for a small and busy machine."""
LONGEST_LINE = 2**20


def send(worker: Process, value: object) -> None:
    assert worker.stdin
    worker.stdin.write(json.dumps(value).encode() + b"\n")


async def receive(worker: Process, seconds: float) -> Any:
    assert worker.stdout
    async with asyncio.timeout(seconds):
        return json.loads(await worker.stdout.readuntil())


class WorkerProcesses:
    def __init__(self, idle_seconds: float) -> None:
        self.compiling = asyncio.Event()
        """Set while a worker compiles the engine."""
        self._idle_seconds = idle_seconds
        self._starting = asyncio.Lock()
        self._living: set[Process] = set()
        self._idle: dict[Process, asyncio.TimerHandle] = {}
        self._closed = False

    @property
    def pids(self) -> set[int]:
        return {worker.pid for worker in self._living if worker.returncode is None}

    async def take(self) -> Process:
        """A worker that is ready for a job. They start one at a time, so that only one compiles."""
        if worker := self._take_idle():
            return worker
        async with self._starting:
            return self._take_idle() or await self._start()

    def give_back(self, worker: Process) -> None:
        self._idle[worker] = asyncio.get_running_loop().call_later(self._idle_seconds, self._retire, worker)

    async def end(self, worker: Process) -> None:
        with suppress(ProcessLookupError):
            worker.kill()
        await worker.wait()
        self._living.discard(worker)

    async def close(self) -> None:
        self._closed = True
        while self._take_idle():
            pass
        await asyncio.gather(*map(self.end, self._living))

    def _take_idle(self) -> Process | None:
        """The one that worked last, so that any others stay idle and end."""
        self._living = {worker for worker in self._living if worker.returncode is None}
        while self._idle:
            worker, retirement = self._idle.popitem()
            retirement.cancel()
            if worker.returncode is None:
                return worker
        return None

    def _retire(self, worker: Process) -> None:
        if not is_compiled():
            return  # With no cache, the next worker would have to compile again.
        del self._idle[worker]
        with suppress(ProcessLookupError):
            worker.kill()

    async def _start(self, may_restart: bool = True) -> Process:
        # In a session of its own a worker is spared the terminal's Ctrl-C, which is for the bot to handle.
        worker = await asyncio.create_subprocess_exec(
            *WORKER, stdin=PIPE, stdout=PIPE, cwd=PACKAGES, start_new_session=True, limit=LONGEST_LINE
        )
        self._living.add(worker)
        try:
            if self._closed:
                raise EOFError
            if await receive(worker, START_SECONDS) != COMPILING:
                return worker
            log.warning(compiling_notice())
            self.compiling.set()
            await receive(worker, COMPILE_SECONDS)
        except BaseException:
            await self.end(worker)
            raise
        finally:
            self.compiling.clear()
        if not (may_restart and is_compiled()):
            return worker
        await self.end(worker)  # Compiling leaves it much larger than one that loads from the cache.
        return await self._start(may_restart=False)
