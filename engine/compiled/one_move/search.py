"""Alpha-beta for the games whose turn is one move.

Every score is for the side to move. For a position whose value at that depth is v, `search`
returns a score s such that

    s <= alpha          means  v <= s
    alpha < s < beta    means  v == s, and `Search.line` holds the best moves
    beta <= s           means  v >= s

as nearly as the pruning allows. Checks and only moves are searched a ply deeper, and a position that has
stood before, in the game or in the line, is a draw. The board is left as it was. Once the search `is_spent`,
a score means nothing. `engine.root` deepens the search and chooses the move.
"""

from engine.compiled.board import is_repeated, key_of, pass_turn, unmake
from engine.compiled.encoding import NO_MOVE
from engine.compiled.jit import compiled
from engine.compiled.memory import (
    AT_LEAST,
    extend_line,
    find_entry,
    is_spent,
    settles,
    store,
    stored_bound,
    stored_depth,
    stored_move,
    stored_score,
)
from engine.compiled.one_move.captures import enter, quiesce
from engine.compiled.one_move.estimate import static_score
from engine.compiled.one_move.exchanges import gain_of, wins_at_least
from engine.compiled.one_move.make import can_move, in_check
from engine.compiled.one_move.moves import list_moves
from engine.compiled.one_move.ordering import KILLER, history_of, next_move, rank_moves, reward
from engine.compiled.state import MOST_PLIES, FastBoard, Search
from engine.scores import DRAW, INFINITE, MATE, MATING

SHALLOW = 7
"""Up to this depth, the evaluation may stand in for a search."""
MARGIN = 85
"""How much a quiet move may change the evaluation, for each ply of depth."""
SACRIFICE = 70
"""How much material a move may give up and still be tried, for each ply of depth."""
PASSING_DEPTH = 3
ONLY_MOVE_DEPTH = 7
HISTORY_PER_PLY = 6000
"""A quiet move with this good a history is reduced by one ply less."""


@compiled
def _wants_quiet_moves(depth: int, tried: int, shortfall: int, improving: bool) -> bool:
    """Whether further quiet moves are worth making near the horizon. Alpha is `shortfall` above the score."""
    return tried <= (4 + depth * depth) // (2 - improving) and shortfall < MARGIN * (depth + 1)


@compiled
def _reduction(s: Search, b: FastBoard, place: int, depth: int, tried: int, further: int) -> int:
    """The plies by which a late quiet move or bad capture is first searched less deeply."""
    move, merit = b.moves[place], b.merits[place]
    if not tried or depth <= 2 or merit > KILLER + 1:
        return 0
    promise = 1 if gain_of(b, move) else history_of(s, b, move) // HISTORY_PER_PLY + (merit >= KILLER)
    return s.reductions[min(depth, 63), min(tried, 63)] + further - promise


