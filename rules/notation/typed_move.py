"""What a typed move could mean, before any position is consulted."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from rules.errors import Illegal
from rules.text import FIGURINES, latin, squeeze, tidy
from rules.values import FILE_NAMES, Square

if TYPE_CHECKING:
    from rules.variant import Variant

MAX_MOVE = 120
SHORT_CASTLING = "O-O"
LONG_CASTLING = "O-O-O"
ASSESSMENT = r"\+/?-+|-+/?\+|\+/?=|=/?\+|=?/?∞|[±∓⩲⩱□⨀⟳⇆∆Δ]"
"""The signs by which an annotator says who stands better."""

NULL_MOVES = frozenset(("--", "z0", "0000", "@@@@", "null", "pass"))
"""How programs and people write a turn in which nothing moves."""

_NAMED = "\ue000"
"""Put before a letter that stands for a piece's name or figurine, and so cannot be a file."""
_FIGURINES = str.maketrans({figurine: _NAMED + letter for figurine, letter in FIGURINES.items()})
_FILLERS = (
    *("from", "on", "the", "and", "with", "move", "moves", "please", "facing", "en passant"),
    *("promote to", "promotes to", "promoting to", "check", "mate", "checkmate"),
)
_WORDS = {
    **dict.fromkeys(("take", "takes", "capture", "captures"), "x"),
    **dict.fromkeys(("shoot", "shoots"), "*"),
    **dict.fromkeys(_FILLERS, ""),
    "to": "-",
}
_WORD = re.compile(rf"\b(?:{'|'.join(_WORDS)})\b", re.IGNORECASE | re.ASCII)
_BARE = re.compile(r"[A-Za-z]+[0-9]+")
_WRAPPED = re.compile(r"([*_]+)(.+?)\1|\(([^()]+)\)|\[(.+)]")
_ARROW = re.compile(r"(?<=[0-9]) ?(?:-*>|=>|[→➡⇒]) ?(?=[a-n][0-9])", re.IGNORECASE)
_NOISES = (
    r"^[0-9]+ ?[.)][. ]*|^[1-9][0-9]* (?=\D)",  # a move number
    r"(?<=[0-9 +#])\(?e\.? ?p\b\.?\)?",
    r" [:;]-?[()DP]$|[\u2600-\u2653\u2660-\u27bf\U0001f300-\U0001faff]",  # smileys, but not figurines
    rf"(?:{ASSESSMENT}| ch)$",
    r"[ +#!?†‡]|[.,;。]+$",
)
_NOISE = re.compile("|".join(_NOISES), re.IGNORECASE)
_VICTIM_NAME = re.compile(f"(?<=[x*]){_NAMED}.")
_ORIGIN_IN_BRACKETS = re.compile(r"^\(([a-z]?[0-9]{0,2})\)(?=.)")
_SQUARE = r"([-x*,:]{0,2})([a-wyz])([0-9]{1,2})"
_SQUARES = re.compile(_SQUARE)
_MOVE = re.compile(rf"([a-wyz])??([0-9]{{1,2}})??((?:{_SQUARE})+)(?P<tail>[=/(),a-zø{_NAMED}]*)")
_TURN = re.compile(r"([a-wyz])?([0-9]{1,2})?\(([a-z]{1,2})\)")
_TWO_FILES = re.compile(r"(?![Hh]i$)([A-Na-n])[x:]?([a-n])(?:[=/(]([A-Za-z()]{1,5})|([A-Z]))?")
_NOVELTY = re.compile(r"(.*(?:[0-9)ø]|-O|[0-9]=?[A-Z]))T?N")
_WINGS = {
    "kingside": SHORT_CASTLING,
    "short": SHORT_CASTLING,
    "queenside": LONG_CASTLING,
    "long": LONG_CASTLING,
}
_CASTLE_WORDS = ("castle", "castles", "castling")
_CASTLINGS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("oo", "00"), (SHORT_CASTLING,)),
    **dict.fromkeys(("ooo", "000"), (LONG_CASTLING,)),
    **dict.fromkeys(_CASTLE_WORDS, (SHORT_CASTLING, LONG_CASTLING)),
    **{
        phrase: (san,)
        for wing, san in _WINGS.items()
        for word in _CASTLE_WORDS
        for phrase in (word + wing, wing + word)
    },
}
_TAIL_PUNCTUATION = str.maketrans("", "", f"=/(),{_NAMED}")


