"""Smooth shapes. Pillow draws hard edges, so shapes are drawn large and then reduced."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from PIL import Image, ImageDraw

from render.art import WHITE_BODY, Colour
from render.cache import cached

Point = complex
"""x as the real part and y, downwards, as the imaginary part, so that multiplying rotates a point."""

CENTRE = 0.5 + 0.5j
QUARTER_TURNS = (1, 1j, -1, -1j)

_OVERSAMPLING = 3
_RIM_OPACITY = 0.9


class Pen:
    """Draws a mask. Lengths are in units of `unit` pixels, and every shape is grown by `swell` units."""

    def __init__(self, size: tuple[int, int], unit: float, swell: float = 0) -> None:
        self._image = Image.new("L", (size[0] * _OVERSAMPLING, size[1] * _OVERSAMPLING))
        self._draw = ImageDraw.Draw(self._image)
        self._scale = unit * _OVERSAMPLING
        self._swell = swell

    def disc(self, centre: Point, radius: float) -> None:
        self._draw.ellipse(self._around(centre, radius + self._swell), fill=255)

    def ring(self, centre: Point, radius: float, width: float, start: float = 0, end: float = 360) -> None:
        """A circle, or its arc between two angles in degrees, clockwise from east."""
        half = width / 2 + self._swell
        self._draw.arc(self._around(centre, radius + half), start, end, 255, round(2 * half * self._scale))

    def line(self, points: Sequence[Point], width: float) -> None:
        """A line with round ends and corners."""
        for start, end in pairwise(points):
            side = (end - start) / abs(end - start) * 1j * (width / 2 + self._swell)
            self._fill((start + side, end + side, end - side, start - side))
        for point in points:
            self.disc(point, width / 2)

    def polygon(self, points: Sequence[Point]) -> None:
        self._fill(points)
        if self._swell:
            self.line((*points, points[0]), 0)

    def mask(self, opacity: float = 1) -> Image.Image:
        return self._image.reduce(_OVERSAMPLING).point([round(level * opacity) for level in range(256)])

    def _fill(self, points: Sequence[Point]) -> None:
        self._draw.polygon([self._pixel(point) for point in points], fill=255)

    def _pixel(self, point: Point) -> tuple[int, int]:
        return round(point.real * self._scale - 0.5), round(point.imag * self._scale - 0.5)

    def _around(self, centre: Point, radius: float) -> tuple[int, int, int, int]:
        corner = complex(radius, radius)
        return (*self._pixel(centre - corner), *self._pixel(centre + corner))


Shape = Callable[[Pen], None]


def paint(
    shape: Shape, size: tuple[int, int], unit: float, colour: Colour, *, rim: float = 0, opacity: float = 1
) -> Image.Image:
    """An RGBA image of a shape; a pale rim, `rim` units wide, sets it off from pieces and squares alike."""
    pen = Pen(size, unit)
    shape(pen)
    if not rim:
        image = Image.new("RGB", size, colour)
        image.putalpha(pen.mask(opacity))
        return image
    swollen = Pen(size, unit, rim)
    shape(swollen)
    image = Image.new("RGB", size, WHITE_BODY)
    image.putalpha(swollen.mask(opacity * _RIM_OPACITY))
    image.paste((*colour, round(255 * opacity)), mask=pen.mask())
    return image


@cached
def _rounded_mask(width: int, height: int, radius: int) -> Image.Image:
    large = Image.new("L", (width * _OVERSAMPLING, height * _OVERSAMPLING))
    box = (0, 0, large.width - 1, large.height - 1)
    ImageDraw.Draw(large).rounded_rectangle(box, radius * _OVERSAMPLING, 255)
    return large.reduce(_OVERSAMPLING)


def rounded(image: Image.Image, box: tuple[int, int, int, int], radius: int, colour: Colour) -> None:
    """Fills a box, given as left, top, width and height, with round corners."""
    left, top, width, height = box
    image.paste(colour, (left, top), _rounded_mask(width, height, radius))
