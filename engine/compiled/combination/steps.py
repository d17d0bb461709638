"""The steps of a turn, exactly as the rules have them. Check is ignored until the turn ends."""

from engine.compiled.attacks import attacked
from engine.compiled.board import (
    PAWNS,
    USED,
    USED_ROW,
    add_move,
    becomes_of,
    begin_edit,
    extra_of,
    hand_over,
    is_enemy,
    kind_of,
    leave_passed,
    mark,
    marked,
    origin_of,
    pack,
    passer,
    put,
    target_of,
)
from engine.compiled.encoding import BECOMES_SHIFT, CASTLE, EMPTY, PAWN_STYLE, ROW, SQUARE_MASK, STEP, WALL
from engine.compiled.jit import compiled
from engine.compiled.one_move.moves import is_clear_to_castle
from engine.compiled.state import FastBoard
from rules.board.encoding import ROYAL, WHITE

FRESH, STEPPED, ADVANCED, ADVANCED_AT_HOME, DONE = range(5)
"""What a piece has done in this turn. A Pawn that has `ADVANCED_AT_HOME` may only step forward again."""
MOVE_COST = 2


@compiled
def use_of(b: FastBoard, square: int) -> int:
    return marked(b, USED, square, b.ply)


@compiled
def is_prey(cell: int, side: int) -> bool:
    """Whether `side` may capture what is in a cell: any enemy but the King."""
    return is_enemy(cell, side) and not cell & ROYAL


@compiled
def is_pawn(b: FastBoard, square: int, side: int) -> bool:
    return b.style[b.cells[square]] == PAWN_STYLE and b.cells[square] & WHITE << side != 0


@compiled
def on_far_half(b: FastBoard, square: int, side: int) -> bool:
    return 2 * b.ranks_out[side, square] >= b.ranks


@compiled
def is_threatened(b: FastBoard, square: int, side: int) -> bool:
    """Whether one enemy piece, by itself, could capture `side`'s piece on that square in its next turn."""
    enemy = side ^ 1
    back = 2 * ROW * enemy - ROW
    for via in (square + back - 1, square + back + 1):
        if b.cells[via] == EMPTY and is_pawn(b, via + back, enemy) and on_far_half(b, via + back, enemy):
            return True
        if is_prey(b.cells[via], enemy) or (b.cells[via] == EMPTY and marked(b, side, via, b.ply)):
            for origin in (via + back - 1, via + back + 1):
                if is_pawn(b, origin, enemy) and on_far_half(b, origin, enemy):
                    return True
    return attacked(b, square, enemy)


@compiled
def is_in_check(b: FastBoard, side: int) -> bool:
    return is_threatened(b, b.kings[side], side)


@compiled
def may_end(b: FastBoard) -> bool:
    return b.halves < b.turn_halves and not b.hop and not is_in_check(b, b.side)


@compiled
def is_en_passant(b: FastBoard, square: int) -> bool:
    """Whether the square is empty, an enemy Pawn has just passed it, and one still stands beyond it."""
    return b.cells[square] == EMPTY and passer(b, square) != 0 and is_pawn(b, passer(b, square), b.side ^ 1)


@compiled
def _add_pawn_step(b: FastBoard, origin: int, target: int) -> None:
    if b.ranks_out[b.side, target] < b.ranks - 1:
        add_move(b, pack(origin, target, STEP, 0))
        return
    for number in range(b.promotion_count):
        code = b.promotions[b.side, number]
        if not (b.unique[code] and b.counts[code]):
            add_move(b, pack(origin, target, STEP, 0) | code << BECOMES_SHIFT)


@compiled
def pawn_use_after(b: FastBoard, origin: int, forward: bool) -> int:
    """What a fresh Pawn has done once it has stepped from `origin`."""
    if on_far_half(b, origin, b.side):
        return ADVANCED if forward else STEPPED
    return ADVANCED_AT_HOME if forward else DONE


