"""What both searches keep as they go: the node count, the best line, the transposition table and history."""

from engine.compiled.board import origin_of, target_of
from engine.compiled.encoding import MOVE_BITS, NO_MOVE
from engine.compiled.jit import compiled
from engine.compiled.state import HISTORY_SIZE, MOST_MOVES, FastBoard, Search
from engine.scores import INFINITE, MATING

AT_MOST, AT_LEAST = 1, 2
"""What a stored score says of the position's value. An exact one has both bits."""
SCORE_BITS = 16
FEWEST_NODES = 3000
"""A search that is halted at once still gets these few milliseconds, so that its move is no accident."""
MOST_HISTORY = 8192
DEPTH_BIAS = 16
"""Added to a stored depth, which is negative in quiescence."""


@compiled
def is_spent(s: Search) -> bool:
    """Whether the search must stop. From then on, its scores mean nothing."""
    return s.nodes > s.most_nodes or (s.halted != 0 and s.nodes > FEWEST_NODES)


@compiled
def extend_line(s: Search, height: int, move: int, next_height: int) -> None:
    """Make the best line from `height` a move followed by the line from `next_height`."""
    length = s.line_length[next_height]
    s.line[height, 0] = move
    for place in range(length):
        s.line[height, place + 1] = s.line[next_height, place]
    s.line_length[height] = length + 1


@compiled
def with_score(key: int, score: int) -> int:
    return key >> SCORE_BITS << SCORE_BITS | score + INFINITE


@compiled
def score_in(keyed: int) -> int:
    return (keyed & (1 << SCORE_BITS) - 1) - INFINITE


# An entry is two numbers: the key's high bits and a score; and a depth, a bound and a move.


@compiled
def find_entry(s: Search, key: int) -> int:
    """The place of the position's entry, or -1. A position may be in either place of a pair."""
    place = key & s.entry_mask
    place ^= s.entries[place, 0] >> SCORE_BITS != key >> SCORE_BITS
    return place if s.entries[place, 0] >> SCORE_BITS == key >> SCORE_BITS and s.entries[place, 1] else -1


@compiled
def stored_move(s: Search, entry: int) -> int:
    return s.entries[entry, 1] & (1 << MOVE_BITS) - 1 if entry >= 0 else NO_MOVE


@compiled
def stored_bound(s: Search, entry: int) -> int:
    return s.entries[entry, 1] >> MOVE_BITS & 3 if entry >= 0 else 0


@compiled
def stored_depth(s: Search, entry: int) -> int:
    return (s.entries[entry, 1] >> MOVE_BITS + 2) - DEPTH_BIAS


@compiled
def _shift_mate(score: int, plies: int) -> int:
    """A mate's score, were it that many plies nearer. Mates are stored as counted from their own position."""
    return score + plies if score >= MATING else score - plies if score <= -MATING else score


@compiled
def stored_score(s: Search, entry: int, ply: int) -> int:
    return _shift_mate(score_in(s.entries[entry, 0]), -ply)


@compiled
def settles(s: Search, entry: int, depth: int, beta: int, ply: int) -> bool:
    """Whether an entry shows on which side of beta the value at that depth lies."""
    if entry < 0 or stored_depth(s, entry) < depth:
        return False
    return stored_bound(s, entry) & (AT_LEAST if stored_score(s, entry, ply) >= beta else AT_MOST) != 0


@compiled
def store(s: Search, key: int, depth: int, alpha: int, beta: int, ply: int, score: int, move: int) -> None:
    """Keep a result in place of the shallower of a pair, unless the position has a much deeper one."""
    bound = (AT_LEAST if score > alpha else 0) | (AT_MOST if score < beta else 0)
    entry = find_entry(s, key)
    if entry >= 0 and stored_depth(s, entry) > depth + 3 and bound != AT_LEAST | AT_MOST:
        return
    kept = move if move else stored_move(s, entry)
    place = key & s.entry_mask
    place = entry if entry >= 0 else place ^ (stored_depth(s, place ^ 1) < stored_depth(s, place))
    s.entries[place, 0] = with_score(key, _shift_mate(score, ply))
    s.entries[place, 1] = (depth + DEPTH_BIAS << 2 | bound) << MOVE_BITS | kept


@compiled
def arrival_of(b: FastBoard, move: int) -> int:
    """A move's piece and target, as one number."""
    return b.piece_input[0, b.cells[origin_of(move)]] + b.square_input[0, target_of(move)]


@compiled
def history_place(arrival: int, context: int) -> int:
    """Where the record of a move is kept, for some context such as the move before it."""
    return arrival + context * 40_503 & HISTORY_SIZE - 1


@compiled
def adjust_history(s: Search, place: int, bonus: int) -> None:
    """The nearer a record is to its limit, the less it moves that way."""
    s.history[place] += bonus - s.history[place] * abs(bonus) // MOST_HISTORY


@compiled
def bring_forward(b: FastBoard, place: int) -> int:
    """Swap the listed move of most merit, from `place` on, into that place, and return it."""
    most = b.merits[place] * MOST_MOVES + MOST_MOVES - 1
    for later in range(1, b.top - place):  # With merit and place in one number, many are compared at once.
        most = max(most, b.merits[place + later] * MOST_MOVES + MOST_MOVES - 1 - later)
    best = place + MOST_MOVES - 1 - (most & MOST_MOVES - 1)
    b.moves[place], b.moves[best] = b.moves[best], b.moves[place]
    b.merits[place], b.merits[best] = b.merits[best], b.merits[place]
    return b.moves[place]
