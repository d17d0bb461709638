"""Keeps the computer from helping someone in a game against another person."""

from bot.chat.messages import Code
from bot.chat.refusals import FormattedRefusal
from bot.games.game_with_players import with_players
from bot.tasks import off_loop
from club.fair_play import game_helped
from rules import Position
from storage.database import Tables

SHARED_PLIES = 4
"""Games from a normal start often begin alike by chance, so the computer always answers the first moves."""


async def require_no_live_game(tables: Tables, person: int, community: int, position: Position) -> None:
    """Refuse a position from one of this person's games against people, or one that is a move away from it.

    Call it before the computer looks at a position for anyone. `community` is where they are asking.
    """
    live = [game for game in await tables.games.going(person) if game.between_people]
    if live and (game := await off_loop(game_helped, position, live)):
        opponent = (await with_players(tables, game)).opponent_of(person)
        raise FormattedRefusal(
            "That position stands in your game ",
            Code(game.id),
            f" against {opponent.name}, or is one move from it, so the computer may not look at it. ",
            "Choose another, or wait until that game has moved on.",
            secret=game.community != community,
        )
