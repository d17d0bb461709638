"""The end of each line of the search: captures, until the position is quiet. The contract is `search`'s."""

from engine.compiled.board import key_of, unmake
from engine.compiled.encoding import NO_MOVE
from engine.compiled.instructions import prefetch
from engine.compiled.jit import compiled
from engine.compiled.memory import arrival_of, find_entry, is_spent, settles, store, stored_move, stored_score
from engine.compiled.one_move.estimate import static_score
from engine.compiled.one_move.exchanges import gain_of
from engine.compiled.one_move.make import can_move, in_check, make_if_legal
from engine.compiled.one_move.moves import list_moves
from engine.compiled.one_move.ordering import next_move, rank_moves
from engine.compiled.state import MOST_PLIES, FastBoard, Search
from engine.scores import DRAW, MATE, MATING

CAPTURE_MARGIN = 180
"""How much a capture may bring beyond what it takes."""
FREE_CAPTURES = 6
"""After this many plies, only the best capture is tried."""


@compiled
def enter(s: Search, b: FastBoard, move: int) -> bool:
    """Make a move of the search, if it is legal."""
    s.arrivals[b.height] = arrival_of(b, move)
    if not make_if_legal(b, move):
        return False
    place = key_of(b) & s.entry_mask
    prefetch(s.entries, place)
    if not b.has_network:
        prefetch(s.evaluations, place)
    return True


@compiled
def quiesce(s: Search, b: FastBoard, alpha: int, beta: int, plies: int, checked: bool) -> int:
    """In check the mover cannot stand still."""
    s.nodes += 1
    s.line_length[b.height] = 0
    if not checked and not b.forces[b.side] and not can_move(b):
        return DRAW
    key = key_of(b)
    static = static_score(s, b, key, checked, alpha, beta)
    best = b.ply - MATE if checked else static
    entry = find_entry(s, key)
    if beta - alpha == 1 and settles(s, entry, 0, beta, b.ply):
        return stored_score(s, entry, b.ply)
    if best >= beta or b.ply >= MOST_PLIES:
        return best if best >= beta else static
    best_move, tried = NO_MOVE, 0
    list_moves(b, checked, 1)
    rank_moves(s, b, stored_move(s, entry))
    for place in range(b.floor, b.top):
        move = next_move(s, b, place, best <= -MATING)
        if best > -MATING:
            if not move or (tried and plies >= FREE_CAPTURES):
                break
            hope = static + gain_of(b, move) + CAPTURE_MARGIN
            if not checked and hope <= alpha:
                best = max(best, hope)
                continue
        if not enter(s, b, move):
            continue
        score = -quiesce(s, b, -beta, -max(alpha, best), plies + 1, in_check(b))
        unmake(b)
        tried += 1
        if is_spent(s):
            return DRAW
        if score > best:
            best, best_move = score, move if score > alpha else NO_MOVE
            if best >= beta:
                break
    store(s, key, 0, alpha, beta, b.ply, best, best_move)
    return best
