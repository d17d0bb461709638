"""Text as people type it, and small pieces of English."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import TypeVar

from rules.errors import Unreadable, excerpt

T = TypeVar("T")

MAX_NAME = 60
FIGURINES = {figurine: "KQRBNP"[index % 6] for index, figurine in enumerate("♔♕♖♗♘♙♚♛♜♝♞♟")}
DASHES = "-‐‑‒–—―−﹣－"
_QUOTES = "\"'`‘’“”„«» "
_PLAIN = str.maketrans(
    dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("×✕✖", "x")
    | dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\ufe0e\ufe0f\u00ad", "")
    | {"∗": "*"}
)
# Not К, В, Н or a С before a file: Russian has К for the Knight and С for the Bishop.
_LOOKALIKES = str.maketrans("асеіохАЕІОХοΟ", "aceioxAEIOXoO")
_CYRILLIC_C_FILE = re.compile(r"С(?=[0-9])")


def latin(text: str) -> str:
    """The text with Latin letters for the Cyrillic and Greek ones that look like those of a move."""
    return text if text.isascii() else _CYRILLIC_C_FILE.sub("C", text.translate(_LOOKALIKES))


def names_a_square(text: str) -> bool:
    """Whether a text holds a square of any game's board, in lower case."""
    return bool(re.search(r"[a-n][0-9]", text))


def looks_like_a_move(text: str) -> bool:
    """Whether a text holds a square, castling or a Cyclops's facing."""
    return names_a_square(text.lower()) or bool(re.search(r"[o0][-–—]?[o0]\b|\(\w\w?\)", text.lower()))


def tidy(text: str, limit: int, what: str) -> str:
    """The text with plain dashes and single spaces, unquoted. `what` names it if it is too long."""
    if len(text) > limit:
        raise Unreadable(f"That is too long to be {what}: {len(text):,} characters, of at most {limit:,}.")
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_PLAIN)
    return " ".join(text.split()).strip(_QUOTES)


def plain(text: str) -> str:
    """The text on one line, with ordinary spaces, dashes, dots, digits and letters, and nothing invisible."""
    return latin(tidy(text, len(text), "text")).replace("⁄", "/")


def squeeze(text: str) -> str:
    """Only the letters and digits, in lower case: the form in which names are compared."""
    return "".join(character for character in text.casefold() if character.isalnum())


def look_up(text: str, named: Mapping[str, T], what: str, offered: Mapping[T, str]) -> T:
    """The value in `named` for `text`, in any case or spacing. A refusal suggests from `offered`."""
    table = {squeeze(name): thing for name, thing in named.items()}
    name = squeeze(tidy(text, MAX_NAME, f"the name of {with_article(what)}"))
    if name in table:
        return table[name]
    near = [known for known in table if len(name) > 2 and name in known] or get_close_matches(name, table)
    suggestions = dict.fromkeys(offered[table[known]] for known in near) or offered.values()
    if not text.strip():
        raise Unreadable(f"Name {with_article(what)}.", suggestions)
    raise Unreadable(f"There is no {what} called “{excerpt(text)}”.", suggestions)


def listing(items: Iterable[str], conjunction: str = "and") -> str:
    """Items as in a sentence: "a, b and c"."""
    *others, last = list(items) or [""]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'AEIOUaeiou' else 'a'} {noun}"


def counted(number: float, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:]}."
