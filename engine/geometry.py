"""Measures of a board of any size. A mask is an integer with one bit for each square."""

from collections.abc import Iterable
from functools import cache

from rules.board import BLACK, WHITE
from rules.grid import Grid

FORWARD = {WHITE: 1, BLACK: -1}
"""The way a side's Pawns go, which is also the sign of its terms in a score from White's view."""


def mask_of(squares: Iterable[int]) -> int:
    return sum(1 << square for square in squares)


class BoardGeometry:
    """Lookup tables by square, and operations on masks, for one size of board."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        squares = grid.squares
        self.middle_file = [_middleness(file, grid.files) for file, _ in squares]
        """From 0 on an outer file to 1 on a middle one."""
        self.central = [(_middleness(f, grid.files) + _middleness(r, grid.ranks)) / 2 for f, r in squares]
        """From 0 in a corner to 1 in the centre."""
        self.ranks_out = {WHITE: [r for _, r in squares], BLACK: [grid.ranks - 1 - r for _, r in squares]}
        """By side: how far from its first rank."""
        last = grid.files - 1
        dark, light = [last - f - r for f, r in squares], [f - r for f, r in squares]
        self.cornered = [[abs(offset) / last for offset in offsets] for offsets in (light, dark)]
        """By `is_dark`: from 1 in that shade's two corners to 0 on the diagonal between the other two."""
        self._has_east = mask_of(number for number, at in enumerate(squares) if at.file < last)
        self._has_west = mask_of(number for number, at in enumerate(squares) if at.file > 0)
        self.everywhere = (1 << grid.size) - 1

    def distance(self, one: int, other: int) -> int:
        """In King's steps."""
        (file, rank), (other_file, other_rank) = self.grid.squares[one], self.grid.squares[other]
        return max(abs(file - other_file), abs(rank - other_rank))

    def widen(self, mask: int) -> int:
        """The mask's squares and their neighbours to the left and right."""
        return mask | (mask & self._has_east) << 1 | (mask & self._has_west) >> 1

    def spread(self, mask: int) -> int:
        """The mask's squares and all their neighbours."""
        wide = self.widen(mask)
        return (wide | wide << self.grid.files | wide >> self.grid.files) & self.everywhere

    def cage(self, king: int, guarded: int, steps: int = 1) -> int:
        """How many squares a King can reach, with `steps` steps a turn, never stopping on a guarded one."""
        cage, grown = 0, 1 << king
        while grown != cage:
            cage = near = grown
            for _ in range(steps):
                near = self.spread(near)
            grown |= near & ~guarded
        return cage.bit_count()

    def ahead(self, side: int, square: int, steps: int) -> int:
        """The next squares up the file, as that side sees it."""
        return mask_of(self.grid.walk(square, [(0, FORWARD[side] * step) for step in range(1, steps + 1)]))


geometry_of = cache(BoardGeometry)


def _middleness(index: int, length: int) -> float:
    return min(index, length - 1 - index) / ((length - 1) // 2)
