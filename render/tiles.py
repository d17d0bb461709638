"""A tile is one square with its piece and marks. Each is drawn once, cached and then pasted."""

from dataclasses import dataclass
from typing import Literal

from PIL import Image, ImageChops

from render import palette, sprites
from render.art import Colour
from render.cache import cached
from render.pen import CENTRE, QUARTER_TURNS, Pen, Shape, paint
from render.sprites import Figure
from render.themes import INKS, Theme
from rules import ReachKind

_RIM = 0.022
_GHOST_OPACITY = 0.5
_BADGE_SIZE = 0.48
_GLOW = [max(0, min(255, round(440 - 1.8 * distance))) for distance in range(256)]
_SMALL_REACH_MARKS = (ReachKind.MOVE, ReachKind.SECOND_STEP, ReachKind.RETREAT, ReachKind.TOKEN)


@dataclass(slots=True, unsafe_hash=True)
class Tile:
    """What one square shows. It is its image's cache key, so it must not change once it has been drawn."""

    dark: bool
    figure: Figure | None = None
    background: Literal["plain", "moved", "focused"] = "plain"
    removed: Figure | None = None
    shot: bool = False
    turned: bool = False
    in_check: bool = False
    gives_check: bool = False
    marked: bool = False
    ink: str = INKS[0]
    reach: frozenset[ReachKind] = frozenset()


def _cross(pen: Pen) -> None:
    for arm in (0.24 + 0.24j, 0.24 - 0.24j):
        pen.line((CENTRE - arm, CENTRE + arm), 0.09)


def _crosshairs(pen: Pen) -> None:
    pen.ring(CENTRE, 0.36, 0.06)
    for turn in QUARTER_TURNS:
        pen.line((CENTRE + 0.25 * turn, CENTRE + 0.45 * turn), 0.06)


def _corners(pen: Pen) -> None:
    for turn in QUARTER_TURNS:
        pen.polygon([CENTRE + point * turn for point in (0.5 + 0.5j, 0.2 + 0.5j, 0.5 + 0.2j)])


def _border(pen: Pen) -> None:
    pen.line((0, 1, 1 + 1j, 1j, 0), 0.13)


def _circle(pen: Pen) -> None:
    pen.ring(CENTRE, 0.45, 0.08)


def _dot(pen: Pen) -> None:
    pen.disc(CENTRE, 0.17)


def _hoop(pen: Pen) -> None:
    pen.ring(CENTRE, 0.16, 0.08)


def _diamond(pen: Pen) -> None:
    pen.polygon([CENTRE + 0.26 * turn for turn in QUARTER_TURNS])


@cached
def _symbol(shape: Shape, size: int, colour: Colour, rim: float = 0) -> Image.Image:
    return paint(shape, (size, size), size, colour, rim=rim)


def _reach_mark(theme: Theme, kind: ReachKind, size: int) -> Image.Image:
    """The small mark of a way to reach a square, in the middle of an image `size` pixels wide."""
    if kind is ReachKind.TOKEN:
        return sprites.master(sprites.CONKER, round(size * 0.52))
    if kind is ReachKind.RETREAT:
        return _symbol(_diamond, size, theme.retreat, _RIM)
    return _symbol(_dot if kind is ReachKind.MOVE else _hoop, size, theme.hint, _RIM)


def _paste_centred(image: Image.Image, mark: Image.Image, x: float = 0.5, y: float = 0.5) -> None:
    """Paste `mark` with its centre at (x, y), given as fractions of the tile."""
    at = (round(x * image.width - mark.width / 2), round(y * image.height - mark.height / 2))
    image.paste(mark, at, mark)


def _draw_reach_marks(image: Image.Image, theme: Theme, tile: Tile) -> None:
    """Draw reach marks side by side. On an occupied square they go top left, to leave the piece visible."""
    kinds, occupied = [kind for kind in _SMALL_REACH_MARKS if kind in tile.reach], tile.figure is not None
    size = round(image.width * (0.8 if occupied or len(kinds) > 1 else 1))
    pitch = min(0.42, 0.6 / max(1, len(kinds) - 1))
    for place, kind in enumerate(kinds):
        x = 0.22 + place * pitch if occupied else 0.5 + (place - (len(kinds) - 1) / 2) * pitch
        _paste_centred(image, _reach_mark(theme, kind, size), x, 0.22 if occupied else 0.5)


def _draw_badge(image: Image.Image, shown: Figure, shape: Shape, colour: Colour) -> None:
    """Draw a small symbol for what the piece just did, in a top corner free of its arrow and letter."""
    sign = _symbol(shape, round(image.width * _BADGE_SIZE), colour, 2 * _RIM)
    _paste_centred(image, sign, 0.18 if shown.facing in ("NE", "SE") else 0.82, 0.18)


def _draw_ghost(image: Image.Image, theme: Theme, removed: Figure, crossed: bool) -> None:
    ghost = sprites.sprite(removed._replace(letter=""), image.width)
    faint = Image.new("L", image.size, round(255 * _GHOST_OPACITY))
    image.paste(ghost, mask=ImageChops.multiply(ghost.getchannel("A"), faint))
    if crossed:
        _paste_centred(image, _symbol(_cross, image.width, theme.danger, _RIM))


@cached
def silhouette(theme: Theme, size: int, shown: Figure, crossed: bool) -> Image.Image:
    """A mask of a piece, or of a crossed-out ghost, for an arrow to pass behind."""
    mask = sprites.sprite(shown, size).getchannel("A")
    if crossed:
        mask.paste(255, mask=_symbol(_cross, size, theme.danger, _RIM))
    return mask


@cached
def draw_tile(theme: Theme, size: int, tile: Tile) -> Image.Image:
    image = Image.new("RGB", (size, size), getattr(theme, tile.background)[tile.dark])
    if tile.in_check:
        image.paste(theme.danger, mask=Image.radial_gradient("L").resize(image.size).point(_GLOW))
    if tile.gives_check:
        _paste_centred(image, _symbol(_border, size, theme.danger))
    if ReachKind.CAPTURE in tile.reach:
        _paste_centred(image, _symbol(_corners, size, theme.danger))
    if tile.turned:
        _paste_centred(image, _symbol(_border, size, theme.move))
    if tile.marked:
        _paste_centred(image, _symbol(_circle, size, theme.ink(tile.ink)))
    if tile.figure:
        _paste_centred(image, sprites.sprite(tile.figure, size))
        if tile.removed:
            _draw_badge(image, tile.figure, _cross, theme.danger)
    elif tile.removed:
        _draw_ghost(image, theme, tile.removed, crossed=not tile.shot)
    if tile.shot or ReachKind.SHOT in tile.reach:
        _paste_centred(image, _symbol(_crosshairs, size, theme.danger, _RIM))
    _draw_reach_marks(image, theme, tile)
    return palette.indexed(theme, image)
