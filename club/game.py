"""A game from set-up to result, and the functions that give its next state."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache

from club.challenge import SetupMode, Terms
from club.clock import LONGEST_WAIT, Clock, Span, after, elapsed
from club.durations import DAY
from club.people import COMPUTER, Seat
from club.rating import RatingChanges
from rules import Color, Diagram, Move, Outcome, Piece, Position, Result, Setup, Variant
from rules.values import Ending

LONGEST_ANSWER = 3 * DAY
"""The most time that an absent player gets to show up, and so to take a win on time."""
LEAST_REOPENED = 0.1
"""A reopened game leaves the player to act at least this share of the clock's first period."""


class Status(StrEnum):
    SETUP = "setup"
    PLAYING = "playing"
    OVER = "over"


class Offer(StrEnum):
    DRAW = "draw"
    TAKEBACK = "takeback"


@dataclass(frozen=True, slots=True)
class Ply:
    """A line of the move log. Line 0 holds the start position and no move."""

    number: int
    fen: str
    key: str
    at: float
    move: str = ""
    san: str = ""
    mover: int | None = None
    clock_before: Clock | None = None
    seconds_left: float | None = None


@dataclass(frozen=True, slots=True)
class LastMove:
    fen_before: str
    coordinates: str

    def replay(self, variant: Variant) -> tuple[Position, Move]:
        """The position before the move, and the move."""
        before = _position(variant, self.fen_before)
        return before, before.move(self.coordinates)


@dataclass(frozen=True, slots=True)
class Game:
    id: str
    community: int
    """Where its challenge was made, or its event is hosted. That community's holidays apply."""
    place: int
    white: int
    black: int
    terms: Terms
    created_at: float
    seed: int
    tournament: int | None = None
    anywhere: bool = False
    """Whether it came from the lobby, and so counts for the whole bot's rating list."""
    seats: tuple[Seat, ...] = ()
    """White's and Black's, once it is `placed`."""

    version: int = 0
    """Counts every saved change."""
    stage: int = 0
    """Counts changes of the position. Buttons, questions and drafts belong to one stage."""
    status: Status = Status.SETUP
    answers: tuple[str, ...] = ()
    fen: str = ""
    turn: Color = Color.WHITE
    ply: int = 0
    last: LastMove | None = None
    repetitions: int = 1
    lost: str = ""
    """The removed pieces' letters, capitals for White's."""

    clock: Clock | None = None
    turn_began: float = 0
    clock_starts: float = 0
    """When the board was delivered. Until it is, the time at which the clock starts anyway."""
    reminded: bool = False
    nudges: tuple[float, ...] = ()
    """The first and the latest nudge of this turn."""

    offers: tuple[tuple[Offer, Color], ...] = ()
    declined: tuple[tuple[Offer, Color], ...] = ()
    """Offers that may not be made again at this stage."""

    outcome: Outcome | None = None
    ended_at: float | None = None
    rating_changes: RatingChanges | None = None
    overruled: Outcome | None = None
    """The outcome on the board, if a ruling has replaced it with another result."""
    answer_within: float | None = None
    """After a loss on time: the seconds that an absent opponent has to show up and take the point."""

    @property
    def variant(self) -> Variant:
        return self.terms.variant

    @property
    def solo(self) -> bool:
        return self.white == self.black

    @property
    def against_computer(self) -> bool:
        return COMPUTER in (self.white, self.black)

    @property
    def between_people(self) -> bool:
        return not (self.solo or self.against_computer)

    @property
    def both_moved(self) -> bool:
        return self.ply >= 2

    @property
    def correspondence(self) -> bool:
        return self.clock is not None and self.clock.control.correspondence

    @property
    def pauses_for_holidays(self) -> bool:
        return self.correspondence or (self.clock is None and self.between_people)

    @property
    def unseen(self) -> int | None:
        """The absent player who has been asked to show up, if there is one."""
        return None if self.answer_within is None else self.player(self.turn.other)

    @property
    def rated_score(self) -> float | None:
        """White's score, if the game counts for ratings."""
        if not (self.terms.rated and self.both_moved) or self.result is Result.NONE:
            return None
        return {Color.WHITE: 1.0, Color.BLACK: 0.0, None: 0.5}[self.result.winner]

    @property
    def waiting_for(self) -> int | None:
        return None if self.status is Status.OVER else self.player(self.turn)

    @property
    def result(self) -> Result:
        return self.outcome.result if self.outcome else Result.NONE

    @property
    def lost_pieces(self) -> tuple[Piece, ...]:
        return lost_pieces(self.lost)

    @property
    def places(self) -> set[tuple[int, int]]:
        return {(self.community, self.place), *((seat.community, seat.place) for seat in self.seats)}

    @property
    def acting_seat(self) -> Seat:
        """That of the player whose clock runs, or who has been asked to show up."""
        return self.seat(self.turn if self.unseen is None else self.turn.other)

    def seat(self, color: Color) -> Seat:
        return self.seats[color is Color.BLACK]

    def is_played_in(self, community: int) -> bool:
        return any(seat.community == community for seat in self.seats)

    @property
    def shown_fen(self) -> str:
        """During the set-up `fen` can hold placeholders, such as an army that nobody has chosen."""
        return self.setup().chosen_fen if self.status is Status.SETUP else self.fen

    def player(self, color: Color) -> int:
        return self.white if color is Color.WHITE else self.black

    def color_of(self, person: int) -> Color | None:
        """None for a bystander; in a solo game, the side to move."""
        return next((color for color in (self.turn, self.turn.other) if self.player(color) == person), None)

    def setup(self) -> Setup:
        return self.variant.setup(self.terms.options, self.answers, strict=self.tournament is not None)

    def position(self) -> Position:
        return _position(self.variant, self.fen)

    def diagram(self) -> Diagram:
        return self.variant.diagram(self.shown_fen)

    def awaits_board(self, now: float) -> bool:
        """Whether the clock has not started, since the board has not reached whoever must act."""
        return self.clock_starts > now and (self.unseen or self.waiting_for) not in (None, COMPUTER)

    def spent(self, at: float, pauses: Sequence[Span]) -> float:
        """The time that this turn has used by `at`."""
        return elapsed(self.clock_starts, at, pauses)

    def deadline(self, pauses: Sequence[Span]) -> float | None:
        if self.answer_within is not None:
            return after(self.clock_starts, self.answer_within, pauses)
        if self.clock is None or self.waiting_for in (None, COMPUTER):
            return None
        return after(self.clock_starts, self.clock.side(self.turn).left, pauses)

    def reminder(self, pauses: Sequence[Span]) -> float | None:
        if self.clock is None or not self.correspondence or self.reminded or self.status is Status.OVER:
            return None
        return after(self.clock_starts, self.clock.reminder_after(self.turn), pauses)


