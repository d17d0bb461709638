"""The bands above and below the game: title, result, halves left, the key to reach marks, and legends."""

from collections.abc import Sequence
from math import ceil

from PIL import Image

from render import art, palette, sprites, text
from render.cache import cached
from render.layout import Layout
from render.pen import rounded
from render.sprites import Figure
from render.tiles import Tile, draw_tile
from rules import ReachKind

_REACH_LABELS = {
    ReachKind.MOVE: "move",
    ReachKind.SECOND_STEP: "second step",
    ReachKind.CAPTURE: "capture",
    ReachKind.SHOT: "shot",
    ReachKind.RETREAT: "blind retreat",
    ReachKind.TOKEN: "conker move",
}
_LABEL_FONT = 20
_KEY_COLUMNS = 3
_LEGEND_COLUMNS = 5


def _band(layout: Layout, height: float) -> Image.Image:
    return Image.new("RGB", (layout.width, layout.px(height)), layout.theme.frame)


def _draw_headline(image: Image.Image, layout: Layout, line: str, y: float, ink: art.Colour) -> None:
    room = layout.board_width - layout.px(20)
    sizes = range(layout.px(18), layout.px(28) + 1, layout.px(2))
    at = (layout.margin + layout.board_width / 2, y)
    text.draw(image, at, line, sizes, ink, bold=True, align="centre", max_width=room)


@cached
def draw_title(layout: Layout, title: str) -> Image.Image:
    image = _band(layout, 48)
    _draw_headline(image, layout, title, image.height * 0.56, art.WHITE_BODY)
    return palette.indexed(layout.theme, image)


@cached
def draw_banner(layout: Layout, banner: str) -> Image.Image:
    image = _band(layout, 62)
    top, height = layout.px(4), layout.px(52)
    rounded(image, (layout.margin, top, layout.board_width, height), layout.px(10), art.ACCENT)
    _draw_headline(image, layout, banner, top + height / 2, art.INK)
    return palette.indexed(layout.theme, image)


@cached
def draw_halves(layout: Layout, left: int, total: int) -> Image.Image:
    """A bar for each of the turn's halves: filled while it is unspent, hollow once spent."""
    image = _band(layout, 44)
    width, height, gap, edge = layout.px(56), layout.px(22), layout.px(8), layout.px(2)
    top = (image.height - height) // 2
    for half in range(total):
        x = layout.margin + half * (width + gap)
        colour = art.ACCENT if half < left else layout.theme.muted
        rounded(image, (x, top, width, height), height // 2, colour)
        if half >= left:
            hollow = (x + edge, top + edge, width - 2 * edge, height - 2 * edge)
            rounded(image, hollow, height // 2 - edge, layout.theme.frame)
    at = (layout.margin + total * (width + gap) + gap, image.height / 2)
    text.draw(image, at, f"{left} of {total} halves left", layout.px(23), art.WHITE_BODY, bold=True)
    return palette.indexed(layout.theme, image)


@cached
def draw_key(layout: Layout, kinds: frozenset[ReachKind]) -> Image.Image:
    """A sample of each kind of reach mark, with its meaning."""
    present = [kind for kind in _REACH_LABELS if kind in kinds]
    pitch, size = 48, layout.px(42)
    image = _band(layout, pitch * ceil(len(present) / _KEY_COLUMNS))
    for index, kind in enumerate(present):
        row, column = divmod(index, _KEY_COLUMNS)
        x, y = layout.margin + column * layout.board_width // _KEY_COLUMNS, layout.px(row * pitch + 3)
        image.paste(draw_tile(layout.theme, size, Tile(dark=False, reach=frozenset({kind}))), (x, y))
        at = (x + size + layout.px(10), y + size / 2)
        text.draw(image, at, _REACH_LABELS[kind], layout.px(_LABEL_FONT), art.WHITE_BODY)
    return palette.indexed(layout.theme, image)


@cached
def draw_legend(layout: Layout, heading: str, entries: tuple[tuple[Figure, str], ...]) -> Image.Image:
    """A heading, and under it the pieces with their names, in rows of even length."""
    rows = ceil(len(entries) / _LEGEND_COLUMNS)
    columns = max(_LEGEND_COLUMNS - 1, ceil(len(entries) / max(rows, 1)))
    head, pitch = 38 if heading else 6, 100
    image = _band(layout, head + pitch * rows)
    at = (layout.margin, layout.px(head / 2))
    text.draw(image, at, heading, layout.px(22), art.ACCENT, bold=True, max_width=layout.board_width)
    for row in range(rows):
        in_row = entries[row * columns : (row + 1) * columns]
        _draw_entries(image, layout, in_row, layout.px(head + row * pitch), layout.board_width // columns)
    return palette.indexed(layout.theme, image)


def _draw_entries(
    image: Image.Image, layout: Layout, entries: Sequence[tuple[Figure, str]], top: int, width: int
) -> None:
    size, gap = layout.px(64), layout.px(6)
    room = width - 2 * gap
    for column, (shown, name) in enumerate(entries):
        left = layout.margin + column * width
        rounded(image, (left, top, width - gap, layout.px(94)), layout.px(8), layout.theme.plain[0])
        middle = left + (width - gap) // 2
        sprite = sprites.sprite(shown, size)
        image.paste(sprite, (middle - size // 2, top + layout.px(3)), sprite)
        font_sizes = range(layout.px(13), layout.px(18) + 1)
        at = (middle, top + layout.px(79))
        text.draw(image, at, name, font_sizes, art.INK, bold=True, align="centre", max_width=room)
