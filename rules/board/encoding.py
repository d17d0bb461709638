"""Pieces and moves as integers.

A piece's code is its side's bit, `ROYAL` for a King, and its number in the game. A move is, from the low
bits up: origin (8), target (8), kind (4), the code that the piece becomes or 0 (8), and an extra value whose
meaning depends on the kind.
"""

from rules.values import Color

WHITE = 64
BLACK = 128
BOTH = WHITE | BLACK
"""`side ^ BOTH` is the other side."""
ROYAL = 32
CODES = 256
SIDES = {Color.WHITE: WHITE, Color.BLACK: BLACK}
COLORS = {WHITE: Color.WHITE, BLACK: Color.BLACK}

BYTE = 0xFF
TARGET_SHIFT = 8
KIND_MASK = 0xF << 16
BECOMES_SHIFT = 20
EXTRA_SHIFT = 28

STEP = 0 << 16
LONG_STEP = 1 << 16
"""A Pawn's move of two or more squares. The squares that it crosses become en passant squares."""
TOKEN = 2 << 16
"""Extra: the bits of `Board.rights` that it spends."""
TRICKY = 8 << 16
"""Set in each kind that does more than move one piece, so that pins alone cannot tell if it is legal."""
EN_PASSANT = TRICKY | 0 << 16
"""Extra: the victim's square."""
SHOT = TRICKY | 1 << 16
"""Extra: the victim's square. The target is where the piece ends, which may be its origin."""
CASTLE = TRICKY | 2 << 16
"""Extra: its bit in `Board.rights`."""
ADVANCE = TRICKY | 3 << 16
"""Removes each enemy along a straight line. Extra: the distance."""
RETREAT = TRICKY | 4 << 16
"""Removes every piece along a straight line. Extra: the distance."""
TURN = TRICKY | 5 << 16

FIRST_TOKEN = 1 << 4
"""The lowest bit of `Board.rights` after the four for castling."""


def pack(origin: int, target: int, kind: int = STEP, extra: int = 0) -> int:
    return origin | target << TARGET_SHIFT | kind | extra << EXTRA_SHIFT


def origin_of(move: int) -> int:
    return move & BYTE


def target_of(move: int) -> int:
    return move >> TARGET_SHIFT & BYTE


def becomes_of(move: int) -> int:
    return move >> BECOMES_SHIFT & BYTE


def extra_of(move: int) -> int:
    return move >> EXTRA_SHIFT
