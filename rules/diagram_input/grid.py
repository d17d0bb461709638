"""Boards drawn in text, with or without coordinates, borders or spaces."""

import re
from collections import Counter
from itertools import groupby
from math import isqrt
from string import ascii_uppercase
from typing import NamedTuple

from rules import FILE_NAMES, VARIANTS, Piece, Square, Unreadable, Variant
from rules.diagram import fen_symbol
from rules.diagram_input.symbols import read_symbol
from rules.text import counted
from rules.values import ARROWS

_SMALLEST = 8
_NO_PIECE = set(ascii_uppercase).difference(*(game.kinds for game in VARIANTS))
_FACING_OF = {arrow: facing for facing, arrow in ARROWS.items()}
_CELL = re.compile(r"([A-Za-z♔-♟])(?:([↑↗→↘↓↙←↖])|\(([A-Za-z]{1,2})\))?|[.·•⭘□_*-]")
_ROW = re.compile(r"(\d{1,2}(?!\d))? ?(.*?) ?(\d{1,2})?")
_BARS = re.compile(r"[|│┃║]")
_BORDER = re.compile(r"[-=_ ]*[+─-╿][-=+_ ─-╿]*|[-=_]{15,}")
_TOKEN_ROW = re.compile(r"[o-] [o-] [o-]")
_FILES_RUN = re.compile(r"(?i)\ba b c d e f g h\b(?: [i-n]\b)*")


class TextCell(NamedTuple):
    symbol: str
    """Empty for an empty square."""
    facing: str | None


class TextRow(NamedTuple):
    label: int | None
    cells: list[TextCell]


class TextGrid(NamedTuple):
    rows: list[list[TextCell]]
    """From rank 1 up, each from file a."""
    token_rows: list[str]
    """The rows that show Black's and White's tokens, if the text has them."""


def find_grid(text: str) -> TextGrid | None:
    lines = [line for line in _lines(text) if line and not _BORDER.fullmatch(line)]
    headers = [_letters(line) for line in lines if _is_header(line)]
    parsed = (_row(line) for line in lines if not _is_header(line))
    runs = ([row for row in run if row] for _, run in groupby(parsed, key=lambda row: row is None))
    rows = max(runs, key=len, default=[])
    if len(rows) < _SMALLEST // 2:
        return None
    rows = _square(rows)
    labels = [row.label for row in rows if row.label]
    rising = len(labels) > 1 and labels[0] < labels[-1]
    # A board seen from Black's side runs the other way in both directions.
    backwards = not headers[0].startswith("a") if headers else rising
    upside_down = rising if len(labels) > 1 else backwards
    cells = [row.cells[::-1] if backwards else row.cells for row in rows]
    tokens = [line for line in lines if _TOKEN_ROW.fullmatch(line)]
    return TextGrid(cells if upside_down else cells[::-1], tokens if len(tokens) == 2 else [])


def place_grid(variant: Variant, grid: TextGrid) -> dict[Square, Piece]:
    if (size := len(grid.rows)) != variant.ranks:
        raise Unreadable(f"The grid is {size}×{size}, and {variant.name} is {variant.files}×{variant.ranks}.")
    return {
        Square(file, rank): read_symbol(variant, *cell)
        for rank, row in enumerate(grid.rows)
        for file, cell in enumerate(row)
        if cell.symbol
    }


def held_tokens(variant: Variant, grid: TextGrid) -> str | None:
    """The FEN field for the tokens that are drawn above and below the grid."""
    if not grid.token_rows:
        return None
    start = variant.position().diagram
    tokens = sorted(start.tokens, key=lambda token: (-token.behind.rank, token.behind.file))
    marks = " ".join(grid.token_rows).split()
    held = (token for token, mark in zip(tokens, marks, strict=False) if mark == "o")
    return "".join(fen_symbol(start.pieces[token.behind]) for token in held) or "-"


def _lines(text: str) -> list[str]:
    if "\n" in text:
        return text.split("\n")
    # A slash command's option turns every line break into a space.
    text = _FILES_RUN.sub(r"\n\g<0>\n", text)
    if re.search(r"\b8 .* 1 ", text):
        text = re.sub(r"(?<=\b1(?: \S){8}) (?=[o-] [o-] [o-] ?\n)", "\n", text)
        return [line.strip() for line in re.split(r"\n| (?=\d+ )", text)]
    cells = [cell[0] for line in text.split("\n") if not _is_header(line) for cell in _CELL.finditer(line)]
    size = isqrt(len(cells))
    if size < _SMALLEST or size * size != len(cells) or sum(not c[0].isalpha() for c in cells) < size * 2:
        return []
    return [" ".join(cells[start : start + size]) for start in range(0, len(cells), size)]


def _letters(line: str) -> str:
    return _BARS.sub("", line).replace(" ", "").lower()


def _is_header(line: str) -> bool:
    letters = _letters(line)
    return len(letters) >= _SMALLEST and FILE_NAMES[: len(letters)] in (letters, letters[::-1])


def _row(line: str) -> TextRow | None:
    boxes = _BARS.split(line)
    if len(boxes) > _SMALLEST:
        boxes[1:-1] = [box.strip() or "." for box in boxes[1:-1]]
    parts = _ROW.fullmatch(" ".join(" ".join(boxes).split()))
    if parts is None or _CELL.sub("", parts[2]).strip():
        return None
    cells = [
        TextCell(symbol, _FACING_OF.get(arrow) or facing or None)
        for symbol, arrow, facing in _CELL.findall(parts[2])
    ]
    is_sentence = " " in parts[2] and re.search(r"[A-Za-z]{3}", parts[2])
    label = parts[1] or parts[3]
    if is_sentence or len(cells) < _SMALLEST - 2:
        return None
    return TextRow(int(label) if label else None, cells)


def _square(rows: list[TextRow]) -> list[TextRow]:
    """The rows of a square board, without a stray word above or below it."""
    size = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    for edge in (0, -1):
        cells = rows[edge].cells
        if len(rows) > size and (len(cells) != size or any(c.symbol.upper() in _NO_PIECE for c in cells)):
            rows.pop(edge)
    for number, row in enumerate(rows, 1):
        if len(row.cells) != size:
            raise Unreadable(
                f"Row {number} from the top of the grid has {counted(len(row.cells), 'square')}, "
                f"and the others have {size}. Write a dot for each empty square."
            )
    if len(rows) != size:
        raise Unreadable(f"The grid has {len(rows)} rows of {size} squares. Give it {size} rows.")
    return rows
