"""A knockout's bracket. A large one is split: several pages for the early rounds, and one for the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

from render import text
from render.tables import sheet
from render.tables.sheet import MARGIN, SMALL_SIZE, TITLE_HEIGHT, Page, Sheet

ROUNDS_A_PAGE = 3
MATCHES_A_PAGE = 16

_BOX_WIDTH = 300
_LINK_WIDTH = 28
_SIDE_HEIGHT = 38
_PITCH = 2 * _SIDE_HEIGHT + 14
_HEADING_HEIGHT = 44
_SEED_WIDTH = 42
_PADDING = 8
_NAME_SIZE = 24
_NARROWEST = 560


@dataclass(frozen=True, slots=True)
class BracketSide:
    name: str = ""
    seed: int | None = None
    """None for an empty slot, whose `name` says why it is empty."""
    score: str = ""
    won: bool = False


Match = tuple[BracketSide, BracketSide]
Rounds = Sequence[tuple[str, Sequence[Match]]]
"""Each round's name and its matches from the top."""


def bracket_pages(title: str, subtitle: str, rounds: Rounds) -> list[Page]:
    early = 0 if len(rounds) <= ROUNDS_A_PAGE + 1 else min(ROUNDS_A_PAGE, len(rounds) - ROUNDS_A_PAGE)
    parts = max(1, len(rounds[0][1]) // MATCHES_A_PAGE) if early else 0
    pages: list[Rounds] = [
        [(name, _share(matches, part, parts)) for name, matches in rounds[:early]] for part in range(parts)
    ]
    pages.append(rounds[early:])
    subtitles = sheet.subtitles(subtitle, len(pages))
    return [_draw(title, numbered, page) for numbered, page in zip(subtitles, pages, strict=True)]


def _share(matches: Sequence[Match], part: int, parts: int) -> Sequence[Match]:
    each = len(matches) // parts
    return matches[part * each : (part + 1) * each]


def _draw(title: str, subtitle: str, rounds: Rounds) -> Page:
    height = len(rounds[0][1]) * _PITCH
    width = len(rounds) * (_BOX_WIDTH + _LINK_WIDTH) - _LINK_WIDTH
    paper = Sheet(max(width, _NARROWEST), _HEADING_HEIGHT + _PADDING + height, title, subtitle)
    for column, (name, matches) in enumerate(rounds):
        x = MARGIN + column * (_BOX_WIDTH + _LINK_WIDTH)
        paper.fill(x, TITLE_HEIGHT, _BOX_WIDTH, _HEADING_HEIGHT, sheet.BAND)
        centre = (x + _BOX_WIDTH / 2, TITLE_HEIGHT + _HEADING_HEIGHT / 2)
        text.draw(paper.image, centre, name, SMALL_SIZE + 3, sheet.PAPER, bold=True, align="centre")
        pitch = height // len(matches)
        for index, match in enumerate(matches):
            middle = TITLE_HEIGHT + _HEADING_HEIGHT + _PADDING + index * pitch + pitch // 2
            if column:
                _draw_links(paper, x, middle, pitch // 4)
            _draw_match(paper, x, middle, match)
    return paper.page()


def _draw_links(paper: Sheet, x: int, middle: int, spread: int) -> None:
    """Draw the lines from a match to the two matches that feed it."""
    tips, fork = x - _LINK_WIDTH, x - _LINK_WIDTH // 2
    top, bottom = middle - spread, middle + spread
    paper.pen.line([(tips, top), (fork, top), (fork, bottom), (tips, bottom)], sheet.RULE, 2)
    paper.pen.line([(fork, middle), (x, middle)], sheet.RULE, 2)


def _draw_match(paper: Sheet, x: int, middle: int, match: Match) -> None:
    for y, side in zip((middle - _SIDE_HEIGHT, middle), match, strict=True):
        box = (x, y, x + _BOX_WIDTH - 1, y + _SIDE_HEIGHT)
        paper.pen.rectangle(box, sheet.WON if side.won else sheet.STRIPE, sheet.RULE)
        line = y + _SIDE_HEIGHT / 2
        seed, seed_at = str(side.seed or ""), (x + _SEED_WIDTH - _PADDING, line)
        text.draw(paper.image, seed_at, seed, SMALL_SIZE - 3, sheet.FAINT, align="right")
        right = (x + _BOX_WIDTH - _PADDING, line)
        score = text.draw(paper.image, right, side.score, _NAME_SIZE, sheet.INK, bold=side.won, align="right")
        room = _BOX_WIDTH - _SEED_WIDTH - score - 2 * _PADDING
        ink = sheet.INK if side.seed else sheet.FAINT
        name_at = (x + _SEED_WIDTH, line)
        text.draw(paper.image, name_at, side.name, _NAME_SIZE, ink, bold=side.won, max_width=room)
