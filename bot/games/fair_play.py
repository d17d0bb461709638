"""Keeps the computer from helping someone in a game against another person."""

from collections.abc import Sequence

from bot.chat.messages import Code
from bot.chat.refusals import FormattedRefusal
from bot.games.game_with_players import with_players
from bot.runtime.workers import CostlyWork
from bot.tasks import off_loop
from club.fair_play import game_helped
from club.game import Game
from club.training.review import Review
from rules import Position, find_variant
from storage.database import Tables

SHARED_PLIES = 4
"""Games from a normal start often begin alike by chance, so the computer always answers the first moves."""
MOST_WATCHED = 500
"""How many of a community's games a position is compared with."""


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
            secret=not game.is_played_in(community),
        )


async def require_no_live_game_among(tables: Tables, costly: CostlyWork, person: int, review: Review) -> None:
    """The same for every position of a review."""
    live = [game for game in await tables.games.going(person) if game.between_people]
    if live and (game := await costly.run(_helped_by, review.variant_id, review.fens, live)):
        raise FormattedRefusal(
            "That game passes through the position of your game ",
            Code(game.id),
            ", or comes within a move of it, so the computer may not look at it. ",
            "Wait until that game has moved on.",
            secret=True,
        )


async def require_none_of(games: Sequence[Game], position: Position) -> None:
    """The same for other people's games."""
    if game := await off_loop(game_helped, position, games):
        raise FormattedRefusal(
            "That position stands in the game ",
            Code(game.id),
            ", or is one move from it, so the computer may not look at it. ",
            "Wait until that game has moved on.",
        )


def _helped_by(variant_id: str, fens: Sequence[str], games: Sequence[Game]) -> Game | None:
    variant = find_variant(variant_id)
    usual_start = variant.diagram(fens[0]).pieces == variant.position().diagram.pieces
    positions = map(variant.position, fens[SHARED_PLIES * usual_start :])
    return next(filter(None, (game_helped(position, games) for position in positions)), None)
