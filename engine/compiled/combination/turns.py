"""Walking through every turn: to list them, or to find one that mates."""

from engine.compiled.board import (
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
from engine.compiled.combination.steps import MOVE_COST, end_turn, is_in_check, list_steps, make_step, may_end
from engine.compiled.encoding import CASTLE, NO_MOVE, NO_OFFSET, PAWN_STYLE
from engine.compiled.jit import compiled
from engine.compiled.state import MOST_TURNS, VISITED_SIZE, Board, Search

NEAR = 2
"""A Pawn or King this near to the enemy King may check it."""


@compiled
def _is_new(s: Search, key: int) -> bool:
    """Whether this walk has not met the key before. Each walk has its own `salt`."""
    place = key & VISITED_SIZE - 1
    known = s.visited[place] == key ^ s.salt
    s.visited[place] = key ^ s.salt
    return not known


@compiled
def _is_idle_last_step(b: Board, step: int) -> bool:
    """Whether a step would use up the turn and could not give check."""
    origin, target, king = origin_of(step), target_of(step), b.kings[b.side ^ 1]
    code = b.hopper if b.hop else b.cells[origin]
    if b.halves > (1 if b.steps_twice[code] else MOVE_COST) or kind_of(step) == CASTLE or becomes_of(step):
        return False
    if b.line_first[code, king - target + NO_OFFSET] or b.aligned[king - origin + NO_OFFSET]:
        return False
    en_passant = b.passed_key != 0 and b.style[code] == PAWN_STYLE
    return not en_passant and min(steps_between(b, king, origin), steps_between(b, king, target)) > NEAR


@compiled
def _mates(s: Search, b: Board) -> bool:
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
def walk_turns(s: Search, b: Board, only_mate: bool, length: int) -> None:
    """Add to `Search.turns` a turn for each position that one can end in; with `only_mate`, one that mates.

    `length` steps have been made. Two turns that are listed may end alike. Once halted, it gives up on a
    mate, and lists no more than one turn.
    """
    list_steps(b)
    needs_check = only_mate and not is_in_check(b, b.side ^ 1)
    for place in range(b.floor, b.top):
        step = s.steps[length] = b.moves[place]
        if (s.halted and only_mate) or ((s.halted or only_mate) and s.turn_count):
            return
        if needs_check and _is_idle_last_step(b, step):
            continue
        make_step(b, step)
        if _is_new(s, key_of(b)):
            if _mates(s, b) if only_mate else may_end(b):
                _keep_turn(s, length + 1)
            if b.halves:
                walk_turns(s, b, only_mate, length + 1)
        unmake(b)


@compiled
def mates_again(s: Search, b: Board, first: int, second: int, third: int, fourth: int) -> bool:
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
