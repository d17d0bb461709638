"""Where things go: the sizes of squares and margins, and the place of each square."""

from __future__ import annotations

from typing import NamedTuple

from render.scene import Scene
from render.themes import Theme, find_theme
from rules import Color, Square

_BASE_WIDTH = 640
"""The board's width at which one unit of `Layout.px` is one pixel."""
_WIDTH_PER_FILE = 32
_BASE_FILES = 8
_LARGEST_SQUARE = 128
_MARGIN, _EDGE = 28, 10


class Layout(NamedTuple):
    theme: Theme
    files: int
    ranks: int
    square: int
    """A square's side in pixels."""
    flip: bool
    compass: bool
    first: Square = Square(0, 0)
    """Of the `files` and `ranks` that are drawn, the square nearest to a1."""

    @staticmethod
    def of(scene: Scene, scale: float = 1) -> Layout:
        variant, style = scene.diagram.variant, scene.style
        first, last = scene.crop or (Square(0, 0), Square(variant.files - 1, variant.ranks - 1))
        files, ranks = last.file - first.file + 1, last.rank - first.rank + 1
        board = _BASE_WIDTH + _WIDTH_PER_FILE * (files - _BASE_FILES)
        square = min(2 * round(scale * board / files / 2), _LARGEST_SQUARE)
        return Layout(find_theme(style.theme), files, ranks, square, style.flip, variant.shows_north, first)

    def px(self, units: float) -> int:
        """Convert units to pixels, so that a length looks the same in every game when fitted to a screen."""
        return max(1, round(units * self.board_width / _BASE_WIDTH))

    @property
    def board_width(self) -> int:
        return self.files * self.square

    @property
    def margin(self) -> int:
        """The room for coordinates, left of the board and below it."""
        return self.px(_MARGIN)

    @property
    def edge(self) -> int:
        """The frame's thickness above the board and right of it."""
        return self.margin if self.compass else self.px(_EDGE)

    @property
    def right(self) -> int:
        return self.margin + self.board_width

    @property
    def width(self) -> int:
        return self.right + self.edge

    @property
    def near_side(self) -> Color:
        return Color.BLACK if self.flip else Color.WHITE

    def cell(self, square: Square) -> tuple[int, int]:
        """A square's column and row, from the top left."""
        file, rank = square.file - self.first.file, square.rank - self.first.rank
        return (self.files - 1 - file, rank) if self.flip else (file, self.ranks - 1 - rank)

    def square_at(self, column: int, row: int) -> Square:
        file, rank = (self.files - 1 - column, row) if self.flip else (column, self.ranks - 1 - row)
        return Square(self.first.file + file, self.first.rank + rank)

    def shows(self, square: Square) -> bool:
        return (
            0 <= square.file - self.first.file < self.files
            and 0 <= square.rank - self.first.rank < self.ranks
        )

    def corner(self, square: Square) -> tuple[int, int]:
        """A square's top left pixel within the framed board."""
        column, row = self.cell(square)
        return self.margin + column * self.square, self.edge + row * self.square
