"""Looking for a turn that mates: best first, by how few squares it would leave the enemy King."""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import chain

from engine.combination import budget as price
from engine.combination.budget import Budget
from engine.combination.plays import plays, set_to
from engine.combination.reach import REACH
from rules.games.combination.escape import can_end
from rules.games.combination.tables import EMPTY, KING_STEPS, RAYS, SideTables
from rules.games.combination.threats import threats
from rules.games.combination.turn import Legs, Turn, cost

KING_SQUARE = 2
"""Attacking the King itself counts for this many of its flights."""


def find_mate(turn: Turn, budget: Budget) -> Legs | None:
    """A turn that mates, if one is found within the budget."""
    queue: list[tuple[int, int, Legs]] = [(0, 0, ())]
    visited: set[tuple[str, int]] = set()
    mate = None
    while queue and mate is None and not budget.exhausted:
        _, _, legs = heappop(queue)
        set_to(turn, legs)
        budget.spend(1)
        state = (turn.result(), turn.halves)
        if state in visited:
            continue
        visited.add(state)
        if turn.may_end() and _mates(turn, budget):
            mate = legs
        elif turn.halves:
            budget.spend(price.LISTING)
            for entry in _continuations(turn):
                heappush(queue, entry)
    turn.rewind(0)
    return mate


def _mates(turn: Turn, budget: Budget) -> bool:
    reply = turn.reply()
    if not reply.in_check():
        return False
    budget.spend(price.MATE_TEST)
    return not can_end(reply)


def _continuations(turn: Turn) -> Iterator[tuple[int, int, Legs]]:
    """Queue entries: the squares that a play seems to leave the King, minus its spare halves, the steps."""
    king = turn.cells.index(turn.side.other.king)
    bare, held_by, behind = _cover(turn, king)
    for play in list(plays(turn)):
        spare = turn.halves - len(play.legs) * cost(turn.cells[play.origin])
        aim = REACH[turn.side, play.piece, play.target] | behind.get(play.origin, 0)
        left = (bare | held_by.get(play.origin, 0)) & ~aim
        unchecked = left >> king & 1
        if spare or not left:
            yield left.bit_count() + unchecked * (KING_SQUARE - 1), -spare, (*turn.played, *play.legs)


def _cover(turn: Turn, king: int) -> tuple[int, dict[int, int], dict[int, int]]:
    """Of the King's square and its flights: those that nothing attacks; those that only one piece attacks,
    by that piece; and those that a piece would uncover by moving, by that piece."""
    side, cells = turn.side, turn.cells.copy()
    cells[king] = EMPTY
    bare = 0
    held_by: dict[int, int] = {}
    behind: dict[int, int] = {}
    for square in _flights(cells, king, side.other):
        attackers = {attacker for attacker, _, _ in threats(cells, square, side)}
        if len(attackers) == 1:
            (attacker,) = attackers
            held_by[attacker] = held_by.get(attacker, 0) | 1 << square
        elif not attackers:
            bare |= 1 << square
            for screen in _screens(cells, square, side):
                behind[screen] = behind.get(screen, 0) | 1 << square
    return bare, held_by, behind


def _flights(cells: list[str], king: int, side: SideTables) -> list[int]:
    """The King's square, and those that it can reach while its own pieces stand still."""
    near = [square for square in KING_STEPS[king] if cells[square] not in side.pieces]
    reached = {king, *near, *chain.from_iterable(KING_STEPS[square] for square in near)}
    return [square for square in reached if cells[square] not in side.pieces]


def _screens(cells: list[str], square: int, side: SideTables) -> Iterator[int]:
    """The pieces of `side` that alone stand between the square and one of its own sliders."""
    for sliders, letter in ((side.straight, "S"), (side.diagonal, "A")):
        for ray in RAYS[letter][square]:
            met = [point for point in ray if cells[point] != EMPTY]
            if len(met) > 1 and cells[met[0]] in side.pieces and cells[met[1]] in sliders:
                yield met[0]
