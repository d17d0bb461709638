"""The checks for a command that asks the computer's opinion of a game."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.chat.limits import COMPUTER_MOVES
from bot.dispatch import Context
from bot.games import computer, fair_play
from bot.tasks import off_loop
from club.game import Game
from engine.pool import Busy, Pool
from rules import Refusal


@asynccontextmanager
async def asking_the_computer(ctx: Context, game: Game) -> AsyncIterator[Pool]:
    """Refuse if the answer could help in another game, the sender is over a limit, or the engine is busy.

    The terminal answers each line completely, so there the command waits for the engine to be compiled.
    """
    if game.ply or game.terms.fen:
        await fair_play.require_no_live_game(
            ctx.read, ctx.person.id, ctx.community.id, await off_loop(game.position)
        )
    if ctx.app.engine.compiling.is_set() and not ctx.app.mode.terminal:
        raise Refusal(f"{computer.COMPILING} Try again then.")
    ctx.spend(COMPUTER_MOVES)
    try:
        yield ctx.app.engine
    except Busy:
        raise Refusal(
            "The computer has too many games to think about just now. Try again in a minute."
        ) from None
