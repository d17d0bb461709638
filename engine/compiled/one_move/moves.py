"""Listing pseudo-legal moves: after `make`, drop those that leave the King `exposed`."""

from engine.compiled.attacks import attacked
from engine.compiled.board import PAWNS, add_move, is_enemy, pack, passer, side_of
from engine.compiled.encoding import (
    ADVANCE,
    BECOMES_SHIFT,
    CASTLE,
    EMPTY,
    EN_PASSANT,
    LEAPING_SHOOTER,
    LONG_STEP,
    RETREAT,
    SHOT,
    SQUARE_MASK,
    STEP,
    SWEEPER,
    TOKEN,
    WALL,
)
from engine.compiled.jit import compiled
from engine.compiled.state import FastBoard
from engine.scores import PAWN
from rules.board.encoding import ROYAL, WHITE

ALL_FACINGS = 8
KING_IN_SIGHT = 100 * PAWN
"""What a King counts for among the pieces at which another aims: more than all the rest."""


@compiled
def _aim(b: FastBoard, code: int, square: int) -> int:
    """The value of the enemies that a piece would sweep from a square. Those behind it count half."""
    side, total = side_of(code), 0
    for distance in range(1, b.sweep_range[code] + 1):
        for sign in (1, -1):
            cell = b.cells[square + sign * distance * b.ahead[code] & SQUARE_MASK]
            if is_enemy(cell, side):
                total += (KING_IN_SIGHT if cell & ROYAL else b.value[cell]) // (1 if sign > 0 else 2)
    # Where nothing is in sight, forward is best.
    return total + (b.ahead[code] * (1 - 2 * side) > 1)


@compiled
def _add_facings(b: FastBoard, move: int, first: int, square: int, barred: int, facings: int) -> None:
    """Add a move with each of the `facings` facings that aim at the most from `square`, except `barred`."""
    start = b.top
    for code in range(first, first + ALL_FACINGS):
        if code != barred:
            merit, place = _aim(b, code, square) if facings < ALL_FACINGS else 0, b.top
            while place > start and b.merits[place - 1] < merit:
                b.moves[place], b.merits[place] = b.moves[place - 1], b.merits[place - 1]
                place -= 1
            b.moves[place], b.merits[place] = move | code << BECOMES_SHIFT, merit
            b.top += 1
    b.top = min(b.top, start + facings)


@compiled
def _add_sweeps(b: FastBoard, origin: int, code: int, quiet: bool, facings: int) -> None:
    side, first = side_of(code), b.first_facing[code]
    for kind in (ADVANCE, RETREAT):
        target, captures = origin, False
        for _ in range(b.sweep_range[code]):
            target += b.ahead[code] if kind == ADVANCE else -b.ahead[code]
            cell = b.cells[target]
            if cell == WALL or (kind == RETREAT and target == b.kings[side]):
                break
            captures |= is_enemy(cell, side)
            if (quiet or captures) and (kind == RETREAT or not cell & WHITE << side):
                _add_facings(b, pack(origin, target, kind, 0), first, target, EMPTY, facings)
    if quiet:
        _add_facings(b, pack(origin, origin, STEP, 0), first, origin, code, facings)


@compiled
def _add_leaps_and_shots(b: FastBoard, origin: int, code: int, quiet: bool) -> None:
    for leap in range(b.path_first[code], b.path_end[code]):
        landing = origin + b.step_offset[leap]
        if b.cells[landing] == EMPTY:
            if quiet:
                add_move(b, pack(origin, landing, STEP, 0))
            for shot in range(b.path_first[code], b.path_end[code]):
                victim = landing + b.step_offset[shot] & SQUARE_MASK
                if is_enemy(b.cells[victim], b.side):
                    add_move(b, pack(origin, landing, SHOT, victim))


@compiled
def _is_listed(b: FastBoard, move: int, start: int) -> bool:
    for place in range(start, b.top):
        if b.moves[place] == move:
            return True
    return False


