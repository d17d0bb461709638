"""Walking through every turn: to list them, or to find one that mates."""

from engine.compiled.board import (
    PAWNS,
    becomes_of,
    key_of,
    kind_of,
    origin_of,
    rewind,
    steps_between,
    target_of,
    unmake,
)
from engine.compiled.combination.escape import can_end
from engine.compiled.combination.steps import (
    DONE,
    MOVE_COST,
    end_turn,
    is_in_check,
    list_steps,
    make_step,
    may_end,
    use_of,
)
from engine.compiled.encoding import CASTLE, NO_MOVE, NO_OFFSET, PAWN_STYLE
from engine.compiled.jit import compiled
from engine.compiled.state import MOST_TURNS, VISITED_SIZE, FastBoard, Search

NEAR = 2
"""A Pawn or King this near to the enemy King may check it."""
KNIGHT_REACH = 6
"""In King's steps: how far three leaps go, one to move and two to check."""


@compiled
def _is_new(s: Search, key: int) -> bool:
    """Whether this walk has not met the key before. Each walk has its own `salt`."""
    place = key & VISITED_SIZE - 1
    known = s.visited[place] == key ^ s.salt
    s.visited[place] = key ^ s.salt
    return not known


@compiled
def _may_screen(b: FastBoard, square: int) -> bool:
    """Whether a square might lie between one of the mover's sliders and the enemy King."""
    king = b.kings[b.side ^ 1]
    for number in range(b.men_count[b.side] if b.aligned[king - square + NO_OFFSET] else 0):
        origin = b.men[b.side, number]
        code, way = b.cells[origin], steps_between(b, origin, square) + steps_between(b, square, king)
        if b.line_first[code, king - origin + NO_OFFSET] and way == steps_between(b, origin, king):
            return True
    return False


@compiled
def _may_check(b: FastBoard, step: int, code: int) -> bool:
    """Whether a step might give check. Like the tests below, it may wrongly say yes, but never wrongly no."""
    origin, target, king = origin_of(step), target_of(step), b.kings[b.side ^ 1]
    if kind_of(step) == CASTLE or becomes_of(step) or (b.passed_key and b.style[code] == PAWN_STYLE):
        return True
    near = min(steps_between(b, king, origin), steps_between(b, king, target)) <= NEAR
    return near or b.line_first[code, king - target + NO_OFFSET] != 0 or _may_screen(b, origin)


@compiled
def _may_step_to_check(b: FastBoard, square: int, code: int) -> bool:
    """Whether that piece might give check by one step from that square."""
    if not b.steps_twice[code]:
        return False
    if b.style[code] == PAWN_STYLE and (b.passed_key or b.ranks_out[b.side, square] == b.ranks - 2):
        return True
    reach = KNIGHT_REACH if b.hops[code] else NEAR + 1
    return steps_between(b, square, b.kings[b.side ^ 1]) <= reach or _may_screen(b, square)


@compiled
def _has_checking_step(b: FastBoard) -> bool:
    for group in (b.side, b.side + PAWNS):
        for number in range(b.men_count[group]):
            square = b.men[group, number]
            if use_of(b, square) != DONE and _may_step_to_check(b, square, b.cells[square]):
                return True
    return False


@compiled
def _is_idle(b: FastBoard, step: int, other_may_check: bool) -> bool:
    """Whether no check could come of a step, nor of the half that it may leave."""
    code = b.hopper if b.hop else b.cells[origin_of(step)]
    left = b.halves - (1 if b.steps_twice[code] else MOVE_COST)
    if left > 1 or (left == 1 and (other_may_check or _may_step_to_check(b, target_of(step), code))):
        return False
    return not _may_check(b, step, code)


@compiled
def _mates(s: Search, b: FastBoard) -> bool:
    """Whether the turn may end here, and would mate."""
    if b.hop or not is_in_check(b, b.side ^ 1) or not may_end(b):
        return False
    end_turn(b)
    mated = is_in_check(b, b.side) and not can_end(s, b)
    unmake(b)
    return mated


@compiled
def _keep_turn(s: Search, length: int) -> None:
    if s.turn_count < MOST_TURNS:
        for number in range(4):
            s.turns[s.turn_count, number] = s.steps[number] if number < length else NO_MOVE
        s.turn_count += 1


@compiled
def walk_turns(s: Search, b: FastBoard, only_mate: bool, length: int) -> None:
    """Add to `Search.turns` a turn for each position that one can end in; with `only_mate`, one that mates.

    `length` steps have been made. Two turns that are listed may end alike. Once halted, it gives up on a
    mate, and lists no more than one turn.
    """
    list_steps(b)
    needs_check = only_mate and not is_in_check(b, b.side ^ 1)
    other_may_check = needs_check and b.halves > 1 and _has_checking_step(b)
    for place in range(b.floor, b.top):
        step = s.steps[length] = b.moves[place]
        if (s.halted and only_mate) or ((s.halted or only_mate) and s.turn_count):
            return
        if needs_check and _is_idle(b, step, other_may_check):
            continue
        make_step(b, step)
        if _is_new(s, key_of(b)):
            if _mates(s, b) if only_mate else may_end(b):
                _keep_turn(s, length + 1)
            if b.halves:
                walk_turns(s, b, only_mate, length + 1)
        unmake(b)


@compiled
def mates_again(s: Search, b: FastBoard, first: int, second: int, third: int, fourth: int) -> bool:
    """Whether these steps, which mated in another position, are legal here and mate too."""
    height, legal = b.height, True
    for step in (first, second, third, fourth):
        if legal and step:
            list_steps(b)
            legal = False
            for place in range(b.floor, b.top):
                legal |= b.moves[place] == step
            if legal:
                make_step(b, step)
    mated = legal and _mates(s, b)
    rewind(b, height)
    return mated
