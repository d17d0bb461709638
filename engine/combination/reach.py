"""What a piece could attack in one turn, with nothing in its way."""

from itertools import chain

from rules.games.combination.tables import (
    KING_SECOND_STEPS,
    KING_STEPS,
    KNIGHT_SECOND_LEAPS,
    LEAPS,
    RAYS,
    SQUARES,
    SideTables,
    mask,
)
from rules.lazy import LazyTable

SURROUNDINGS = tuple((*KING_STEPS[square], *KING_SECOND_STEPS[square]) for square in SQUARES)
"""The squares within a King's two steps."""


def _reach(placed: tuple[SideTables, str, int]) -> int:
    side, piece, square = placed
    if piece == side.pawn:
        captures = side.pawn_captures
        twice_over = square in side.far_half and square not in side.last_rank
        vias = (square + side.forward, *captures[square]) if twice_over else ()
        return mask(chain(captures[square], *(captures[via] for via in vias)))
    if piece == side.king:
        return mask(SURROUNDINGS[square])
    twice = KNIGHT_SECOND_LEAPS[square] if piece == side.knight else ()
    return mask(chain(LEAPS[piece][square], twice, *RAYS[piece][square]))


REACH = LazyTable(_reach)
"""By side, cell and square: a mask."""
