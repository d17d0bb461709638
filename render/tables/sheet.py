"""The page on which a table is drawn: its colours, its title and its encoding."""

import io
from typing import NamedTuple

from PIL import Image, ImageDraw

from render import text

PAPER = "#fbf8f2"
STRIPE = "#f1ebdf"
RULE = "#b9ae9b"
INK = "#26221c"
FAINT = "#6d6557"
BAND = "#3d362c"
WON = "#bfe0c0"

MARGIN = 20
TITLE_HEIGHT = 100
TEXT_SIZE = 26
SMALL_SIZE = 19

_TITLE_SIZES = range(24, 37, 4)
_COLOURS = 128


class Page(NamedTuple):
    png: bytes
    size: tuple[int, int]


class Sheet:
    def __init__(self, width: int, height: int, title: str, subtitle: str) -> None:
        """`width` and `height` are those of the drawing, which starts at (MARGIN, TITLE_HEIGHT)."""
        self.image = Image.new("RGB", (width + 2 * MARGIN, height + TITLE_HEIGHT + MARGIN), PAPER)
        self.pen = ImageDraw.Draw(self.image)
        text.draw(self.image, (MARGIN, 34), title, _TITLE_SIZES, INK, bold=True, max_width=width)
        text.draw(self.image, (MARGIN, 74), subtitle, SMALL_SIZE + 3, FAINT, max_width=width)

    def fill(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        self.pen.rectangle((x, y, x + width - 1, y + height - 1), colour)

    def page(self) -> Page:
        out = io.BytesIO()
        self.image.quantize(_COLOURS, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(out, "PNG")
        return Page(out.getvalue(), self.image.size)


def subtitles(subtitle: str, pages: int) -> list[str]:
    """The subtitle of each page, with its number if there are several."""
    return [subtitle] if pages == 1 else [f"{subtitle} · page {n} of {pages}" for n in range(1, pages + 1)]
