"""Whether a turn can end legally: the exact test for mate and stalemate.

It tries every order of steps, but gives up on an unfinished turn as soon as a lower bound on the halves that
an escape needs is more than are left. The bound may be too low, which costs time, but never too high.
"""

from engine.compiled.attacks import attacking_pawn, attacks
from engine.compiled.board import PAWNS, key_of, steps_between, unmake
from engine.compiled.combination.steps import (
    DONE,
    FRESH,
    MOVE_COST,
    is_en_passant,
    is_prey,
    is_threatened,
    list_steps,
    make_step,
    may_end,
    use_of,
)
from engine.compiled.encoding import EMPTY, FIRST_ROW, NO_OFFSET, PAWN_STYLE, ROW, WALL
from engine.compiled.jit import compiled
from engine.compiled.state import VISITED_SIZE, FastBoard, Search
from rules.board.encoding import ROYAL, WHITE

NEVER = 9


@compiled
def _king_steps(b: FastBoard) -> int:
    """How many steps the mover's King may still take."""
    use = use_of(b, b.kings[b.side])
    return min(2 if use == FRESH else int(use != DONE), b.halves)


@compiled
def _king_flees(b: FastBoard) -> bool:
    """The common case: the King walks over empty squares to one that is safe."""
    king, steps, fled = b.kings[b.side], _king_steps(b), False
    code = b.cells[king]
    b.cells[king] = EMPTY
    for first in range(b.path_first[code], b.path_end[code] if steps else 0):
        via = king + b.step_offset[first]
        if not fled and b.cells[via] == EMPTY:
            fled = not is_threatened(b, via, b.side)
            for second in range(b.path_first[code], b.path_end[code] if steps > 1 else 0):
                target = via + b.step_offset[second]
                if not fled and b.cells[target] == EMPTY and steps_between(b, king, target) == 2:
                    fled = not is_threatened(b, target, b.side)
    b.cells[king] = code
    return fled


@compiled
def _note_steps(b: FastBoard, origin: int, code: int, cost: int, steps: int) -> None:
    """Lower the price of each square that a Pawn or Knight might reach, or capture on, in that many steps."""
    pawn = b.style[code] == PAWN_STYLE
    for step in range(b.path_first[code], b.path_end[code] + pawn):
        straight = step == b.path_end[code]
        target = origin + (b.ahead[code] if straight else b.step_offset[step])
        cell = b.cells[target]
        if pawn and not straight and cell != WALL and not is_prey(cell, b.side):
            # An en passant square may be cleared first, so it counts whatever stands on it.
            b.cells[target] = EMPTY
            en_passant = is_en_passant(b, target)
            b.cells[target] = cell
            if not en_passant:
                continue
        if cell != WALL:
            b.scratch[target] = min(b.scratch[target], cost)
            if pawn and not straight and b.passed_key:
                b.scratch[target - b.ahead[code]] = min(b.scratch[target - b.ahead[code]], cost)
            if steps > 1:
                _note_steps(b, target, code, cost + 1, steps - 1)


@compiled
def _note_moves(b: FastBoard, origin: int, code: int, king: int) -> None:
    """Lower the price of each square that a piece might reach in one move. A piece in its way adds a half."""
    step, cost = b.path_first[code], MOVE_COST
    while step < b.path_end[code]:
        target = origin + b.step_offset[step]
        cell, path_end = b.cells[target], b.step_skip[step]
        if cell != WALL:
            b.scratch[target] = min(b.scratch[target], cost)
            # The King's own steps are paid for already, and one capture en passant can clear two squares.
            free = (b.passed_key and b.style[cell] == PAWN_STYLE) or steps_between(b, king, target) <= 1
            cost += cell != EMPTY and not (free and is_prey(cell, b.side))
        step = path_end if cell == WALL else step + 1
        if step == path_end:
            cost = MOVE_COST


@compiled
def _price_of_safety(b: FastBoard, king: int, square: int, king_captures: bool) -> int:
    """At least how many halves the other pieces must spend before the King is safe on a square."""
    enemy, price = b.side ^ 1, int(b.cells[square] & WHITE << b.side != 0)
    pawn = attacking_pawn(b, square, enemy)
    if pawn and not (king_captures and steps_between(b, king, pawn) == 1):
        price = max(price, b.scratch[pawn])
    for number in range(b.men_count[enemy]):
        origin = b.men[enemy, number]
        code = b.cells[origin]
        if not attacks(b, code, origin, square):
            continue
        if code & ROYAL:
            return NEVER
        cheapest = 0 if king_captures and steps_between(b, king, origin) == 1 else b.scratch[origin]
        if not b.steps_twice[code]:
            way = b.line_first[code, square - origin + NO_OFFSET]
            for gate in range(way + 1, way + 1 + b.lines[way]):
                cheapest = min(cheapest, b.scratch[origin + b.lines[gate]])
        price = max(price, cheapest)
    return price


@compiled
def _is_beyond_help(b: FastBoard) -> bool:
    """Whether the lower bound shows that the King cannot be safe when the halves run out."""
    king, steps = b.kings[b.side], _king_steps(b)
    royal = b.cells[king]
    b.cells[king] = EMPTY
    for square in range(FIRST_ROW * ROW, (FIRST_ROW + b.ranks) * ROW):
        b.scratch[square] = NEVER
    for group in (b.side, b.side + PAWNS):
        for number in range(b.men_count[group]):
            origin = b.men[group, number]
            code, use = b.cells[origin], use_of(b, origin)
            if code != EMPTY and use != DONE:
                if b.steps_twice[code]:
                    _note_steps(b, origin, code, 1, 2 if use == FRESH else 1)
                elif b.halves >= MOVE_COST:
                    _note_moves(b, origin, code, king)
    hopeless = True
    for row in range(king - steps * ROW, king + steps * ROW + 1, ROW):
        for square in range(row - steps, row + steps + 1):
            if hopeless and b.cells[square] != WALL and not b.cells[square] & ROYAL:
                hopeless = (
                    steps_between(b, king, square) + _price_of_safety(b, king, square, steps > 1) > b.halves
                )
    b.cells[king] = royal
    return hopeless


@compiled
def can_end(s: Search, b: FastBoard) -> bool:
    """Whether stopping now, or some further steps, makes a legal turn. It replaces the list of moves."""
    if may_end(b) or not b.halves:
        return may_end(b)
    key = key_of(b)
    if not b.hop:
        if _king_flees(b):
            return True
        if s.visited[key & VISITED_SIZE - 1] == key or _is_beyond_help(b):
            return False
    list_steps(b)
    for further in (False, True):
        for place in range(b.floor, b.top):
            make_step(b, b.moves[place])
            ends = can_end(s, b) if further else may_end(b)
            unmake(b)
            if ends:
                return True
    s.visited[key & VISITED_SIZE - 1] = key
    return False
