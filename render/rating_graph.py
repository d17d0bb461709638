"""A rating, game by game."""

from collections.abc import Sequence
from math import ceil, floor
from typing import NamedTuple

from PIL import Image, ImageDraw

from render import text
from render.tables.sheet import FAINT, MARGIN, RULE, SMALL_SIZE, TITLE_HEIGHT, Sheet

WIDTH, HEIGHT, AXIS, PADDING = 680, 300, 70, 20
_LINE = "#2060a8"
_SMOOTHING = 3
_MOST_RULES, _MOST_DOTS = 5, 40


class RatingGraph(NamedTuple):
    title: str
    subtitle: str
    values: Sequence[float]
    """Before the first game, and after each."""


def rating_png(graph: RatingGraph) -> bytes:
    sheet, values = Sheet(WIDTH, HEIGHT, graph.title, graph.subtitle), graph.values
    spread = max(values) - min(values)
    step = next((each for each in (25, 50, 100, 200) if spread < each * (_MOST_RULES - 1)), 500)
    low, high = floor(min(values) / step) * step, ceil((max(values) + 1) / step) * step

    def height(value: float) -> float:
        return PADDING + (HEIGHT - 2 * PADDING) * (high - value) / (high - low)

    for value in range(low, high + 1, step):
        y = TITLE_HEIGHT + height(value)
        sheet.fill(MARGIN + AXIS, y - 1, WIDTH - AXIS, 2, RULE)
        text.draw(sheet.image, (MARGIN + AXIS - 8, y), str(value), SMALL_SIZE + 3, FAINT, align="right")
    pitch = (WIDTH - AXIS - 2 * PADDING) / (len(values) - 1)
    points = [
        (_SMOOTHING * (AXIS + PADDING + pitch * at), _SMOOTHING * height(each))
        for at, each in enumerate(values)
    ]
    mask = Image.new("L", (_SMOOTHING * WIDTH, _SMOOTHING * HEIGHT))
    pen = ImageDraw.Draw(mask)
    pen.line(points, 255, 4 * _SMOOTHING, "curve")
    for point in points if len(points) <= _MOST_DOTS else points[-1:]:
        pen.circle(point, 6 * _SMOOTHING, 255)
    sheet.image.paste(_LINE, (MARGIN, TITLE_HEIGHT), mask.reduce(_SMOOTHING))
    return sheet.page().png
