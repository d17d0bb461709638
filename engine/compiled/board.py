"""Editing a board, and taking edits back. What is legal is the concern of `one_move` and `combination`."""

from engine.compiled.encoding import (
    BECOMES_SHIFT,
    CELLS,
    EXTRA_SHIFT,
    FIRST_ROW,
    KIND_SHIFT,
    NO_OFFSET,
    PAWN_STYLE,
    ROW,
    ROW_SHIFT,
    SQUARE_MASK,
    TARGET_SHIFT,
)
from engine.compiled.jit import compiled
from engine.compiled.state import FastBoard
from rules.board.encoding import ROYAL, WHITE

PAWNS = 2
"""Added to a side, it gives the list of that side's Pawns in `FastBoard.men`."""
USED = 2
"""The third kind of mark. The first two are the squares that each side's Pawns have passed."""
RIGHTS_ROW, STATE_ROW, HOP_ROW, PASSED_ROW, USED_ROW = range(1, 6)
"""Rows of `FastBoard.piece_keys` that no piece has."""


@compiled
def pack(origin: int, target: int, kind: int, extra: int) -> int:
    return origin | target << TARGET_SHIFT | kind << KIND_SHIFT | extra << EXTRA_SHIFT


@compiled
def origin_of(move: int) -> int:
    return move & SQUARE_MASK


@compiled
def target_of(move: int) -> int:
    return move >> TARGET_SHIFT & SQUARE_MASK


@compiled
def kind_of(move: int) -> int:
    return move >> KIND_SHIFT & 7


@compiled
def becomes_of(move: int) -> int:
    return move >> BECOMES_SHIFT & 0xFF


@compiled
def extra_of(move: int) -> int:
    return move >> EXTRA_SHIFT & 0xFFF


@compiled
def side_of(code: int) -> int:
    return code >> 7 & 1


@compiled
def file_of(square: int) -> int:
    return square & ROW - 1


@compiled
def rank_of(square: int) -> int:
    return (square >> ROW_SHIFT) - FIRST_ROW


@compiled
def shade_of(square: int) -> int:
    """1 for a dark square, such as a1."""
    return square + rank_of(square) + 1 & 1


@compiled
def steps_between(b: FastBoard, one: int, other: int) -> int:
    """In King's steps."""
    return b.distance[one - other + NO_OFFSET & SQUARE_MASK]


@compiled
def is_enemy(cell: int, side: int) -> bool:
    return cell != 0 and not cell & WHITE << side


@compiled
def add_move(b: FastBoard, move: int) -> None:
    b.moves[b.top] = move
    b.top += 1


@compiled
def _count_in(b: FastBoard, square: int, code: int, sign: int) -> None:
    """Add a piece to the running sums, or with a sign of -1 take it out."""
    side = side_of(code)
    b.counts[code] += sign
    b.forces[side] += sign * b.force[code]
    b.standing += sign * b.placement[code, square]
    b.men_key ^= b.piece_keys[code, square]
    if b.style[code] == PAWN_STYLE:
        b.pawn_ranks[side, file_of(square)] ^= 1 << rank_of(square)


@compiled
def set_cell(b: FastBoard, square: int, code: int) -> None:
    """Replace whatever is on a square, for good; 0 empties it."""
    square &= SQUARE_MASK
    old = b.cells[square]
    if old:
        group = side_of(old) + PAWNS * (b.style[old] == PAWN_STYLE)
        b.men_count[group] -= 1
        last = b.men[group, b.men_count[group]]
        b.men[group, b.slot[square]] = last
        b.slot[last] = b.slot[square]
        _count_in(b, square, old, -1)
    b.cells[square] = code
    if code:
        group = side_of(code) + PAWNS * (b.style[code] == PAWN_STYLE)
        b.slot[square] = b.men_count[group]
        b.men[group, b.men_count[group]] = square
        b.men_count[group] += 1
        _count_in(b, square, code, 1)
        if code & ROYAL:
            b.kings[group] = square


