"""An event and its parts. People are the club's own ids; times are seconds since the epoch."""

from __future__ import annotations

import dataclasses
import re
import unicodedata
from collections.abc import Container, Iterable, Mapping
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from club.challenge import Terms
from club.people import Seat
from rules import find_variant
from rules.values import Color, Result

MIN_PLAYERS = 2
MAX_PLAYERS = 128
MAX_ROUND_ROBIN_PLAYERS = 64
MAX_ROUNDS = 99
ALL_AT_ONCE = 2 * MAX_PLAYERS
"""As `games_at_once`: more than anyone has."""

Names = Mapping[int, str]

HOLD, SEEDING, APART = "hold", "seeding", "apart"
"""Keys in `Tournament.admin_rulings`. The other keys come from `Pairing.subject` and `entry_of`."""


class Format(StrEnum):
    ROUND_ROBIN = "roundrobin"
    DOUBLE = "double"
    SWISS = "swiss"
    KNOCKOUT = "knockout"
    CHAMPIONSHIP = "championship"

    @property
    def label(self) -> str:
        longer = {Format.ROUND_ROBIN: "Round robin", Format.DOUBLE: "Double round robin"}
        return longer.get(self, self.value.capitalize())

    @property
    def all_play_all(self) -> bool:
        return self not in (Format.SWISS, Format.KNOCKOUT)

    @property
    def capacity(self) -> int:
        return MAX_ROUND_ROBIN_PLAYERS if self in (Format.ROUND_ROBIN, Format.DOUBLE) else MAX_PLAYERS


class EventStage(StrEnum):
    ENTRIES = "entries"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class Verdict(Struct, frozen=True, omit_defaults=True):
    """How a pairing came out. A forfeit is not `played`; a double forfeit has no result either."""

    result: Result
    played: bool = True

    def points(self, color: Color) -> float:
        if self.result is Result.DRAW:
            return 0.5
        return 1.0 if self.result.winner is color else 0.0

    @property
    def label(self) -> str:
        if self.played:
            return "½–½" if self.result is Result.DRAW else self.result.value.replace("-", "–")
        return f"{self.points(Color.WHITE):g}–{self.points(Color.BLACK):g} by forfeit"


DOUBLE_FORFEIT = Verdict(Result.NONE, played=False)


class Entrant(Struct, frozen=True, omit_defaults=True):
    person: int
    rating: int = 0
    """Their rating when they began to play in this event."""
    seed: int | None = None
    """The place that the organiser has given them, from 1."""
    section: int = 0
    withdrawn: bool = False
    missed: int = 0
    """How many games in a row they have not turned up for."""
    seat: Seat | None = None
    """Where they get their games. Every stored entrant has one."""


class Pairing(Struct, frozen=True, omit_defaults=True):
    """Two people who are to play one game."""

    round: int
    white: int
    black: int
    replay: bool = False
    """The second game of a knockout tie."""
    floating: bool = False
    """Whether the game waits for no round, and starts as soon as both players have room for it."""
    game: str | None = None
    verdict: Verdict | None = None

    @property
    def players(self) -> tuple[int, int]:
        return self.white, self.black

    @property
    def subject(self) -> str:
        """The key in `Tournament.admin_rulings` for a ruling on this pairing's result."""
        return f"game {self.game}" if self.game else f"pairing {self.round} {self.white} {self.black}"

    @property
    def pending(self) -> bool:
        return self.game is None and self.verdict is None

    @property
    def in_play(self) -> bool:
        return self.game is not None and self.verdict is None

    @property
    def forfeited(self) -> bool:
        return self.verdict is not None and not self.verdict.played

    @property
    def winner(self) -> int | None:
        color = self.verdict.result.winner if self.verdict else None
        return None if color is None else self.player(color)

    def player(self, color: Color) -> int:
        return self.white if color is Color.WHITE else self.black

    def color(self, person: int) -> Color:
        return Color.WHITE if person == self.white else Color.BLACK

    def opponent(self, person: int) -> int:
        return self.black if person == self.white else self.white

    def forfeit(self, present: Container[int]) -> Verdict:
        """The verdict if at most one of the two players is `present`."""
        wins = [Result.win_for(color) for color in Color if self.player(color) in present]
        return Verdict(wins[0], played=False) if wins else DOUBLE_FORFEIT


