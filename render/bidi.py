"""Bidirectional text: orders right-to-left words within a left-to-right line, enough for names and titles."""

import re
from collections.abc import Iterator

_LETTER = (
    "[\u0590-\u065f\u066a-\u06ef\u06fa-\u07bf\u07ca-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
    "\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
_NEUTRAL = r"[\W\d_]"
_NUMBER = r"\d+(?:[.,:/]\d+)*"
_BRACKETED = rf"[(\[](?:(?={_LETTER}|{_NEUTRAL})[^()\[\]])*[)\]]"
_STRETCH = re.compile(rf"({_LETTER}(?:{_NEUTRAL}*?(?:{_BRACKETED}|{_LETTER}))*(?: ?{_NUMBER})?)")
_PIECE = re.compile(rf"({_LETTER}(?:{_LETTER}|[\u200c\u200d])*)|({_NUMBER}|.)")
_MIRRORED = str.maketrans("()[]{}<>", ")(][}{><")


def pieces(text: str) -> Iterator[tuple[str, bool]]:
    """The line's pieces from left to right, each in reading order, and whether it runs right to left."""
    for index, stretch in enumerate(_STRETCH.split(text)):
        if index % 2 == 0:
            yield stretch, False
            continue
        for word, other in reversed(_PIECE.findall(stretch)):
            yield word or other.translate(_MIRRORED), bool(word)
