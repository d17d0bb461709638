"""The transposition table: what a search has found out about positions that it may meet again."""

from typing import NamedTuple

from engine.ordering import NO_MOVE
from engine.scores import INFINITE, MATING

MOST_ENTRIES = 200_000


class Entry(NamedTuple):
    depth: int
    least: int
    most: int
    """The value lies between `least` and `most`. Mates are counted from this position, not from the root."""
    move: int


class TranspositionTable:
    def __init__(self) -> None:
        self._entries: dict[int, Entry] = {}

    def look_up(self, key: int, depth: int, alpha: int, beta: int, ply: int) -> tuple[int | None, int]:
        """A score if one is known that settles this search, and the move to try first."""
        entry = self._entries.get(key)
        if entry is None:
            return None, NO_MOVE
        if entry.depth >= depth:
            least, most = _shift_mate(entry.least, -ply), _shift_mate(entry.most, -ply)
            if least >= beta or least == most:
                return least, entry.move
            if most <= alpha:
                return most, entry.move
        return None, entry.move

    def store(self, key: int, depth: int, alpha: int, beta: int, ply: int, score: int, move: int) -> None:
        if len(self._entries) >= MOST_ENTRIES:
            self._entries.clear()
        if not move and key in self._entries:
            move = self._entries[key].move
        value = _shift_mate(score, ply)
        least, most = value if score > alpha else -INFINITE, value if score < beta else INFINITE
        self._entries[key] = Entry(depth, least, most, move)


def _shift_mate(score: int, plies: int) -> int:
    """A mate's score, were it that many plies nearer."""
    if not MATING <= abs(score) < INFINITE:
        return score
    return score + plies if score > 0 else score - plies
