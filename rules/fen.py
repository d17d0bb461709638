"""Reading extended FEN. `Diagram.fen` writes it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from rules.diagram import Diagram
from rules.errors import Unreadable, excerpt
from rules.fen_formats import require_plain_fens
from rules.text import counted, listing, tidy
from rules.values import FACINGS, Color, Piece, Square

if TYPE_CHECKING:
    from rules.variant import Variant

MAX_FEN = 2000
MAX_COUNTER_DIGITS = 6
CASTLING_RIGHTS = "KQkq"

_DEFAULTS = ("w", "-", "-", "0", "1")
_SIDES = {"w": Color.WHITE, "white": Color.WHITE, "b": Color.BLACK, "black": Color.BLACK}
_CELL = re.compile(r"([0-9]{1,3})|([A-Za-z])(?:\(([A-Za-z]*)\))?|(.)")
_STRAY_SPACE = re.compile(r" (?:(?=[/,:()])|(?<=[/,:(] ))")


def read_fen(variant: Variant, text: str) -> Diagram:
    """The diagram that a FEN, an EPD line or a link describes. Trailing fields may be left out."""
    text = require_plain_fens(tidy(text, MAX_FEN, "a FEN"))
    board, *fields = _STRAY_SPACE.sub("", text).split(" ")
    pieces = _read_board(variant, board)
    side, castling, passed, clock, number, *rest = *fields, *_DEFAULTS[len(fields) :]
    if side.lower() not in _SIDES:
        raise Unreadable(f"The side to move in a FEN is w or b, not “{excerpt(side)}”.")
    if len(rest) > 1:
        raise Unreadable(
            f"The FEN has too many fields: “{excerpt(' '.join(rest))}” follows the move number. "
            "Give one position, and nothing after it."
        )
    return Diagram(
        variant,
        pieces,
        _SIDES[side.lower()],
        _read_castling(variant, castling),
        _read_en_passant(variant, passed),
        _read_counter(clock, "halfmove clock"),
        max(_read_counter(number, "move number"), 1),
        variant.read_extra(rest[0] if rest else None, pieces),
    )


def _read_board(variant: Variant, board: str) -> dict[Square, Piece]:
    rows = board.split("/")
    if len(rows) == 1:
        raise Unreadable(
            f"“{excerpt(board)}” is not a FEN. One for {variant.name} begins with {variant.ranks} ranks, "
            "separated by /.",
            [variant.start_fen],
        )
    if len(rows) != variant.ranks:
        raise Unreadable(f"The FEN has {len(rows)} ranks, and {variant.name} has {variant.ranks}.")
    pieces: dict[Square, Piece] = {}
    for rank, row in enumerate(reversed(rows)):
        file = 0
        for gap, letter, facing, stray in _CELL.findall(row):
            if stray:
                raise Unreadable(
                    f"“{excerpt(stray)}” on rank {rank + 1} of the FEN is not a piece or a count."
                )
            if letter:
                pieces[Square(file, rank)] = _read_piece(variant, letter, facing.upper())
            file += int(gap) if gap else 1
        if file != variant.files:
            raise Unreadable(
                f"Rank {rank + 1} of the FEN has {counted(file, 'square')}, "
                f"and {variant.name} has {variant.files}."
            )
    return pieces


def _read_piece(variant: Variant, letter: str, facing: str) -> Piece:
    kind = variant.kinds.get(letter.upper())
    if kind is None:
        raise Unreadable(f"{variant.name} has no piece “{letter}”. Its letters are {listing(variant.kinds)}.")
    if kind.letter not in variant.facing_letters:
        if facing:
            raise Unreadable(f"The {kind.name} has no facing: write {letter} alone.")
    elif facing not in FACINGS:
        raise Unreadable(f"The {kind.name} needs a facing ({listing(FACINGS, 'or')}), as in {letter}(NE).")
    return Piece(kind.letter, Color.WHITE if letter == kind.letter else Color.BLACK, facing or None)


def _read_castling(variant: Variant, field: str) -> str:
    """The rights as letters of `KQkq`. They may also be written as the corners' files, such as `HAha`."""
    if field == "-":
        return ""
    if not variant.castling_rights:
        raise Unreadable(f"{variant.name} has no castling, so the castling field of its FEN is -.")
    corners = "".join(files[0] for files in variant.castling_files)
    files = corners.upper() + corners
    rights = field.translate(str.maketrans(files, CASTLING_RIGHTS)) if field.strip(CASTLING_RIGHTS) else field
    if rights.strip(CASTLING_RIGHTS):
        raise Unreadable(
            f"The castling field of a FEN is letters of KQkq, or the corners' files {files}, or -, "
            f"not “{excerpt(field)}”."
        )
    return "".join(right for right in CASTLING_RIGHTS if right in rights)


def _read_en_passant(variant: Variant, field: str) -> tuple[Square, ...]:
    if field == "-":
        return ()
    grid, names = variant.grid, set(field.lower().split(","))
    if not names <= grid.numbers.keys():
        raise Unreadable(
            f"The en passant field of a FEN is squares of the board, or -, not “{excerpt(field)}”."
        )
    return tuple(sorted(grid.squares[grid.numbers[name]] for name in names))


def _read_counter(field: str, name: str) -> int:
    if not (field.isascii() and field.isdigit() and len(field) <= MAX_COUNTER_DIGITS):
        raise Unreadable(
            f"The {name} of a FEN is a whole number of at most {MAX_COUNTER_DIGITS} digits, "
            f"not “{excerpt(field)}”."
        )
    return int(field)
