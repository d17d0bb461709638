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
_MARGIN, _EDGE = 28, 10


class Layout(NamedTuple):
    theme: Theme
    files: int
    ranks: int
    square: int
    """A square's side in pixels."""
    flip: bool
    compass: bool

    @staticmethod
    def of(scene: Scene, scale: float = 1) -> Layout:
        variant, style = scene.diagram.variant, scene.style
        board = _BASE_WIDTH + _WIDTH_PER_FILE * (variant.files - _BASE_FILES)
        square = 2 * round(scale * board / variant.files / 2)
        theme = find_theme(style.theme)
        return Layout(theme, variant.files, variant.ranks, square, style.flip, variant.shows_north)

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
        if self.flip:
            return self.files - 1 - square.file, square.rank
        return square.file, self.ranks - 1 - square.rank

    def square_at(self, column: int, row: int) -> Square:
        return Square(*self.cell(Square(column, row)))

    def corner(self, square: Square) -> tuple[int, int]:
        """A square's top left pixel within the framed board."""
        column, row = self.cell(square)
        return self.margin + column * self.square, self.edge + row * self.square
