"""Text shaping: turns text in one script into glyphs and pixels, with HarfBuzz and the package's fonts.

Pillow joins and reorders letters only where the system has FriBiDi, and pictures must be the same everywhere.
"""

from dataclasses import dataclass
from functools import lru_cache
from math import ceil
from pathlib import Path

import uharfbuzz as hb
from PIL import Image

REGULAR, BOLD = "NotoSans-Regular.ttf", "NotoSans-Bold.ttf"

_FOLDER = Path(__file__).parent / "fonts"
_FALLBACKS = ("DejaVuSans.ttf", "unifont.otf", "unifont_upper.otf")
_OWN_FONTS = {
    "Arab": "NotoSansArabic",
    "Beng": "NotoSansBengali",
    "Deva": "NotoSansDevanagari",
    "Ethi": "NotoSansEthiopic",
    "Gujr": "NotoSansGujarati",
    "Guru": "NotoSansGurmukhi",
    "Hebr": "NotoSansHebrew",
    "Khmr": "NotoSansKhmer",
    "Knda": "NotoSansKannada",
    "Laoo": "NotoSansLao",
    "Mlym": "NotoSansMalayalam",
    "Mymr": "NotoSansMyanmar",
    "Nkoo": "NotoSansNKo",
    "Orya": "NotoSansOriya",
    "Sinh": "NotoSansSinhala",
    "Syrc": "NotoSansSyriac",
    "Taml": "NotoSansTamil",
    "Telu": "NotoSansTelugu",
    "Thaa": "NotoSansThaana",
    "Thai": "NotoSansThai",
    "Tibt": "NotoSerifTibetan",
}
"""By ISO 15924 code, the scripts that have a font of their own."""

_ABOVE, _BELOW, _BESIDE = 1.25, 0.7, 0.5
"""How far glyphs may reach from a run's baseline and ends, in font sizes. Stacked accents beyond are cut."""


@dataclass(frozen=True, slots=True)
class GlyphRun:
    """Glyphs of one font, from left to right. Lengths are in font sizes."""

    file: str
    glyphs: tuple[tuple[int, float, float], ...]
    """Each glyph's number, and its place to the right of and above the run's start."""
    advance: float

    def mask(self, size: int) -> tuple[Image.Image, tuple[int, int]]:
        """The run as a mask at a font size in pixels, and the point in it where the baseline starts."""
        font = _font(self.file)
        scale = size / font.face.upem
        above, below, beside = (ceil(size * reach) for reach in (_ABOVE, _BELOW, _BESIDE))
        width, height = ceil(self.advance * size) + 2 * beside, above + below
        raster = hb.RasterDraw()
        raster.extents = hb.RasterExtents(-beside, -below, width, height, 0)
        for glyph, x, y in self.glyphs:
            raster.transform = (scale, 0, 0, scale, x * size, y * size)
            raster.draw_glyph(font, glyph)
        ink = raster.render()
        bottom_row_first = -1
        mask = Image.frombytes(
            "L", (width, height), ink.buffer, "raw", "L", ink.extents.stride, bottom_row_first
        )
        return mask, (beside, above)


def shape(file: str, text: str, *, right_to_left: bool) -> GlyphRun:
    """Shape `text`, which is in reading order, with the font in `file`."""
    font, buffer = _font(file), _buffer(text)
    buffer.direction = "rtl" if right_to_left else "ltr"
    hb.shape(font, buffer)
    unit = font.face.upem
    glyphs, x = [], 0
    for glyph, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
        glyphs.append((glyph.codepoint, (x + place.x_offset) / unit, place.y_offset / unit))
        x += place.x_advance
    return GlyphRun(file, tuple(glyphs), x / unit)


@lru_cache(maxsize=4096)
def font_for(character: str) -> str | None:
    """The file of the best font that has this character."""
    own = _OWN_FONTS.get(_buffer(character).script)
    files = (*([f"{own}-Regular.ttf"] if own else []), REGULAR, *_FALLBACKS)
    return next((file for file in files if has(file, character)), None)


def has(file: str, character: str) -> bool:
    return bool(_font(file).get_nominal_glyph(ord(character)))


def _buffer(text: str) -> hb.Buffer:
    buffer = hb.Buffer()
    buffer.add_str(text)
    buffer.language = "und"  # Otherwise the host's locale would choose among a font's forms.
    buffer.guess_segment_properties()
    return buffer


@lru_cache(maxsize=32)
def _font(file: str) -> hb.Font:
    return hb.Font(hb.Face(hb.Blob.from_file_path(_FOLDER / file)))
