"""The services that commands and timers share."""

from __future__ import annotations

import asyncio
import random
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from bot.chat.interfaces import Adapter
from bot.chat.limits import Limiter
from bot.delivery.attachments import Attachments
from bot.delivery.queue import DeliveryQueue
from bot.delivery.receipts import Receipts
from bot.delivery.sender import Sender
from bot.runtime.timers import Timers
from bot.runtime.transaction import Transaction
from bot.runtime.uptime import Uptime
from bot.runtime.wall_clock import WallClock
from bot.runtime.workers import CostlyWork, Turns
from bot.timings import Timings
from engine.pool import Pool
from storage.database import Database
from storage.time import Timer

if TYPE_CHECKING:
    from bot.dispatch.registry import Registry

T = TypeVar("T")
ENGINE_QUEUE = 64


@dataclass(frozen=True, slots=True)
class RunMode:
    """How one run of the bot differs from a hosted one."""

    terminal: bool = False
    """One keyboard: no limits, timers in order, boards as text too."""
    scripted: bool = False
    """What asks first, such as `resign`, needs no `confirm`."""
    steady_clock: bool = False
    workers: int = 1
    seed: int | None = None
    timings: Timings = Timings()


class App:
    def __init__(self, db: Database, features: Registry, now: Callable[[], float], manner: RunMode) -> None:
        self.db = db
        self.timings = manner.timings
        self.features = features
        self.now = WallClock(now)
        self.terminal = manner.terminal
        self.scripted = manner.scripted
        self.rng = random.Random(manner.seed)
        self.adapters: dict[str, Adapter] = {}
        self.limiter = Limiter(self.now, enabled=not manner.terminal)
        self.uptime = Uptime(db, self.now, steady=manner.steady_clock)
        self.receipts = Receipts(db)
        self.easel = Attachments(self)
        self.delivery = DeliveryQueue(
            db,
            self.timings.delivery_retry,
            Sender(self).send,
            None if manner.terminal else self.easel.prepare,
        )
        self.timers = Timers(db, self.uptime, self._run_timer)
        self.timers.in_order = manner.terminal
        self.engine = Pool(manner.workers, ENGINE_QUEUE)
        self.costly = CostlyWork(in_process=manner.terminal)
        self.picture_turns = Turns()
        self._threads = ThreadPoolExecutor(2, "oddboard")

    @asynccontextmanager
    async def change(self) -> AsyncIterator[Transaction]:
        """A short transaction. Do slow work before it."""
        async with self.db.write() as tables:
            change = Transaction(tables, self.now())
            yield change
            # Only the commit is left. Begun any sooner, drawing would make each statement wait for the GIL.
            for key, announcement in change.urgent_boards.items():
                self.easel.begin(key, announcement)
        self.delivery.add(change.parcels)
        for platform in change.woken:
            self.timers.wake(platform)

    async def off_loop(self, work: Callable[..., T], *arguments: object) -> T:
        """Run rules or drawing in a thread that moves use too. What may take seconds goes to `costly`."""
        return await asyncio.get_running_loop().run_in_executor(self._threads, work, *arguments)

    async def settle(self) -> None:
        """Wait until due timers have run and everything is delivered."""
        await self.delivery.idle()
        while self.timers.busy:
            await self.timers.idle()
            await self.delivery.idle()
        await self.receipts.write()

    async def stop_delivering(self) -> None:
        """Call it while the adapters can still send."""
        await self.timers.close()
        try:
            async with asyncio.timeout(self.timings.delivery_at_stop):
                await self.delivery.idle()
        except TimeoutError:
            await self.delivery.close()

    async def close(self) -> None:
        await self.timers.close()
        await self.delivery.close()
        await self.easel.close()
        await self.engine.close()
        await self.receipts.close()
        self.costly.close()
        self._threads.shutdown(wait=False, cancel_futures=True)
        await self.uptime.close()

    async def _run_timer(self, timer: Timer) -> None:
        await self.features.timers[timer.kind](self, timer.subject)
