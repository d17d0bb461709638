"""In a tournament, a point on time goes only to a player who has been seen since the game began."""

from random import Random

from bot.games import lifecycle
from bot.games.clocks import Clocks
from bot.games.game_with_players import GameWithPlayers, name_of, with_players
from bot.runtime.transaction import Store, Transaction
from club import game as games
from club.challenge import new_code
from club.game import Game
from storage.database import Tables
from storage.pending import PendingQuestion

COMMAND = "claim"
"""The command that runs when a player answers the question whether they are there."""


async def note(store: Store, clocks: Clocks, person: int, tournament: int) -> bool:
    """Note that a person has sent a command about an event or its games. Returns whether that won a point.

    Call it before the command acts, so that it does not count for games that the command itself starts.
    """
    unseen = await store.read.unseen.games(person, tournament)
    if not unseen:
        return False
    async with store.transaction() as tx:
        waiting = await asked_in(tx.tables, person, tournament)
        await tx.tables.unseen.see(person, unseen)
        for game in waiting:
            await settle(clocks, tx, await with_players(tx.tables, game), seen=True)
    return bool(waiting)


async def asked_in(tables: Tables, person: int, tournament: int | None = None) -> list[Game]:
    """The games that wait for this person to show that they are there."""
    found = [await tables.games.get(each) for each in await tables.unseen.games(person, tournament)]
    return [game for game in found if game and game.unseen == person]


async def opponent_is_unseen(tables: Tables, game: Game) -> bool:
    """Whether the opponent of the player to act has sent no command since this tournament game began."""
    opponent = game.player(game.turn.other)
    return game.tournament is not None and game.id in await tables.unseen.games(opponent, game.tournament)


async def ask(rng: Random, tx: Transaction, game: Game) -> None:
    """Store the question whether the absent player is there, so that `confirm` can answer it."""
    assert game.unseen is not None
    about, values = f"take the point in {game.id}", {"game": game.id}
    where = game.unseen, game.community
    await tx.tables.questions.ask(
        PendingQuestion(new_code(rng, 3), *where, about, COMMAND, values, tx.now, game.id, game.stage)
    )


async def settle(clocks: Clocks, tx: Transaction, seated: GameWithPlayers, *, seen: bool) -> None:
    """End the wait for an absent player: they win if they are `seen`, and otherwise nobody does."""
    game, asked = seated.game, seated.person(seated.game.turn.other)
    news = (
        " is here, and takes the point."
        if seen
        else " has not answered, so both players have missed the game."
    )
    over = seated.with_game(games.settled(game, tx.now, seen=seen))
    await lifecycle.advance(clocks, tx, over, name_of(asked), news, actor=asked.id if seen else None)
