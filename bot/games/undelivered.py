"""When a board has not reached the player to act, tells their opponent and sends the board again."""

from bot.delivery.sender import UNREACHED_TIMER
from bot.games import lifecycle, notices, text as game_text
from bot.games.clocks import Clocks
from bot.games.game_with_players import with_players
from bot.runtime.transaction import Store
from club.durations import HOUR, MINUTE

OTHER_COPY_WAIT = MINUTE
"""How long to wait first if another copy of the board is still being sent."""
FIRST_PAUSE = 5 * MINUTE
LONGEST_PAUSE = 6 * HOUR


async def check(store: Store, clocks: Clocks, game_id: str) -> None:
    await clocks.receipts.write()
    game = await clocks.load(game_id)
    unreached = await store.read.unreached.get(game_id)
    if not (game and unreached and game.awaits_board(store.now())):
        return
    seated = await with_players(store.read, game)
    sending = await store.read.outbox.holds(game_id, game.acting_seat)
    async with store.transaction() as tx:
        waited = tx.now - game.turn_began
        pause = min(max(FIRST_PAUSE, waited), LONGEST_PAUSE)
        if sending and waited < OTHER_COPY_WAIT:
            pause = OTHER_COPY_WAIT
        elif not unreached.told:
            await tx.tables.unreached.set_told(game_id)
            if game.between_people and game.waiting_for:
                text = game_text.unreached(seated, unreached.reason)
                await notices.tell(tx, seated, text, to=seated.person(game.turn.other), own_stream=True)
        elif not sending:
            await tx.tables.games.save(game)  # Raises Conflict if a move has come meanwhile.
            await lifecycle.show_again(clocks, tx, seated)
        await tx.set_timer(UNREACHED_TIMER, game_id, game.acting_seat.platform, tx.now + pause)