@lru_cache(maxsize=16)
def _position(variant: Variant, fen: str) -> Position:
    """Cached, because a position is needed to check a move and again, moments later, to draw it."""
    return variant.position(fen)


def lost_letters(pieces: Sequence[Piece]) -> str:
    return "".join(piece.letter if piece.color is Color.WHITE else piece.letter.lower() for piece in pieces)


def lost_pieces(letters: str) -> tuple[Piece, ...]:
    return tuple(Piece(each.upper(), Color.WHITE if each.isupper() else Color.BLACK) for each in letters)


def begin(game: Game) -> Game:
    """Take a new game to its first set-up question or its first move. It can be slow."""
    terms, now = game.terms, game.created_at
    game = replace(game, clock=Clock.new(terms.time) if terms.time else None)
    if terms.fen:
        return _at_position(game, game.variant.position(terms.fen), now)
    setup, rng = game.setup(), random.Random(game.seed)
    while setup.question and terms.setup is not SetupMode.CHOOSE:
        setup = setup.answer(setup.random_answer(rng) if terms.setup is SetupMode.RANDOM else "default")
    return _at_setup(game, setup, now)


def placed(game: Game, place: int, seats: Sequence[Seat], now: float) -> Game:
    """A game from `begin`, in the places where it is played and with its first turn beginning now."""
    game = replace(game, place=place, seats=tuple(seats))
    return replace(game, created_at=now, turn_began=now, clock_starts=now + LONGEST_WAIT)


def answered(game: Game, setup: Setup, spent: float, now: float) -> Game:
    """The game after the set-up choice that led to `setup`."""
    clock = game.clock and game.clock.pressed(game.turn, spent, is_move=False)
    return _at_setup(replace(game, clock=clock, offers=_own_draw_offer(game)), setup, now)


def moved(game: Game, move: Move, repetitions: int, spent: float, now: float) -> tuple[Game, Ply]:
    """The game after a legal move, and the move's line for the log.

    `repetitions` is how often the new position has now stood.
    """
    clock = game.clock and game.clock.pressed(game.turn, spent, is_move=True)
    ply = Ply(
        number=game.ply + 1,
        fen=move.after.fen,
        key=move.after.key,
        at=now,
        move=move.coordinates,
        san=move.san,
        mover=game.waiting_for,
        clock_before=game.clock,
        seconds_left=clock.side(game.turn).left if clock else None,
    )
    game = replace(
        game,
        ply=ply.number,
        last=LastMove(game.fen, move.coordinates),
        repetitions=repetitions,
        lost=game.lost + lost_letters(move.removed),
        clock=clock,
        offers=_own_draw_offer(game),
    )
    return _at_position(game, move.after, now), ply


