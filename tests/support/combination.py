"""Positions and random play for the tests of Combination Chess."""

import random

from rules import find_variant
from rules.games.combination.escape import can_end
from rules.games.combination.position import CombinationPosition
from rules.games.combination.tables import BLACK, EMPTY, SIZE, WHITE
from rules.games.combination.threats import threats
from rules.games.combination.turn import Turn
from tests.support.rules import placed

STALEMATE = "Ka1 kn14 pa2 sb2 ab1 sa9 sb9 sh1 ah8"
"""Taking any piece within its reach would leave the King in check from another."""


def place(pieces, turn="w", castling="-", passed="-", moves=2):
    """The position with these pieces, written as "Kc3 ka1 sb2": capitals are White."""
    return placed("combination", pieces, f"{turn} {castling} {passed} 0 1 {moves}")


def brute_force_can_end(turn, visited=None):
    """`can_end` with no pruning at all."""
    visited = set() if visited is None else visited
    state = (turn.result(), turn.halves, turn.hop, frozenset(turn.used.items()))
    if state in visited:
        return False
    visited.add(state)
    if turn.may_end():
        return True
    for leg in turn.legs():
        turn.make(leg)
        found = brute_force_can_end(turn, visited)
        turn.unmake()
        if found:
            return True
    return False


def hard_turns(seed, changes):
    """Crowded turns on the border between mate and escape, some of them already begun.

    Enemy pieces are added around the King until there is no way out, and then the crowd is disturbed until
    there is one again.
    """
    rng = random.Random(seed)
    side = rng.choice((WHITE, BLACK))
    home = side.castles[0].king
    castles = rng.random() < 0.3
    king = home if castles else rng.randrange(SIZE * SIZE)
    reach = rng.choice((2, 3, 3, 4, 6))
    fixed = {king: side.king}
    if castles:
        fixed |= {castle.corner: side.cell["S"] for castle in side.castles}
    near = [
        square
        for square in range(SIZE * SIZE)
        if abs(square % SIZE - king % SIZE) <= reach + 2 * castles
        and abs(square // SIZE - king // SIZE) <= reach
        and square not in fixed
    ]
    cells = [fixed.get(square, EMPTY) for square in range(SIZE * SIZE)]
    friends = [side.cell[letter] for letter in rng.choice(("PPPPN", "PPPPPNASBE", "PPP", "PASD"))]
    enemies = [side.other.cell[letter] for letter in rng.choice(("PPPPNASBEDC", "PPPPPPASD", "PPASD"))]
    cells[rng.choice(near)] = side.other.king
    rights = "".join(castle.right for castle in side.castles) if castles else ""
    halves = rng.choice((2, 4, 4, 4))
    for _ in range(changes):
        turn = Turn(cells.copy(), side, rights, _passed(cells, side, rng), halves)
        stuck = not can_end(turn)
        while rng.random() < 0.3 and (legs := turn.legs()):
            turn.make(rng.choice(legs))
        yield turn
        square = rng.choice(near)
        cell = rng.choice([EMPTY, EMPTY, *friends] if stuck else [EMPTY, *enemies, *friends[:2]])
        edge = square in side.last_rank or square in side.other.last_rank
        if cells[square] != side.other.king and not (edge and cell in "Pp"):
            cells[square] = cell


def _passed(cells, side, rng):
    pawns = [square for square, cell in enumerate(cells) if cell == side.other.pawn]
    return tuple(square + side.forward for square in rng.sample(pawns, min(len(pawns), 2)))


def crowded_positions(seeds, changes):
    """Positions on the border between mate and escape, each with the steps of a turn that has been begun."""
    for seed in range(seeds):
        for turn in hard_turns(seed, changes):
            begun = turn.played.copy()
            turn.rewind(0)
            yield CombinationPosition(find_variant("combination"), turn, 0, 1), begun


def attacks_on_crowded_kings(seeds):
    """Positions one enemy piece short of those on the border of mate, with that enemy to move."""
    for number, (victim, _) in enumerate(crowded_positions(seeds, 60)):
        start, rng = victim.begin(), random.Random(number)
        for attacker, _, _ in list(threats(start.cells, start.king, start.side.other)):
            empty = [square for square in range(SIZE, SIZE * (SIZE - 1)) if start.cells[square] == EMPTY]
            away = rng.choice(empty)
            start.cells[away], start.cells[attacker] = start.cells[attacker], start.cells[away]
        if number % 4 == 0 and not start.in_check():
            attack = Turn(start.cells, start.side.other, start.castling, (), start.halves)
            yield CombinationPosition(find_variant("combination"), attack, 0, 1)