class TypedMove(NamedTuple):
    """One reading of a typed move. Its squares may be off the board."""

    letter: str | None
    """The piece's letter. None stands for whatever piece is on the origin."""
    file: int | None = None
    rank: int | None = None
    """`file` and `rank` are the origin's, as far as they were typed."""
    squares: tuple[Square, ...] = ()
    """The other squares named, in order; none for a turn on the spot."""
    marks: tuple[str, ...] = ()
    """Before each square: `x`, `*`, or nothing."""
    tail: str = ""
    """The letters after the last square, in lower case: a promotion, a facing, tokens."""
    exact_case: bool = True
    lettered: bool = True
    """False if no letter was typed, so that `P` is assumed."""
    castling: str = ""
    loose: bool = False
    """Whether this reading is used only when no other fits."""
    any_rank: bool = False
    """Whether only a file was typed for the square, as in `exd`. There is then a reading for each rank."""


def plain_move(text: str) -> str:
    """A move without its number, spaces, check signs, decoration and comments on its worth."""
    if len(text) <= MAX_MOVE and _BARE.fullmatch(text):
        return text
    text = latin(tidy(text, MAX_MOVE, "a move"))
    if wrapped := _WRAPPED.fullmatch(text):
        text = wrapped[2] or wrapped[3] or wrapped[4]
    text = _ARROW.sub("-", text)
    if " " in text:
        text = _WORD.sub(lambda word: _WORDS[word[0].lower()], text)
    return _NOISE.sub("", text)


def parse(text: str, variant: Variant) -> list[TypedMove]:
    """Every reading of a `plain_move`. If none is legal, a refusal prefers to explain an earlier one."""
    if text.lower() in NULL_MOVES:
        raise Illegal("That is a null move, a pass, and the rules allow none. Give a real move in its place.")
    readings = _plain_readings(text, variant) or _captures_by_file(text, variant)
    # The sign for a novelty is also a Knight's letter and a facing.
    if text.endswith("N") and (novelty := _NOVELTY.fullmatch(text)):
        readings[:0] = [each._replace(loose=True) for each in _plain_readings(novelty[1], variant)]
    return [*_king_onto_corner(readings, variant), *readings]


def _plain_readings(text: str, variant: Variant) -> list[TypedMove]:
    castlings = _CASTLINGS.get(text.lower().replace("-", ""))
    if castlings and variant.castling_rights:
        return [TypedMove("K", castling=castling) for castling in castlings]
    readings = _readings(text, variant)
    pattern, letters = _names(variant)
    named = pattern.sub(lambda name: _NAMED + letters[squeeze(name[0])], text)
    if not named.isascii():
        named = _VICTIM_NAME.sub("", named.translate(_FIGURINES))
    if named != text:
        # "Fad3" is a Half-Duck's move before it is the name "FAD".
        exact = not any(reading.exact_case for reading in readings)
        readings += [reading._replace(exact_case=exact) for reading in _readings(named, variant)]
    return readings


def _captures_by_file(text: str, variant: Variant) -> list[TypedMove]:
    """The readings of a Pawn's capture that names only files: `ed` or `exd`."""
    match = _TWO_FILES.fullmatch(text)
    if match is None or match[1] in variant.kinds:
        return []
    origin, target = FILE_NAMES.index(match[1].lower()), FILE_NAMES.index(match[2])
    if abs(origin - target) != 1 or max(origin, target) >= variant.files:
        return []
    tail = (match[3] or match[4] or "").lower().translate(_TAIL_PUNCTUATION)
    return [
        TypedMove("P", origin, None, (Square(target, rank),), ("x",), tail, lettered=False, any_rank=True)
        for rank in range(variant.ranks)
    ]


