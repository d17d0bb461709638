"""The one check that every command makes before it lets the computer look at a position for someone."""

from bot.chat.messages import Code
from bot.chat.refusals import FormattedRefusal
from bot.dispatch.context import Context
from bot.games.game_with_players import seat
from club.fair_play import game_helped
from club.game import Game
from rules import Position

SHARED_PLIES = 4
"""Games from a normal start often begin alike by chance, so the computer always answers the first moves."""


async def require_no_live_game(ctx: Context, position: Position) -> None:
    """Refuse a position of one of the sender's games against a person, or one a move away from it."""
    live = [game for game in await ctx.read.games.going(ctx.person.id) if game.between_people]
    if live and (game := await ctx.app.off_loop(game_helped, position, live)):
        opponent = (await seat(ctx.read, game)).opponent_of(ctx.person.id)
        raise FormattedRefusal(
            "That position stands in your game ",
            Code(game.id),
            f" against {opponent.name}, or is one move from it, so the computer may not look at it. ",
            "Choose another, or wait until that game has moved on.",
            secret=game.community != ctx.community.id,
        )


async def require_fair_move(ctx: Context, game: Game, after: Position) -> None:
    """Before a move that the computer will answer, which may be a copy of a live opponent's."""
    if game.terms.fen or game.ply >= SHARED_PLIES:
        await require_no_live_game(ctx, after)
