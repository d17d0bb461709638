"""Keeping a Swiss able to play all its rounds, with nobody meeting twice.

Whether the remaining rounds can be paired is hard to decide in general, so this is a bounded search. Each
step is seeded by the number of rounds to go. The way that is found before one round is therefore found again
before the next, and a field that stays the same never gets stuck.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, islice
from math import comb

from club.tournament import blossom

TRIES_FOR_A_ROUND = 12
DEAD_ENDS = 400
MOST_BOARDS_CHANGED = 5
MOST_SETS_OF_BOARDS = 5_000
MOST_CHANGES_TRIED = 60

Unmet = Mapping[int, frozenset[int]]
"""Whom each player has yet to meet. In an odd field the bye is one more player."""
Board = tuple[int, int]
Cost = Callable[[Board], float]
"""How badly two players are matched."""


def nearest_round(wished: Sequence[Board], unmet: Unmet, later_rounds: int, cost: Cost) -> Sequence[Board]:
    """The round nearest to the wished one after which all the later ones can be paired.

    If withdrawals have made that impossible, the nearest after which most of them can.
    """
    for rounds in range(min(later_rounds, min(map(len, unmet.values())) - 1), 0, -1):
        if can_finish(without(unmet, wished), rounds):
            return wished
        if known := find_rounds(unmet, rounds + 1):
            changes = islice(_changes(wished, unmet, cost), MOST_CHANGES_TRIED)
            return next(
                (boards for boards in changes if can_finish(without(unmet, boards), rounds)), known[0]
            )
    return wished


def without(unmet: Unmet, boards: Iterable[Board]) -> Unmet:
    """After a round with these boards."""
    partners = {player: other for board in boards for player, other in (board, board[::-1])}
    return {player: others - {partners[player]} for player, others in unmet.items()}


def can_finish(unmet: Unmet, rounds: int) -> bool:
    # By Dirac's theorem, a round can be paired while each player has half the field left to meet.
    roomy = min(map(len, unmet.values())) - (rounds - 1) >= len(unmet) / 2
    return roomy or find_rounds(unmet, rounds) is not None


def find_rounds(unmet: Unmet, rounds: int) -> list[list[Board]] | None:
    """The boards of so many rounds, or None if no way was found."""
    dead_ends = 0

    def extend(unmet: Unmet, rounds: int) -> list[list[Board]] | None:
        nonlocal dead_ends
        if not rounds:
            return []
        rng, tried = random.Random(rounds), []
        for _ in range(TRIES_FOR_A_ROUND):
            if dead_ends >= DEAD_ENDS or (boards := _any_round(unmet, rng)) is None:
                break
            if boards not in tried:
                tried.append(boards)
                if (later := extend(without(unmet, boards), rounds - 1)) is not None:
                    return [boards, *later]
        dead_ends += 1
        return None

    return extend(unmet, rounds)


def _any_round(unmet: Unmet, rng: random.Random) -> list[Board] | None:
    options = {player: sorted(unmet[player]) for player in rng.sample(sorted(unmet), len(unmet))}
    partners: dict[int, int] = {}
    for player, others in options.items():
        if player not in partners and (free := [each for each in others if each not in partners]):
            other = rng.choice(free)
            partners |= {player: other, other: player}
    found = blossom.complete(options, partners)
    return None if found is None else sorted(board for board in found.items() if board[0] < board[1])


def _changes(wished: Sequence[Board], unmet: Unmet, cost: Cost) -> Iterator[list[Board]]:
    """Other rounds, by fewest boards changed, then the best matched, then the lowest boards changed."""
    unmet = without(unmet, wished)
    for size in range(2, MOST_BOARDS_CHANGED + 1):
        if comb(len(wished), size) > MOST_SETS_OF_BOARDS:
            return
        found = [
            (old, new)
            for old in combinations(reversed(wished), size)
            for new in _pairings([player for board in old for player in board], unmet)
        ]
        found.sort(key=lambda change: sum(map(cost, change[1])) - sum(map(cost, change[0])))
        for old, new in found:
            yield [*(board for board in wished if board not in old), *new]


def _pairings(players: Sequence[int], unmet: Unmet) -> Iterator[list[Board]]:
    """Every way to pair these players."""
    if not players:
        yield []
    for other in players[1:]:
        if other in unmet[players[0]]:
            rest = [player for player in players[1:] if player != other]
            yield from ([(players[0], other), *boards] for boards in _pairings(rest, unmet))
