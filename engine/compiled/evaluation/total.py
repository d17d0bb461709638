"""The whole evaluation: the terms or the network, corrected for the endings that they misjudge."""

from engine.compiled.encoding import FIRST_ROW, ROW
from engine.compiled.evaluation.endings import FULL_HOPE, has_only_to_mate, hope_of, judge_mop_up
from engine.compiled.evaluation.network import judge_by_network
from engine.compiled.evaluation.officers import judge_attack, judge_officers, judge_threats
from engine.compiled.evaluation.pawns import cover_by_pawns, judge_pawns, judge_shelter
from engine.compiled.evaluation.tally import blend, weigh
from engine.compiled.jit import compiled
from engine.compiled.state import FastBoard
from engine.compiled.terms import ONE, Term
from engine.scores import MATING

FRESH_PLIES = 16
STALE_PLIES = 200
"""After `FRESH_PLIES` without a capture or Pawn move an advantage fades, as if gone after this many more."""
MOST_SCORE = MATING // 2


@compiled
def _judge_rights(b: FastBoard, side: int) -> int:
    score = weigh(b, side, Term.CASTLING_RIGHT, ONE * (b.rights >> 2 * side & 3 != 0))
    for number in range(b.tokens):
        if b.rights & b.token_bits[side] << number:
            score += weigh(b, side, Term.FIRST_TOKEN + min(number, 2), ONE)
    return score


@compiled
def glance(b: FastBoard) -> int:
    """The score by material and squares alone, as a player sees it who looks at no threat."""
    return blend(b, b.standing)


@compiled
def sum_terms(b: FastBoard) -> int:
    """The score for the side to move by the terms alone. It fills `cover`."""
    for side in range(2):
        for square in range(FIRST_ROW * ROW, (FIRST_ROW + 14) * ROW):
            b.cover[side, square] = 0
    dark = cover_by_pawns(b, 0), cover_by_pawns(b, 1)
    pair = b.standing + weigh(b, b.side, Term.TEMPO, ONE)
    for side in range(2):
        pair += judge_officers(b, side, dark[side])
    for side in range(2):
        pair += judge_pawns(b, side) + judge_shelter(b, side) + judge_attack(b, side)
        pair += judge_threats(b, side) + _judge_rights(b, side)
    if b.turn_halves and b.cover[b.side ^ 1, b.kings[b.side]]:
        pair += weigh(b, b.side, Term.IN_CHECK, ONE)
    return blend(b, pair)


@compiled
def evaluate(b: FastBoard) -> int:
    """The score for the side to move. On a board without a network it fills `cover`."""
    for side in range(2):
        if has_only_to_mate(b, side):
            sum_terms(b)
            return min(judge_mop_up(b, side), MOST_SCORE) * (1 if side == b.side else -1)
    score = glance(b) + judge_by_network(b) if b.has_network else sum_terms(b)
    faith = hope_of(b, b.side ^ (score < 0)) * max(STALE_PLIES - max(b.clock - FRESH_PLIES, 0), 0)
    return min(abs(score) * faith // (FULL_HOPE * STALE_PLIES), MOST_SCORE) * (1 if score > 0 else -1)
