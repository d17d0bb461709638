"""A diagram: everything that an extended FEN says, whether or not it could be played."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from types import MappingProxyType
from typing import TYPE_CHECKING

from rules.lazy import lazy
from rules.text import listing
from rules.values import ARROWS, FILE_NAMES, Check, Color, Piece, Reach, Square, Token

if TYPE_CHECKING:
    from rules.variant import Variant

_CELL_WIDTH = 2


def fen_symbol(piece: Piece) -> str:
    letter = piece.letter if piece.color is Color.WHITE else piece.letter.lower()
    return f"{letter}({piece.facing})" if piece.facing else letter


@dataclass(frozen=True, eq=False, repr=False)
class Diagram:
    variant: Variant
    pieces: Mapping[Square, Piece]
    turn: Color = Color.WHITE
    castling: str = ""
    """Letters of `KQkq`, in that order."""
    en_passant: tuple[Square, ...] = ()
    """Sorted by file and then rank."""
    halfmove_clock: int = 0
    move_number: int = 1
    extra: str = ""
    """The FEN's seventh field, whose meaning depends on the game."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "pieces", MappingProxyType(dict(self.pieces)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Diagram) and (self.variant, self.fen) == (other.variant, other.fen)

    def __hash__(self) -> int:
        return hash(self.fen)

    def __repr__(self) -> str:
        return f"Diagram({self.variant.id!r}, {self.fen!r})"

    @lazy
    def fen(self) -> str:
        board = "/".join(self._fen_rank(rank) for rank in reversed(range(self.variant.ranks)))
        passed = ",".join(square.name for square in self.en_passant)
        state = f"{self.turn[0]} {self.castling or '-'} {passed or '-'}"
        return f"{board} {state} {self.halfmove_clock} {self.move_number} {self.extra}".rstrip()

    @lazy
    def tokens(self) -> tuple[Token, ...]:
        return self.variant.tokens(self)

    @lazy
    def checks(self) -> tuple[Check, ...]:
        """The checks on either King."""
        return self.variant.checks(self)

    def reach(self, square: Square) -> tuple[Reach, ...]:
        """Where the piece on that square can go and what it can hit, were it its owner's turn."""
        return self.variant.reach(self, square) if square in self.pieces else ()

    def kings(self, color: Color) -> list[Square]:
        king = Piece("K", color)
        return [square for square, piece in self.pieces.items() if piece == king]

    def name_on(self, square: Square) -> str:
        """The piece on the square, in words: "Archer on e6"."""
        return f"{self.variant.kinds[self.pieces[square].letter].name} on {square.name}"

    def text(self) -> str:
        """A monospaced board: capitals are White, an arrow is a facing, `o` is a token still held."""
        files = range(self.variant.files)
        cells = [["."] * len(files) for _ in range(self.variant.ranks)]
        for square, piece in self.pieces.items():
            cells[square.rank][square.file] = fen_symbol(piece)[0] + ARROWS.get(piece.facing or "", "")
        rows = [self._token_row(Color.BLACK)]
        rows += [_row(str(rank + 1), cells[rank]) for rank in reversed(range(self.variant.ranks))]
        rows += [self._token_row(Color.WHITE), _row("", [FILE_NAMES[file] for file in files])]
        return "\n".join(row for row in rows if row)

    def describe(self) -> str:
        """The position in words, for a screen reader."""
        parts = [f"{self.variant.name}, {self.turn.label} to move."]
        for king in dict.fromkeys(check.king for check in self.checks):
            checkers = dict.fromkeys(f"the {self.name_on(c.origin)}" for c in self.checks if c.king == king)
            parts.append(f"{self.pieces[king].color.label} is in check from {listing(checkers)}.")
        for color in Color:
            parts.append(f"{color.label}: {self._describe_pieces(color)}.")
            if self.tokens:
                held = listing(token.name for token in self.tokens if token.color is color and token.held)
                parts.append(f"{color.label}'s {self.variant.token_name}s: {held or 'none'}.")
        return " ".join(parts)

    def _fen_rank(self, rank: int) -> str:
        row = (self.pieces.get(Square(file, rank)) for file in range(self.variant.files))
        runs = ((piece, len(list(run))) for piece, run in groupby(row))
        return "".join(fen_symbol(piece) * length if piece else str(length) for piece, length in runs)

    def _token_row(self, color: Color) -> str:
        marks = {t.behind.file: "o" if t.held else "-" for t in self.tokens if t.color is color}
        return _row("", [marks.get(file, "") for file in range(self.variant.files)])

    def _describe_pieces(self, color: Color) -> str:
        groups = []
        for kind in sorted(self.variant.kinds.values(), key=lambda kind: (kind.letter != "K", -kind.value)):
            places = [
                f"{square.name} facing {piece.facing}" if piece.facing else square.name
                for square, piece in sorted(self.pieces.items())
                if piece.letter == kind.letter and piece.color is color
            ]
            if places:
                groups.append(f"{kind.name if len(places) == 1 else kind.plural} {', '.join(places)}")
        return "; ".join(groups) or "no pieces"


def _row(label: str, cells: list[str]) -> str:
    return f"{label:>2}  {' '.join(cell.ljust(_CELL_WIDTH) for cell in cells)}".rstrip()
