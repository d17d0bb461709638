"""A move's first letter, where it may be a file, a piece, or a piece in another language.

A phone makes `dxe5` into `Dxe5`, which in German is the Queen's move.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rules.errors import excerpt
from rules.notation.typed_move import TypedMove, last_square
from rules.text import listing
from rules.values import FILE_NAMES

if TYPE_CHECKING:
    from rules.variant import Variant

# No widely used notation has an E for an orthodox piece, so `Exd5` leaves no doubt.
_CAPITAL_FILE = re.compile(r"[A-DF-N][-x:]?[a-n][0-9]{1,2}N?")
_DOUBLED_FILE = re.compile(r"([a-n])\1[0-9]{1,2}N?")
_LETTER_AND_SQUARE = re.compile(
    r"(?i)([a-wyz]|[^\W\x00-\x7f]{1,2})((?:[a-n]?[0-9]{0,2}|\(\w{1,3}\))[-x:]?([a-n])[0-9]{1,2}(?:[=(*].*|.?))"
)


def rival_reading(plain: str, moved: str) -> TypedMove | None:
    """What else the text could mean, now that it has been read as a move of the piece lettered `moved`.

    `Dxe5`, read as a Pawn's move, could be any piece's. `bb5`, read as a Bishop's, could be the Pawn's.
    """
    if moved == "P":
        return any_move_to(plain) if _CAPITAL_FILE.fullmatch(plain) else None
    if _DOUBLED_FILE.fullmatch(plain):
        (square,) = last_square(plain)
        return TypedMove("P", square.file, squares=(square,), marks=("",))
    return None


def any_move_to(plain: str) -> TypedMove:
    """The reading that fits any piece's move to the last square in the text."""
    return TypedMove(None, squares=last_square(plain), marks=("",))


def doubt(plain: str, taken: str, rivals: Sequence[str]) -> str:
    """The sentence that tells a player how `plain` was read, and which other moves it could mean."""
    return f"“{excerpt(plain)}” was read as {taken}, but it could mean {listing(rivals, 'or')}."


def unknown_letter(plain: str, variant: Variant) -> str | None:
    """The letter that the move begins with, if it looks like a piece's and the game has no such piece."""
    match = _LETTER_AND_SQUARE.fullmatch(plain)
    if match is None or match[1].upper() in variant.kinds:
        return None
    letter, rest, file = match.groups()
    if letter.lower() in FILE_NAMES[: variant.files]:
        begins_origin = rest[0].isdigit()
        names_a_pawn = letter != file.lower() if letter.islower() else letter == "E" and file in "dfDF"
        if begins_origin or names_a_pawn:
            return None
    return letter.capitalize()


def no_piece_called(name: str, variant: Variant) -> str:
    alphabet = "" if name.isascii() else " (that is not the Latin alphabet)"
    return f"{variant.name} has no piece “{name}”{alphabet}."


def is_pawn_capture(typed: TypedMove) -> bool:
    """Whether the reading looks like a Pawn's capture: no letter, and from one file to the next."""
    return not typed.lettered and typed.file is not None and abs(typed.file - typed.squares[-1].file) == 1
