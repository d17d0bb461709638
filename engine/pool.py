"""The computer thinks in a few worker processes, so that the event loop never waits for it."""

import asyncio
import json
import logging
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from engine.levels import MOST_SECONDS
from engine.scores import Thought
from rules import Color, Illegal

log = logging.getLogger(__name__)

GRACE_SECONDS = 10.0
"""What a worker may take beyond its thinking time, starting included, before it counts as stuck."""
ATTEMPTS = 3
PACKAGES = Path(__file__).resolve().parent.parent
"""Workers start here, so that they run this very code wherever the bot was started."""
WORKER = (sys.executable, "-m", "engine.worker")


class Busy(Exception):
    """The computer cannot take the job now. Ask again later."""


class Failed(Busy):
    """Every worker that was given the job died or hung."""


class Pool:
    """At most `workers` jobs run at once, in order of arrival, and at most `queue` more wait.

    Workers start when they are needed. Cancelling a call ends the work on it.
    What the rules refuse, such as a finished game, raises `Illegal`.
    """

    def __init__(self, workers: int, queue: int, grace: float = GRACE_SECONDS) -> None:
        self._capacity = workers + queue
        self._grace = grace
        self._places = asyncio.Semaphore(workers)
        self._jobs = 0
        self._living: set[Process] = set()
        self._idle: list[Process] = []
        self._closed = False

    @property
    def pids(self) -> set[int]:
        """The workers' process ids."""
        return {worker.pid for worker in self._living if worker.returncode is None}

    async def think(
        self,
        variant_id: str,
        fen: str,
        level: int,
        seed: int,
        seen: Sequence[str] = (),
        seconds: float | None = None,
    ) -> Thought:
        """See `engine.choose`."""
        job = ("move", variant_id, fen, {"level": level, "seed": seed, "seen": [*seen], "seconds": seconds})
        return Thought(*await self._run(job, seconds or MOST_SECONDS))

    async def accepts_draw(
        self, variant_id: str, fen: str, color: Color, level: int, seed: int, seen: Sequence[str] = ()
    ) -> bool:
        """Whether the computer, playing `color`, agrees to a draw. It may be either side's turn."""
        job = ("draw", variant_id, fen, {"color": color, "level": level, "seed": seed, "seen": [*seen]})
        return bool(await self._run(job, MOST_SECONDS))

    async def close(self) -> None:
        """End every worker. Calls that are under way, and later ones, raise `Busy`."""
        self._closed = True
        self._idle.clear()
        await asyncio.gather(*map(self._end, self._living))

    async def _run(self, job: tuple[str, str, str, dict[str, object]], seconds: float) -> Any:
        """`job` holds the arguments of the worker's `_answer`."""
        if self._jobs >= self._capacity:
            raise Busy("The computer has too many games to think about.")
        self._jobs += 1
        try:
            async with self._places:
                reply = await self._with_retries(json.dumps(job).encode() + b"\n", seconds + self._grace)
        finally:
            self._jobs -= 1
        if "refusal" in reply:
            raise Illegal(reply["refusal"])
        return reply["answer"]

    async def _with_retries(self, job: bytes, seconds: float) -> Any:
        for _ in range(ATTEMPTS):
            try:
                return await self._attempt(job, seconds)
            except (OSError, EOFError, json.JSONDecodeError) as fault:
                self._require_open()
                log.warning("A worker was lost: %r", fault)
        raise Failed(f"The computer's worker was lost {ATTEMPTS} times running.")

    async def _attempt(self, job: bytes, seconds: float) -> Any:
        self._require_open()
        worker = await self._free_worker()
        assert worker.stdin and worker.stdout
        try:
            self._require_open()
            async with asyncio.timeout(seconds):
                worker.stdin.write(job)
                await worker.stdin.drain()
                reply = json.loads(await worker.stdout.readuntil())
        except BaseException:
            # Whatever this worker said later would be taken for the answer to another job.
            await self._end(worker)
            raise
        self._idle.append(worker)
        return reply

    async def _free_worker(self) -> Process:
        while self._idle:
            worker = self._idle.pop()
            if worker.returncode is None:
                return worker
            self._living.discard(worker)
        # In a session of its own a worker is spared the terminal's Ctrl-C, which is for the bot to handle.
        worker = await asyncio.create_subprocess_exec(
            *WORKER, stdin=PIPE, stdout=PIPE, cwd=PACKAGES, start_new_session=True
        )
        self._living.add(worker)
        return worker

    async def _end(self, worker: Process) -> None:
        with suppress(ProcessLookupError):
            worker.kill()
        await worker.wait()
        self._living.discard(worker)

    def _require_open(self) -> None:
        if self._closed:
            raise Busy("The computer has been shut down.")
