"""Every position that one turn can reach. There may be 100,000, so this is for counting and export only."""

from rules.errors import Illegal
from rules.games.combination.turn import Legs, Turn


def distinct_turns(turn: Turn, limit: int | None = None) -> list[Legs]:
    """One legal turn, of the fewest steps, for each distinct position that a turn can end in."""
    search = _TurnSearch(turn, limit)
    search.run()
    return list(search.legal.values())


class _TurnSearch:
    def __init__(self, turn: Turn, limit: int | None) -> None:
        self.legal: dict[str, Legs] = {}
        self._turn = turn
        self._limit = limit
        self._illegal: set[str] = set()
        self._visited: set[object] = set()

    def run(self) -> None:
        turn = self._turn
        for leg in turn.legs():
            turn.make(leg)
            result = turn.result()
            if turn.hop is None:
                self._record(result)
            if turn.halves:
                state = (result, turn.halves, turn.hop, frozenset(turn.used.items()))
                if state not in self._visited:
                    self._visited.add(state)
                    self.run()
            turn.unmake()

    def _record(self, result: str) -> None:
        turn = self._turn
        if result in self.legal:
            if len(turn.played) < len(self.legal[result]):
                self.legal[result] = tuple(turn.played)
        elif result in self._illegal or turn.in_check():
            self._illegal.add(result)
        elif len(self.legal) == self._limit:
            raise Illegal(
                f"This turn can end in more than {self._limit:,} positions, which is too many to list. "
                "Build a turn step by step instead."
            )
        else:
            self.legal[result] = tuple(turn.played)