class Bye(Struct, frozen=True):
    """A Swiss round that one player sits out: for a point, or at their own request for half of one."""

    round: int
    person: int
    points: float = 1.0


class Tournament(Struct, frozen=True, omit_defaults=True):
    name: str
    format: Format
    terms: Terms
    """The terms of every game, but see `rotation`."""
    organiser: int | None
    created: float
    description: str = ""
    organiser_account: int | None = None
    rounds: int | None = None
    """The number of rounds of a Swiss. If the organiser gives none, it is set at the start."""
    max_players: int | None = None
    closes: float | None = None
    starts: float | None = None
    planned: tuple[float | None, float | None] | None = None
    """`closes` and `starts` as the organiser gave them, once an outage has moved either."""
    coorganisers: tuple[int, ...] = ()
    rotation: tuple[str, ...] = ()
    """The variants of the rounds, in turn. Empty if there is only one."""
    round_length: int | None = None
    """In seconds. With it, each round begins on its day, however the earlier games stand."""
    games_at_once: int | None = None
    """For each player of a round robin that does not go round by round."""
    most_byes: int = 1
    """The half-point byes that each player of a Swiss may ask for."""
    allows_giving: bool = False
    has_final: bool = False

    stage: EventStage = EventStage.ENTRIES
    entrants: tuple[Entrant, ...] = ()
    """In order of entry until the start, and in seeding order from then on."""
    removed: tuple[int, ...] = ()
    """Players whom the organiser has removed. They cannot join again by themselves."""
    left: tuple[int, ...] = ()
    """Players who have left by choice and not asked to come back. Nobody else can add them."""
    admin_rulings: tuple[str, ...] = ()
    """The subjects on which an admin has ruled."""
    draw: tuple[int | None, ...] = ()
    """The slots of a knockout's bracket, from the top. None is a bye."""
    pairings: tuple[Pairing, ...] = ()
    byes: tuple[Bye, ...] = ()
    asked_byes: tuple[Bye, ...] = ()
    """Those for rounds that are not paired yet."""
    apart: tuple[tuple[int, int], ...] = ()
    """Players whom a Swiss does not pair with each other."""
    opened: int = 0
    next_opening: float | None = None
    """With `round_length`: how many rounds have begun, and when the next does."""
    final: int | None = None
    """The id of the event that is this championship's final, once that has begun."""
    held_until: float | None = None
    entries_closed: bool = False
    """Whether `closes` has been acted on."""
    cut_short: bool = False
    """Whether a Swiss has run out of pairings before its last round."""
    finished_sections: tuple[int, ...] = ()
    started: float | None = None
    ended: float | None = None

    @property
    def over(self) -> bool:
        return self.stage in (EventStage.FINISHED, EventStage.CANCELLED)

    @property
    def capacity(self) -> int:
        return self.max_players or self.format.capacity

    @property
    def organisers(self) -> tuple[int, ...]:
        return tuple(filter(None, (self.organiser, *self.coorganisers)))

    @property
    def people(self) -> tuple[int, ...]:
        return tuple(entrant.person for entrant in self.entrants)

    @property
    def active(self) -> tuple[int, ...]:
        """Everyone who has not withdrawn."""
        return tuple(entrant.person for entrant in self.entrants if not entrant.withdrawn)

    @property
    def numbers(self) -> dict[int, int]:
        """Each person's starting number, from 1."""
        return {person: number for number, person in enumerate(self.people, 1)}

    @property
    def sections(self) -> int:
        return 1 + max((entrant.section for entrant in self.entrants), default=0)

    @property
    def last_round(self) -> int:
        """The highest round that has been paired."""
        return max((pairing.round for pairing in self.pairings), default=0)

    @property
    def current_round(self) -> int:
        """The latest whose day has come; or the earliest with a game still to be decided; or the last."""
        if self.opened:
            return min(self.opened, self.last_round)
        rounds = (p.round for p in self.pairings if p.verdict is None and not p.floating)
        return min(rounds, default=self.last_round)

    @property
    def in_play(self) -> tuple[Pairing, ...]:
        return () if self.over else tuple(pairing for pairing in self.pairings if pairing.in_play)

    def terms_of(self, pairing: Pairing) -> Terms:
        if not self.rotation:
            return self.terms
        variant = find_variant(self.rotation[(pairing.round - 1) % len(self.rotation)])
        options = {
            each.name: self.terms.options[each.name]
            for each in variant.options
            if each.name in self.terms.options
        }
        return dataclasses.replace(self.terms, variant_id=variant.id, options=options)

    def entrant(self, person: int) -> Entrant | None:
        return next((entrant for entrant in self.entrants if entrant.person == person), None)

    def pairings_of(self, person: int) -> tuple[Pairing, ...]:
        return tuple(pairing for pairing in self.pairings if person in pairing.players)

    def pairing_with_game(self, game: str) -> Pairing | None:
        return next((pairing for pairing in self.pairings if pairing.game == game), None)

    def after_round(self, number: int) -> Tournament:
        """The event as of the end of a round, so that later byes and forfeits do not count yet."""
        pairings = tuple(p for p in self.pairings if p.round <= number or p.floating)
        return replace(self, pairings=pairings, byes=tuple(bye for bye in self.byes if bye.round <= number))

    def with_entrant(self, changed: Entrant) -> Tournament:
        entrants = (changed if entrant.person == changed.person else entrant for entrant in self.entrants)
        return replace(self, entrants=tuple(entrants))

    def with_verdicts(self, verdicts: Mapping[Pairing, Verdict | None]) -> Tournament:
        if not verdicts:
            return self
        pairings = (replace(p, verdict=verdicts[p]) if p in verdicts else p for p in self.pairings)
        return replace(self, pairings=tuple(pairings))

    def with_ruling(self, subject: str, *, by_admin: bool) -> Tournament:
        others = tuple(each for each in self.admin_rulings if each != subject)
        return replace(self, admin_rulings=(*others, subject) if by_admin else others)

    def plus_pairings(self, more: Iterable[Pairing]) -> Tournament:
        return replace(self, pairings=(*self.pairings, *more))


