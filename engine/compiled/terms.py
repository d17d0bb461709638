"""The terms of the evaluation. Each has a weight for the middlegame and one for the endgame.

A weight is in hundredths of a Pawn, and a term applies some number of times, counted in parts of `ONE`.
Both weights travel in one integer, a *pair*, so that one addition serves both.
"""

from enum import IntEnum

ONE = 16
HALF_PAIR = 32
MOST_KINDS = 32


class Term(IntEnum):
    TEMPO = 0
    IN_CHECK = 1
    """Only in Combination Chess is a position judged as it stands while in check."""
    CASTLING_RIGHT = 2
    FIRST_TOKEN = 3
    SECOND_TOKEN = 4
    FURTHER_TOKEN = 5
    ISOLATED = 6
    DOUBLED = 7
    SUPPORTED = 8
    SIDE_BY_SIDE = 9
    CONNECTED_ADVANCE = 10
    BACKWARD = 11
    PASSED = 12
    PASSED_ADVANCE = 13
    PASSED_FAR = 14
    PASSED_FREE = 15
    PASSED_BLOCKED = 16
    PASSED_OWN_KING = 17
    PASSED_ENEMY_KING = 18
    UNSTOPPABLE = 19
    KING_FROM_PAWNS = 20
    SHELTER_NEAR = 21
    SHELTER_FAR = 22
    OPEN_KING_FILE = 23
    STORM = 24
    PRESSURE = 25
    WEAK_SQUARES = 26
    SAFE_CHECKS = 27
    OTHER_CHECKS = 28
    FLIGHTS = 29
    LOOSE_PAWN = 30
    MOVER_THREAT = 31
    MOVER_SECOND_THREAT = 32
    MOVER_THIRD_THREAT = 33
    """What the side to move stands to lose, in Pawns, by each of the three worst threats against it."""
    WAITER_THREAT = 34
    WAITER_SECOND_THREAT = 35
    WAITER_THIRD_THREAT = 36


class KindTerm(IntEnum):
    """Each kind of piece has its own weights for these. Those before `MOBILITY` go by its square alone."""

    VALUE = 0
    MIDDLE_FILE = 1
    MIDDLE_RANK = 2
    CENTRE = 3
    EDGE_FILE = 4
    ADVANCE = 5
    FAR = 6
    HOME = 7
    FACING_FORWARD = 8
    MOBILITY = 9
    TRAPPED = 10
    AIM = 11
    KING_ZONE = 12
    NEAR_KING = 13
    OPEN_FILE = 14
    OUTPOST = 15
    PAIR = 16
    PAWNS_ON_SHADE = 17


TERMS = len(Term) + MOST_KINDS * len(KindTerm)


def pair(middle: int, ending: int) -> int:
    return middle + (ending << HALF_PAIR)
