"""Pieces and conkers at any size, scaled from the master PNGs."""

from typing import NamedTuple

from PIL import Image

from render import art, text
from render.cache import cached
from render.pen import rounded
from render.scene import Style
from rules import FACINGS, Color, Piece, PieceKind

CONKER = "conker"

_TAG_WIDTH, _TAG_HEIGHT, _TAG_FONT = 0.36, 0.38, 0.41
_TAG_UNIT = 72
_TAG_UNIT_LIMITS = (0.84, 1.22)
"""To stay legible, a label is sized for a `_TAG_UNIT`-pixel square, within these multiples of its own."""
_TAG_CORNERS: dict[str | None, tuple[int, int]] = {"E": (0, 0), "SE": (1, 0), "S": (0, 0)}
"""By facing, the corner for a letter whose usual corner, the bottom right, is taken by the facing arrow."""
_DESCENT = {"J": 0.1, "Q": 0.07}


class Figure(NamedTuple):
    """A piece as the viewer sees it."""

    color: Color
    art: str
    facing: str | None = None
    """The facing as seen on the screen, where N is up."""
    letter: str = ""


def figure(piece: Piece, kind: PieceKind, style: Style) -> Figure:
    facing = piece.facing
    if facing and style.flip:
        facing = FACINGS[FACINGS.index(facing) - len(FACINGS) // 2]
    return Figure(piece.color, kind.art, facing, kind.letter if style.letters and not kind.familiar else "")


@cached
def master(name: str, size: int) -> Image.Image:
    with Image.open(art.MASTERS / f"{name}.png") as image:
        # Lanczos would ring around the outlines, which costs colours and bytes.
        return image.resize((size, size), Image.Resampling.HAMMING)


@cached
def sprite(shown: Figure, size: int) -> Image.Image:
    """An RGBA image of the piece, with its letter."""
    name = "-".join(filter(None, (shown.color, shown.art, shown.facing))).lower()
    image = master(name, size)
    if shown.letter:
        image = image.copy()
        tag = _tag(shown.letter, shown.color, size)
        across, down = _TAG_CORNERS.get(shown.facing, (1, 1))
        image.alpha_composite(tag, (across * (size - tag.width), down * (size - tag.height)))
    return image


def _tag(letter: str, color: Color, size: int) -> Image.Image:
    """The letter on a label in its side's colour."""
    least, most = _TAG_UNIT_LIMITS
    unit = min(max(_TAG_UNIT, size * least), size * most)
    font_size = max(1, round(unit * _TAG_FONT))
    edge = max(1, round(size / 48))
    width = round(max(unit * _TAG_WIDTH, text.width(letter, font_size, bold=True) + 3 * edge))
    height = round(unit * _TAG_HEIGHT)
    background, ink = (art.WHITE_BODY, art.INK) if color is Color.WHITE else (art.INK, art.WHITE_BODY)
    tag = Image.new("RGBA", (width, height), (*ink, 0))
    rounded(tag, (0, 0, width, height), height // 4, ink)
    rounded(tag, (edge, edge, width - 2 * edge, height - 2 * edge), height // 4 - edge, background)
    descent = _DESCENT.get(letter, 0)
    at = (width / 2 + descent * font_size / 2, height / 2 - descent * font_size)
    text.draw(tag, at, letter, round(font_size * (1 - descent)), ink, bold=True, align="centre")
    return tag
