"""The checks for a command that asks the computer's opinion."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.chat.limits import COMPUTER_MOVES
from bot.dispatch import Context
from bot.games import computer, fair_play
from bot.tasks import off_loop
from club.game import Game
from engine.pool import Busy, Pool
from rules import Position, Refusal


@asynccontextmanager
async def asking_about(ctx: Context, position: Position | None) -> AsyncIterator[Pool]:
    """Refuse if the answer could help in a game, the sender is over a limit, or the engine is busy.

    The terminal answers each line completely, so there the command waits for the engine to be compiled.
    """
    if position:
        await fair_play.require_no_live_game(ctx.read, ctx.person.id, ctx.community.id, position)
    if ctx.app.engine.compiling.is_set() and not ctx.app.mode.terminal:
        raise Refusal(f"{computer.COMPILING} Try again then.")
    ctx.spend(COMPUTER_MOVES)
    try:
        yield ctx.app.engine
    except Busy:
        raise Refusal(
            "The computer has too many games to think about just now. Try again in a minute."
        ) from None


@asynccontextmanager
async def asking_the_computer(ctx: Context, game: Game) -> AsyncIterator[Pool]:
    """`asking_about` a game's position. A normal start helps in no other game."""
    async with asking_about(
        ctx, await off_loop(game.position) if game.ply or game.terms.fen else None
    ) as engine:
        yield engine


async def require_nobody_helped(ctx: Context, position: Position) -> None:
    """Refuse a position of other people's game here, too. Otherwise a friend could ask for a player."""
    await fair_play.require_none_of(await ctx.games_in_view(fair_play.MOST_WATCHED), position)
