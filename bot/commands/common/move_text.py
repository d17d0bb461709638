"""Reads what was plainly meant by a move that comes with other words, or without its piece's letter."""

import re
from contextlib import suppress
from typing import NamedTuple

from rules import Move, Position, RulesError
from rules.text import looks_like_a_move

_WITH_DRAW = re.compile(
    r"(?:[\s,;]+(?:and\s+)?(?:I\s+)?(?:offer(?:ing)?\s+(?:a\s+)?)?draw(?:\s+offer)?|\s*\(=\))[\s.!?]*$",
    re.IGNORECASE,
)
_DOUBT = re.compile(
    r"\?|\b(?:not|no|if|or|but|maybe|unless|wait|was|is|would|instead)\b|n['’]t\b", re.IGNORECASE
)
_ENDS_TURN = ("done", "end", "turn", "undo", "back")


class MeantMove(NamedTuple):
    move: Move
    question: str | None = None
    """Why the player should confirm it first."""


def split_draw(text: str) -> tuple[str, bool]:
    """The text without an offer of a draw at its end, and whether it had one."""
    rest, offers = _WITH_DRAW.subn("", text)
    return rest, bool(offers)


def without_remark(text: str) -> str:
    """Steps without the words that follow the last of them, unless those express a doubt."""
    words = text.split()
    meant = [
        place
        for place, word in enumerate(words)
        if looks_like_a_move(word) or word.strip(",.!").lower() in _ENDS_TURN
    ]
    length = max(meant, default=len(words)) + 1
    return text if _DOUBT.search(" ".join(words[length:])) else " ".join(words[:length]).rstrip(",;")


def read_leniently(position: Position, text: str, *, explicit: bool) -> MeantMove:
    """Unless the player was `explicit` that this is their move, words after it make it a question."""
    try:
        return MeantMove(*position.read(text))
    except RulesError:
        if meant := _before_a_remark(position, text, explicit) or _without_its_letter(position, text):
            return meant
        raise


def _before_a_remark(position: Position, text: str, explicit: bool) -> MeantMove | None:
    words = text.split()
    for length in range(len(words) - 1, 0, -1):
        if looks_like_a_move(remark := " ".join(words[length:])):
            return None
        with suppress(RulesError):
            move, question = position.read(" ".join(words[:length]).rstrip(",;"))
            # The rest may be a misspelt facing, promotion or conker.
            alike = sum(
                (each.origin, each.target) == (move.origin, move.target) for each in position.legal_moves()
            )
            sure = explicit and alike == 1 and not _DOUBT.search(remark)
            return MeantMove(
                move, question or (None if sure else "I did not understand the words after the move.")
            )
    return None


def _without_its_letter(position: Position, text: str) -> MeantMove | None:
    """A bare square to which only a piece that is like a Pawn, but has a letter, can go."""
    variant = position.variant
    for letter in variant.pawn_letters if re.fullmatch(r"[a-z][0-9]{1,2}", text.lower()) else ():
        with suppress(RulesError):
            move = position.read(letter + text.lower()).move
            return MeantMove(
                move, f"No Pawn can go to {text.lower()}, but your {variant.kinds[letter].name} can."
            )
    return None
