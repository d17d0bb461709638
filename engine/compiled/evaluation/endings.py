"""Endings that the terms misjudge: those that cannot be won, and those in which only the mate is left.

On a large board the mate lies far beyond any search, so the mop-up score has to lead there by itself: it
confines the King, drives it to the edge, and closes in.
"""

from math import hypot, sqrt

from engine.compiled.board import PAWNS, file_of, rank_of, shade_of, steps_between
from engine.compiled.encoding import FIRST_ROW, ROW
from engine.compiled.jit import compiled
from engine.compiled.state import FastBoard
from engine.scores import PAWN
from rules.board.encoding import ROYAL

FULL_HOPE = 16
WINNING_LEAD = 4 * PAWN
"""A side without Pawns needs more than this to expect a win."""
MOP_UP_LEAD = 3 * PAWN
WEAK = 4 * PAWN
"""Two pieces worth less than this each can force mate only in a corner."""
MOP_UP_BONUS = 1000
"""It outweighs the other terms, so that entering the mop-up never looks like a loss."""
CAGE = 14
"""For each square along the side of the cage, were it a square."""
EDGE = 40
KINGS_APART = 9
RIGHT_CORNER = 60
PAWN_STEP = 25


@compiled
def hope_of(b: FastBoard, side: int) -> int:
    """Of `FULL_HOPE` parts of an advantage, how many a side can expect to turn into a win."""
    enemy, pawns = side ^ 1, b.men_count[side + PAWNS]
    if b.men_count[side] > 3:
        return FULL_HOPE if pawns or b.forces[side] - b.forces[enemy] > WINNING_LEAD else FULL_HOPE // 3
    minors, shades = 0, 0
    for number in range(b.men_count[side]):
        square = b.men[side, number]
        minors += b.minor[b.cells[square]]
        if not b.cells[square] & ROYAL:
            shades |= 1 << shade_of(square) if b.shade_bound[b.cells[square]] else 4
    if pawns:
        if b.men_count[side] == b.men_count[enemy] == 2 and shades < 4:
            other = b.men[enemy, int(b.men[enemy, 0] == b.kings[enemy])]
            if b.shade_bound[b.cells[other]] and shades != 1 << shade_of(other):
                return FULL_HOPE // 2
        return FULL_HOPE
    if minors == b.men_count[side] - 1 and shades in (0, 1, 2, 4):
        return int(minors == 2 and shades == 4)  # Two Knights can mate, but not by force.
    lead = b.forces[side] - b.forces[enemy]
    return (
        FULL_HOPE if lead > WINNING_LEAD or (lead == WINNING_LEAD and not b.forces[enemy]) else FULL_HOPE // 6
    )


@compiled
def has_only_to_mate(b: FastBoard, side: int) -> bool:
    """Whether a side is far ahead of an enemy with nothing but King and Pawns."""
    enemy = side ^ 1
    lead = b.forces[side] - PAWN * b.men_count[enemy + PAWNS]
    return not b.forces[enemy] and lead >= MOP_UP_LEAD and hope_of(b, side) == FULL_HOPE


@compiled
def _cage(b: FastBoard, side: int) -> int:
    """How many squares the enemy King can walk to, never stopping on one that `side` attacks."""
    king, rows = b.kings[side ^ 1], b.ranks + 2
    allowed, cage = (
        0,
        ROW,
    )  # Where in `scratch` each set is: a mask of files for each rank, between two empty.
    for row in range(rows):
        b.scratch[allowed + row] = b.scratch[cage + row] = 0
    for rank in range(b.ranks):
        mask = 0
        for file in range(b.files):
            mask |= (not b.cover[side, (FIRST_ROW + rank) * ROW + file]) << file
        b.scratch[allowed + rank + 1] = mask
    b.scratch[cage + rank_of(king) + 1] = 1 << file_of(king)
    grown = True
    while grown:
        grown = False
        for row in range(1, rows - 1):
            near = b.scratch[cage + row - 1] | b.scratch[cage + row] | b.scratch[cage + row + 1]
            if b.turn_halves:  # A King that steps twice crosses a guarded line.
                near |= b.scratch[cage + max(row - 2, 0)] | b.scratch[cage + min(row + 2, rows - 1)]
                near |= near << 1 | near >> 1
            new = (near | near << 1 | near >> 1) & b.scratch[allowed + row] & ~b.scratch[cage + row]
            b.scratch[cage + row] |= new
            grown |= new != 0
    size = 0
    for row in range(1, rows - 1):
        mask = b.scratch[cage + row]
        while mask:
            mask &= mask - 1
            size += 1
    return size


@compiled
def judge_mop_up(b: FastBoard, side: int) -> int:
    """The score for a side that `has_only_to_mate`. `cover` must be complete."""
    enemy, king, own_king = side ^ 1, b.kings[side ^ 1], b.kings[side]
    file, rank = file_of(king), rank_of(king)
    score = MOP_UP_BONUS - KINGS_APART * hypot(file - file_of(own_king), rank - rank_of(own_king))
    bound = weak = shade = 0
    for number in range(b.men_count[side]):
        square = b.men[side, number]
        code = b.cells[square]
        score += b.force[code] - steps_between(b, square, king) * (not b.shade_bound[code])
        weak += 0 < b.force[code] < WEAK
        if b.shade_bound[code]:
            bound, shade = bound + 1, shade_of(square)
    for owner in (side, enemy):
        for number in range(b.men_count[owner + PAWNS]):
            progress = b.progress[b.ranks_out[owner, b.men[owner + PAWNS, number]]]
            score += (PAWN + progress * progress * PAWN_STEP // 16) * (1 if owner == side else -1)
    if b.men_count[side] == 3 and weak == 2 and bound == 1 and not b.men_count[side + PAWNS]:
        # As with Bishop and Knight, mate needs a corner of one shade. A cage in another corner is no gain.
        return int(score + RIGHT_CORNER * abs(b.files - 1 - file - rank if shade else file - rank))
    from_edge = min(file, b.files - 1 - file) + min(rank, b.ranks - 1 - rank)
    return int(score - CAGE * sqrt(_cage(b, side)) - EDGE * from_edge / (b.files // 2 - 1))