@compiled
def add_steps(b: FastBoard, origin: int, code: int, use: int) -> None:
    """Add the steps or moves that a piece with that use could make from `origin`, if the halves allow."""
    if use == DONE or b.halves < (1 if b.steps_twice[code] else MOVE_COST):
        return
    step, end = b.path_first[code], b.path_end[code]
    if b.style[code] == PAWN_STYLE:
        if b.cells[origin + b.ahead[code]] == EMPTY:
            _add_pawn_step(b, origin, origin + b.ahead[code])
        for capture in range(step, step if use == ADVANCED_AT_HOME else end):
            target = origin + b.step_offset[capture] & SQUARE_MASK
            if is_prey(b.cells[target], b.side) or (b.passed_key and is_en_passant(b, target)):
                _add_pawn_step(b, origin, target)
        return
    may_hop = b.hops[code] and use == FRESH and b.halves > 1
    while step < end:
        target = origin + b.step_offset[step] & SQUARE_MASK
        cell = b.cells[target]
        if cell == EMPTY or is_prey(cell, b.side) or (may_hop and cell != WALL and cell & WHITE << b.side):
            add_move(b, pack(origin, target, STEP, 0))
        step = b.step_skip[step] if cell else step + 1
    if code & ROYAL and b.rights and b.halves >= MOVE_COST and use == FRESH:
        for number in range(4):
            if is_clear_to_castle(b, number) and not is_in_check(b, b.side):
                add_move(b, pack(origin, b.castles[number, 1], CASTLE, number))


@compiled
def list_steps(b: FastBoard) -> None:
    """List every possible next step."""
    b.top = b.floor
    if b.hop:
        add_steps(b, b.hop, b.hopper, STEPPED)
        return
    for group in (b.side, b.side + PAWNS):
        for number in range(b.men_count[group]):
            origin = b.men[group, number]
            add_steps(b, origin, b.cells[origin], use_of(b, origin))


@compiled
def _set_use(b: FastBoard, square: int, use: int) -> None:
    b.used_key ^= b.piece_keys[USED_ROW + use_of(b, square), square] ^ b.piece_keys[USED_ROW + use, square]
    mark(b, USED, square, use)


@compiled
def make_step(b: FastBoard, step: int) -> None:
    """Make one of the steps that `list_steps` gives."""
    origin, target = origin_of(step), target_of(step)
    begin_edit(b)
    if b.hop:
        code, before, b.hop = b.hopper, STEPPED, 0
    else:
        code, before = b.cells[origin], use_of(b, origin)
        put(b, origin, EMPTY)
        if before:
            _set_use(b, origin, FRESH)
    b.halves -= 1 if b.steps_twice[code] and kind_of(step) != CASTLE else MOVE_COST
    if b.cells[target] & WHITE << b.side:
        b.hop, b.hopper = target, code
        return
    use = STEPPED if b.steps_twice[code] and before == FRESH else DONE
    if b.cells[target]:
        b.clock = -1
    if b.style[code] == PAWN_STYLE:
        b.clock, forward = -1, target == origin + b.ahead[code]
        if not forward and b.cells[target] == EMPTY:
            put(b, target - b.ahead[code], EMPTY)
        if becomes_of(step):
            code, use = becomes_of(step), DONE
        elif before == FRESH:
            use = pawn_use_after(b, origin, forward)
        elif forward and before != STEPPED:
            leave_passed(b, origin, target)
    elif kind_of(step) == CASTLE:
        corner, corner_target = b.castles[extra_of(step), 2], b.castles[extra_of(step), 3]
        put(b, corner_target, b.cells[corner])
        put(b, corner, EMPTY)
        _set_use(b, corner_target, DONE)
        use = DONE
    put(b, target, code)
    _set_use(b, target, use)


@compiled
def end_turn(b: FastBoard) -> None:
    begin_edit(b)
    hand_over(b)
