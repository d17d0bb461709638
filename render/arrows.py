"""Arrows across the board. Each kind has its own line style, so that colour is never the only difference."""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise, product
from typing import NamedTuple

from PIL import Image

from render import art, sprites
from render.art import Colour
from render.cache import cached
from render.pen import CENTRE, Pen, Point, paint
from render.themes import Theme


class Patch(NamedTuple):
    """The part of an arrow that lies in one square."""

    cell: tuple[int, int]
    """The square's column and row, relative to the arrow's first square."""
    offset: tuple[int, int]
    """The image's position within that square, in pixels."""
    image: Image.Image
    head: tuple[Point, ...]
    """The corners of the arrow's head, in the image's pixels; they may lie outside it."""


_CLEARANCE, _WIDE_CLEARANCE = 0.34, 0.54
"""How far an arrow stays from the middle of an occupied square, in squares."""
_RIM = 0.02
_UNDERFOOT = 0.42j
_CONKER_SIZE = 0.46


class ArrowKind(Enum):
    MOVE = auto()
    SHOT = auto()
    RETREAT = auto()
    TOKEN = auto()
    CHECK = auto()
    USER = auto()
    EARLIER = auto()
    ADVISED = auto()
    OPPOSED = auto()
    CASTLE = auto()


def _along(path: Sequence[Point], pitch: float) -> Iterator[tuple[Point, Point]]:
    """Evenly spaced places on a path, each with the direction there."""
    for start, end in pairwise(path):
        count = max(1, round(abs(end - start) / pitch))
        for index in range(count):
            yield start + (end - start) * index / count, (end - start) / abs(end - start)


def _dashes(pen: Pen, path: Sequence[Point], width: float) -> None:
    for place, direction in _along(path, 0.36):
        pen.line((place, place + 0.16 * direction), width)


def _beads(pen: Pen, path: Sequence[Point], width: float) -> None:
    for place, _ in _along(path, 0.22):
        pen.disc(place, width / 2)


def _chevrons(pen: Pen, path: Sequence[Point], width: float) -> None:
    for place, direction in _along(path, 0.24):
        pen.line([place + point * direction for point in (-0.13j, 0.12, 0.13j)], width)


class _ArrowStyle(NamedTuple):
    shaft: Callable[[Pen, Sequence[Point], float], None]
    colour: Colour
    width: float
    head: float
    opacity: float = 1
    rim: float = _RIM


def _style(theme: Theme, kind: ArrowKind, ink: str) -> _ArrowStyle:
    return {
        ArrowKind.MOVE: _ArrowStyle(Pen.line, theme.move, 0.12, 0.3, opacity=0.8, rim=0),
        ArrowKind.SHOT: _ArrowStyle(_dashes, theme.danger, 0.09, 0.3),
        ArrowKind.RETREAT: _ArrowStyle(_chevrons, theme.retreat, 0.075, 0.3),
        ArrowKind.TOKEN: _ArrowStyle(_beads, art.CONKER_MID, 0.14, 0.3),
        ArrowKind.CHECK: _ArrowStyle(Pen.line, theme.danger, 0.075, 0.27),
        ArrowKind.USER: _ArrowStyle(Pen.line, theme.ink(ink), 0.19, 0.42, opacity=0.8, rim=0),
        ArrowKind.EARLIER: _ArrowStyle(Pen.line, theme.move, 0.07, 0.24, opacity=0.6, rim=0),
        ArrowKind.ADVISED: _ArrowStyle(Pen.line, theme.hint, 0.17, 0.38),
        ArrowKind.OPPOSED: _ArrowStyle(_beads, theme.danger, 0.17, 0.38),
        ArrowKind.CASTLE: _ArrowStyle(Pen.line, theme.move, 0.08, 0.17, rim=0),
    }[kind]


def _towards(start: Point, end: Point, distance: float) -> Point:
    return start + (end - start) / abs(end - start) * distance


def _outline(
    style: _ArrowStyle, centres: Sequence[Point], clear: tuple[bool, bool]
) -> tuple[tuple[Point, ...], tuple[Point, ...]]:
    """The path of the shaft, and the corners of the head."""
    neighbours = abs(centres[1] - centres[0]) < 2
    start = _towards(centres[0], centres[1], (_CLEARANCE if neighbours else _WIDE_CLEARANCE) * clear[0])
    # A slanting arrow stops sooner, because it arrives by a corner, where the piece's letter may be.
    last = centres[-1] - centres[-2]
    slant = abs(last) / max(abs(last.real), abs(last.imag))
    tip = _towards(centres[-1], centres[-2], _CLEARANCE * slant**2 * clear[1])
    neck = _towards(tip, centres[-2], style.head)
    wing = (tip - neck) * 0.62j
    return (start, *centres[1:-1], neck), (tip, neck + wing, neck - wing)


@cached
def draw_arrow(
    theme: Theme,
    size: int,
    kind: ArrowKind,
    cells: tuple[tuple[int, int], ...],
    clear: tuple[bool, bool],
    ink: str,
) -> tuple[Patch, ...]:
    """An arrow through `cells`, which are relative to its first square, as one patch for each square.

    `clear` says whether to keep clear of a piece at its start and at its end. Patches save work because
    a long diagonal touches few of the squares in its bounding box.
    """
    columns, rows = (range(min(axis), max(axis) + 1) for axis in zip(*cells, strict=True))
    centres = [complex(column - columns[0], row - rows[0]) + CENTRE for column, row in cells]
    style = _style(theme, kind, ink)
    if kind is ArrowKind.CASTLE:  # It runs under the feet of the two pieces, which stand where it would pass.
        centres, clear = [centre + _UNDERFOOT for centre in centres], (False, False)
    shaft, head = _outline(style, centres, clear)

    def trace(pen: Pen) -> None:
        style.shaft(pen, shaft, style.width)
        pen.polygon(head)

    extent = (len(columns) * size, len(rows) * size)
    image = paint(trace, extent, size, style.colour, rim=style.rim, opacity=style.opacity)
    if kind is ArrowKind.TOKEN:
        conker = sprites.master(sprites.CONKER, round(size * _CONKER_SIZE))
        at = (centres[0] - CENTRE * _CONKER_SIZE) * size
        image.alpha_composite(conker, (round(at.real), round(at.imag)))
    patches = []
    for column, row in product(columns, rows):
        left, top = (column - columns[0]) * size, (row - rows[0]) * size
        part = image.crop((left, top, left + size, top + size))
        if box := part.getbbox():
            corners = tuple(corner * size - complex(left + box[0], top + box[1]) for corner in head)
            patches.append(Patch((column, row), box[:2], part.crop(box), corners))
    return tuple(patches)
