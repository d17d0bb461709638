"""The board in its frame, with coordinates, pieces and marks."""

from collections import Counter
from functools import partial
from itertools import product, starmap

from PIL import Image, ImageChops, ImageDraw

from render import art, palette, text
from render.arrows import ArrowKind, Patch, draw_arrow
from render.art import Colour
from render.cache import cached
from render.layout import Layout
from render.marks import Arrow, BoardMarks
from render.pen import CENTRE, paint, rounded
from render.scene import Scene
from render.tiles import Tile, draw_tile, silhouette
from rules import FILE_NAMES, Square

_COORDINATE_FONT = 19
_STEP_SIZE = 0.54
_TOP_LEFT, _BOTTOM_LEFT, _TOP_RIGHT, _BOTTOM_RIGHT = product((0, 1), (0, 1))
_HEAD_MARGIN = 1.3
"""The gap left in a piece for an arrow's head is this many times the head's size, so that its rim shows."""


def draw_board(scene: Scene, layout: Layout) -> Image.Image:
    image = _empty_board(layout).copy()
    marks = BoardMarks(scene)
    for square, tile in marks.tiles.items():
        if layout.shows(square):
            image.paste(draw_tile(layout.theme, layout.square, tile), layout.corner(square))
    for arrow in marks.arrows:
        _paste_arrow(image, layout, marks, arrow)
    _draw_step_numbers(image, layout, marks)
    return image


def _paste_arrow(image: Image.Image, layout: Layout, marks: BoardMarks, arrow: Arrow) -> None:
    cells = [layout.cell(square) for square in arrow.path]
    relative = tuple((column - cells[0][0], row - cells[0][1]) for column, row in cells)
    ends = (arrow.path[0], arrow.path[-1])
    tiles = map(marks.tiles.get, ends)
    start, end = (bool(tile and (tile.figure or tile.removed)) for tile in tiles)
    for patch in draw_arrow(layout.theme, layout.square, arrow.kind, relative, (start, end), arrow.ink):
        square = layout.square_at(cells[0][0] + patch.cell[0], cells[0][1] + patch.cell[1])
        if not layout.shows(square):
            continue
        mark = patch.image
        if square in marks.tiles and square not in ends and arrow.kind is not ArrowKind.USER:
            mark = _behind(marks.tiles[square], layout, patch)
        left, top = layout.corner(square)
        palette.blend(layout.theme, image, mark, (left + patch.offset[0], top + patch.offset[1]))


def _behind(tile: Tile, layout: Layout, patch: Patch) -> Image.Image:
    """The patch with the square's piece cut out of it. The arrow's head is never cut."""
    shown = tile.figure or tile.removed
    if shown is None:
        return patch.image
    hidden = silhouette(layout.theme, layout.square, shown, crossed=tile.figure is None)
    mark = patch.image.copy()
    left, top = patch.offset
    hidden = hidden.crop((left, top, left + mark.width, top + mark.height))
    middle = sum(patch.head) / len(patch.head)
    gap = [middle + (corner - middle) * _HEAD_MARGIN for corner in patch.head]
    ImageDraw.Draw(hidden).polygon([(corner.real, corner.imag) for corner in gap], fill=0)
    mark.putalpha(ImageChops.subtract(mark.getchannel("A"), hidden))
    return mark


def _draw_step_numbers(image: Image.Image, layout: Layout, marks: BoardMarks) -> None:
    """Number each step in a corner of its target square. Later steps there take the next corners."""
    earlier: Counter[Square] = Counter()
    for number, square in marks.steps.items():
        if not layout.shows(square):
            continue
        badge = _step_badge(number, round(layout.square * _STEP_SIZE), layout.theme.move)
        left, top = layout.corner(square)
        across, down = _corners(layout, marks, square)[earlier[square] % 4]
        overhang = badge.width // 6
        span = layout.square - badge.width + 2 * overhang
        at = (left - overhang + across * span, top - overhang + down * span)
        palette.blend(layout.theme, image, badge, at)
        earlier[square] += 1


def _corners(layout: Layout, marks: BoardMarks, square: Square) -> tuple[tuple[int, int], ...]:
    """A square's corners, best first. A capture's cross lies top right, and the piece's letter below that."""
    column, row = layout.cell(square)
    comes_from = (layout.cell(arrow.path[-2]) for arrow in marks.arrows if arrow.path[-1] == square)
    if not any(x < column and y < row for x, y in comes_from):
        return _TOP_LEFT, _BOTTOM_LEFT, _TOP_RIGHT, _BOTTOM_RIGHT
    if marks.tiles[square].removed:
        return _BOTTOM_LEFT, _TOP_LEFT, _TOP_RIGHT, _BOTTOM_RIGHT
    return _TOP_RIGHT, _BOTTOM_LEFT, _TOP_LEFT, _BOTTOM_RIGHT


@cached
def _step_badge(number: int, size: int, colour: Colour) -> Image.Image:
    badge = paint(lambda pen: pen.disc(CENTRE, 0.44), (size, size), size, colour, rim=0.05)
    middle, font_size = (size / 2, size / 2), round(size * 0.74)
    text.draw(badge, middle, str(number), font_size, art.WHITE_BODY, bold=True, align="centre")
    return badge


@cached
def _empty_board(layout: Layout) -> Image.Image:
    theme, side = layout.theme, layout.square
    bottom = layout.edge + layout.ranks * side
    image = Image.new("RGB", (layout.width, bottom + layout.margin), theme.frame)
    for square in starmap(layout.square_at, product(range(layout.files), range(layout.ranks))):
        left, top = layout.corner(square)
        image.paste(theme.plain[square.is_dark], (left, top, left + side, top + side))
    write = partial(text.draw, size=layout.px(_COORDINATE_FONT), ink=theme.muted, bold=True, align="centre")
    for file, name in list(enumerate(FILE_NAMES))[layout.first.file :][: layout.files]:
        write(image, (layout.corner(Square(file, 0))[0] + side / 2, bottom + layout.margin * 0.48), name)
    for rank in range(layout.first.rank, layout.first.rank + layout.ranks):
        write(image, (layout.margin / 2, layout.corner(Square(0, rank))[1] + side / 2), str(rank + 1))
    if layout.compass:
        _draw_compass(image, layout)
    return palette.indexed(theme, image)


def _draw_compass(image: Image.Image, layout: Layout) -> None:
    """Draw N, E, S and W on the sides of the frame, in the colour of the pieces' facing arrows."""
    inset, font_size = layout.margin // 2, layout.px(17)
    x, y = image.width // 2, image.height // 2
    places = [(x, inset), (image.width - inset, y), (x, image.height - inset), (inset, y)]
    north, *others = places[2:] + places[:2] if layout.flip else places
    for letter, at in zip("ESW", others, strict=True):
        text.draw(image, at, letter, font_size, art.ACCENT, bold=True, align="centre")
    width, height = layout.px(42), layout.px(22)
    left, top = north[0] - width // 2, north[1] - height // 2
    rounded(image, (left, top, width, height), height // 2, art.ACCENT)
    points = [CENTRE + (-point if layout.flip else point) for point in (-0.3j, 0.3 + 0.28j, -0.3 + 0.28j)]
    needle = paint(lambda pen: pen.polygon(points), (height, height), height, art.INK)
    image.paste(needle, (left + layout.px(2), top), needle)
    text.draw(image, (left + width * 0.7, north[1]), "N", font_size, art.INK, bold=True, align="centre")
