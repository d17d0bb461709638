"""A quick test that rules out, without making a move, that it gives check."""

from rules.board import BOTH, Board
from rules.board.encoding import BECOMES_SHIFT, BYTE, TARGET_SHIFT, TRICKY


def screens_of(board: Board) -> set[int]:
    """The squares that the mover might give check by leaving.

    These are the squares between its pieces and the enemy King, and its own King's, for castling.
    """
    king, squares = board.kings[board.turn ^ BOTH], {board.kings[board.turn]}
    for origin in board.men[board.turn]:
        squares.update(*board.movers[board.cells[origin]].lines[origin].get(king, ()))
    return squares


def may_check(board: Board, move: int, screens: set[int]) -> bool:
    """Whether a move could give check. It may wrongly say yes, but never wrongly no."""
    origin = move & BYTE
    mover = board.movers[move >> BECOMES_SHIFT & BYTE or board.cells[origin]]
    if origin in screens or board.kings[mover.enemy] in mover.lines[move >> TARGET_SHIFT & BYTE]:
        return True
    return bool(move & TRICKY) and not screens.isdisjoint(board.victims(move))
