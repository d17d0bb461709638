"""Short mates, proved move by move. The main search prunes, and so can miss a quiet move or a sacrifice."""

from engine.compiled.board import unmake
from engine.compiled.encoding import NO_MOVE
from engine.compiled.jit import compiled
from engine.compiled.one_move.make import can_move, in_check, make_if_legal
from engine.compiled.one_move.moves import ALL_FACINGS, list_moves
from engine.compiled.state import FastBoard, Search

NOT_MATED = -1
"""The defence of a side that is stalemated, or that the last move allowed has not mated."""


@compiled
def prove(s: Search, b: FastBoard, plies: int) -> int:
    """The mover's way to succeed within `plies`, or `NO_MOVE`. Once halted, the answer means nothing.

    With an odd number the mover attacks, and succeeds by mating. With an even one, by not being mated.
    """
    if plies == 0:
        return NOT_MATED if not in_check(b) or can_move(b) else NO_MOVE
    list_moves(b, True, ALL_FACINGS)
    for place in range(b.floor, b.top):
        if b.moves[place] == s.proofs[b.height]:
            b.moves[place], b.moves[b.floor] = b.moves[b.floor], b.moves[place]
    stuck = True
    for place in range(b.floor, b.top):
        move = b.moves[place]
        if not s.halted and make_if_legal(b, move):
            stuck = False
            answer = prove(s, b, plies - 1)
            unmake(b)
            if answer == NO_MOVE:
                s.proofs[b.height] = move
                return move
    return NOT_MATED if stuck and plies % 2 == 0 and not in_check(b) else NO_MOVE
