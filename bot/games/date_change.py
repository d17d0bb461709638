"""When the machine's date is set back, every clock keeps exactly the time that it had."""

import logging

from bot.games import clocks
from bot.runtime.app import App
from bot.runtime.transaction import AT_ONCE
from club import game as games
from club.durations import in_words

TOLERANCE = 5
"""Seconds. After a smaller step the bot's time simply stays that far ahead."""

log = logging.getLogger(__name__)


async def check_at_start(app: App) -> None:
    outages = app.db.read.outages
    if (last := await outages.last_beat()) is not None:
        app.now.has_reached(last)
    if await outages.reach_beyond(app.now() + TOLERANCE) or app.now.ahead > TOLERANCE:
        await _follow(app)


async def check(app: App) -> None:
    app.now()
    if app.now.ahead > TOLERANCE:
        await _follow(app)


async def _follow(app: App) -> None:
    """Nothing is awaited between the commit and the clock's step, so no change sees one without the other."""
    await app.receipts.write()
    async with app.change() as change:
        tables, step = change.tables, app.now.ahead
        now = change.now - step
        timed = await tables.games.with_timer(clocks.CLOCK_TIMER)
        for game in {each.id: each for each in (*await tables.games.all_going(), *timed)}.values():
            await tables.games.save_redated(
                games.redated(game, await clocks.pauses(app, game), change.now, now)
            )
        await tables.outages.cut_at(now)
        for kind in (clocks.CLOCK_TIMER, clocks.SCHEDULE_TIMER):
            await tables.timers.hasten(kind, AT_ONCE)
    app.now.follow(step)
    app.uptime.cut_at(now)
    app.limiter.reset()
    if step:
        log.warning("The date has been set back by %s. Every game's clock keeps its time.", in_words(step))
