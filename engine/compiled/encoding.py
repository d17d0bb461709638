"""Squares, pieces and moves as integers.

The board lies inside a 32×32 array of cells, with walls around it, so that one offset means the same leap
from every square. A piece has the code that the rules give it. A side is 0 for White and 1 for Black. A move
is, from the low bits up: origin (10), target (10), kind (3), the code that the piece becomes or 0 (8), and an
extra value whose meaning depends on the kind (12).
"""

from rules.board.encoding import BOTH

ROW_SHIFT = 5
ROW = 1 << ROW_SHIFT
CELLS = ROW * ROW
FIRST_ROW = 8
"""Rows of wall below the first rank. No piece leaps or aims further."""
NO_OFFSET = CELLS // 2
"""Where the offset zero is, in a table by the offset from one square to another."""

EMPTY = 0
WALL = BOTH
"""A wall belongs to both sides, so neither can enter or capture it."""
CODES = WALL + 1

NO_MOVE = 0
MOVE_BITS = 43
SQUARE_MASK = CELLS - 1
TARGET_SHIFT = 10
KIND_SHIFT = 20
BECOMES_SHIFT = 23
EXTRA_SHIFT = 31
BECOMES_MASK = 0xFF << BECOMES_SHIFT

STEP = 0
"""Also a turn on the spot. In Combination Chess the extra value of two steps is the square between them."""
LONG_STEP = 1
TOKEN = 2
"""Extra: the bits of `FastBoard.rights` that it spends."""
CASTLE = 3
"""Extra: the castling's number."""
EN_PASSANT = 4
SHOT = 5
"""Extra, of these two: the victim's square."""
ADVANCE = 6
RETREAT = 7

PLAIN, PAWN_STYLE, SWEEPER, LEAPING_SHOOTER = range(4)
"""Which code generates a piece's moves."""

BY_SHOT, BY_PAWN, BY_LIGHT, BY_MIDDLE, BY_HEAVY, BY_KING, BY_TWO = (1 << bit for bit in range(7))
"""The bits of `FastBoard.cover`, the cheapest attacker lowest. A shot captures without risking the piece."""

SEES_FREE, SEES_ENEMY, SEES_ZONE, SEES_CHECK = (BY_PAWN << 8 * byte for byte in range(4))
"""What a piece may find on a square: room that no Pawn guards, an enemy, the enemy King's surroundings, and
perhaps a check. They are a byte apart, so that one sum counts them all."""

NEURONS = 128
"""Of the network, in each side's view."""


def square_at(file: int, rank: int) -> int:
    return (FIRST_ROW + rank) * ROW + file
