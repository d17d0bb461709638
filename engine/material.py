"""Evaluation of the material alone, wherever it stands."""

from typing import NamedTuple

from engine.pieces import Pieces
from engine.scores import PAWN
from rules.board import BLACK, BOTH, WHITE
from rules.board.encoding import ROYAL

FULL_FORCE = 28 * PAWN
"""With this much besides Pawns, a side can attack a King with all its might."""
SPENT_FORCE = 8 * PAWN
"""With this little, the enemy King may come out."""
WINNING_LEAD = 4 * PAWN
"""A side without Pawns needs more than this to expect a win."""
DRAWISH = 0.25
MOP_UP_LEAD = 3 * PAWN
WEAK = 4 * PAWN
"""Two pieces worth less than this each can force mate only in a corner."""
TRADING_BONUS = 0.2
"""A lead counts for this much more in an ending, so the side that is ahead trades pieces."""


class Material(NamedTuple):
    lead: float
    """White's lead in material."""
    might: dict[int, float]
    """By side, from 0 to 1: how dangerous it is to the enemy King."""
    hope: dict[int, float]
    """By side: the share of an advantage that it can expect to turn into a win."""
    strong_side: int
    """The side that is far enough ahead to go for mate, or 0."""
    needs_corner: bool
    """Whether, like Bishop and Knight, it can mate only in a corner of one shade."""


def weigh(pieces: Pieces, codes: bytes) -> Material:
    total, force = {WHITE: 0, BLACK: 0}, {WHITE: 0, BLACK: 0}
    for code in codes:
        total[code & BOTH] += pieces.value[code]
        force[code & BOTH] += 0 if code in pieces.pawns else pieces.value[code]
    might, hope, strong_side = {}, {}, 0
    for side in (WHITE, BLACK):
        enemy = side ^ BOTH
        might[side] = min(max((force[side] - SPENT_FORCE) / (FULL_FORCE - SPENT_FORCE), 0), 1)
        pawnless = total[side] == force[side]
        hope[side] = DRAWISH if pawnless and force[side] - force[enemy] <= WINNING_LEAD else 1
        if force[enemy] <= SPENT_FORCE and force[side] - total[enemy] >= MOP_UP_LEAD:
            strong_side = side
    ending = 1 - min(might.values())
    lead = (total[WHITE] - total[BLACK]) * (1 + TRADING_BONUS * ending)
    return Material(lead, might, hope, strong_side, _needs_corner(pieces, codes, strong_side))


def _needs_corner(pieces: Pieces, codes: bytes, strong_side: int) -> bool:
    men = [code for code in codes if not code & ROYAL]
    weak = all(code & strong_side and code not in pieces.pawns and pieces.value[code] < WEAK for code in men)
    return weak and sorted(code in pieces.shade_bound for code in men) == [False, True]
