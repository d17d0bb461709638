"""The themes' palettes."""

import pytest
from PIL import Image, ImageChops, ImageStat

from render import THEMES, Scene, Style, palette
from render.sprites import Figure, sprite
from render.themes import find_theme
from rules import Color, Piece
from tests.support.scenes import diagram, tiles


@pytest.mark.parametrize("name", THEMES)
def test_each_palette_colour_finds_itself_and_one_index_is_spare(name):
    theme = find_theme(name)
    colours = palette.colours(theme)
    assert len(colours) <= palette.TRANSPARENT
    strip = Image.frombytes(
        "RGB", (len(colours), 1), bytes(channel for colour in colours for channel in colour)
    )
    assert list(palette.indexed(theme, strip).tobytes()) == list(range(len(colours)))


@pytest.mark.parametrize("name", THEMES)
def test_the_palette_keeps_edges_close_to_full_colour(name):
    tile = tiles(Scene(diagram("chess", a1=Piece("Q", Color.WHITE)), Style(name)))["a1"]
    queen = sprite(Figure(Color.WHITE, "queen"), tile.width)
    exact = Image.new("RGB", tile.size, find_theme(name).plain[1])
    exact.paste(queen, mask=queen)
    assert max(ImageStat.Stat(ImageChops.difference(tile, exact)).rms) < 4
