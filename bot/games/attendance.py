"""In a tournament, a point on time goes only to a player who has been seen since the game began."""

from bot.games import lifecycle
from bot.games.game_with_players import GameWithPlayers, name_of, seat
from bot.runtime.app import App
from bot.runtime.transaction import Transaction
from club import game as games
from club.challenge import new_code
from club.game import Game
from storage.database import Tables
from storage.pending import PendingQuestion

COMMAND = "claim"
"""What a yes to the bot's question runs."""


async def note(app: App, person: int, tournament: int) -> bool:
    """They have given a command about an event or one of its games. Says whether that won them a point.

    Call it before the command acts, so that it does not count for the games that the command leads to.
    """
    unseen = await app.db.read.unseen.games(person, tournament)
    if not unseen:
        return False
    async with app.change() as change:
        waiting = await asked_in(change.tables, person, tournament)
        await change.tables.unseen.see(person, unseen)
        for game in waiting:
            await settle(app, change, await seat(change.tables, game), seen=True)
    return bool(waiting)


async def asked_in(tables: Tables, person: int, tournament: int | None = None) -> list[Game]:
    """The games that wait for this person to show that they are there."""
    found = [await tables.games.get(each) for each in await tables.unseen.games(person, tournament)]
    return [game for game in found if game and game.unseen == person]


async def opponent_is_unseen(tables: Tables, game: Game) -> bool:
    """Of the player to act."""
    opponent = game.player(game.turn.other)
    return game.tournament is not None and game.id in await tables.unseen.games(opponent, game.tournament)


async def ask(app: App, change: Transaction, game: Game) -> None:
    """Let `confirm` answer the question that goes out with the game's last board."""
    assert game.unseen is not None
    about, values = f"take the point in {game.id}", {"game": game.id}
    where = game.unseen, game.community
    await change.tables.questions.ask(
        PendingQuestion(new_code(app.rng, 3), *where, about, COMMAND, values, change.now, game.id, game.stage)
    )


async def settle(app: App, change: Transaction, sitting: GameWithPlayers, *, seen: bool) -> None:
    game, asked = sitting.game, sitting.person(sitting.game.turn.other)
    news = (
        " is here, and takes the point."
        if seen
        else " has not answered, so both players have missed the game."
    )
    over = sitting.with_game(games.settled(game, change.now, seen=seen))
    await lifecycle.advance(app, change, over, name_of(asked), news, actor=asked.id if seen else None)
