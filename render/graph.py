"""A game's winning chances, move by move."""

from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw

from render import text
from render.tables.sheet import BAND, FAINT, MARGIN, RULE, SMALL_SIZE, TEXT_SIZE, TITLE_HEIGHT, Sheet

WIDTH, HEIGHT, AXIS = 680, 300, 30
_WHITE, _MARK = "#ffffff", "#d42020"
_SMOOTHING = 3
_MOST_TICKS = 10
_RADIUS = 17


class ChancesGraph(NamedTuple):
    title: str
    subtitle: str
    chances: Sequence[float]
    """White's, from 0 to 100, at the start and after each ply."""
    numbers: Sequence[int | None]
    """For each of those, the move's number if White's move led there."""
    marked: Sequence[int]
    """The plies to ring, which are numbered from 1."""


def graph_png(graph: ChancesGraph) -> bytes:
    """White's share is white, from the bottom."""
    sheet = Sheet(WIDTH, HEIGHT + AXIS, graph.title, graph.subtitle)
    points = [
        (WIDTH * ply / (len(graph.chances) - 1), HEIGHT * (1 - each / 100))
        for ply, each in enumerate(graph.chances)
    ]
    plot = Image.new("RGB", (_SMOOTHING * WIDTH, _SMOOTHING * HEIGHT), BAND)
    outline = (0, HEIGHT), *points, (WIDTH, HEIGHT)
    ImageDraw.Draw(plot).polygon([(_SMOOTHING * x, _SMOOTHING * y) for x, y in outline], _WHITE)
    sheet.image.paste(plot.reduce(_SMOOTHING), (MARGIN, TITLE_HEIGHT))
    sheet.pen.rectangle((MARGIN, TITLE_HEIGHT, MARGIN + WIDTH, TITLE_HEIGHT + HEIGHT), outline=RULE, width=2)
    sheet.fill(MARGIN, TITLE_HEIGHT + HEIGHT / 2 - 1, WIDTH, 2, RULE)
    text.draw(sheet.image, (MARGIN + 12, TITLE_HEIGHT + 22), "Black’s chances", SMALL_SIZE + 3, RULE)
    text.draw(
        sheet.image, (MARGIN + 12, TITLE_HEIGHT + HEIGHT - 22), "White’s chances", SMALL_SIZE + 3, FAINT
    )
    numbered = [(ply, number) for ply, number in enumerate(graph.numbers) if number]
    every = next(step for step in (1, 2, 5, 10, 20, 50) if len(numbered) <= step * _MOST_TICKS)
    for ply, number in numbered:
        if number % every == 0:
            x = MARGIN + points[ply][0]
            sheet.fill(x - 1, TITLE_HEIGHT + HEIGHT, 2, 8, FAINT)
            text.draw(
                sheet.image,
                (x, TITLE_HEIGHT + HEIGHT + 24),
                str(number),
                SMALL_SIZE + 3,
                FAINT,
                align="centre",
            )
    for number, ply in enumerate(graph.marked, 1):
        x, y = MARGIN + points[ply][0], TITLE_HEIGHT + min(max(points[ply][1], _RADIUS), HEIGHT - _RADIUS)
        sheet.pen.circle((x, y), _RADIUS, _MARK, _WHITE, 2)
        text.draw(sheet.image, (x, y), str(number), TEXT_SIZE - 2, _WHITE, bold=True, align="centre")
    return sheet.page().png