@compiled
def begin_edit(b: FastBoard) -> None:
    """Go up one height. `unmake` takes back all that is changed from here on, if by `put` and `mark`."""
    height = b.height
    b.saved[height, 0], b.saved[height, 1], b.saved[height, 2] = b.side, b.ply, b.rights
    b.saved[height, 3], b.saved[height, 4], b.saved[height, 5] = b.clock, b.halves, b.hop
    b.saved[height, 6], b.saved[height, 7], b.saved[height, 8] = b.passed_key, b.passing_key, b.used_key
    b.saved[height, 9], b.saved[height, 10], b.saved[height, 11] = b.edit_count, b.floor, b.hopper
    b.floor = b.top
    b.height = height + 1


@compiled
def unmake(b: FastBoard) -> None:
    height = b.height = b.height - 1
    for edit in range(b.edit_count - 1, b.saved[height, 9] - 1, -1):
        place = b.edits[edit, 0]
        if place < CELLS:
            set_cell(b, place, b.edits[edit, 1])
        else:
            b.marks[place - CELLS] = b.edits[edit, 1]
    b.top = b.floor
    b.side, b.ply, b.rights = b.saved[height, 0], b.saved[height, 1], b.saved[height, 2]
    b.clock, b.halves, b.hop = b.saved[height, 3], b.saved[height, 4], b.saved[height, 5]
    b.passed_key, b.passing_key, b.used_key = b.saved[height, 6], b.saved[height, 7], b.saved[height, 8]
    b.edit_count, b.floor, b.hopper = b.saved[height, 9], b.saved[height, 10], b.saved[height, 11]


@compiled
def rewind(b: FastBoard, height: int) -> None:
    while b.height > height:
        unmake(b)


@compiled
def put(b: FastBoard, square: int, code: int) -> None:
    """Replace whatever is on a square, which ends the castling rights that depend on it."""
    b.edits[b.edit_count, 0], b.edits[b.edit_count, 1] = square, b.cells[square]
    b.edit_count += 1
    b.rights &= ~b.rights_lost[square]
    set_cell(b, square, code)


@compiled
def mark(b: FastBoard, kind: int, square: int, value: int) -> None:
    """Note a value on a square. It carries the ply, so it lapses without being wiped."""
    place = kind * CELLS + square
    b.edits[b.edit_count, 0], b.edits[b.edit_count, 1] = CELLS + place, b.marks[place]
    b.edit_count += 1
    b.marks[place] = b.ply * CELLS + value


@compiled
def marked(b: FastBoard, kind: int, square: int, ply: int) -> int:
    """The value noted on a square at that ply, or 0."""
    noted = b.marks[kind * CELLS + square]
    return noted & SQUARE_MASK if noted - (noted & SQUARE_MASK) == ply * CELLS else 0


@compiled
def leave_passed(b: FastBoard, square: int, pawn: int) -> None:
    """Make a square an en passant square for the mover's Pawn on `pawn`."""
    mark(b, b.side, square, pawn)
    b.passing_key ^= b.piece_keys[PASSED_ROW, square]


@compiled
def passer(b: FastBoard, square: int) -> int:
    """Where the enemy Pawn stood that passed this square in the last turn, or 0."""
    return marked(b, b.side ^ 1, square, b.ply - 1)


@compiled
def key_of(b: FastBoard) -> int:
    """A hash of the position, and of how far the turn has come."""
    state = b.piece_keys[RIGHTS_ROW, b.rights] ^ b.piece_keys[STATE_ROW, 2 * b.halves + b.side]
    return b.men_key ^ state ^ b.passed_key ^ b.passing_key ^ b.used_key ^ b.piece_keys[HOP_ROW, b.hop]


@compiled
def hand_over(b: FastBoard) -> None:
    """Give the move to the other side. A capture or Pawn move has set the clock to -1."""
    b.side ^= 1
    b.ply += 1
    b.clock += 1
    b.halves = b.turn_halves
    b.passed_key, b.passing_key, b.used_key = b.passing_key, 0, 0
    b.keys[b.earlier_count + b.ply] = key_of(b)


@compiled
def pass_turn(b: FastBoard) -> None:
    """The null move of a search. No position before it counts as repeated after it."""
    begin_edit(b)
    b.clock = -1
    hand_over(b)


@compiled
def is_repeated(b: FastBoard) -> bool:
    """Whether the position has stood before, in the game or in the line."""
    now = b.earlier_count + b.ply
    for earlier in range(now - 2, max(now - b.clock, 0) - 1, -2):
        if b.keys[earlier] == b.keys[now]:
            return True
    return False
