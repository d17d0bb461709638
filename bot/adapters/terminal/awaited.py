"""Whom the bot is waiting for: the sender of a line that has no name."""

from bot.chat.messages import Message
from bot.games.game_with_players import reachable, seat
from club.game import Game
from storage.database import Tables

_ANSWERS = ("accept", "decline")


class Awaited:
    """What this run has shown says which game is meant; the database says who must act in it."""

    def __init__(self, tables: Tables, platform: str) -> None:
        self._tables = tables
        self._platform = platform
        self._game: str | None = None
        self._asked: str | None = None
        self._challenged: str | None = None
        self._proposal = ""

    def follow(self, message: Message, reader: str | None) -> None:
        if not message.ok:
            return
        asks = any(choice.shown == "confirm" for choice in message.choices)
        self._asked = reader if asks else None
        self._proposal = (message.extra or {}).get("proposal", "")
        if message.game:
            self._game, self._challenged = message.game.id, None
        elif message.extra and "challenge" in message.extra and message.notify:
            self._challenged = message.notify[0].name

    async def name(self, command: str) -> str | None:
        if self._asked and command in ("confirm", "decline"):
            return self._asked
        if wanted := await self._wanted_for_a_result(command):
            return (await self._tables.people.get(wanted)).name
        if self._challenged and command in _ANSWERS:
            return self._challenged
        game = await self._current_game()
        offerers = [color for offer, color in game.offers if command in (*_ANSWERS, offer)] if game else []
        if command in _ANSWERS and not offerers and (challenged := await self._last_challenged()):
            return challenged
        if game is None:
            return None
        person = (await seat(self._tables, game)).person(offerers[-1].other if offerers else game.turn)
        return person.name if reachable(person) else None

    async def _wanted_for_a_result(self, command: str) -> int | None:
        if command in (*_ANSWERS, "confirm") and (
            proposal := await self._tables.proposals.coded(self._proposal)
        ):
            return proposal.opponent
        game = (
            await self._tables.games.get(self._game)
            if self._game and command in ("confirm", "claim")
            else None
        )
        return game.unseen if game else None

    async def _current_game(self) -> Game | None:
        """The game last shown, if it goes on; before any was shown, the one that last moved."""
        if self._game:
            game = await self._tables.games.get(self._game)
            return game if game and game.waiting_for else None
        going = [game for game in await self._tables.games.all_going() if game.platform == self._platform]
        return max(reversed(going), key=lambda game: game.turn_began, default=None)

    async def _last_challenged(self) -> str | None:
        challenge = await self._tables.challenges.last_addressed(self._platform)
        return (
            (await self._tables.people.get(challenge.opponent)).name
            if challenge and challenge.opponent
            else None
        )
