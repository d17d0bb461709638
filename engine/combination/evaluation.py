"""How good the board is for the side whose turn ends on it, in centipawns."""

from collections.abc import Sequence
from math import sqrt

from engine.combination.reach import REACH, SURROUNDINGS
from engine.geometry import geometry_of
from engine.scores import PAWN
from rules.games.combination.pieces import KINDS
from rules.games.combination.tables import (
    BLACK,
    EMPTY,
    GRID,
    MOVE_COST,
    POINTS,
    SIZE,
    STEPPERS,
    WHITE,
    SideTables,
)
from rules.games.combination.threats import Threat, attacked, threats
from rules.games.combination.turn import Turn

KING_VALUE = 30 * PAWN
VALUES = {
    cell: round(KINDS[letter].value * PAWN) or KING_VALUE
    for side in (WHITE, BLACK)
    for letter, cell in side.cell.items()
}

CENTRE = {"P": 0, "N": 9, "A": 4, "S": 2, "B": 7, "E": 5, "D": 3, "C": 4, "K": 0}
"""For each ring nearer the centre."""
PULL = {"P": 0, "N": 4, "A": 1, "S": 1, "B": 2, "E": 2, "D": 2, "C": 3, "K": 0}
"""For each square nearer the enemy King."""
PAWN_ADVANCE = (0, 0, 6, 13, 20, 28, 38, 55, 75, 105, 145, 200, 270, 270)
KING_EXPOSURE = 25
"""For each rank that the King leaves behind while the enemy has an army."""
ARMY = 20 * PAWN
WINNING_LEAD = 7 * PAWN
MATING_LEAD = 5 * PAWN
"""Against nothing but King and Pawns a Squire is enough."""
MOP_UP_PULL = 4
"""Added to the pull of all but Pawns, for a side with a winning lead."""
CORNERING = 14
"""For each file and rank between the losing King and the centre."""
ROOM = 12
"""For each square to which the losing King could safely go."""
CAGE = 30
"""For each square along the side of the losing King's cage, were it a square."""
MOP_UP_BONUS = ROOM * 24 + CAGE * SIZE
"""The most that a King's freedom can be worth, so that entering the mop-up never looks like a loss."""
LIKELY = 0.9
"""How much of what hangs is expected to be lost."""

_FROM_CENTRE = [(abs(2 * file - SIZE + 1) // 2, abs(2 * rank - SIZE + 1) // 2) for file, rank in POINTS]
_GEOMETRY = geometry_of(GRID)


class TurnEvaluator:
    """Judges the boards of one search. Who is winning, and where the Kings stand, is taken from its start."""

    def __init__(self, cells: Sequence[str], careless: bool) -> None:
        self._careless = careless
        """Whether it overlooks that pieces hang, as a beginner does."""
        force = _forces(cells)
        self._strong_side = next((side for side in force if _is_far_ahead(cells, force, side)), None)
        self.worth: dict[str, list[int]] = {}
        """What each cell on each square is worth to its owner."""
        for side in force:
            file, rank = POINTS[cells.index(side.other.king)]
            nearness = [
                SIZE // 2 - max(abs(file - point.file), abs(rank - point.rank), 3) for point in POINTS
            ]
            for letter, cell in side.cell.items():
                self.worth[cell] = self._table(side, letter, nearness, force[side.other] >= ARMY)

    def _table(self, side: SideTables, letter: str, nearness: Sequence[int], threatened: bool) -> list[int]:
        ranks = [point.rank if side is WHITE else SIZE - 1 - point.rank for point in POINTS]
        value = VALUES[side.cell[letter]]
        if letter == "P":
            return [value + PAWN_ADVANCE[rank] for rank in ranks]
        if letter == "K" and threatened:
            return [-KING_EXPOSURE * rank for rank in ranks]
        if letter == "K" and side is not self._strong_side:
            return [-CORNERING * sum(offsets) for offsets in _FROM_CENTRE]
        pull = PULL[letter] + (MOP_UP_PULL if side is self._strong_side else 0)
        base = 0 if letter == "K" else value
        centre = 0 if side is self._strong_side else CENTRE[letter]
        return [
            base + pull * near - centre * max(offsets)
            for near, offsets in zip(nearness, _FROM_CENTRE, strict=True)
        ]

    def score(self, turn: Turn) -> int:
        """Material and placing, less what the opponent can expect to win at once."""
        cells, side, worth = turn.cells, turn.side, self.worth
        score, losses = 0, []
        for square, cell in enumerate(cells):
            if cell == EMPTY:
                continue
            if cell not in side.pieces:
                score -= worth[cell][square]
                continue
            score += worth[cell][square]
            if cell != side.king and (against := list(threats(cells, square, side.other))):
                losses.append(self.loss(cell, cells, against, attacked(cells, square, side)))
        score -= round(LIKELY * sum(sorted(losses, reverse=True)[: turn.total // MOVE_COST]))
        if self._strong_side:
            bonus = MOP_UP_BONUS - _freedom(cells, self._strong_side)
            score += bonus if side is self._strong_side else -bonus
        return score

    def loss(self, cell: str, cells: Sequence[str], against: Sequence[Threat], defended: bool) -> int:
        """What the opponent gains by the best of these captures of a piece."""
        value = VALUES[cell]
        if self._careless and value != KING_VALUE:
            return 0
        if not defended or value == KING_VALUE:
            return value
        best = 0
        for attacker, via, _ in against:
            # A Knight or King that captures with its first step gets away with its second.
            escapes = not via and cells[attacker] in STEPPERS and cells[attacker].upper() != "P"
            best = max(best, value if escapes else value - VALUES[cells[attacker]])
        return best


def has_only_to_mate(turn: Turn) -> bool:
    """Whether the mover is far ahead of an enemy with nothing but King and Pawns."""
    cells, side = turn.cells, turn.side
    return not _has_officer(cells, side.other) and _is_far_ahead(cells, _forces(cells), side)


def _is_far_ahead(cells: Sequence[str], force: dict[SideTables, int], side: SideTables) -> bool:
    needed = WINNING_LEAD if _has_officer(cells, side.other) else MATING_LEAD
    return force[side] - force[side.other] >= needed


def _has_officer(cells: Sequence[str], side: SideTables) -> bool:
    return any(cell in side.other.prey and cell != side.pawn for cell in cells)


def _forces(cells: Sequence[str]) -> dict[SideTables, int]:
    return {side: sum(VALUES[cell] for cell in cells if cell in side.other.prey) for side in (WHITE, BLACK)}


def _freedom(cells: Sequence[str], strong_side: SideTables) -> int:
    """The worth of the squares to which the losing King could go, now and in any number of turns."""
    king = cells.index(strong_side.other.king)
    lifted = list(cells)
    lifted[king] = EMPTY
    room = sum(not attacked(lifted, square, strong_side) for square in SURROUNDINGS[king])
    guarded = 0
    for square, cell in enumerate(cells):
        if cell in strong_side.pieces:
            guarded |= REACH[strong_side, cell, square]
    cage = _GEOMETRY.cage(king, guarded, steps=2)
    return round(ROOM * room + CAGE * sqrt(cage))
