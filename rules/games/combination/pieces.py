"""The pieces of Combination Chess, and how the cells of its board stand for them."""

from collections.abc import Mapping
from types import MappingProxyType

from rules.betza import compile_betza
from rules.board import encoding
from rules.board.pattern import Pattern
from rules.games.combination.tables import EMPTY, GRID, LEAP_BETZA, PAWN_BETZA, SIDES, SLIDE_BETZA, STEPPERS
from rules.values import Color, Piece, PieceKind, Square

_KINDS = (
    PieceKind("K", "King", "king", 0, familiar=True),
    PieceKind("C", "Champion", "queen-knight", 12),
    PieceKind("D", "Duke", "queen", 9),
    PieceKind("E", "Earl", "rook-knight", 8),
    PieceKind("B", "Baron", "bishop-knight", 7),
    PieceKind("S", "Squire", "rook", 5),
    PieceKind("A", "Assassin", "bishop", 3),
    PieceKind("N", "Knight", "knight", 9.5, familiar=True),
    PieceKind("P", "Pawn", "pawn", 1.5, familiar=True),
)
KINDS: Mapping[str, PieceKind] = MappingProxyType({kind.letter: kind for kind in _KINDS})
MOVEMENTS = {
    "K": "takes one or two steps, each of one square in any direction",
    "C": "moves as a Queen or as a Knight",
    "D": "moves as a Queen",
    "E": "moves as a Rook or as a Knight",
    "B": "moves as a Bishop or as a Knight",
    "S": "moves as a Rook",
    "A": "moves as a Bishop",
    "N": "takes one or two steps, each an orthodox Knight's leap",
    "P": "takes one or two steps, each one square forward, or diagonally forward to capture",
}
ORTHODOX_NAMES = {"Queen": "D", "Rook": "S", "Bishop": "A"}
LETTERS = ", ".join(f"{kind.letter} {kind.name}" for kind in KINDS.values())
PIECES = {cell: Piece(letter, side.color) for side in SIDES.values() for letter, cell in side.cell.items()}


def name_of(cell: str) -> str:
    return KINDS[cell.upper()].name


def to_cells(pieces: Mapping[Square, Piece]) -> list[str]:
    cells = [EMPTY] * GRID.size
    for square, piece in pieces.items():
        cells[GRID.number(square)] = SIDES[piece.color].cell[piece.letter]
    return cells


def piece_patterns() -> dict[int, Pattern]:
    return {
        side | number | encoding.ROYAL * (letter == "K"): _pattern(Piece(letter, color))
        for side, color in encoding.COLORS.items()
        for number, letter in enumerate(KINDS)
    }


def _pattern(piece: Piece) -> Pattern:
    letter = piece.letter
    betza = PAWN_BETZA if letter == "P" else SLIDE_BETZA[letter] + LEAP_BETZA[letter]
    return Pattern(
        piece,
        KINDS[letter].value,
        compile_betza(betza, 1 if piece.color is Color.WHITE else -1),
        longest_step=int(letter == "P"),
        steps_twice=letter in STEPPERS,
        hops=letter == "N",
        unique=letter == "C",
    )