def _king_onto_corner(readings: list[TypedMove], variant: Variant) -> Iterator[TypedMove]:
    """The readings as castling of a move such as `e1h1`, from the King's square to the corner."""
    for typed in readings:
        if typed.rank not in (0, variant.ranks - 1) or typed.letter not in (None, "K") or typed.tail:
            continue
        for right in variant.castling_rights:
            castling = variant.castling(right, "")
            if (typed.file, typed.rank) == castling.king and typed.squares == (castling.corner,):
                yield TypedMove("K", *castling.king, castling=castling.san)


def last_square(text: str) -> tuple[Square, ...]:
    """The last square that a text names, if any, however little else of it can be read."""
    return _stops(text.lower())[1][-1:]


@cache
def _names(variant: Variant) -> tuple[re.Pattern[str], dict[str, str]]:
    letters = {squeeze(name): k.letter for k in variant.kinds.values() for name in (k.name, *k.aliases)}
    names = sorted(letters, key=len, reverse=True)
    return re.compile("|".join("-?".join(name) for name in names), re.IGNORECASE | re.ASCII), letters


def _readings(text: str, variant: Variant) -> list[TypedMove]:
    named = text.startswith(_NAMED)
    text = text.removeprefix(_NAMED)
    letter = text[:1].upper()
    readings = []
    if letter in variant.kinds:
        readings += _after_letter(letter, text[1:], text[0] == letter)
    if not named and not (readings and letter.lower() not in FILE_NAMES[: variant.files]):
        readings += [each for each in _after_letter(None, text, True) if not _stays_on_file(each, variant)]
    return readings


def _stays_on_file(typed: TypedMove, variant: Variant) -> bool:
    """Whether it is a Pawn's move that names its own file, as `Bb4` or `cc3` would be. Nobody means that."""
    if variant.stepped and typed.exact_case and "x" in typed.marks:
        return False  # Two captures can bring a Pawn back to its file.
    return typed.rank is None and bool(typed.squares) and typed.squares[-1].file == typed.file


def _after_letter(letter: str | None, text: str, exact: bool) -> list[TypedMove]:
    if letter and text.startswith("("):
        text = _ORIGIN_IN_BRACKETS.sub(r"\1", text.lower())
    match = _MOVE.fullmatch(text.lower())
    if match is None:
        turn = _TURN.fullmatch(text.lower()) if letter else None
        return [TypedMove(letter, *_origin(turn), tail=turn[3], exact_case=exact)] if turn else []
    body = text[: match.end(3)]
    exact = exact and body == body.lower()
    file, rank = _origin(match)
    marks, squares = _stops(match[3])
    tail = match["tail"] and match["tail"].translate(_TAIL_PUNCTUATION)
    readings = []
    if len(squares) > 1 and file is None and rank is None and not marks[0]:
        readings.append(TypedMove(letter, *squares[0], squares[1:], marks[1:], tail, exact))
    if letter or (len(squares) == 1 and rank is None):
        readings.append(TypedMove(letter or "P", file, rank, squares, marks, tail, exact, bool(letter)))
    return readings


@lru_cache(maxsize=512)
def _stops(text: str) -> tuple[tuple[str, ...], tuple[Square, ...]]:
    """The marks and the squares in a move's text. Cached, because the same few texts recur."""
    stops = _SQUARES.findall(text)
    marks = tuple("*" if "*" in mark else "x" if mark.strip("-") else "" for mark, _, _ in stops)
    return marks, tuple(Square(ord(file) - ord("a"), int(rank) - 1) for _, file, rank in stops)


def _origin(match: re.Match[str]) -> tuple[int | None, int | None]:
    return ord(match[1]) - ord("a") if match[1] else None, int(match[2]) - 1 if match[2] else None
