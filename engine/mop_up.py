"""Catching a King that has little left to defend it: shrink its cage, drive it to the edge, and close in.

On a large board the mate lies far beyond any search, so this score has to lead there by itself.
"""

from math import dist, sqrt

from engine.pieces import Pieces
from rules.board import BOTH, Board

HUNT = 300
"""Enough to outweigh the rest, so that starting a hunt never looks like a loss."""
CAGE = 14
"""For each square along the side of the cage, were it a square."""
EDGE = 80
KINGS_APART = 9
PIECE_APART = 1
RIGHT_CORNER = 280
CORNERING_KINGS_APART = 6
CORNERING_PIECE_APART = 2


def judge_hunt(board: Board, pieces: Pieces, hunter: int) -> float:
    """How well the hunt goes, for the hunter."""
    terrain, cells, squares = pieces.terrain, board.cells, board.rulebook.grid.squares
    quarry = board.kings[hunter ^ BOTH]
    guarded, apart = 0, 0
    for square in board.men[hunter]:
        guarded |= pieces.reach[cells[square], square]
        apart += terrain.distance(square, quarry)
    return (
        HUNT
        - CAGE * sqrt(terrain.cage(quarry, guarded))
        - EDGE * terrain.central[quarry]
        - KINGS_APART * dist(squares[board.kings[hunter]], squares[quarry])
        - PIECE_APART * apart / len(board.men[hunter])
    )


def judge_cornering(board: Board, pieces: Pieces, hunter: int) -> float:
    """The hunt that can end only in a corner of one piece's shade. A cage round another would be a trap."""
    terrain, cells, squares = pieces.terrain, board.cells, board.rulebook.grid.squares
    quarry, king = board.kings[hunter ^ BOTH], board.kings[hunter]
    score = -CORNERING_KINGS_APART * dist(squares[king], squares[quarry])
    for square in board.men[hunter]:
        if cells[square] in pieces.shade_bound:
            score += RIGHT_CORNER * terrain.cornered[squares[square].is_dark][quarry]
        elif square != king:
            score -= CORNERING_PIECE_APART * terrain.distance(square, quarry)
    return score
