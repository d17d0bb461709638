"""Mop-up evaluation, against a nearly bare King: confine it, drive it to the edge, and close in.

On a large board the mate lies far beyond any search, so this score has to lead there by itself.
"""

from math import dist, sqrt

from engine.pieces import Pieces
from rules.board import BOTH, Board

MOP_UP_BONUS = 300
"""A bonus that outweighs the other terms, so that entering the mop-up never looks like a loss."""
CAGE = 14
"""For each square along the side of the cage, were it a square."""
EDGE = 80
KINGS_APART = 9
PIECE_APART = 1
RIGHT_CORNER = 280
CORNERING_KINGS_APART = 6
CORNERING_PIECE_APART = 2


def judge_mop_up(board: Board, pieces: Pieces, strong_side: int) -> float:
    """The mop-up score for the strong side."""
    geometry, cells, squares = pieces.geometry, board.cells, board.rulebook.grid.squares
    weak_king = board.kings[strong_side ^ BOTH]
    guarded, apart = 0, 0
    for square in board.men[strong_side]:
        guarded |= pieces.reach[cells[square], square]
        apart += geometry.distance(square, weak_king)
    return (
        MOP_UP_BONUS
        - CAGE * sqrt(geometry.cage(weak_king, guarded))
        - EDGE * geometry.central[weak_king]
        - KINGS_APART * dist(squares[board.kings[strong_side]], squares[weak_king])
        - PIECE_APART * apart / len(board.men[strong_side])
    )


def judge_cornering(board: Board, pieces: Pieces, strong_side: int) -> float:
    """The mop-up score where mate needs a corner of one shade. Confinement in another corner is no gain."""
    geometry, cells, squares = pieces.geometry, board.cells, board.rulebook.grid.squares
    weak_king, king = board.kings[strong_side ^ BOTH], board.kings[strong_side]
    score = -CORNERING_KINGS_APART * dist(squares[king], squares[weak_king])
    for square in board.men[strong_side]:
        if cells[square] in pieces.shade_bound:
            score += RIGHT_CORNER * geometry.cornered[squares[square].is_dark][weak_king]
        elif square != king:
            score -= CORNERING_PIECE_APART * geometry.distance(square, weak_king)
    return score