def taken_back(game: Game, log: Sequence[Ply], plies: int, now: float) -> Game:
    """The game with its last moves undone, and the clocks as they stood before them."""
    kept = log[: len(log) - plies]
    variant, removed = game.variant, 0
    for before, ply in zip(log[len(kept) - 1 :], log[len(kept) :], strict=False):
        removed += len(variant.position(before.fen).move(ply.move).removed)
    game = replace(
        game,
        ply=kept[-1].number,
        last=LastMove(kept[-2].fen, kept[-1].move) if len(kept) > 1 else None,
        repetitions=sum(ply.key == kept[-1].key for ply in kept),
        lost=game.lost[: len(game.lost) - removed],
        clock=log[len(kept)].clock_before,
        offers=(),
    )
    return _at_position(game, variant.position(kept[-1].fen), now)


def ended(game: Game, outcome: Outcome, now: float) -> Game:
    return replace(
        game,
        status=Status.OVER,
        fen=game.setup().chosen_fen if game.status is Status.SETUP else game.fen,
        stage=game.stage + 1,
        outcome=outcome,
        ended_at=now if game.ended_at is None else game.ended_at,
        offers=(),
        answer_within=None,
    )


def ruled(game: Game, outcome: Outcome, now: float) -> Game:
    """The game with a given outcome. One reached on the board is kept, so a later ruling can restore it."""
    own = game.overruled or game.outcome
    if own is None or own.result is Result.NONE or own.ending is Ending.ADJUDICATION:
        return ended(game, outcome, now)
    if own.result is outcome.result:
        return ended(replace(game, overruled=None), own, now)
    return ended(replace(game, overruled=own), outcome, now)


def timed_out(game: Game, now: float) -> Game:
    """The game after the side to act has run out of time."""
    if game.status is Status.SETUP:
        return ended(game, Outcome(Result.win_for(game.turn.other), Ending.TIME), now)
    return ended(game, game.position().timeout(game.turn), now)


def timed_out_unseen(game: Game, now: float) -> Game:
    """The game after a loss on time to an absent opponent, who gets one move's time to show up."""
    assert game.clock
    return replace(
        ended(game, Outcome(Result.NONE, Ending.TIME), now),
        answer_within=min(game.clock.control.seconds, LONGEST_ANSWER),
        turn_began=now,
        clock_starts=now + LONGEST_WAIT,
    )


def settled(game: Game, now: float, *, seen: bool) -> Game:
    """The game after the absent opponent has shown up, or has failed to in time."""
    return ended(game, Outcome(Result.win_for(game.turn.other) if seen else Result.NONE, Ending.TIME), now)


def reopened(game: Game, now: float) -> Game:
    """A game that ended on time, as it stood before. The turn begins again, with some time on the clock."""
    assert game.clock
    short = game.clock.control.seconds * LEAST_REOPENED - game.clock.side(game.turn).left
    game = replace(game, outcome=None, ended_at=None, overruled=None, answer_within=None)
    game = replace(game, clock=game.clock and game.clock.given(game.turn, max(short, 0)))
    if game.terms.fen is None and (setup := game.setup()).question:
        return _at_setup(game, setup, now)
    return _new_turn(game, Status.PLAYING, game.fen, game.turn, now)


def redated(game: Game, pauses: Sequence[Span], old_now: float, now: float) -> Game:
    """The game after the machine's date is set back from `old_now` to `now`. Its clock keeps its time."""
    spent, clock = game.spent(old_now, pauses), game.clock
    undelivered = min(max(0.0, game.clock_starts - old_now), LONGEST_WAIT)
    return replace(
        game,
        clock=clock and clock.given(game.turn, -min(spent, clock.side(game.turn).left)),
        answer_within=game.answer_within and max(0.0, game.answer_within - spent),
        turn_began=now,
        clock_starts=now + undelivered - (0 if clock else spent),
        nudges=tuple(now - elapsed(at, old_now, pauses) for at in game.nudges),
    )


def _own_draw_offer(game: Game) -> tuple[tuple[Offer, Color], ...]:
    """The offers that still stand after a move: only the mover's own offer of a draw."""
    return tuple(offer for offer in game.offers if offer == (Offer.DRAW, game.turn))


def _at_setup(game: Game, setup: Setup, now: float) -> Game:
    game = replace(game, answers=setup.answers)
    if setup.question:
        return _new_turn(game, Status.SETUP, setup.diagram.fen, setup.question.color, now)
    assert setup.position
    return _at_position(game, setup.position, now)


def _at_position(game: Game, position: Position, now: float) -> Game:
    game = _new_turn(game, Status.PLAYING, position.fen, position.turn, now)
    outcome = position.outcome(game.repetitions)
    return ended(game, outcome, now) if outcome else game


def _new_turn(game: Game, status: Status, fen: str, turn: Color, now: float) -> Game:
    return replace(
        game,
        status=status,
        stage=game.stage + 1,
        fen=fen,
        turn=turn,
        turn_began=now,
        clock_starts=now + LONGEST_WAIT,
        reminded=False,
        nudges=(),
        declined=(),
    )
