"""A play is what one piece does at a stretch: a move, a step, or two steps running."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rules.games.combination.tables import EMPTY, STEP_COST, STEPPERS
from rules.games.combination.turn import Leg, Legs, Turn

_PROMOTIONS = ("", "C", "D", "N")
"""Any other new piece does less than the Champion, or than the Duke and the Knight between them."""


class Play(NamedTuple):
    legs: Legs
    piece: str
    """Its cell afterwards."""
    origin: int
    target: int
    victims: tuple[int, ...]


def plays(turn: Turn) -> Iterator[Play]:
    """Every play that the mover can make next, except going out and back without a capture."""
    for origin in turn.movers():
        piece = turn.cells[origin]
        again = piece in STEPPERS and turn.halves > STEP_COST and origin not in turn.used
        for first in turn.legs_from(origin):
            if first[2] not in _PROMOTIONS:
                continue
            victims = _victims(turn, first)
            if turn.cells[first[1]] == EMPTY or victims:
                yield Play((first,), turn.side.cell.get(first[2], piece), origin, first[1], victims)
            if again:
                yield from _second_steps(turn, first, victims)


def _second_steps(turn: Turn, first: Leg, taken: tuple[int, ...]) -> list[Play]:
    origin, via, _ = first
    piece = turn.cells[origin]
    turn.make(first)
    found = []
    for second in turn.legs_from(via) if turn.may_move(via) else ():
        victims = taken + _victims(turn, second)
        if second[2] in _PROMOTIONS and (victims or second[1] != origin):
            becomes = turn.side.cell.get(second[2], piece)
            found.append(Play((first, second), becomes, origin, second[1], victims))
    turn.unmake()
    return found


def _victims(turn: Turn, leg: Leg) -> tuple[int, ...]:
    victim = turn.victim(leg)
    return () if victim is None else (victim,)


def set_to(turn: Turn, legs: Sequence[Leg]) -> None:
    """Make these steps, from the start of the turn."""
    turn.rewind(0)
    turn.play(legs)
