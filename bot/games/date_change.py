"""When the machine's date is set back, every clock keeps exactly the time that it had."""

import logging
from dataclasses import dataclass

from bot.chat.limits import Limiter
from bot.games.clocks import CLOCK_TIMER, SCHEDULE_TIMER, Clocks
from bot.runtime.transaction import AT_ONCE, Store
from bot.runtime.wall_clock import WallClock
from club import game as games
from club.durations import in_words

TOLERANCE = 5
"""Seconds. After a smaller step the bot's time simply stays that far ahead of the machine's."""

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class DateChange:
    store: Store
    clocks: Clocks
    time: WallClock
    limiter: Limiter

    async def check_at_start(self) -> None:
        outages = self.store.read.outages
        if (last := await outages.last_beat()) is not None:
            self.time.has_reached(last)
        if await outages.reach_beyond(self.time() + TOLERANCE) or self.time.ahead > TOLERANCE:
            await self._follow()

    async def check(self) -> None:
        self.time()
        if self.time.ahead > TOLERANCE:
            await self._follow()

    async def _follow(self) -> None:
        """Move the stored times to the new date, and then the bot's own time."""
        await self.clocks.receipts.write()
        async with self.store.transaction() as tx:
            tables, step = tx.tables, self.time.ahead
            now = tx.now - step
            timed = await tables.games.with_timer(CLOCK_TIMER)
            for game in {each.id: each for each in (*await tables.games.all_going(), *timed)}.values():
                await tables.games.save_redated(
                    games.redated(game, await self.clocks.pauses(game), tx.now, now)
                )
            await tables.outages.cut_at(now)
            for kind in (CLOCK_TIMER, SCHEDULE_TIMER):
                await tables.timers.hasten(kind, AT_ONCE)
        # Nothing is awaited between the commit and this step, so no transaction sees one without the other.
        self.time.follow(step)
        self.clocks.uptime.cut_at(now)
        self.limiter.reset()
        if step:
            log.warning(
                "The date has been set back by %s. Every game's clock keeps its time.", in_words(step)
            )
