"""The small immutable values that the rules take and return."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

FILE_NAMES = "abcdefghijklmn"
FACINGS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
ARROWS = dict(zip(FACINGS, "↑↗→↘↓↙←↖", strict=True))


class Color(StrEnum):
    WHITE = "white"
    BLACK = "black"

    @property
    def other(self) -> Color:
        return Color.BLACK if self is Color.WHITE else Color.WHITE

    @property
    def label(self) -> str:
        return self.value.capitalize()


class Square(NamedTuple):
    """A square, counted from zero: a1 is (0, 0)."""

    file: int
    rank: int

    @property
    def name(self) -> str:
        return f"{FILE_NAMES[self.file]}{self.rank + 1}"

    @property
    def is_dark(self) -> bool:
        return (self.file + self.rank) % 2 == 0


class Piece(NamedTuple):
    """A piece on a board. The letter is a capital for either colour."""

    letter: str
    color: Color
    facing: str | None = None


@dataclass(frozen=True, slots=True)
class PieceKind:
    """What one letter means in one game."""

    letter: str
    name: str
    art: str
    """The name of its artwork."""
    value: float
    """In Pawns; zero for the King."""
    familiar: bool = False
    """Whether it has the name and letter of an orthodox piece."""
    aliases: tuple[str, ...] = ()

    @property
    def plural(self) -> str:
        return f"{self.name}es" if self.name.endswith("s") else f"{self.name}s"


class Castling(NamedTuple):
    """One of the four ways to castle."""

    right: str
    """Its letter in a FEN."""
    color: Color
    king: Square
    king_to: Square
    corner: Square
    corner_to: Square
    partners: str
    """The letters of the pieces that may castle from the corner."""

    @property
    def san(self) -> str:
        return "O-O" if self.right in "Kk" else "O-O-O"


class Token(NamedTuple):
    """A counter that lies off the board behind a square: a conker."""

    color: Color
    behind: Square
    name: str
    held: bool


class ActionKind(StrEnum):
    MOVE = "move"
    RETREAT = "retreat"
    TURN = "turn"
    SHOT = "shot"
    TOKEN = "token"
    """A move bought with tokens."""
    CASTLE = "castle"


@dataclass(frozen=True, slots=True)
class Action:
    """One thing that one piece did. A shot leaves the piece on `origin`; `target` is what it hit."""

    kind: ActionKind
    piece: Piece
    origin: Square
    target: Square
    removed: tuple[tuple[Square, Piece], ...] = ()
    via: tuple[Square, ...] = ()
    """The corners of a path that bends."""
    step: int = 0
    """The number of its step, from 1, in a turn made of steps; otherwise 0."""


class Check(NamedTuple):
    """A piece on `origin` could take the King, by way of `via` where its path bends."""

    king: Square
    origin: Square
    via: tuple[Square, ...] = ()


class ReachKind(StrEnum):
    MOVE = "move"
    CAPTURE = "capture"
    SHOT = "shot"
    RETREAT = "retreat"
    TOKEN = "token"
    SECOND_STEP = "second step"


class Reach(NamedTuple):
    """A square that a piece can go to or hit, and how."""

    square: Square
    kind: ReachKind


class Result(StrEnum):
    WHITE_WINS = "1-0"
    BLACK_WINS = "0-1"
    DRAW = "1/2-1/2"
    NONE = "*"

    @staticmethod
    def win_for(color: Color) -> Result:
        return Result.WHITE_WINS if color is Color.WHITE else Result.BLACK_WINS

    @property
    def winner(self) -> Color | None:
        return {Result.WHITE_WINS: Color.WHITE, Result.BLACK_WINS: Color.BLACK}.get(self)


class Ending(StrEnum):
    CHECKMATE = "checkmate"
    STALEMATE = "stalemate"
    INSUFFICIENT = "insufficient"
    REPETITION = "repetition"
    MOVES = "moves"
    RESIGNATION = "resignation"
    AGREEMENT = "agreement"
    TIME = "time"
    ABORTED = "aborted"
    ADJUDICATION = "adjudication"


@dataclass(frozen=True, slots=True)
class Outcome:
    result: Result
    ending: Ending
