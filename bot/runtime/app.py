"""Builds the parts of a running bot, connects them, and closes them again."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from random import Random, SystemRandom

from bot.chat.interfaces import Adapter
from bot.chat.limits import Limiter
from bot.delivery.attachments import Attachments
from bot.delivery.queue import DeliveryQueue
from bot.delivery.receipts import Receipts
from bot.delivery.sender import Sender
from bot.runtime.timers import TimerRunner
from bot.runtime.transaction import Store, Transaction
from bot.runtime.uptime import Uptime
from bot.runtime.wall_clock import WallClock
from bot.runtime.workers import CostlyWork, PersonLocks
from bot.tasks import Tasks
from bot.timings import Timings
from engine.pool import Pool
from storage.database import Database
from storage.time import ANY_PLATFORM

ENGINE_QUEUE = 64


@dataclass(frozen=True, slots=True)
class RunMode:
    """How this run differs from a hosted bot."""

    terminal: bool = False
    """One keyboard: no rate limits, timers run one at a time, and boards are shown as text too."""
    scripted: bool = False
    """Commands that would ask first, such as `resign`, need no `confirm`, and each move has a message."""
    steady_clock: bool = False
    """A jump of the clock counts as time during which the bot was up, and not as an outage."""
    costly_in_thread: bool = False
    """Do costly work in a thread, as the terminal does, and start no process for it."""
    workers: int = 1
    seed: int | None = None
    timings: Timings = Timings()


class App:
    def __init__(self, db: Database, clock: Callable[[], float], mode: RunMode) -> None:
        timings = mode.timings
        self.db = db
        self.mode = mode
        self.now = WallClock(clock)
        rng = SystemRandom() if mode.seed is None else Random(mode.seed)  # Secret codes come from it too.
        self.store = Store(db.read, self._transaction, self.now, rng)
        self.adapters: dict[str, Adapter] = {}
        self.limiter = Limiter(self.now, enabled=not mode.terminal)
        self.uptime = Uptime(db, self.now, steady=mode.steady_clock)
        self.timers = TimerRunner(db, self.uptime, timings.timer_retry, in_order=mode.terminal)
        self.receipts = Receipts(db, timings.receipts)
        self.attachments = Attachments()
        sender = Sender(
            db,
            self.adapters,
            self.attachments,
            self.receipts,
            self.now,
            self.uptime.outages,
            self.timers.wake,
            timings.send_timeout,
        )
        prepare = None if mode.terminal else self.attachments.begin_drawing
        self.delivery = DeliveryQueue(db, timings, sender.send, prepare, one_queue=mode.terminal)
        self.engine = Pool(mode.workers, ENGINE_QUEUE)
        self.costly = CostlyWork(in_process=mode.terminal or mode.costly_in_thread)
        self.picture_locks = PersonLocks()
        self._preparations = Tasks()

    def prepare_engine(self) -> None:
        """Have the engine compiled in the background, unless it has been."""
        self._preparations.start(self.engine.prepare())

    async def settle(self) -> None:
        """Wait until due timers have run and everything is delivered."""
        await self.delivery.idle()
        while self.timers.busy:
            await self.timers.idle()
            await self.delivery.idle()
        await self.receipts.write()

    async def stop_delivering(self) -> None:
        """Give the announcements under way a moment to go out. Call it while the adapters can still send."""
        await self.timers.close()
        try:
            async with asyncio.timeout(self.mode.timings.delivery_at_stop):
                await self.delivery.idle()
        except TimeoutError:
            await self.delivery.close()

    async def close(self) -> None:
        await self.timers.close()
        await self.delivery.close()
        await self.attachments.close()
        await self._preparations.close()
        await self.engine.close()
        await self.receipts.close()
        self.costly.close()
        await self.uptime.close()

    @asynccontextmanager
    async def _transaction(self) -> AsyncIterator[Transaction]:
        async with self.db.write() as tables:
            tx = Transaction(tables, self.now())
            yield tx
            # Only the commit is left. Begun any sooner, drawing would make each statement wait for the GIL.
            for key, announcement in tx.urgent_boards.items():
                self.attachments.begin_board(key, announcement)
        self.delivery.add(tx.items)
        for platform in self.adapters if ANY_PLATFORM in tx.woken else tx.woken:
            self.timers.wake(platform)
