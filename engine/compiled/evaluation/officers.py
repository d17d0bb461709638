"""The pieces other than Pawns: what they reach, what threatens them, and how they bear on the enemy King."""

from math import sqrt

from engine.compiled.attacks import attacks
from engine.compiled.board import PAWNS, file_of, shade_of, side_of, steps_between
from engine.compiled.encoding import (
    BY_KING,
    BY_PAWN,
    BY_TWO,
    CELLS,
    EMPTY,
    NO_OFFSET,
    ROW,
    ROW_SHIFT,
    SEES_CHECK,
    SQUARE_MASK,
    WALL,
)
from engine.compiled.evaluation.pawns import FAR_AWAY
from engine.compiled.evaluation.tally import weigh
from engine.compiled.jit import compiled
from engine.compiled.state import MOST_CHECKS, FastBoard
from engine.compiled.terms import ONE, KindTerm, Term
from engine.scores import PAWN
from rules.board.encoding import ROYAL, WHITE

MOST_ATTACKERS = 4
MOST_COUNTED_CHECKS = 3


@compiled
def _look_at(b: FastBoard, side: int, code: int, target: int, grade: int, king: int) -> int:
    """Note one attack, and return which of the `SEES_` bits it earns. A wall earns none."""
    covered = b.cover[side, target]
    b.cover[side, target] = covered | grade | covered + BY_TWO - 1 & BY_TWO
    bearing = b.bearing[code, king + NO_OFFSET - target & SQUARE_MASK] ^ b.cover[side ^ 1, target] & BY_PAWN
    seen = b.sighting[side, b.cells[target]] & bearing
    if seen >= SEES_CHECK and b.check_count[side] < MOST_CHECKS:
        b.checks[side, b.check_count[side]] = code * CELLS + target
        b.check_count[side] += 1
    return seen


@compiled
def judge_officers(b: FastBoard, side: int, dark_pawns: int) -> int:
    """The pair for a side's officers. It adds their attacks to `cover`, which must hold the Pawns'."""
    enemy, king, most_hits = side ^ 1, b.kings[side ^ 1], 6 if b.turn_halves else 3
    score = pressure = attackers = b.check_count[side] = 0
    for number in range(b.men_count[side]):
        origin = b.men[side, number]
        code, counts = b.cells[origin], 0
        step, leaps = b.sight_first[code], b.leap_first[code]
        grade = b.step_grade[step]
        while step < leaps:
            target, end = origin + b.step_offset[step], b.step_skip[step]
            while b.cells[target] == EMPTY and step + 1 < end:
                counts += _look_at(b, side, code, target, grade, king)
                step += 1
                target, end = origin + b.step_offset[step], b.step_skip[step]
            counts += _look_at(b, side, code, target, grade, king)
            step = end
        for step in range(leaps, b.sight_end[code]):
            counts += _look_at(b, side, code, origin + b.step_offset[step], b.step_grade[step], king)
        free, aimed, hits = counts >> 1 & 0xFF, counts >> 9 & 0xFF, min(counts >> 17 & 0xFF, most_hits)
        terms = b.first_term[code]
        score += weigh(b, side, terms + KindTerm.AIM, ONE * aimed)
        if code & ROYAL:
            continue
        pressure += hits
        attackers += hits > 0
        score += weigh(b, side, terms + KindTerm.MOBILITY, int(ONE * sqrt(free)) - b.usual_mobility[code])
        score += weigh(b, side, terms + KindTerm.TRAPPED, ONE * (free <= 1))
        score += weigh(b, side, terms + KindTerm.KING_ZONE, ONE * hits)
        score += weigh(
            b, side, terms + KindTerm.NEAR_KING, ONE * max(FAR_AWAY - steps_between(b, origin, king), 0) // 2
        )
        if not b.pawn_ranks[side, file_of(origin)]:
            score += weigh(
                b, side, terms + KindTerm.OPEN_FILE, ONE // 2 if b.pawn_ranks[enemy, file_of(origin)] else ONE
            )
        if b.cover[side, origin] & BY_PAWN and 2 * b.ranks_out[side, origin] >= b.ranks - 2:
            score += weigh(b, side, terms + KindTerm.OUTPOST, ONE)
        score += weigh(b, side, terms + KindTerm.PAIR, ONE // 2 * (b.counts[code] > 1))
        if b.shade_bound[code]:
            on_shade = dark_pawns if shade_of(origin) else b.men_count[side + PAWNS] - dark_pawns
            score += weigh(b, side, terms + KindTerm.PAWNS_ON_SHADE, ONE * on_shade - ONE * b.files // 4)
    return score + weigh(
        b, side, Term.PRESSURE, ONE * pressure * max(min(attackers, MOST_ATTACKERS) - 1, 0) // 2
    )


@compiled
def judge_attack(b: FastBoard, side: int) -> int:
    """The pair for the checks that a side has, and its hold around the King. `cover` must be complete."""
    enemy, king = side ^ 1, b.kings[side ^ 1]
    weak = flights = safe = unsafe = 0
    for row in range(king - ROW, king + 2 * ROW, ROW):
        for square in range(row - 1, row + 2):
            cell, hit = b.cells[square], b.cover[side, square] != 0
            weak += hit & (b.cover[enemy, square] == BY_KING) & (cell != WALL)
            flights += (not hit) & (cell & WHITE << enemy == 0)
    for number in range(b.check_count[side]):
        code, square = b.checks[side, number] >> 2 * ROW_SHIFT, b.checks[side, number] & SQUARE_MASK
        if attacks(b, code, square, king):
            guard = b.cover[enemy, square]
            is_safe = not guard or (guard == BY_KING and b.cover[side, square] & BY_TWO != 0)
            safe, unsafe = safe + is_safe, unsafe + (not is_safe)
    score = weigh(b, side, Term.WEAK_SQUARES, ONE * weak) + weigh(
        b, enemy, Term.FLIGHTS, ONE * min(flights, 3)
    )
    score += weigh(b, side, Term.SAFE_CHECKS, ONE * min(safe, MOST_COUNTED_CHECKS))
    return score + weigh(b, side, Term.OTHER_CHECKS, ONE * min(unsafe, MOST_COUNTED_CHECKS))


@compiled
def loss_on(b: FastBoard, code: int, square: int, defended: bool) -> int:
    """About what the enemy would win by capturing that piece on that square. `cover` must be complete."""
    threat = b.cover[side_of(code) ^ 1, square]
    if not threat:
        return 0
    return max(b.value[code] - b.cheapest[threat], 0) if defended else b.value[code]


@compiled
def judge_threats(b: FastBoard, side: int) -> int:
    """The pair for the three worst threats against a side's officers."""
    first = second = third = 0
    for number in range(b.men_count[side]):
        square = b.men[side, number]
        loss = loss_on(b, b.cells[square], square, b.cover[side, square] != 0)
        if loss > third:
            first, second, third = max(first, loss), max(second, min(first, loss)), min(second, loss)
    term = Term.MOVER_THREAT.value if side == b.side else Term.WAITER_THREAT.value
    score = weigh(b, side, term, ONE * first // PAWN) + weigh(b, side, term + 1, ONE * second // PAWN)
    return score + weigh(b, side, term + 2, ONE * third // PAWN)
