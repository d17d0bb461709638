"""What a board needs to know of its game, compiled to tables."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, cast

from rules.board.encoding import CASTLE, CODES, COLORS, FIRST_TOKEN, ROYAL, WHITE, origin_of, pack, target_of
from rules.board.movers import Mover, PieceSpec
from rules.diagram import fen_symbol
from rules.grid import Grid
from rules.lazy import LazyTable
from rules.values import FACINGS, Castling, Piece

if TYPE_CHECKING:
    from rules.board.board import Board

FIRST_STAND_IN = 128
"""No FEN has a byte this high, so such bytes can stand in for symbols of several characters, like `C(NE)`."""


class PieceSet:
    """The pieces of one game, each with its code. The facings of a piece have consecutive codes."""

    def __init__(self, grid: Grid, piece_specs: Iterable[PieceSpec], facing_letters: str) -> None:
        self.grid = grid
        forms = [
            (spec, facing)
            for spec in piece_specs
            for facing in (FACINGS if spec.kind.letter in facing_letters else (None,))
        ]
        if len(forms) > ROYAL:
            raise ValueError(f"a game has room for {ROYAL} kinds of piece, each facing counting as one")
        self.codes: dict[Piece, int] = {}
        self.movers = cast(list[Mover], [None] * CODES)
        self.generators = cast(list[Callable[["Board", int], list[int]]], [None] * CODES)
        self.sights = cast(list[Mapping[int, int]], [None] * CODES)
        self.letters = [""] * CODES
        """These three tables copy a mover's `moves`, `sights` and letter, to speed up the busiest loops."""
        for side, color in COLORS.items():
            for number, (spec, facing) in enumerate(forms):
                piece = Piece(spec.kind.letter, color, facing)
                code = self.codes[piece] = side | number | (ROYAL if piece.letter == "K" else 0)
                mover = self.movers[code] = spec.mover(spec, piece, code, grid)
                self.generators[code], self.sights[code] = mover.moves, mover.sights
                self.letters[code] = piece.letter
        self.tricky = frozenset(code for code in self.codes.values() if self.movers[code].tricky)
        self.placement = PlacementWriter(grid, self.codes)


class PlacementWriter:
    """Writes a FEN's first field as one byte a square, then counts empty squares and expands facings."""

    def __init__(self, grid: Grid, codes: Mapping[Piece, int]) -> None:
        self._rows = [slice(start, start + grid.files) for start in reversed(range(0, grid.size, grid.files))]
        self._bytes = bytearray(range(CODES))
        self._replacements = [(bytes(length), b"%d" % length) for length in range(grid.files, 0, -1)]
        for piece, code in codes.items():
            symbol = fen_symbol(piece).encode()
            self._bytes[code] = FIRST_STAND_IN + len(self._replacements) if piece.facing else ord(symbol)
            if piece.facing:
                self._replacements.append((bytes([self._bytes[code]]), symbol))

    def __call__(self, cells: list[int]) -> str:
        symbols = bytes(cells).translate(self._bytes)
        text = b"/".join([symbols[row] for row in self._rows])
        for old, new in self._replacements:
            text = text.replace(old, new)
        return text.decode()


class Castle(NamedTuple):
    """A `Castling` in square numbers."""

    right: str
    san: str
    bit: int
    king: int
    king_to: int
    corner: int
    corner_to: int
    between: tuple[int, ...]
    """The squares between the two pieces, which must be empty."""
    crossed: tuple[int, ...]
    """The squares between the King's start and end, which must be safe."""
    walk: int
    """`crossed` with the King's start and end, as a bit mask."""
    move: int


class Rulebook:
    """A game's pieces with its rules for castling and promotion, which may depend on the set-up."""

    def __init__(self, pieces: PieceSet, castlings: Sequence[Castling], promotions: str, minors: str) -> None:
        self.pieces = pieces
        self.grid = pieces.grid
        self.minors = minors
        """The letters of the pieces that cannot mate alone."""
        self.promotions = {
            side: tuple(
                code
                for letter in promotions
                for piece, code in pieces.codes.items()
                if piece.letter == letter and code & side
            )
            for side in COLORS
        }
        self.castles = {1 << n: self._castle(castling, 1 << n) for n, castling in enumerate(castlings)}
        self.castles_of = {
            side: [castle for castle in self.castles.values() if castle.right.isupper() == (side == WHITE)]
            for side in COLORS
        }
        self.castling_fields = [
            "".join(castle.right for bit, castle in self.castles.items() if rights & bit)
            for rights in range(FIRST_TOKEN)
        ]
        """The castling field of a FEN, indexed by the castling bits of `Board.rights`."""
        self.rights_kept = [~0] * self.grid.size
        """By square: the rights that remain after its piece moves or is removed."""
        for castle in self.castles.values():
            self.rights_kept[castle.king] &= ~castle.bit
            self.rights_kept[castle.corner] &= ~castle.bit
        self.passed = LazyTable(self._passed)
        """By `LONG_STEP` move: the en passant squares that it leaves, each with the Pawn's square."""

    def _castle(self, castling: Castling, bit: int) -> Castle:
        squares = (castling.king, castling.king_to, castling.corner, castling.corner_to)
        king, king_to, corner, corner_to = map(self.grid.number, squares)
        step = 1 if corner > king else -1
        between, crossed = (tuple(range(king + step, end, step)) for end in (corner, king_to))
        walk = sum(1 << square for square in (king, *crossed, king_to))
        move = pack(king, king_to, CASTLE, bit)
        return Castle(
            castling.right, castling.san, bit, king, king_to, corner, corner_to, between, crossed, walk, move
        )

    def _passed(self, move: int) -> dict[int, int]:
        origin, target = origin_of(move), target_of(move)
        step = self.grid.files if target > origin else -self.grid.files
        return dict.fromkeys(sorted(range(origin + step, target, step)), target)
