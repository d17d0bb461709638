"""A game together with its two players, under the names that they have where they play it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.chat.messages import GameBrief, Name, User
from club.game import Game
from club.people import COMPUTER, Person
from rules import Color
from storage.database import Tables


def user_of(person: Person) -> User:
    return User(person.platform, person.account or "", person.name)


def name_of(person: Person) -> Name:
    return Name(user_of(person))


def reachable(person: Person) -> bool:
    """Whether messages can be sent to this person: they are not the computer, and not forgotten."""
    return person.account is not None and person.id != COMPUTER


@dataclass(frozen=True, slots=True)
class GameWithPlayers:
    game: Game
    white: Person
    black: Person

    def with_game(self, game: Game) -> GameWithPlayers:
        return replace(self, game=game)

    def person(self, color: Color) -> Person:
        return self.white if color is Color.WHITE else self.black

    def present_in(self, place: int) -> list[Person]:
        """The players who get the game's messages in that place."""
        return [self.person(color) for color in Color if self.game.seat(color).place == place]

    def opponent_of(self, person: int) -> Person:
        return self.black if self.game.white == person else self.white

    def name(self, color: Color) -> Name:
        return name_of(self.person(color))

    @property
    def waiting_for(self) -> Person | None:
        return None if self.game.waiting_for is None else self.person(self.game.turn)

    @property
    def names(self) -> tuple[str, str]:
        """The names for pictures and records. The computer's includes its level."""
        level = f" (level {self.game.terms.level})"
        white, black = (each.name + level * (each.id == COMPUTER) for each in (self.white, self.black))
        return white, black

    @property
    def title(self) -> str:
        return f"{self.game.variant.name} {self.game.id}: {self.white.name} – {self.black.name}"

    @property
    def brief(self) -> GameBrief:
        game, waiting = self.game, self.waiting_for
        return GameBrief(
            id=game.id,
            variant=game.terms.variant_id,
            white=self.white.name,
            black=self.black.name,
            status=game.status.value,
            turn=waiting.name if waiting else None,
            fen=game.fen,
            result=game.result.value,
            ending=game.outcome.ending.value if game.outcome else None,
            stage=game.stage,
        )


async def all_with_players(tables: Tables, games: Sequence[Game]) -> list[GameWithPlayers]:
    known = await tables.people.seated(seat for game in games for seat in game.seats)
    return [GameWithPlayers(game, *(known[seat] for seat in game.seats)) for game in games]


async def with_players(tables: Tables, game: Game) -> GameWithPlayers:
    return (await all_with_players(tables, [game]))[0]
