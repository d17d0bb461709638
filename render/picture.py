"""Stacks the board and the bands around it into one picture."""

import io
import zlib
from collections.abc import Iterator

from PIL import Image

from render import palette, panels, players, text
from render.board import draw_board
from render.layout import Layout
from render.scene import Scene
from render.sprites import figure
from rules import Color

_PADDING = 4


def png(scene: Scene) -> bytes:
    """The scene as a PNG file."""
    file = io.BytesIO()
    # A board is mostly runs of one colour, so run-length encoding is the quickest way to compress it.
    compose(scene).save(file, "PNG", compress_type=zlib.Z_RLE)
    return file.getvalue()


def compose(scene: Scene, scale: float = 1) -> Image.Image:
    """The scene as an image in its theme's palette."""
    layout = Layout.of(scene, scale)
    bands = list(_bands(scene, layout))
    top = layout.px(_PADDING)
    image = palette.canvas(layout.theme, (layout.width, 2 * top + sum(band.height for band in bands)))
    for band in bands:
        image.paste(band, (0, top))
        top += band.height
    return image


def _has_strips(scene: Scene) -> bool:
    return scene.names is not None or scene.lost is not None


def _side(scene: Scene, layout: Layout, color: Color) -> Iterator[Image.Image]:
    """One player's bands, from the board outwards."""
    tokens = tuple(token for token in scene.diagram.tokens if token.color is color)
    if tokens and scene.crop is None:
        yield players.draw_tokens(layout, scene.diagram.variant, tokens)
    if _has_strips(scene):
        yield players.draw_strip(layout, players.player_strip(scene, color))


def _bands(scene: Scene, layout: Layout) -> Iterator[Image.Image]:
    """The parts of the picture, from the top down."""
    if scene.title:
        yield panels.draw_title(layout, scene.title[: text.MAX_CHARACTERS])
    yield from reversed(list(_side(scene, layout, layout.near_side.other)))
    yield draw_board(scene, layout)
    yield from _side(scene, layout, layout.near_side)
    explains_pieces = scene.focus is not None or bool(scene.legend)
    if not _has_strips(scene) and not explains_pieces:
        mover = players.player_strip(scene, scene.diagram.turn)
        if mover.status:
            yield players.draw_strip(layout, mover)
    if scene.halves:
        yield panels.draw_halves(layout, *scene.halves)
    if scene.banner:
        yield panels.draw_banner(layout, scene.banner[: text.MAX_CHARACTERS])
    if scene.reach:
        yield panels.draw_key(layout, frozenset(reach.kind for reach in scene.reach))
    kinds = scene.diagram.variant.kinds
    for row in scene.legend:
        entries = tuple((figure(p, kinds[p.letter], scene.style), kinds[p.letter].name) for p in row.pieces)
        yield panels.draw_legend(layout, row.heading[: text.MAX_CHARACTERS], entries)
