"""Standings with every result: a row for each player, a column for each round or opponent."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from math import ceil

from render import text
from render.tables import sheet
from render.tables.sheet import MARGIN, SMALL_SIZE, TEXT_SIZE, TITLE_HEIGHT, Page, Sheet

ROWS_A_PAGE = 32
RESULTS_A_PAGE = 16
MAX_PAGES = 8
"""If a table would need more pages than this, its pages grow wider instead."""

_ROW_HEIGHT = 44
_GAP = 18
_NAME_WIDTHS = (200, 300)
_PADDING = 9
_NARROWEST = 44
_KEY_HEIGHT = 27


class Tone(Enum):
    """A cell's background colour. It only repeats what the cell's text says."""

    PLAIN = None
    WIN = sheet.WON
    DRAW = "#e4dfd3"
    LOSS = "#f5d3c8"
    SELF = sheet.RULE


@dataclass(frozen=True, slots=True)
class Cell:
    result: str = ""
    tone: Tone = Tone.PLAIN
    note: str = ""
    """In small type before the result: the opponent and the colour."""


@dataclass(frozen=True, slots=True)
class Row:
    label: str
    name: str
    totals: tuple[str, ...]
    """The points, then the tie-breaks."""
    cells: tuple[Cell, ...]
    withdrawn: bool = False


@dataclass(frozen=True, slots=True)
class Crosstable:
    heading: str
    totals: tuple[str, ...]
    columns: tuple[str, ...]
    rows: tuple[Row, ...]


def crosstable_pages(title: str, subtitle: str, tables: Sequence[Crosstable], key: str = "") -> list[Page]:
    """The tables as pictures. Small ones share a page; large ones are split, repeating names and points."""
    stacks = _stacks(tables)
    columns = max(len(table.columns) for table in tables)
    across = max(1, min(ceil(columns / RESULTS_A_PAGE), MAX_PAGES // len(stacks)))
    each = ceil(columns / across)
    pages = [
        [_some_columns(table, slice(part * each, (part + 1) * each)) for table in stack]
        for stack in stacks
        for part in range(across)
    ]
    subtitles = sheet.subtitles(subtitle, len(pages))
    return [_draw(title, numbered, stack, key) for numbered, stack in zip(subtitles, pages, strict=True)]


def _stacks(tables: Sequence[Crosstable]) -> list[list[Crosstable]]:
    stacks: list[list[Crosstable]] = []
    for table in tables:
        each = ceil(len(table.rows) / ceil(len(table.rows) / ROWS_A_PAGE))
        for first in range(0, len(table.rows), each):
            part = replace(table, rows=table.rows[first : first + each])
            if stacks and sum(len(other.rows) for other in (*stacks[-1], part)) <= ROWS_A_PAGE:
                stacks[-1].append(part)
            else:
                stacks.append([part])
    return stacks


def _some_columns(table: Crosstable, which: slice) -> Crosstable:
    rows = tuple(replace(row, cells=row.cells[which]) for row in table.rows)
    return replace(table, columns=table.columns[which], rows=rows)


class _ColumnLayout:
    """Where the columns lie: label, name, points, results, tie-breaks."""

    def __init__(self, tables: Sequence[Crosstable]) -> None:
        rows = [row for table in tables for row in table.rows]
        longest = max(text.width(row.name, TEXT_SIZE) for row in rows) + _PADDING
        self.name_width = min(max(_NAME_WIDTHS[0], ceil(longest)), _NAME_WIDTHS[1])
        cells = {cell for row in rows for cell in row.cells}
        self.cell_width = max(_NARROWEST, 2 * _PADDING + ceil(max(map(_cell_width, cells), default=0)))
        totals = zip(tables[0].totals, *(row.totals for row in rows), strict=True)
        self.total_widths = [
            2 * _PADDING + ceil(max(text.width(total, TEXT_SIZE, bold=True) for total in set(column)))
            for column in totals
        ]
        self.name_x = MARGIN + ceil(max(text.width(row.label, TEXT_SIZE) for row in rows)) + 3 * _PADDING
        self.cells_x = self.name_x + self.name_width + self.total_widths[0] + _PADDING
        edge = self.cells_x + self.cell_width * max(len(table.columns) for table in tables)
        self.total_edges = [self.cells_x - 2 * _PADDING]
        for width in self.total_widths[1:]:
            edge += width
            self.total_edges.append(edge - _PADDING)
        self.width = edge - MARGIN


def _cell_width(cell: Cell) -> float:
    note = text.width(cell.note, SMALL_SIZE) + _PADDING / 2 if cell.note else 0
    return note + text.width(cell.result, TEXT_SIZE, bold=True)


def _draw(title: str, subtitle: str, tables: Sequence[Crosstable], key: str) -> Page:
    layout = _ColumnLayout(tables)
    height = sum((len(table.rows) + 1) * _ROW_HEIGHT + _GAP for table in tables) - _GAP
    key_lines = _wrapped(key, layout.width)
    paper = Sheet(layout.width, height + _PADDING + _KEY_HEIGHT * len(key_lines), title, subtitle)
    y = TITLE_HEIGHT
    for table in tables:
        _draw_heading(paper, layout, y, table)
        for index, row in enumerate(table.rows):
            y += _ROW_HEIGHT
            if index % 2:
                paper.fill(MARGIN, y, layout.width, _ROW_HEIGHT, sheet.STRIPE)
            _draw_row(paper, layout, y, row)
        y += _ROW_HEIGHT + _GAP
    for index, line in enumerate(key_lines):
        at = (MARGIN, y + _PADDING + index * _KEY_HEIGHT)
        text.draw(paper.image, at, line, SMALL_SIZE, sheet.FAINT, max_width=layout.width)
    return paper.page()


def _wrapped(key: str, width: float) -> list[str]:
    """The key in lines that fit, broken only between its entries."""
    lines: list[str] = []
    for entry in filter(None, key.split(" | ")):
        if lines and text.width(joined := f"{lines[-1]} | {entry}", SMALL_SIZE) <= width:
            lines[-1] = joined
        else:
            lines.append(entry)
    return lines


def _draw_heading(paper: Sheet, layout: _ColumnLayout, y: int, table: Crosstable) -> None:
    paper.fill(MARGIN, y, layout.width, _ROW_HEIGHT, sheet.BAND)
    middle, size = y + _ROW_HEIGHT / 2, SMALL_SIZE + 3
    text.draw(paper.image, (layout.name_x, middle), table.heading, size, sheet.PAPER, bold=True)
    for edge, label in zip(layout.total_edges, table.totals, strict=True):
        text.draw(paper.image, (edge, middle), label, size, sheet.PAPER, bold=True, align="right")
    for index, label in enumerate(table.columns):
        x = layout.cells_x + (index + 0.5) * layout.cell_width
        text.draw(paper.image, (x, middle), label, size, sheet.PAPER, bold=True, align="centre")


def _draw_row(paper: Sheet, layout: _ColumnLayout, y: int, row: Row) -> None:
    middle = y + _ROW_HEIGHT / 2
    image, label_at = paper.image, (layout.name_x - 1.5 * _PADDING, middle)
    text.draw(image, label_at, row.label, TEXT_SIZE, sheet.FAINT, align="right")
    ink = sheet.FAINT if row.withdrawn else sheet.INK
    width = text.draw(image, (layout.name_x, middle), row.name, TEXT_SIZE, ink, max_width=layout.name_width)
    if row.withdrawn:
        paper.fill(layout.name_x, middle + 2, max(1, width), 2, ink)
    for index, (edge, total) in enumerate(zip(layout.total_edges, row.totals, strict=True)):
        size, ink = (SMALL_SIZE + 3, sheet.FAINT) if index else (TEXT_SIZE, sheet.INK)
        text.draw(image, (edge, middle), total, size, ink, bold=not index, align="right")
    for index, cell in enumerate(row.cells):
        _draw_cell(paper, layout.cells_x + index * layout.cell_width, y, layout.cell_width, cell)


def _draw_cell(paper: Sheet, x: int, y: int, width: int, cell: Cell) -> None:
    if cell.tone.value:
        paper.fill(x + 1, y + 1, width - 2, _ROW_HEIGHT - 2, cell.tone.value)
    middle = y + _ROW_HEIGHT / 2
    if cell.note:
        text.draw(paper.image, (x + _PADDING, middle), cell.note, SMALL_SIZE, sheet.BAND)
    at = x + width - _PADDING if cell.note else x + width / 2
    align: text.Align = "right" if cell.note else "centre"
    text.draw(paper.image, (at, middle), cell.result, TEXT_SIZE, sheet.INK, bold=True, align=align)
