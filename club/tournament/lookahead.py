"""Looks ahead so that a Swiss can play all its rounds with nobody meeting twice.

Whether the remaining rounds can be paired is hard to decide in general, so this is a bounded search. Each
step is seeded by the number of rounds to go. A schedule that is found before one round is therefore found
again before the next, and a field that stays the same never gets stuck.
"""

import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, combinations, islice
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


def nearest_round(preferred: Sequence[Board], unmet: Unmet, later_rounds: int, cost: Cost) -> Sequence[Board]:
    """The round closest to `preferred` after which all the later rounds can still be paired.

    If withdrawals have made that impossible, the closest after which as many as possible can.
    """
    for rounds in range(min(later_rounds, min(map(len, unmet.values())) - 1), 0, -1):
        if can_finish(_after_round(unmet, preferred), rounds):
            return preferred
        if known := find_rounds(unmet, rounds + 1):
            changes = islice(_alternatives(preferred, unmet, cost), MOST_CHANGES_TRIED)
            possible = (boards for boards in changes if can_finish(_after_round(unmet, boards), rounds))
            return next(possible, known[0])
    return preferred


def nearest_partial_round(
    preferred: Sequence[Board], playing: Unmet, everyone: Unmet, later_rounds: int, cost: Cost
) -> Sequence[Board] | None:
    """As `nearest_round`, for a round that some sit out. None if the search finds no such round."""
    rounds = chain([preferred], islice(_alternatives(preferred, playing, cost), MOST_CHANGES_TRIED))
    return next(
        (boards for boards in rounds if can_finish(_after_round(everyone, boards), later_rounds)), None
    )


def _after_round(unmet: Unmet, boards: Iterable[Board]) -> Unmet:
    """Whom each player has yet to meet after a round with these boards."""
    partners = {player: other for board in boards for player, other in (board, board[::-1])}
    return {player: others - {partners.get(player)} for player, others in unmet.items()}


def can_finish(unmet: Unmet, rounds: int) -> bool:
    # By Dirac's theorem, a round can be paired while each player has half the field left to meet.
    certain = min(map(len, unmet.values())) - (rounds - 1) >= len(unmet) / 2
    return certain or find_rounds(unmet, rounds) is not None


def find_rounds(unmet: Unmet, rounds: int) -> list[list[Board]] | None:
    """Pairings for that many rounds, or None if the search finds none."""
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
                if (later := extend(_after_round(unmet, boards), rounds - 1)) is not None:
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


def _alternatives(preferred: Sequence[Board], unmet: Unmet, cost: Cost) -> Iterator[list[Board]]:
    """Alternatives to a round: fewest boards changed first, then best matched, then lowest boards changed."""
    unmet = _after_round(unmet, preferred)
    for size in range(2, MOST_BOARDS_CHANGED + 1):
        if comb(len(preferred), size) > MOST_SETS_OF_BOARDS:
            return
        found = [
            (old, new)
            for old in combinations(reversed(preferred), size)
            for new in _pairings([player for board in old for player in board], unmet)
        ]
        found.sort(key=lambda change: sum(map(cost, change[1])) - sum(map(cost, change[0])))
        for old, new in found:
            yield [*(board for board in preferred if board not in old), *new]


def _pairings(players: Sequence[int], unmet: Unmet) -> Iterator[list[Board]]:
    """Every way to pair these players."""
    if not players:
        yield []
    for other in players[1:]:
        if other in unmet[players[0]]:
            rest = [player for player in players[1:] if player != other]
            yield from ([(players[0], other), *boards] for boards in _pairings(rest, unmet))
