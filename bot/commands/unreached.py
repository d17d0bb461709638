"""When a board has not reached the player to act, their opponent is told and the board is sent again."""

from bot.delivery.sender import UNREACHED_TIMER
from bot.dispatch.registry import Registry
from bot.games import clocks, lifecycle
from bot.games import text as game_text
from bot.games.game_with_players import seat
from bot.runtime.app import App
from club.durations import HOUR, MINUTE

features = Registry()

OTHER_COPY_WAIT = MINUTE
"""For a second copy of the board that is still on its way."""
FIRST_PAUSE = 5 * MINUTE
LONGEST_PAUSE = 6 * HOUR


@features.timer(UNREACHED_TIMER)
async def look_after(app: App, game_id: str) -> None:
    await app.receipts.write()
    game = await clocks.load(app, game_id)
    unreached = await app.db.read.unreached.get(game_id)
    if not (game and unreached and game.awaits_board(app.now())):
        return
    sitting, sending = await seat(app.db.read, game), await app.db.read.outbox.holds(game_id)
    async with app.change() as change:
        waited = change.now - game.turn_began
        pause = min(max(FIRST_PAUSE, waited), LONGEST_PAUSE)
        if sending and waited < OTHER_COPY_WAIT:
            pause = OTHER_COPY_WAIT
        elif not unreached.told:
            await change.tables.unreached.set_told(game_id)
            if game.between_people and game.waiting_for:
                text = game_text.unreached(sitting, unreached.reason)
                await lifecycle.tell(
                    change, sitting, text, to=sitting.person(game.turn.other), own_stream=True
                )
        elif not sending:
            await change.tables.games.save(game)  # Raises Conflict if a move has come meanwhile.
            await lifecycle.show_again(app, change, sitting)
        await change.set_timer(UNREACHED_TIMER, game_id, game.platform, change.now + pause)
