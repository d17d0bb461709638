"""The computer thinks in a few worker processes, so that the event loop never waits for it."""

import asyncio
import json
import logging
from asyncio.subprocess import Process
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

import msgspec

from engine.cache import is_compiled
from engine.levels import MOST_SECONDS
from engine.processes import WorkerProcesses, receive, send
from engine.scores import Thought
from engine.worker import HALT
from rules import Color, Illegal

log = logging.getLogger(__name__)

GRACE_SECONDS = 10.0
"""What a worker may take beyond its thinking time before it counts as stuck."""
IDLE_SECONDS = 600.0
ATTEMPTS = 3
_LOST = (OSError, EOFError, json.JSONDecodeError)


class Priority(IntEnum):
    """The order in which jobs get a worker."""

    MOVE = 0
    """The computer's move, for which a player is waiting. It is never refused."""
    QUESTION = 1
    BACKGROUND = 2
    """It gives up its worker to any other job, and starts again afterwards."""


class Busy(Exception):
    """The computer cannot take the job now. Ask again later."""


class Failed(Busy):
    """Every worker that was given the job died or hung."""


@dataclass(eq=False)
class _PoolJob:
    priority: Priority
    request: tuple[str, str, str, Sequence[str], Mapping[str, object]]
    """The arguments of the worker's `_answer`."""
    seconds: float
    admitted: asyncio.Event = field(default_factory=asyncio.Event)
    worker: Process | None = None
    displaced: bool = False


class Pool:
    """At most `workers` jobs run at once, by priority and then in order of arrival. Of each priority but that
    of moves, at most `queue` more wait.

    Workers start when they are needed, and end when long idle. Cancelling a call ends the work on it.
    What the rules refuse, such as a finished game, raises `Illegal`.
    """

    def __init__(
        self, workers: int, queue: int, grace: float = GRACE_SECONDS, idle: float = IDLE_SECONDS
    ) -> None:
        self._workers = workers
        self._capacity = workers + queue
        self._grace = grace
        self._jobs: list[_PoolJob] = []
        self._processes = WorkerProcesses(idle)
        self._closed = False

    @property
    def pids(self) -> set[int]:
        """The workers' process ids."""
        return self._processes.pids

    @property
    def compiling(self) -> asyncio.Event:
        """Set while the engine is being compiled, which every job has to wait for."""
        return self._processes.compiling

    async def prepare(self) -> None:
        """Compile the engine now if that has not been done, so that perhaps nobody has to wait for it."""
        if not await asyncio.to_thread(is_compiled):
            try:
                self._processes.give_back(await self._processes.take())
            except _LOST as fault:
                log.warning("The computer player could not be compiled in advance: %r", fault)

    async def think(
        self,
        variant_id: str,
        fen: str,
        level: int,
        seed: int,
        seen: Sequence[str] = (),
        priority: Priority = Priority.MOVE,
        seconds: float | None = None,
    ) -> Thought:
        """See `player.choose`. `seen` holds FENs."""
        request = ("move", variant_id, fen, seen, {"level": level, "seed": seed, "seconds": seconds})
        return msgspec.convert(await self._run(_PoolJob(priority, request, seconds or MOST_SECONDS)), Thought)

    async def analyse(
        self,
        variant_id: str,
        fen: str,
        nodes: int,
        seconds: float,
        lines: int = 1,
        priority: Priority = Priority.BACKGROUND,
    ) -> Thought:
        """The best lines, with no errors on purpose. See `analysis.analyse`."""
        request = ("analysis", variant_id, fen, (), {"nodes": nodes, "seconds": seconds, "lines": lines})
        return msgspec.convert(await self._run(_PoolJob(priority, request, lines * seconds)), Thought)

    async def accepts_draw(
        self, variant_id: str, fen: str, color: Color, level: int, seed: int, seen: Sequence[str] = ()
    ) -> bool:
        """Whether the computer, playing `color`, agrees to a draw. It may be either side's turn."""
        request = ("draw", variant_id, fen, seen, {"color": color, "level": level, "seed": seed})
        return bool(await self._run(_PoolJob(Priority.QUESTION, request, MOST_SECONDS)))

    async def close(self) -> None:
        """End every worker. Calls that are under way, and later ones, raise `Busy`."""
        self._closed = True
        await self._processes.close()

    async def _run(self, job: _PoolJob) -> Any:
        alike = sum(other.priority is job.priority for other in self._jobs)
        if job.priority is not Priority.MOVE and alike >= self._capacity:
            raise Busy("The computer has too many games to think about.")
        self._jobs.append(job)
        try:
            while True:
                self._schedule()
                await job.admitted.wait()
                reply = await self._with_retries(job)
                if not job.displaced:
                    break
                job.displaced = False
                job.admitted.clear()
        finally:
            self._jobs.remove(job)
            self._schedule()
        if "refusal" in reply:
            raise Illegal(reply["refusal"])
        return reply["answer"]

    def _schedule(self) -> None:
        """Admit the jobs whose turn it is, and halt background jobs that keep others waiting."""
        running = [job for job in self._jobs if job.admitted.is_set()]
        waiting = sorted(
            (job for job in self._jobs if not job.admitted.is_set()), key=lambda job: job.priority
        )
        free = self._workers - len(running)
        for job in waiting[:free]:
            job.admitted.set()
        urgent = sum(job.priority is not Priority.BACKGROUND for job in waiting[free:])
        background = [job for job in reversed(running) if job.priority is Priority.BACKGROUND]
        for job in sorted(background, key=lambda job: not job.displaced)[:urgent]:
            if job.worker and not job.displaced:
                send(job.worker, HALT)
            job.displaced = True

    async def _with_retries(self, job: _PoolJob) -> Any:
        for _ in range(ATTEMPTS):
            self._require_open()
            try:
                return await self._attempt(job)
            except _LOST as fault:
                self._require_open()
                log.warning("A worker was lost: %r", fault)
        raise Failed(f"The computer's worker was lost {ATTEMPTS} times running.")

    async def _attempt(self, job: _PoolJob) -> Any:
        worker, reply = await self._processes.take(), None
        if not job.displaced:
            try:
                job.worker = worker
                send(worker, job.request)
                reply = await receive(worker, job.seconds + self._grace)
            except BaseException:
                # Whatever this worker said later would be taken for the answer to another job.
                await self._processes.end(worker)
                raise
            finally:
                job.worker = None
        self._processes.give_back(worker)
        return reply

    def _require_open(self) -> None:
        if self._closed:
            raise Busy("The computer has been shut down.")
