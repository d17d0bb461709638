"""Runs stored timers when they are due: losses on time, reminders, the computer's moves, rounds."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable

from bot.catalog import Catalog
from bot.chat.interfaces import DeliveryError
from bot.runtime.uptime import Uptime
from bot.tasks import Tasks
from engine.pool import Busy
from storage.database import Database
from storage.session import Conflict, StorageError
from storage.time import Timer

BATCH = 64
"""How many timers of one kind run at once on a platform. However slow they are, other kinds do not wait."""

Job = Callable[[str], Awaitable[None]]
"""Gets its timer's subject. It may run late or more than once, so it must check what is still to do."""

log = logging.getLogger(__name__)


class TimerRunner:
    """Each wake-up is one indexed query for what is due; games that are not due are never read."""

    def __init__(self, db: Database, uptime: Uptime, retry_after: float, *, in_order: bool = False) -> None:
        """With `in_order`, timers run one at a time, so that a run can be repeated exactly."""
        self.jobs: Catalog[Job] = Catalog()
        """By the kind of timer."""
        self._db = db
        self._uptime = uptime
        self._retry_after = retry_after
        self._in_order = in_order
        self._tasks = Tasks()
        self._retries = Tasks()
        self._busy: set[tuple[str, str]] = set()
        self._running: Counter[tuple[str, str]] = Counter()
        """By platform and kind. One that has failed and waits to be tried again is busy, but not running."""
        self._scanning: set[str] = set()
        self._woken: set[str] = set()

    @property
    def busy(self) -> bool:
        return bool(self._tasks)

    def wake(self, platform: str) -> None:
        """Look for a platform's due timers, and run them."""
        self._woken.add(platform)
        if platform not in self._scanning:
            self._scanning.add(platform)
            self._tasks.start(self._scan(platform))

    async def next_due(self, platform: str, until: float) -> float | None:
        timers = await self._due(platform, until)
        return timers[0].due if timers else None

    async def idle(self) -> None:
        """Wait until nothing that is due is left to run."""
        await self._tasks.idle()

    async def close(self) -> None:
        await self._retries.close()
        await self._tasks.close()

    async def _due(self, platform: str, until: float) -> list[Timer]:
        """Due timers that could start. One that ends during the read is left to the next scan."""
        busy = set(self._busy)
        full = [
            kind for (where, kind), count in self._running.items() if where == platform and count >= BATCH
        ]
        timers = await self._db.read.timers.due(platform, until, BATCH + len(busy), full)
        busy |= self._busy
        return [timer for timer in timers if (timer.kind, timer.subject) not in busy]

    async def _scan(self, platform: str) -> None:
        try:
            while platform in self._woken:
                self._woken.discard(platform)
                horizon = self._uptime.horizon(platform)
                if horizon is None:
                    continue
                for timer in await self._due(platform, horizon):
                    self._woken.add(platform)  # More may be due than one read gives.
                    if self._running[platform, timer.kind] >= BATCH:
                        continue
                    self._running[platform, timer.kind] += 1
                    self._busy.add((timer.kind, timer.subject))
                    if self._in_order:
                        await self._fire(platform, timer)
                    else:
                        self._tasks.start(self._fire(platform, timer))
        finally:
            self._scanning.discard(platform)

    async def _fire(self, platform: str, timer: Timer) -> None:
        try:
            await self.jobs[timer.kind](timer.subject)
            async with self._db.write() as tables:
                await tables.timers.finish(timer)
        except Conflict:
            pass  # Someone else changed its subject first. If it is still due, it runs again.
        except Exception as error:
            trace = not isinstance(error, StorageError | Busy | DeliveryError)
            log.error(
                "The %s timer of %s will run again: %s", timer.kind, timer.subject, error, exc_info=trace
            )
            self._retries.start(self._retry_later(platform, timer))
            self.wake(platform)
            return
        finally:
            self._running[platform, timer.kind] -= 1
        self._release(platform, timer)

    async def _retry_later(self, platform: str, timer: Timer) -> None:
        await asyncio.sleep(self._retry_after)
        self._release(platform, timer)

    def _release(self, platform: str, timer: Timer) -> None:
        self._busy.discard((timer.kind, timer.subject))
        self.wake(platform)
