"""Making a move, and what follows from it: check, mate and move counts."""

from engine.compiled.attacks import attacked, attacking_pawn
from engine.compiled.board import (
    becomes_of,
    begin_edit,
    extra_of,
    hand_over,
    is_enemy,
    kind_of,
    leave_passed,
    origin_of,
    put,
    target_of,
    unmake,
)
from engine.compiled.encoding import (
    ADVANCE,
    CASTLE,
    EMPTY,
    EN_PASSANT,
    LONG_STEP,
    PAWN_STYLE,
    RETREAT,
    SHOT,
    TOKEN,
)
from engine.compiled.jit import compiled
from engine.compiled.one_move.moves import ALL_FACINGS, list_moves
from engine.compiled.state import FastBoard


@compiled
def make(b: FastBoard, move: int) -> None:
    origin, target, kind, extra = origin_of(move), target_of(move), kind_of(move), extra_of(move)
    code = b.cells[origin]
    begin_edit(b)
    if b.style[code] == PAWN_STYLE or (target != origin and b.cells[target]):
        b.clock = -1
    put(b, origin, EMPTY)
    if kind == LONG_STEP:
        for square in range(origin + b.ahead[code], target, b.ahead[code]):
            if attacking_pawn(b, square, b.side ^ 1):
                leave_passed(b, square, target)
    elif kind == TOKEN:
        b.rights &= ~extra
    elif kind == CASTLE:
        partner = b.cells[b.castles[extra, 2]]
        put(b, b.castles[extra, 2], EMPTY)
        put(b, b.castles[extra, 3], partner)
    elif kind in (EN_PASSANT, SHOT):
        put(b, extra, EMPTY)
        b.clock = -1
    elif kind in (ADVANCE, RETREAT):
        step = b.ahead[code] if kind == ADVANCE else -b.ahead[code]
        for square in range(origin + step, target, step):
            if is_enemy(b.cells[square], b.side) or (kind == RETREAT and b.cells[square]):
                put(b, square, EMPTY)
                b.clock = -1
    put(b, target, becomes_of(move) if becomes_of(move) else code)
    hand_over(b)


@compiled
def in_check(b: FastBoard) -> bool:
    return attacked(b, b.kings[b.side], b.side ^ 1)


@compiled
def make_if_legal(b: FastBoard, move: int) -> bool:
    make(b, move)
    if attacked(b, b.kings[b.side ^ 1], b.side):
        unmake(b)
        return False
    return True


@compiled
def can_move(b: FastBoard) -> bool:
    """Whether there is a legal move. It replaces the list of moves."""
    list_moves(b, True, 1)
    for place in range(b.floor, b.top):
        if make_if_legal(b, b.moves[place]):
            unmake(b)
            return True
    return False


@compiled
def list_legal_moves(b: FastBoard) -> None:
    list_moves(b, True, ALL_FACINGS)
    kept = b.floor
    for place in range(b.floor, b.top):
        if make_if_legal(b, b.moves[place]):
            unmake(b)
            b.moves[kept] = b.moves[place]
            kept += 1
    b.top = kept


@compiled
def perft(b: FastBoard, depth: int) -> int:
    """The number of legal move sequences of that length."""
    if depth == 0:
        return 1
    list_moves(b, True, ALL_FACINGS)
    leaves = 0
    for place in range(b.floor, b.top):
        if make_if_legal(b, b.moves[place]):
            leaves += perft(b, depth - 1)
            unmake(b)
    return leaves
