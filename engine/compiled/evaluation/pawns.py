"""The Pawns: their structure, those that are passed, and the shelter that they give a King."""

from engine.compiled.board import PAWNS, file_of, rank_of, shade_of, steps_between
from engine.compiled.encoding import BY_PAWN, BY_TWO, PAWN_STYLE, ROW, SQUARE_MASK, WALL
from engine.compiled.evaluation.tally import weigh
from engine.compiled.jit import compiled
from engine.compiled.state import FastBoard
from engine.compiled.terms import ONE, Term
from rules.board.encoding import WHITE

FAR_AWAY = 7
"""A King further from a Pawn than this is no worse off."""
STORM_RANKS = 3


@compiled
def cover_by_pawns(b: FastBoard, side: int) -> int:
    """Add what a side's Pawns attack to `cover`, and return how many of them stand on dark squares."""
    dark = 0
    for number in range(b.men_count[side + PAWNS]):
        origin = b.men[side + PAWNS, number]
        code = b.cells[origin]
        dark += shade_of(origin)
        for step in range(b.path_first[code], b.path_end[code]):
            target = origin + b.step_offset[step] & SQUARE_MASK
            b.cover[side, target] |= BY_PAWN | (BY_TWO if b.cover[side, target] else 0)
    return dark


@compiled
def is_passed(b: FastBoard, side: int, square: int) -> bool:
    """Whether no Pawn is ahead of this one on its file, and no enemy Pawn on the files beside it."""
    file, rank, enemy = file_of(square), rank_of(square), side ^ 1
    guards = b.pawn_ranks[enemy, file_of(file - 1)] | b.pawn_ranks[enemy, file_of(file + 1)]
    ahead = -2 << rank if side == 0 else (1 << rank) - 1
    return not (guards | b.pawn_ranks[enemy, file] | b.pawn_ranks[side, file]) & ahead


@compiled
def _passed(b: FastBoard, side: int, square: int, progress: int) -> int:
    enemy, ahead = side ^ 1, b.ahead[b.cells[square]]
    stop, advance = square + ahead, progress * progress // ONE
    score = weigh(b, side, Term.PASSED, ONE) + weigh(b, side, Term.PASSED_ADVANCE, advance)
    score += weigh(b, side, Term.PASSED_FAR, advance * advance // ONE)
    if b.cells[stop]:
        score += weigh(b, side, Term.PASSED_BLOCKED, advance)
    elif not b.cover[enemy, stop]:
        score += weigh(b, side, Term.PASSED_FREE, advance)
    score += weigh(
        b, side, Term.PASSED_OWN_KING, advance * min(steps_between(b, b.kings[side], stop), FAR_AWAY)
    )
    score += weigh(
        b, side, Term.PASSED_ENEMY_KING, advance * min(steps_between(b, b.kings[enemy], stop), FAR_AWAY)
    )
    to_go = b.ranks - 1 - b.ranks_out[side, square]
    if (
        not b.forces[enemy]
        and steps_between(b, b.kings[enemy], square + to_go * ahead) - (b.side == enemy) > to_go
    ):
        score += weigh(b, side, Term.UNSTOPPABLE, ONE)
    return score


@compiled
def judge_pawns(b: FastBoard, side: int) -> int:
    """The pair for a side's Pawns. `cover` must be complete."""
    enemy, score, nearest = side ^ 1, 0, FAR_AWAY
    isolated = doubled = supported = beside = connected = backward = loose = 0
    for number in range(b.men_count[side + PAWNS]):
        square = b.men[side + PAWNS, number]
        file, rank = file_of(square), rank_of(square)
        west, east = file_of(file - 1), file_of(file + 1)
        ahead = -2 << rank if side == 0 else (1 << rank) - 1
        neighbours = b.pawn_ranks[side, west] | b.pawn_ranks[side, east]
        progress = b.progress[b.ranks_out[side, square]]
        has_support, has_partner = b.cover[side, square] & BY_PAWN != 0, neighbours >> rank & 1
        isolated += not neighbours
        supported += has_support
        beside += has_partner
        connected += (has_support or has_partner != 0) * progress * progress
        backward += not neighbours & ~ahead and b.cover[enemy, square + ROW - 2 * ROW * side] & BY_PAWN != 0
        loose += b.cover[enemy, square] != 0 and not b.cover[side, square]
        nearest = min(nearest, steps_between(b, b.kings[side], square))
        doubled += b.pawn_ranks[side, file] & ahead != 0
        if is_passed(b, side, square):
            score += _passed(b, side, square, progress)
    score += weigh(b, side, Term.ISOLATED, ONE * isolated) + weigh(b, side, Term.DOUBLED, ONE * doubled)
    score += weigh(b, side, Term.SUPPORTED, ONE * supported) + weigh(b, side, Term.SIDE_BY_SIDE, ONE * beside)
    score += weigh(b, side, Term.CONNECTED_ADVANCE, connected // ONE) + weigh(
        b, side, Term.BACKWARD, ONE * backward
    )
    return (
        score
        + weigh(b, side, Term.LOOSE_PAWN, ONE * loose)
        + weigh(b, side, Term.KING_FROM_PAWNS, ONE * nearest)
    )


@compiled
def judge_shelter(b: FastBoard, side: int) -> int:
    """The pair for the Pawns of both sides on a King's file and the two beside it."""
    king, forward = b.kings[side], ROW - 2 * ROW * side
    near = far = open_files = storm = 0
    for square in range(king - 1, king + 2):
        if b.cells[square] == WALL:
            near += 1
            continue
        open_files += not b.pawn_ranks[side, file_of(square)]
        for out in range(1, STORM_RANKS + 1):
            cell = b.cells[square + out * forward]
            if b.style[cell] == PAWN_STYLE:
                own = cell & WHITE << side != 0
                near += own and out == 1
                far += own and out == 2
                storm += not own
    score = weigh(b, side, Term.SHELTER_NEAR, ONE * near) + weigh(b, side, Term.SHELTER_FAR, ONE * far)
    return (
        score
        + weigh(b, side, Term.OPEN_KING_FILE, ONE * open_files)
        + weigh(b, side, Term.STORM, ONE * storm)
    )
