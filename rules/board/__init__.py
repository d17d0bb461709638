"""The make-and-unmake board behind every game whose turn is one move.

`position.board()` gives a `Board` of your own, and `position.wrap(move)` turns one of its moves back into a
public `Move`. Squares, pieces and moves are integers: see `encoding`. The interface is the same in each game:

    board.moves()            pseudo-legal moves: after `make`, drop those for which `exposed()` is true
    board.legal_moves()      the legal ones, mostly without making them
    board.make(move), board.unmake()
    board.in_check()         of the side to move;  board.exposed(): of the side that has just moved
    board.attacked(square, side)
    board.victims(move)      the squares whose pieces a move would remove, the mover's own too
    board.is_dead()          too little is left to mate
    board.turn, board.clock  WHITE or BLACK; the halfmove clock
    board.rights             bits: four for castling, then one for each token held
    board.cells[square]      a piece's code, or 0;  `code & side` tells whose
    board.men[side]          the set of that side's squares;  board.kings[side]
    board.movers[code]       that piece's `Mover`: `.kind.value`, `.pawn`, `.lines[square]` (all it could hit)
"""

from rules.board.board import Board
from rules.board.encoding import BLACK, BOTH, WHITE, becomes_of, origin_of, target_of

__all__ = ["BLACK", "BOTH", "WHITE", "Board", "becomes_of", "origin_of", "target_of"]
