"""Each theme's fixed palette. Pictures are composed and encoded as indices into it, which is what makes
them fast and small. It holds ramps between the colours that meet at an edge, so edges stay smooth.
"""

from collections.abc import Iterator
from functools import cache
from itertools import chain, product

from PIL import Image

from render import art
from render.art import Colour
from render.themes import Theme

TRANSPARENT = 255
"""The one index that no colour takes; animations use it for unchanged pixels."""

_GRID = 4
"""Pillow looks colours up on a grid of this spacing, so a colour on the grid always maps to itself."""


def _ramps(theme: Theme) -> Iterator[tuple[Colour, Colour, int]]:
    """Pairs of colours, each with the number of steps from one to the other."""
    yield theme.frame, theme.muted, 7
    yield theme.frame, theme.panel, 2
    yield art.INK, art.WHITE_BODY, 9
    yield art.WHITE_BODY, art.WHITE_SHADE, 2
    yield art.BLACK_BODY, art.BLACK_SHEEN, 2
    yield art.BLACK_BODY, art.WHITE_SHADE, 9
    yield art.INK, art.ACCENT, 6
    yield art.WHITE_BODY, art.ACCENT, 3
    yield art.CONKER_LIGHT, art.WHITE_BODY, 4
    yield art.INK, art.LEAF, 3
    yield art.CONKER_DARK, art.CONKER_MID, 6
    yield art.CONKER_MID, art.CONKER_LIGHT, 6
    for background in theme.plain:
        yield background, art.INK, 9
        yield background, art.WHITE_BODY, 3
        yield background, theme.danger, 10
        for mark in (theme.move, theme.hint, theme.retreat):
            yield background, mark, 5
    for background in theme.moved:
        yield background, art.INK, 6
        yield background, theme.move, 5
        yield background, theme.danger, 5
        yield background, art.WHITE_BODY, 2
    for background in theme.focused:
        yield background, art.INK, 5
    for mark in (theme.move, theme.hint, theme.danger, theme.retreat):
        yield mark, art.WHITE_BODY, 5
        yield mark, art.INK, 3


def colours(theme: Theme) -> list[Colour]:
    """The palette in order. The frame's colour is index 0, so that a new image starts in that colour."""
    found: dict[Colour, None] = {}
    for start, end, steps in _ramps(theme):
        for step in range(steps + 1):
            red, green, blue = (
                round((a + (b - a) * step / steps) / _GRID) * _GRID for a, b in zip(start, end, strict=True)
            )
            found[red, green, blue] = None
    return list(found)


@cache
def _reference(theme: Theme) -> Image.Image:
    """An image that carries the palette, and with it Pillow's table of nearest colours."""
    image = Image.new("P", (1, 1))
    image.putpalette([channel for colour in colours(theme) for channel in colour])
    # Pillow fills that table lazily, without holding the GIL. Quantizing a colour from every part of
    # it now fills it completely, so that two threads never write to it at once.
    every_part = bytes(chain.from_iterable(product(range(0, 256, 16), repeat=3)))
    Image.frombytes("RGB", (16**3, 1), every_part).quantize(palette=image, dither=Image.Dither.NONE)
    return image


def canvas(theme: Theme, size: tuple[int, int]) -> Image.Image:
    """A new palette image in the frame's colour."""
    image = Image.new("P", size)
    image.putpalette(_reference(theme).getpalette() or ())
    return image


def indexed(theme: Theme, image: Image.Image) -> Image.Image:
    """An RGB image in the theme's palette."""
    return image.quantize(palette=_reference(theme), dither=Image.Dither.NONE)


def blend(theme: Theme, picture: Image.Image, mark: Image.Image, at: tuple[int, int]) -> None:
    """Blend a translucent RGBA `mark` into part of a palette picture."""
    patch = picture.crop((*at, at[0] + mark.width, at[1] + mark.height)).convert("RGB")
    patch.paste(mark, mask=mark)
    picture.paste(indexed(theme, patch), at)
