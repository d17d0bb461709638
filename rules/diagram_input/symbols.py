"""Reads one piece's letter or figurine."""

from rules import Color, Piece, Variant
from rules.text import FIGURINES

_WHITE_FIGURINES = "♔♕♖♗♘♙"
_LOOKS = {"K": "king", "Q": "queen", "R": "rook", "B": "bishop", "N": "knight", "P": "pawn"}


def read_symbol(variant: Variant, symbol: str, facing: str | None) -> Piece:
    """A capital or a white figurine is White's. A figurine stands for the piece that is drawn like it."""
    white = symbol.isupper() or symbol in _WHITE_FIGURINES
    letter = symbol.upper()
    if orthodox := FIGURINES.get(symbol):
        alike = (kind.letter for kind in variant.kinds.values() if kind.art == _LOOKS[orthodox])
        letter = next(alike, orthodox)
    return Piece(letter, Color.WHITE if white else Color.BLACK, facing and facing.upper())
