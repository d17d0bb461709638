"""Running stored timers as they fall due: flags, reminders, the computer's moves, tournament rounds."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from bot.chat.interfaces import DeliveryError
from bot.runtime.uptime import Uptime
from bot.tasks import Tasks
from engine.pool import Busy
from storage.database import Database
from storage.session import Conflict, StorageError
from storage.time import Timer

BATCH = 64
RETRY_AFTER = 15

log = logging.getLogger(__name__)


class Timers:
    """Each wake-up is one indexed query for what is due; games that are not due are never read."""

    def __init__(self, db: Database, uptime: Uptime, run: Callable[[Timer], Awaitable[None]]) -> None:
        self._db = db
        self._uptime = uptime
        self._run = run
        self._tasks = Tasks()
        self._resting = Tasks()
        self._busy: set[tuple[str, str]] = set()
        self._scanning: set[str] = set()
        self._woken: set[str] = set()
        self.in_order = False
        """Run one timer at a time, so that a run can be repeated exactly."""

    @property
    def busy(self) -> bool:
        return bool(self._tasks)

    def wake(self, platform: str) -> None:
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
        await self._resting.close()
        await self._tasks.close()

    async def _due(self, platform: str, until: float) -> list[Timer]:
        """A timer that ends during the read may still be in it. Its end wakes another scan."""
        busy = set(self._busy)
        timers = await self._db.read.timers.due(platform, until, BATCH + len(busy))
        busy |= self._busy
        return [timer for timer in timers if (timer.kind, timer.subject) not in busy]

    async def _scan(self, platform: str) -> None:
        try:
            while platform in self._woken:
                self._woken.discard(platform)
                horizon = self._uptime.horizon(platform)
                if horizon is None or len(self._tasks) > BATCH:
                    continue
                for timer in await self._due(platform, horizon):
                    self._busy.add((timer.kind, timer.subject))
                    if self.in_order:
                        await self._fire(platform, timer)
                    else:
                        self._tasks.start(self._fire(platform, timer))
        finally:
            self._scanning.discard(platform)

    async def _fire(self, platform: str, timer: Timer) -> None:
        try:
            await self._run(timer)
            async with self._db.write() as tables:
                await tables.timers.finish(timer)
        except Conflict:
            pass  # Someone else changed its subject first. If it is still due, it runs again.
        except Exception as error:
            trace = not isinstance(error, StorageError | Busy | DeliveryError)
            log.error(
                "The %s timer of %s will run again: %s", timer.kind, timer.subject, error, exc_info=trace
            )
            self._resting.start(self._rest(platform, timer))
            return
        self._release(platform, timer)

    async def _rest(self, platform: str, timer: Timer) -> None:
        await asyncio.sleep(RETRY_AFTER)
        self._release(platform, timer)

    def _release(self, platform: str, timer: Timer) -> None:
        self._busy.discard((timer.kind, timer.subject))
        self.wake(platform)