@compiled
def _add_plain_moves(b: FastBoard, origin: int, code: int, quiet: bool) -> None:
    own, start = WHITE << b.side, b.top
    step, end = b.path_first[code], b.path_end[code]
    while step < end:
        target = origin + b.step_offset[step] & SQUARE_MASK
        cell = b.cells[target]
        if not cell & own and (cell or quiet):
            move = pack(origin, target, STEP, 0)
            if not (b.step_twin[step] and _is_listed(b, move, start)):
                add_move(b, move)
        step = b.step_skip[step] if cell else step + 1
    for shot in range(b.shot_first[code], b.shot_end[code]):
        if is_enemy(b.cells[origin + b.step_offset[shot]], b.side):
            add_move(b, pack(origin, origin, SHOT, origin + b.step_offset[shot]))
    if quiet:
        for bought in range(b.token_first[code], b.token_end[code]):
            target, price = origin + b.step_offset[bought], b.step_price[bought]
            if b.rights & price == price and not b.cells[target] | b.cells[origin + b.step_gate[bought]]:
                add_move(b, pack(origin, target, TOKEN, price))


@compiled
def _add_pawn_move(b: FastBoard, move: int, target: int, quiet: bool, facings: int) -> None:
    """Without `quiet`, a Pawn promotes only to the best piece."""
    if b.ranks_out[b.side, target] < b.ranks - 1:
        add_move(b, move)
        return
    for number in range(b.promotion_count if quiet else 1):
        code = b.promotions[b.side, number]
        if b.style[code] == SWEEPER:
            _add_facings(b, move, code, target, EMPTY, facings)
        else:
            add_move(b, move | code << BECOMES_SHIFT)


@compiled
def _add_pawn_moves(b: FastBoard, origin: int, quiet: bool, facings: int) -> None:
    code, out = b.cells[origin], b.ranks_out[b.side, origin]
    for step in range(b.path_first[code], b.path_end[code]):
        target = origin + b.step_offset[step] & SQUARE_MASK
        if is_enemy(b.cells[target], b.side):
            _add_pawn_move(b, pack(origin, target, STEP, 0), target, quiet, facings)
        elif b.passed_key and passer(b, target):
            add_move(b, pack(origin, target, EN_PASSANT, passer(b, target)))
    if quiet or out == b.ranks - 2:
        for length in range(1, (b.longest_step[code] if out == 1 else 1) + 1):
            target = origin + length * b.ahead[code]
            if b.cells[target]:
                beyond = target + b.ahead[code]
                if b.leaps_ahead[code] and out == 1 and length == 1 and not b.cells[beyond]:
                    add_move(b, pack(origin, beyond, STEP, 0))
                break
            _add_pawn_move(
                b, pack(origin, target, STEP if length == 1 else LONG_STEP, 0), target, quiet, facings
            )


@compiled
def is_clear_to_castle(b: FastBoard, number: int) -> bool:
    """Whether the mover has that right, and nothing stands between the two pieces."""
    if not b.rights >> number & 1:
        return False
    king, corner = b.castles[number, 0], b.castles[number, 2]
    for square in range(min(king, corner) + 1, max(king, corner)):
        if b.cells[square]:
            return False
    return king == b.kings[b.side]


@compiled
def _may_cross(b: FastBoard, king: int, target: int) -> bool:
    code, safe = b.cells[king], True
    b.cells[king] = EMPTY
    for square in range(king, target, 1 if target > king else -1):
        safe = safe and not attacked(b, square, b.side ^ 1)
    b.cells[king] = code
    return safe


@compiled
def list_moves(b: FastBoard, quiet: bool, facings: int) -> None:
    """List captures and promotions, and with `quiet` all other moves. With `ALL_FACINGS` none is left out."""
    b.top = b.floor
    for number in range(b.men_count[b.side + PAWNS]):
        _add_pawn_moves(b, b.men[b.side + PAWNS, number], quiet, facings)
    for number in range(b.men_count[b.side]):
        origin = b.men[b.side, number]
        code = b.cells[origin]
        if b.style[code] == SWEEPER:
            _add_sweeps(b, origin, code, quiet, facings)
        elif b.style[code] == LEAPING_SHOOTER:
            _add_leaps_and_shots(b, origin, code, quiet)
        else:
            _add_plain_moves(b, origin, code, quiet)
    for number in range(4 if quiet else 0):
        king, target = b.castles[number, 0], b.castles[number, 1]
        if is_clear_to_castle(b, number) and _may_cross(b, king, target):
            add_move(b, pack(king, target, CASTLE, number))
