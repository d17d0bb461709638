"""The terms of a game, and a challenge to play on them."""

import random
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypeVar

from club.durations import DAY
from club.people import Seat
from club.timecontrol import TimeControl
from rules import Color, Refusal, Variant, find_variant

T = TypeVar("T")

LIFETIME = 7 * DAY
DEFAULT_LEVEL = 2
_LETTERS, _DIGITS = "abcdefghjkmnpqrstuvwxyz", "23456789"


class SetupMode(StrEnum):
    CHOOSE = "choose"
    DEFAULT = "default"
    RANDOM = "random"


@dataclass(frozen=True, slots=True)
class Terms:
    variant_id: str
    setup: SetupMode = SetupMode.DEFAULT
    time: TimeControl | None = None
    rated: bool = False
    fen: str | None = None
    options: dict[str, str] = field(default_factory=dict)
    """The variant's own options, such as its armies."""
    level: int | None = None
    """The computer's level, in a game against it."""

    @property
    def variant(self) -> Variant:
        return find_variant(self.variant_id)


@dataclass(frozen=True, slots=True)
class Challenge:
    code: str
    """Also the id of the game that it becomes."""
    seat: Seat
    """The challenger's."""
    challenger: int
    opponent: int | None
    color: Color | None
    """The challenger's colour; None for a random one."""
    terms: Terms
    created_at: float
    rematch_of: str | None = None
    invited: Seat | None = None
    """The opponent's, unless they accept in another community of the club."""
    anywhere: bool = False
    """Whether it is made in the lobby, which all communities can share."""

    @property
    def community(self) -> int:
        return self.seat.community

    @property
    def seats(self) -> tuple[Seat, ...]:
        return (self.seat, self.invited) if self.invited else (self.seat,)

    @property
    def places(self) -> set[tuple[int, int]]:
        return {(seat.community, seat.place) for seat in self.seats}

    def matches(self, other: "Challenge") -> bool:
        """Whether two people seek the same game at a like pace, and not the same colour."""
        ours, theirs = (
            (terms.variant_id, terms.fen, terms.time is None or terms.time.correspondence)
            for terms in (self.terms, other.terms)
        )
        return ours == theirs and (self.color is None or self.color is not other.color)

    @property
    def lapses_at(self) -> float:
        return self.created_at + LIFETIME

    def check_acceptor(self, person: int) -> None:
        if person == self.challenger:
            raise Refusal(
                "That is your own challenge. Wait for an answer, or withdraw it.", f"cancel {self.code}"
            )
        if self.opponent not in (None, person):
            raise Refusal("That challenge is for someone else. You can make your own.", "play")


def by_color(challenger: T, opponent: T, color: Color | None, rng: random.Random) -> tuple[T, T]:
    """Return the white player and the black player."""
    color = color or rng.choice(tuple(Color))
    return (challenger, opponent) if color is Color.WHITE else (opponent, challenger)


def new_code(rng: random.Random, attempt: int) -> str:
    """A random code, alternating letters and digits so that it spells no word. It grows after collisions."""
    return "".join(rng.choice(_LETTERS) + rng.choice(_DIGITS) for _ in range(2 + attempt // 3))
