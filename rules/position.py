"""Playable positions and their moves: what every game offers, and the endings that all share.

All are immutable. A subclass provides each declared attribute, either in `__init__` or with `lazy`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from rules.diagram import Diagram
from rules.errors import Illegal
from rules.lazy import lazy
from rules.values import Action, Color, Ending, Outcome, Piece, Result, Square

if TYPE_CHECKING:
    from rules.variant import Variant

CLAIMED_REPETITIONS = 3
AUTOMATIC_REPETITIONS = 5
CLAIMED_HALFMOVES = 100
AUTOMATIC_HALFMOVES = 150


class Move:
    """A legal move in one position; in a stepped game, a whole turn."""

    coordinates: str
    san: str
    """Algebraic, with `+` or `#`."""
    words: str
    actions: tuple[Action, ...]
    after: Position
    origin: Square
    target: Square
    """Where the piece ends; for a standing shot, what it hits."""
    detail: str
    """What distinguishes it from other moves with the same origin and target, such as "promotes to Queen"."""

    @property
    def pgn(self) -> str:
        return self.san.replace(" ", "")

    @lazy
    def removed(self) -> tuple[Piece, ...]:
        return tuple(piece for action in self.actions for _, piece in action.removed)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Move) and self.coordinates == other.coordinates and self.after == other.after

    def __hash__(self) -> int:
        return hash(self.coordinates)

    def __repr__(self) -> str:
        return f"Move({self.coordinates!r})"


class Reading(NamedTuple):
    """A player's move as it was understood. If there is a question, ask it before playing the move."""

    move: Move
    question: str | None = None


class Recorded(NamedTuple):
    """A record's move as it was understood. Nobody can be asked, so a doubt becomes a note."""

    moves: Sequence[Move]
    """Several if only later moves can decide between them; the one to assume is then first."""
    note: str | None = None


class Position(ABC):
    variant: Variant
    fen: str
    turn: Color
    move_number: int
    halfmove_clock: int
    key: str
    """Equal for two positions exactly when the repetition rule counts them as the same."""
    diagram: Diagram
    in_check: bool

    @abstractmethod
    def legal_moves(self) -> Sequence[Move]: ...

    @abstractmethod
    def can_move(self) -> bool:
        """Whether there is a legal move. Faster than `legal_moves`, as it stops at the first."""

    @abstractmethod
    def is_dead(self) -> bool:
        """Whether too little is left for either side to mate."""

    @abstractmethod
    def read(self, text: str) -> Reading:
        """A player's move, in any written form."""

    @abstractmethod
    def move(self, coordinates: str) -> Move:
        """The move with exactly these coordinates."""

    @abstractmethod
    def read_recorded(self, text: str) -> Recorded:
        """A record's move, in any written form."""

    def draft(self, steps: str = "") -> Draft:
        """A turn under construction; `steps` is an earlier draft's coordinates."""
        raise Illegal(f"A turn of {self.variant.name} is one move, so it is not built from steps.")

    def line(self, coordinates: Iterable[str]) -> list[Move]:
        """The moves with these coordinates, played one after another from here."""
        moves: list[Move] = []
        for each in coordinates:
            moves.append((moves[-1].after if moves else self).move(each))
        return moves

    def check_sign(self) -> str:
        """What follows the move that led here: `+`, `#` or nothing."""
        return "" if not self.in_check else "+" if self.can_move() else "#"

    def outcome(self, repetitions: int = 1) -> Outcome | None:
        """The ending that needs no claim, if any. `repetitions` counts this occurrence of `key` too."""
        stuck = not self.can_move()
        if stuck and self.in_check:
            return Outcome(Result.win_for(self.turn.other), Ending.CHECKMATE)
        if self.is_dead():
            return Outcome(Result.DRAW, Ending.INSUFFICIENT)
        if stuck:
            return Outcome(Result.DRAW, Ending.STALEMATE)
        return self._draw_by_count(repetitions, AUTOMATIC_REPETITIONS, AUTOMATIC_HALFMOVES)

    def claim(self, repetitions: int = 1) -> Outcome | None:
        """A draw that a player may claim."""
        draw = self._draw_by_count(repetitions, CLAIMED_REPETITIONS, CLAIMED_HALFMOVES)
        return draw if draw and self.can_move() else None

    def timeout(self, loser: Color) -> Outcome:
        """The outcome when `loser` runs out of time."""
        won = self.variant.can_win_on_time(self.diagram, loser.other)
        return Outcome(Result.win_for(loser.other) if won else Result.DRAW, Ending.TIME)

    def perft(self, depth: int) -> int:
        """The number of legal move sequences of that length."""
        if depth <= 1:
            return len(self.legal_moves()) if depth == 1 else 1
        return sum(self.divide(depth).values())

    def divide(self, depth: int) -> Mapping[str, int]:
        """`perft`, by the coordinates of the first move."""
        moves = self.legal_moves() if depth > 0 else ()
        return {move.coordinates: move.after.perft(depth - 1) for move in moves}

    def _draw_by_count(self, repetitions: int, most_repetitions: int, most_halfmoves: int) -> Outcome | None:
        if self.halfmove_clock >= most_halfmoves:
            return Outcome(Result.DRAW, Ending.MOVES)
        if repetitions >= most_repetitions:
            return Outcome(Result.DRAW, Ending.REPETITION)
        return None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and (self.variant, self.fen) == (other.variant, other.fen)

    def __hash__(self) -> int:
        return hash(self.fen)

    def __repr__(self) -> str:
        return f"Position({self.variant.id!r}, {self.fen!r})"


class Step(NamedTuple):
    """One step or move that a draft could take next."""

    coordinates: str
    san: str
    words: str
    origin: Square
    target: Square
    detail: str = ""


class Draft(ABC):
    """A turn of a stepped game, under construction."""

    coordinates: str
    san: str
    words: str
    actions: tuple[Action, ...]
    diagram: Diagram
    """The board as it stands after these steps."""
    halves_left: int
    halves_total: int
    problem: str | None
    """Why the turn cannot end here."""
    spent: bool
    """Whether no further step is possible."""

    @abstractmethod
    def steps(self) -> Sequence[Step]: ...

    @abstractmethod
    def add(self, text: str) -> Draft:
        """The draft after one or more further steps, in any written form."""

    @abstractmethod
    def undo(self) -> Draft: ...

    @abstractmethod
    def can_finish(self) -> bool:
        """Whether some continuation, or stopping now, makes a legal turn."""

    @abstractmethod
    def finish(self) -> Move: ...
