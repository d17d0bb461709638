"""The geometry of Combination Chess, worked out once.

A square is `rank * SIZE + file`. A cell is a FEN letter, or EMPTY.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from rules.betza import rays
from rules.grid import Grid
from rules.values import Color

SIZE = 14
GRID = Grid(SIZE, SIZE)
SQUARES = range(GRID.size)
POINTS = GRID.squares
NAMES = GRID.names
EMPTY = "."

STEP_COST = 1
MOVE_COST = 2
STEPPERS = frozenset("PNKpnk")
PROMOTIONS = "CDEBSAN"
CASTLING_PARTNERS = "SED"
KING_FILE = "h"
CASTLING_FILES = ("nlj", "adf")
"""For O-O and O-O-O: the corner's file, the King's file afterwards, and the corner piece's afterwards."""

Line = tuple[int, ...]
Table = tuple[Line, ...]

SLIDE_BETZA = {"A": "B", "S": "R", "D": "Q", "B": "B", "E": "R", "C": "Q", "N": "", "K": ""}
LEAP_BETZA = {"A": "", "S": "", "D": "", "B": "N", "E": "N", "C": "N", "N": "N", "K": "K"}
"""In Betza's notation, what each piece but the Pawn does in one step or move."""
PAWN_BETZA = "fF"


def mask(squares: Iterable[int]) -> int:
    """A set of squares as the bits of one number."""
    bits = 0
    for square in squares:
        bits |= 1 << square
    return bits


def squares_of(bits: int) -> Iterator[int]:
    while bits:
        square = bits.bit_length() - 1
        yield square
        bits ^= 1 << square


@cache
def _rays(betza: str, forward: int = 1) -> tuple[Table, ...]:
    return tuple(rays(betza, GRID, square, forward) for square in SQUARES)


@cache
def _leaps(betza: str, forward: int = 1) -> Table:
    return tuple(tuple(target for (target,) in paths) for paths in _rays(betza, forward))


def _second_leaps(leaps: Table) -> tuple[dict[int, list[int]], ...]:
    """By square: the squares exactly two leaps away, each with the squares where the first leap can land."""
    table: tuple[dict[int, list[int]], ...] = tuple({} for _ in SQUARES)
    for square, ways in enumerate(table):
        for via in leaps[square]:
            for target in leaps[via]:
                if target != square and target not in leaps[square]:
                    ways.setdefault(target, []).append(via)
    return table


RAYS = {cell: _rays(betza) for letter, betza in SLIDE_BETZA.items() for cell in (letter, letter.lower())}
LEAPS = {cell: _leaps(betza) for letter, betza in LEAP_BETZA.items() for cell in (letter, letter.lower())}
STRAIGHT_RAYS = RAYS["S"]
DIAGONAL_RAYS = RAYS["A"]
KNIGHT_LEAPS = LEAPS["N"]
KING_STEPS = LEAPS["K"]
KNIGHT_SECOND_LEAPS = _second_leaps(KNIGHT_LEAPS)
KING_SECOND_STEPS = _second_leaps(KING_STEPS)


class CombinationCastle(NamedTuple):
    right: str
    """Its letter in FEN."""
    san: str
    king: int
    corner: int
    king_target: int
    corner_target: int

    @property
    def between(self) -> range:
        return range(min(self.king, self.corner) + 1, max(self.king, self.corner))


@dataclass(frozen=True, slots=True, eq=False)
class SideTables:
    """One player's letters, and the way their Pawns go."""

    color: Color
    cell: Mapping[str, str]
    """By capital letter: that piece's cell, which is in lower case for Black."""
    pieces: frozenset[str]
    prey: frozenset[str]
    """The cells that this side may capture: every enemy but the King."""
    straight: frozenset[str]
    diagonal: frozenset[str]
    leapers: frozenset[str]
    pawn: str
    knight: str
    king: str
    forward: int
    pawn_captures: Table
    far_half: range
    last_rank: range
    castles: tuple[CombinationCastle, ...]

    @property
    def other(self) -> SideTables:
        return BLACK if self is WHITE else WHITE


def _side(color: Color) -> SideTables:
    white = color is Color.WHITE
    case = str.upper if white else str.lower
    ahead = 1 if white else -1
    total = len(SQUARES)

    def home(files: str) -> list[int]:
        return [GRID.numbers[f"{file}{1 if white else SIZE}"] for file in files]

    return SideTables(
        color=color,
        cell={letter: case(letter) for letter in PROMOTIONS + "PK"},
        pieces=frozenset(case(PROMOTIONS + "PK")),
        prey=frozenset(case(PROMOTIONS + "P").swapcase()),
        straight=frozenset(case("SEDC")),
        diagonal=frozenset(case("ABDC")),
        leapers=frozenset(case("NBEC")),
        pawn=case("P"),
        knight=case("N"),
        king=case("K"),
        forward=ahead * SIZE,
        pawn_captures=_leaps(PAWN_BETZA, ahead),
        far_half=range(total // 2, total) if white else range(total // 2),
        last_rank=range(total - SIZE, total) if white else range(SIZE),
        castles=tuple(
            CombinationCastle(case(right), san, *home(KING_FILE + files))
            for right, san, files in zip("KQ", ("O-O", "O-O-O"), CASTLING_FILES, strict=True)
        ),
    )


WHITE = _side(Color.WHITE)
BLACK = _side(Color.BLACK)
SIDES = {Color.WHITE: WHITE, Color.BLACK: BLACK}
CASTLES = {(castle.king, castle.king_target): castle for castle in WHITE.castles + BLACK.castles}
RIGHTS_LOST = {
    square: "".join(other.right for other in CASTLES.values() if square in (other.king, other.corner))
    for castle in CASTLES.values()
    for square in (castle.king, castle.corner)
}
"""By square: the castling rights that are lost when its piece leaves or is captured."""
