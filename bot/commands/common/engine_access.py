"""The checks for a command that asks the computer's opinion of a game."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.chat.limits import COMPUTER_MOVES
from bot.dispatch import Context
from bot.games import fair_play
from bot.tasks import off_loop
from club.game import Game
from engine.pool import Busy, Pool
from rules import Refusal


@asynccontextmanager
async def asking_the_computer(ctx: Context, game: Game) -> AsyncIterator[Pool]:
    """Refuse if the answer could help in another game, the sender is over a limit, or the pool is full."""
    if game.ply or game.terms.fen:
        await fair_play.require_no_live_game(
            ctx.read, ctx.person.id, ctx.community.id, await off_loop(game.position)
        )
    ctx.spend(COMPUTER_MOVES)
    try:
        yield ctx.app.engine
    except Busy:
        raise Refusal(
            "The computer has too many games to think about just now. Try again in a minute."
        ) from None
