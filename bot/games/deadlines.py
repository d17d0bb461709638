"""The clock's timer: losses on time, and reminders."""

import math
from dataclasses import replace

from bot.games import attendance, notices, text as game_text, turns
from bot.games.clocks import CLOCK_TIMER, Clocks, first_check_after
from bot.games.game_with_players import name_of, with_players
from bot.runtime.transaction import Store

_SHORTEST_WAIT = 60


async def check(store: Store, clocks: Clocks, game_id: str) -> None:
    """End the game if its time has run out. Otherwise send any due reminder, and set the timer again."""
    game = await clocks.load(game_id)
    if game is None:
        return
    platform = game.acting_seat.platform
    horizon, pauses = clocks.uptime.horizon(platform), await clocks.pauses(game)
    seated = await with_players(store.read, game)
    deadline, reminder = clocks.flag_time(seated, pauses), game.reminder(pauses)
    if deadline is None:
        return
    async with store.transaction() as tx:
        if horizon is not None and horizon >= deadline:
            if game.unseen is None:
                await turns.flag(store, clocks, tx, seated)
            else:
                await attendance.settle(clocks, tx, seated, seen=False)
            return
        reminding = horizon is not None and reminder is not None and horizon >= reminder
        await tx.tables.games.save(replace(game, reminded=game.reminded or reminding))
        player = seated.person(game.turn)
        if reminding and player.preferences.reminders:
            left = game_text.time_left(game, tx.now, pauses)
            text = name_of(player), ", a reminder that it is your turn: ", left, "."
            look = game_text.button("Board", "board", game, pinned=False)
            await notices.tell(tx, seated, text, to=player, choices=[look], personal=True)
        due = deadline if reminding or reminder is None else reminder
        if game.awaits_board(tx.now):  # Its delivery will start the clock without setting a timer.
            due = min(due, tx.now + max(first_check_after(game) or 0, _SHORTEST_WAIT))
        await tx.set_timer(CLOCK_TIMER, game.id, platform, tx.now + 1 if due == math.inf else due)
