"""Alpha-beta for Combination Chess, one play at a time. The sign changes only when a turn ends.

The contract is that of `one_move.search`. A turn has tens of thousands of outcomes, so only the most
promising plays are tried, and more of them the more depth is left. A turn uses up `TURN_DEPTH`. Once the
depth is gone, a side may stand still or go on capturing. In the middle of a turn, `ILLEGAL` means that none
of the plays that were tried ends it. A mate is always proved, but may be overlooked: `engine.root` rules out
those in one turn.
"""

from engine.compiled.board import is_repeated, key_of, origin_of, pass_turn, rewind, unmake
from engine.compiled.combination.escape import can_end
from engine.compiled.combination.plays import gain_of_play, list_plays, make_play
from engine.compiled.combination.steps import end_turn, is_in_check
from engine.compiled.encoding import NO_MOVE
from engine.compiled.evaluation.total import evaluate
from engine.compiled.jit import compiled
from engine.compiled.memory import (
    adjust_history,
    arrival_of,
    bring_forward,
    extend_line,
    find_entry,
    history_place,
    is_spent,
    settles,
    store,
    stored_move,
    stored_score,
)
from engine.compiled.state import MOST_PLIES, FastBoard, Search
from engine.scores import DRAW, INFINITE, MATE, MATING, PAWN

TURN_DEPTH = 2
LAST_DEPTH = -4 * TURN_DEPTH
"""Here the captures stop too."""
ILLEGAL = -INFINITE
END = 1
"""In a line, the end of a turn."""
STORED = 1 << 20
MARGIN = 120
"""How much a quiet turn may change the evaluation, for each unit of depth."""
CAPTURE_MARGIN = 150
WORTH_CAPTURING = 40
"""Once the depth is gone, a play must promise this much."""
CORNERED = 8 * PAWN
"""What it costs to be in a check from which there is a way out, though none of the plays tried."""


@compiled
def _width(b: FastBoard, depth: int) -> int:
    """How many plays are tried. A turn of single steps has four plays, so fewer are tried late in it."""
    if depth <= 0:
        return 3 if depth == 0 and b.halves > 1 else 2 if depth >= -TURN_DEPTH and b.halves > 1 else 1
    width = 3 + 2 * depth if b.turn_halves > 2 else 6 + 4 * depth
    return width if b.halves % 2 == 0 else 1 + width // 4


@compiled
def _after_turn(depth: int) -> int:
    return max(depth - TURN_DEPTH, 0) if depth > 0 else depth - TURN_DEPTH


@compiled
def _reduction(depth: int, tried: int) -> int:
    """With how much less depth a late quiet play is first searched. Some is left, to finish the turn."""
    return max(min((tried + 1) // 3, TURN_DEPTH, depth - 1), 0)


@compiled
def _may_stop_early(b: FastBoard, beta: int) -> bool:
    """Not where a mate is at stake, or is all that is left to find."""
    return abs(beta) < MATING and b.forces[b.side ^ 1] > 0


@compiled
def search_plays(s: Search, b: FastBoard, depth: int, alpha: int, beta: int) -> int:
    height, fresh = b.height, b.halves == b.turn_halves
    s.line_length[height] = 0
    checked = is_in_check(b, b.side)
    if fresh and (checked or not b.forces[b.side]) and not can_end(s, b):
        return b.ply - MATE if checked else DRAW
    if fresh and b.ply and (is_repeated(b) or b.clock >= b.drawn_clock):
        return DRAW
    key, exact = key_of(b), beta - alpha > 1
    best, best_move, static, stored = ILLEGAL, NO_MOVE, 0, NO_MOVE
    b.top = b.floor

    if b.halves:
        s.nodes += 1
        entry = find_entry(s, key)
        if not exact and settles(s, entry, depth, beta, b.ply):
            return stored_score(s, entry, b.ply)
        stored, static = stored_move(s, entry), evaluate(b)
        if fresh and (depth <= LAST_DEPTH or height >= 2 * MOST_PLIES - 16):
            return static
        if fresh and depth <= 0:
            best = static
            if best >= beta:
                return best
        elif fresh and not (exact or checked) and beta <= static and _may_stop_early(b, beta):
            # Stop if the mover stays above beta by a wide margin, or even after giving up the whole turn.
            if static - MARGIN * (depth + 1) >= beta:
                return static - MARGIN * depth
            pass_turn(b)
            score = -search_plays(s, b, max(depth - 2 * TURN_DEPTH, 0), -beta, 1 - beta)
            unmake(b)
            if score >= beta:
                return beta
            evaluate(b)
        list_plays(s, b, depth > 0, checked)
        for place in range(b.floor, b.top):
            if b.moves[place] == stored:
                b.merits[place] += STORED

    # Ending the turn is tried last, as one more play.
    last = min(b.top, b.floor + _width(b, depth))
    for place in range(b.floor, last + (not fresh and not checked)):
        floor = max(alpha, best)
        if place == last:
            play = END
            end_turn(b)
            score = -search_plays(s, b, _after_turn(depth), -beta, -floor)
        else:
            play = bring_forward(b, place)
            gain = gain_of_play(b, play)
            if depth <= 0 and b.merits[place] < WORTH_CAPTURING:
                continue
            if depth <= 0 and fresh and not checked and static + 2 * gain + CAPTURE_MARGIN <= floor:
                continue
            reduction = 0 if gain else _reduction(depth, place - b.floor)
            make_play(b, play)
            score = floor + 1
            if place > b.floor and floor > ILLEGAL and (reduction or exact):
                score = search_plays(s, b, depth - reduction, floor, floor + 1)
            if score > floor:
                score = search_plays(s, b, depth, floor, beta)
        above = b.height
        rewind(b, height)
        if is_spent(s):
            return DRAW
        best = max(best, score)
        if score > floor:
            best_move = play
            extend_line(s, height, play, above)
        if depth > 0 and play != END:
            record = history_place(arrival_of(b, play), origin_of(play))
            adjust_history(s, record, 300 * depth if score >= beta else -30 * depth)
        if score >= beta:
            break
    if fresh and best <= -MATING:
        best = static - CORNERED  # There is a legal turn, and not all were tried.
        s.line_length[height] = 0
    if b.halves and best > ILLEGAL:
        store(s, key, depth, alpha, beta, b.ply, best, best_move)
    return best