@compiled
def search(s: Search, b: FastBoard, depth: int, alpha: int, beta: int, hopeful: bool, checked: bool) -> int:
    """`hopeful` says that the score is expected to reach beta, and `checked` that the mover is in check."""
    height, barred = b.height, s.barred[b.height]
    s.line_length[height] = 0
    if b.ply and (is_repeated(b) or (b.clock >= b.drawn_clock and (not checked or can_move(b)))):
        return DRAW
    if depth <= 0 or b.ply >= MOST_PLIES:
        return quiesce(s, b, alpha, beta, 0, checked)
    s.nodes += 1
    if alpha >= MATE - b.ply - 1 or beta <= b.ply - MATE:
        return alpha if alpha > 0 else beta
    key, exact = key_of(b), beta - alpha > 1
    entry = -1 if barred else find_entry(s, key)
    if not exact and settles(s, entry, depth, beta, b.ply):
        return stored_score(s, entry, b.ply)
    stored, leeway = stored_move(s, entry), INFINITE if exact else MARGIN * (depth + 1)
    static = static_score(s, b, key, checked, alpha - leeway, beta + leeway - MARGIN)
    trusted = stored_bound(s, entry) & AT_LEAST and stored_depth(s, entry) >= depth - 3
    promised = stored_score(s, entry, b.ply) if trusted else -INFINITE
    likely = stored_score(s, entry, b.ply) if settles(s, entry, 0, static, b.ply) else static
    s.statics[height] = -INFINITE if checked else static
    improving = not checked and (height < 2 or static > s.statics[height - 2])

    # Stop if the mover stays above beta by a wide margin, or even after letting the enemy move twice.
    # With King and Pawns alone, having to move is often what loses.
    if not (exact or checked or barred) and abs(beta) < MATING and b.forces[b.side] and b.forces[b.side ^ 1]:
        if depth <= SHALLOW and beta + MARGIN * (depth - improving) <= likely < MATING:
            return (likely + beta) // 2
        if depth >= PASSING_DEPTH and likely >= beta and height and s.arrivals[height - 1]:
            s.arrivals[height] = 0
            pass_turn(b)
            shallower = depth - PASSING_DEPTH - 1 - depth // 4 - min((likely - beta) // (2 * MARGIN), 2)
            score = -search(s, b, shallower, -beta, 1 - beta, not hopeful, checked)
            unmake(b)
            if score >= beta:
                return beta if score >= MATING else score

    # The stored move is the only good one if a shallow search finds no other that comes near it.
    only_move = False
    if stored and depth >= ONLY_MOVE_DEPTH and abs(promised) < MATING:
        bar, s.barred[height] = promised - 2 * depth, stored
        only_move = search(s, b, (depth - 1) // 2, bar - 1, bar, hopeful, checked) < bar
        s.barred[height] = NO_MOVE
        if not only_move and bar >= beta:
            return bar
    if not (stored or barred) and depth > PASSING_DEPTH:
        depth -= 1

    list_moves(b, True, 1 + (depth + 1) // 2)
    rank_moves(s, b, stored)
    s.line_length[height] = s.killers[height + 1, 0] = s.killers[height + 1, 1] = 0
    best, best_move, tried = -INFINITE, NO_MOVE, 0
    may_prune = depth <= SHALLOW and not (exact or checked) and b.forces[b.side] > 0
    for place in range(b.floor, b.top):
        floor, prunes = max(alpha, best), may_prune and best > -MATING
        with_quiet = not prunes or _wants_quiet_moves(depth, tried, floor - static, improving)
        move = next_move(s, b, place, with_quiet)
        if not move:
            break
        merit = b.merits[place]
        if move == barred or (prunes and merit < KILLER and not wins_at_least(b, move, -SACRIFICE * depth)):
            continue
        reduction = _reduction(s, b, place, depth, tried, (not improving) + hopeful - exact)
        if not enter(s, b, move):
            continue
        checks = in_check(b)
        extended = (only_move and move == stored) or (checks and merit >= 0 and depth < SHALLOW)
        deeper = depth - 1 + extended
        reduction = max(min(reduction - checks, deeper - 1), 0)
        score = floor + 1
        if reduction:
            score = -search(s, b, deeper - reduction, -floor - 1, -floor, reduction > 0, checks)
        if tried and score > floor:
            score = -search(s, b, deeper, -floor - 1, -floor, not hopeful, checks)
        if not tried or floor < score < beta:
            score = -search(s, b, deeper, -beta, -floor, not (exact or hopeful), checks)
        unmake(b)
        tried += 1
        if is_spent(s):
            return DRAW
        best = max(best, score)
        if score > floor:
            best_move = move
            extend_line(s, height, move, height + 1)
            if score >= beta:
                reward(s, b, place, depth)
                break
    if not tried:
        return alpha if barred else b.ply - MATE if checked else DRAW
    if not barred:
        store(s, key, depth, alpha, beta, b.ply, best, best_move)
    return best
