"""What a side threatens: the moves that would mate or win material if the other side passed."""

from collections.abc import Sequence
from dataclasses import replace

from club.training.opinion import Opinion
from club.training.reasons import WORTH_TELLING, purpose, winnings
from rules import Move, Position

LEAST_GAIN = 80
"""In hundredths of a Pawn: how much better off a threat must leave its side than it is now."""
NEAR_MATE = 3


def passed(position: Position) -> Position | None:
    """The position with the other side to move. None in check, or if that side would have no move."""
    if position.in_check:
        return None
    other = position.variant.position(replace(position.diagram, turn=position.turn.other, en_passant=()).fen)
    return other if other.can_move() else None


def real_threats(position: Position, tries: Sequence[Opinion], now: Opinion) -> list[tuple[Move, str]]:
    """Each with its purpose. `tries` are of the `passed` position, and `now` of the real one. Slow."""
    found = []
    for line in tries:
        moves = line.moves(position)
        wins = winnings(position, moves[:4], position.turn).net >= WORTH_TELLING
        # Where no move can meet a threat, passing costs nothing, but the best line is still a threat.
        if (line.mates and line.mate_in <= NEAR_MATE) or (
            wins and (line is tries[0] or line.score + now.score >= LEAST_GAIN)
        ):
            found.append((moves[0], purpose(position, line)))
    return found
