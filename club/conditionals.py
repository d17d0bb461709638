"""Conditional moves: lines of play in which a player's own moves are made for them.

A line begins at the game's present position and ends with its owner's move. If the owner is to move, its
first move is a condition too, and is not made for them. A player's lines part only at conditions.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rules import Color, Move, Refusal

MOST_LINES = 30
MOST_PLIES = 40


class PlannedMove(NamedTuple):
    coordinates: str
    san: str
    key: str
    """Of the position after it. A Combination turn counts in any order of steps that gives that position."""


Line = tuple[PlannedMove, ...]
Plans = Mapping[Color, tuple[Line, ...]]


def planned(moves: Sequence[Move], own_turn: bool) -> Line:
    """Refuses moves that are no conditional line."""
    if len(moves) < 2 + own_turn:
        order = (
            "It is your turn, so give your move, a reply and your answer to that"
            if own_turn
            else "Give your opponent’s move and your answer"
        )
        raise Refusal(f"{order}.", "if e4 e5 Nf3" if own_turn else "if e5 Nf3")
    if len(moves) % 2 != own_turn:
        raise Refusal(f"That ends with your opponent’s move, {moves[-1].san}. Add your answer to it.")
    if len(moves) > MOST_PLIES:
        raise Refusal(f"A line can have at most {MOST_PLIES // 2} moves for each side. Give fewer.")
    return tuple(PlannedMove(move.coordinates, move.san, move.after.key) for move in moves)


def added(lines: Sequence[Line], new: Line) -> tuple[tuple[Line, ...], list[Line]]:
    """The lines with a new one, and the old ones that it replaces by giving another answer."""
    replaced = [line for line in lines if _answer_differently(line, new)]
    kept = [line for line in lines if line not in replaced]
    if not any(_shared(line, new) == len(new) for line in kept):
        kept = [*(line for line in kept if _shared(line, new) < len(line)), new]
    if len(kept) > MOST_LINES:
        raise Refusal(f"You have {MOST_LINES} lines in this game, which is the limit.", "if clear")
    return tuple(kept), replaced


def followed(plans: Plans, key: str) -> Plans:
    """What is left of both sides' lines after a move to the position with that key."""
    left = {
        color: tuple(line[1:] for line in lines if line[0].key == key and line[1:])
        for color, lines in plans.items()
    }
    return {color: lines for color, lines in left.items() if lines}


def _shared(one: Line, other: Line) -> int:
    pairs = list(zip(one, other, strict=False))
    return next((place for place, (a, b) in enumerate(pairs) if a.key != b.key), len(pairs))


def _answer_differently(one: Line, other: Line) -> bool:
    place = _shared(one, other)
    return 0 < place < min(len(one), len(other)) and (len(other) - place) % 2 == 1
