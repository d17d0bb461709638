"""Colour allocation for the formats that have no Berger table."""

from collections import defaultdict
from collections.abc import Sequence

from club.tournament.values import Tournament

History = Sequence[int]
"""A player's colours in order: 1 for White, -1 for Black."""


def histories_of(event: Tournament) -> defaultdict[int, list[int]]:
    """The colours that each person has had. Forfeited games do not count."""
    found: defaultdict[int, list[int]] = defaultdict(list)
    for pairing in event.pairings:
        if not pairing.forfeited:
            found[pairing.white].append(1)
            found[pairing.black].append(-1)
    return found


def absolute_preference(history: History) -> int:
    """The colour needed to avoid three of one colour in a row, or three more of it; 0 if either will do."""
    if abs(sum(history)) > 1:
        return -1 if sum(history) > 0 else 1
    return -history[-1] if len(history) > 1 and history[-1] == history[-2] else 0


def preference_for_white(history: History) -> tuple[int, ...]:
    """Of two players, the one for whom this is greater should have White."""
    return absolute_preference(history), -sum(history), -history[-1] if history else 0


def seat(higher: int, lower: int, histories: defaultdict[int, list[int]], board: int) -> tuple[int, int]:
    """White and Black. On equal preferences `higher` gets theirs, or else White on alternate boards."""
    first, second = preference_for_white(histories[higher]), preference_for_white(histories[lower])
    if first != second:
        higher_is_white = first > second
    else:
        higher_is_white = first > preference_for_white(()) if histories[higher] else board % 2 == 0
    return (higher, lower) if higher_is_white else (lower, higher)
