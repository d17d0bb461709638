"""Every position that one turn can reach. There may be 100,000, so this is for counting and export only."""

from collections.abc import Callable

from rules.errors import Illegal
from rules.games.combination.turn import Legs, Turn


def distinct_turns(turn: Turn, limit: int | None = None) -> list[Legs]:
    """One legal turn, of the fewest steps, for each distinct position that a turn can end in."""
    legal: dict[str, Legs] = {}
    illegal: set[str] = set()

    def record(result: str) -> None:
        if result in legal:
            if len(turn.played) < len(legal[result]):
                legal[result] = tuple(turn.played)
        elif result in illegal or turn.in_check():
            illegal.add(result)
        elif len(legal) == limit:
            raise Illegal(
                f"This turn can end in more than {limit:,} positions, which is too many to list. "
                "Build a turn step by step instead."
            )
        else:
            legal[result] = tuple(turn.played)

    _walk(turn, record, set())
    return list(legal.values())


def _walk(turn: Turn, record: Callable[[str], None], visited: set[object]) -> None:
    """Try every sequence of further steps, and call `record` wherever the turn could stop."""
    for leg in turn.legs():
        turn.make(leg)
        result = turn.result()
        if turn.hop is None:
            record(result)
        if turn.halves:
            state = (result, turn.halves, turn.hop, frozenset(turn.used.items()))
            if state not in visited:
                visited.add(state)
                _walk(turn, record, visited)
        turn.unmake()
