"""Measures and draws one line of text in any script, with the fonts that ship in the package."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby
from math import inf
from typing import Literal

from PIL import Image, ImageDraw

from render import bidi, shaping

Align = Literal["left", "centre", "right"]
Ink = int | str | tuple[int, ...]

ELLIPSIS = "…"
MAX_CHARACTERS = 300
"""More characters than fit on any line. The rest of a text is ignored."""

_REPLACEMENT = "\ufffd"
_JOINERS = "\u200c\u200d"
_CAPITAL_HEIGHT = 0.714
_MAX_ACCENTS = 4
_SHIFT: dict[Align, float] = {"left": 0, "centre": 0.5, "right": 1}


def width(text: str, size: int, *, bold: bool = False) -> float:
    """The width in pixels of `text` at a font size of `size` pixels."""
    return size * sum(run.advance for run in _runs(text, bold))


def fit(text: str, size: int, max_width: float, *, bold: bool = False) -> str:
    """`text` on one line, cut short with an ellipsis if it is wider than `max_width`."""
    line = _clean(text)
    if width(line, size, bold=bold) <= max_width:
        return line
    cuts = range(len(line) - 1, -1, -1)
    first = bisect_left(cuts, True, key=lambda n: width(line[:n] + ELLIPSIS, size, bold=bold) <= max_width)
    return line[: cuts[first]].rstrip() + ELLIPSIS if first < len(cuts) else ""


def draw(
    image: Image.Image,
    at: tuple[float, float],
    text: str,
    size: int | range,
    ink: Ink,
    *,
    bold: bool = False,
    align: Align = "left",
    max_width: float = inf,
) -> float:
    """Draws `text` with the middle of its capitals at the height of `at`, and returns its width.

    Given a range of sizes, it uses the largest at which the text fits, or else the smallest.
    """
    if isinstance(size, range):
        size = next((each for each in reversed(size) if width(text, each, bold=bold) <= max_width), size[0])
    if max_width < inf:
        text = fit(text, size, max_width, bold=bold)
    runs = list(_runs(text, bold))
    total = size * sum(run.advance for run in runs)
    x = at[0] - total * _SHIFT[align]
    baseline = round(at[1] + size * _CAPITAL_HEIGHT / 2)
    pen = ImageDraw.Draw(image)
    for run in runs:
        mask, (left, top) = run.mask(size)
        # The other fonts have no bold weight, so their bold text is drawn twice, a pixel apart.
        for offset in range(2 if bold and run.file != shaping.BOLD else 1):
            pen.bitmap((round(x) + offset - left, baseline - top), mask, fill=ink)
        x += size * run.advance
    return total


def _clean(text: str) -> str:
    """The text on one line, without control characters or more than a few accents on a letter."""
    kept = []
    accents = 0
    for character in unicodedata.normalize("NFC", " ".join(text[:MAX_CHARACTERS].split())):
        category = unicodedata.category(character)
        hidden = category in ("Cc", "Cf", "Cs") or "\ufe00" <= character <= "\ufe0f"
        if hidden and character not in _JOINERS:
            continue
        accents = accents + 1 if category in ("Mn", "Me") or hidden else 0
        if accents <= _MAX_ACCENTS:
            kept.append(character)
    return "".join(kept)


def _runs(text: str, bold: bool) -> Iterator[shaping.GlyphRun]:
    """The text as runs of one font each, from left to right."""
    for piece, right_to_left in bidi.pieces(_clean(text)):
        runs = []
        for file, pairs in groupby(_with_fonts(piece), key=lambda pair: pair[0]):
            font = shaping.BOLD if bold and file == shaping.REGULAR else file
            runs.append(shaping.shape(font, "".join(each for _, each in pairs), right_to_left=right_to_left))
        yield from reversed(runs) if right_to_left else runs


def _with_fonts(text: str) -> Iterator[tuple[str, str]]:
    """A font file and a character, for each character. An accent or joiner keeps its letter's font."""
    file = shaping.REGULAR
    for character in "".join(map(_drawable, text)):
        is_accent = unicodedata.category(character) in ("Mn", "Mc", "Me", "Lm")
        if not (is_accent and shaping.has(file, character)) and character not in _JOINERS:
            file = shaping.font_for(character) or shaping.REGULAR
        yield file, character


def _drawable(character: str) -> str:
    """The character, or its plain form if it is decorative or in no font, or else U+FFFD."""
    if shaping.font_for(character) and not unicodedata.decomposition(character).startswith("<font>"):
        return character
    plain = unicodedata.normalize("NFKC", character)
    return "".join(map(_drawable, plain)) if plain != character else _REPLACEMENT
