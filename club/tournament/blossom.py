"""Edmonds's blossom algorithm: completes a partial pairing whenever a complete one exists."""

from collections import deque
from collections.abc import Mapping, Sequence

Options = Mapping[int, Sequence[int]]
"""Whom each player may meet, the best choice first."""


def complete(options: Options, partners: Mapping[int, int]) -> dict[int, int] | None:
    """Everyone's partner, changing `partners` only where that is needed; None if it cannot be done."""
    found = dict(partners)
    for player in options:
        if player not in found and not _PathSearch(options, found, player).augment():
            return None
    return found


class _PathSearch:
    """Searches for an augmenting path from one unpaired player to another. A blossom is an odd cycle."""

    def __init__(self, options: Options, partners: dict[int, int], root: int) -> None:
        self.options = options
        self.partners = partners
        self.came_from: dict[int, int] = {}
        self.base = {player: player for player in options}
        self.outer = {root}
        self.queue = deque([root])

    def augment(self) -> bool:
        while self.queue:
            player = self.queue.popleft()
            for other in self.options[player]:
                if self.base[player] == self.base[other] or self.partners.get(player) == other:
                    continue
                if other in self.outer:
                    self._shrink_blossom(player, other)
                elif other not in self.came_from:
                    self.came_from[other] = player
                    if other not in self.partners:
                        self._swap_along(other)
                        return True
                    self._visit(self.partners[other])
        return False

    def _visit(self, player: int) -> None:
        if player not in self.outer:
            self.outer.add(player)
            self.queue.append(player)

    def _bases_to_root(self, player: int) -> list[int]:
        bases = [self.base[player]]
        while bases[-1] in self.partners:
            bases.append(self.base[self.came_from[self.partners[bases[-1]]]])
        return bases

    def _shrink_blossom(self, one: int, other: int) -> None:
        above = self._bases_to_root(one)
        stem = next(base for base in self._bases_to_root(other) if base in above)
        petals = set()
        for player, across in ((one, other), (other, one)):
            while self.base[player] != stem:
                partner = self.partners[player]
                petals |= {self.base[player], self.base[partner]}
                self.came_from[player] = across
                player, across = self.came_from[partner], partner
        for player, base in self.base.items():
            if base in petals:
                self.base[player] = stem
                self._visit(player)

    def _swap_along(self, end: int) -> None:
        loose: int | None = end
        while loose is not None:
            player = self.came_from[loose]
            freed = self.partners.get(player)
            self.partners[loose], self.partners[player] = player, loose
            loose = freed
