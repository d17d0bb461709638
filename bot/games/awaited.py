"""Works out who must act next, for a line that is typed at a shared keyboard without a name."""

from bot.chat.interfaces import LastShown
from bot.games.game_with_players import reachable, with_players
from club.game import Game
from storage.database import Tables

_ANSWERS = ("accept", "decline")


async def awaited_name(tables: Tables, platform: str, command: str, shown: LastShown) -> str | None:
    """`shown` says which game is meant, and the database says who must act in it."""
    if shown.asked and command in ("confirm", "decline"):
        return shown.asked
    if wanted := await _asked_about_a_result(tables, command, shown):
        return (await tables.people.get(wanted)).name
    if shown.challenged and command in _ANSWERS:
        return shown.challenged
    game = await _current_game(tables, platform, shown)
    offerers = [color for offer, color in game.offers if command in (*_ANSWERS, offer)] if game else []
    if command in _ANSWERS and not offerers:
        challenge = await tables.challenges.last_addressed(platform)
        if challenge and challenge.opponent:
            return (await tables.people.get(challenge.opponent)).name
    if game is None:
        return None
    person = (await with_players(tables, game)).person(offerers[-1].other if offerers else game.turn)
    return person.name if reachable(person) else None


async def _asked_about_a_result(tables: Tables, command: str, shown: LastShown) -> int | None:
    if command in (*_ANSWERS, "confirm") and (proposal := await tables.proposals.coded(shown.proposal)):
        return proposal.opponent
    game = await tables.games.get(shown.game) if shown.game and command in ("confirm", "claim") else None
    return game.unseen if game else None


async def _current_game(tables: Tables, platform: str, shown: LastShown) -> Game | None:
    """The game last shown, unless it is over. If none has been shown, the one with the latest move."""
    if shown.game:
        game = await tables.games.get(shown.game)
        return game if game and game.waiting_for else None
    going = [game for game in await tables.games.all_going() if game.acting_seat.platform == platform]
    return max(reversed(going), key=lambda game: game.turn_began, default=None)