GAME_STARTED, GAME_ENDED, SAID = "game started", "game ended", "said"


class Appeal(Struct, frozen=True):
    words: str
    readers: tuple[int, ...]
    """The accounts of those who organised the event when it was sent. Nobody else may see it."""


class LogEntry(Struct, frozen=True, omit_defaults=True):
    """A line of an event's log."""

    at: float
    action: str
    by: int | None = None
    """Who did it; None for an automatic action."""
    people: tuple[int, ...] = ()
    game: str | None = None
    detail: str = ""
    reason: str = ""
    """In the words of whoever did it."""
    appeal: Appeal | None = None
    """It is in no export."""


def entry_of(person: int) -> str:
    """The key in `Tournament.admin_rulings` for a ruling that removes or reinstates a player."""
    return f"player {person}"


def section_letter(section: int) -> str:
    return chr(ord("A") + section)


def section_name(section: int) -> str:
    return f"Section {section_letter(section)}"


def points_text(points: float) -> str:
    """Points as chess players write them: 0, ½, 2½."""
    whole = int(points)
    return str(whole) if points == whole else f"{whole or ''}½"


def folded(name: str) -> str:
    """A tournament's name normalised for look-up: case, spacing, quotes and dashes are ignored."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    return " ".join(re.sub(r"[-_‐-―−]", " ", re.sub(r"[\"'`‘’“”„«»]", "", plain)).split())
