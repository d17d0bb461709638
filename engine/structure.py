"""The Pawns and the Kings: advance, weaknesses and shelter. They change seldom, so the result is kept."""

from functools import cache
from typing import NamedTuple

from engine.geometry import BoardGeometry, mask_of
from rules.board import BLACK, BOTH, WHITE

DOUBLED = 12
ISOLATED = 10
ADVANCE = 35
"""In an ending, for a Pawn about to promote; less for each step that it lacks."""
PASSED = 12
PASSED_ADVANCE = 130
ESCORT = 10
"""For each step by which a far passed Pawn's King is nearer to it than the enemy's."""

SHELTER_RANKS = 2
SHELTER = 12
"""For each of up to three Pawns before the King, and half as much again if it is next to it."""
MOST_SHELTER = 3
KING_OUT = 25
"""For each rank that a King has left home while the enemy is strong."""
MOST_RANKS_OUT = 4
KING_ASIDE = 45
"""For a King away from the middle files while the enemy is strong."""
ASIDE = 2 / 3
CENTRAL_KING = 60


class Structure(NamedTuple):
    """One side's score while the enemy has all its might, and when it has none."""

    middle: float
    ending: float
    pawns: float
    """The Pawns' part of `ending`."""


class PawnMasks(NamedTuple):
    ahead: int
    stoppers: int
    """Where an enemy Pawn keeps it from being passed."""
    neighbours: int
    """The files to either side."""


def judge_structure(
    geometry: BoardGeometry, pawns: dict[int, list[int]], kings: dict[int, int]
) -> dict[int, Structure]:
    masks = {side: mask_of(squares) for side, squares in pawns.items()}
    judged = {}
    for side in (WHITE, BLACK):
        middle, ending = _judge_pawns(geometry, side, pawns[side], masks, kings)
        middle += _king_safety(geometry, side, kings[side], masks[side])
        judged[side] = Structure(middle, ending + CENTRAL_KING * geometry.central[kings[side]], ending)
    return judged


def _judge_pawns(
    geometry: BoardGeometry, side: int, squares: list[int], masks: dict[int, int], kings: dict[int, int]
) -> tuple[float, float]:
    own, enemy = masks[side], masks[side ^ BOTH]
    table, ranks_out, steps = _pawn_masks(geometry, side), geometry.ranks_out[side], geometry.grid.ranks - 3
    always = ending = 0.0
    for square in squares:
        ahead, stoppers, neighbours = table[square]
        progress = (ranks_out[square] - 1) / steps
        ending += ADVANCE * progress
        if not own & neighbours:
            always -= ISOLATED
        if own & ahead:
            always -= DOUBLED
        elif not enemy & stoppers:
            passed = (PASSED + PASSED_ADVANCE * progress**2) / 2
            nearer = geometry.distance(kings[side ^ BOTH], square) - geometry.distance(kings[side], square)
            always += passed
            ending += passed + ESCORT * nearer * progress
    return always, always + ending


def _king_safety(geometry: BoardGeometry, side: int, king: int, pawns: int) -> float:
    near, far = _shelter_masks(geometry, side, king)
    shelter = min((pawns & far).bit_count(), MOST_SHELTER) + (pawns & near).bit_count() / 2
    aside = min((1 - geometry.middle_file[king]) / ASIDE, 1)
    out = min(geometry.ranks_out[side][king], MOST_RANKS_OUT)
    return SHELTER * shelter + KING_ASIDE * aside**2 - KING_OUT * out


@cache
def _shelter_masks(geometry: BoardGeometry, side: int, king: int) -> tuple[int, ...]:
    return tuple(geometry.widen(geometry.ahead(side, king, ranks)) for ranks in (1, SHELTER_RANKS))


@cache
def _pawn_masks(geometry: BoardGeometry, side: int) -> list[PawnMasks]:
    grid, table = geometry.grid, []
    for square in range(grid.size):
        ahead = geometry.ahead(side, square, grid.ranks)
        file = mask_of(range(square % grid.files, grid.size, grid.files))
        table.append(PawnMasks(ahead, geometry.widen(ahead), geometry.widen(file) & ~file))
    return table
