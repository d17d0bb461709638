"""The types in which a game's teaching text is written."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from rules import FILE_NAMES

CASTLING, EN_PASSANT, PROMOTION, CHECK = "Castling", "En passant", "Promotion", "Check"
_SQUARE = re.compile(r"([a-h])([1-8])")


@dataclass(frozen=True)
class Topic:
    """One piece, or one rule, and a position that shows it."""

    subject: str
    """A piece's letter, or a rule's title."""
    text: str
    pieces: str
    """A piece list. Its first piece is the one whose moves are marked."""
    examples: Mapping[str, str]
    """Moves that White could type in that position, and what each does."""
    state: str = "- -"
    """The castling and en passant fields of its FEN."""
    aliases: tuple[str, ...] = ()

    def plus(self, text: str, examples: Mapping[str, str] | None = None, friend: str = "") -> Topic:
        """A copy with more text and examples, and with `friend` as one more White piece."""
        return replace(
            self,
            text=f"{self.text} {text}",
            pieces=self.pieces.replace(";", f", {friend};", 1) if friend else self.pieces,
            examples={**self.examples, **(examples or {})},
        )

    def shifted(self, by: int) -> Topic:
        """The topic moved up and to the right, towards the middle of a larger board."""

        def shift(text: str) -> str:
            return _SQUARE.sub(lambda s: f"{FILE_NAMES[FILE_NAMES.index(s[1]) + by]}{int(s[2]) + by}", text)

        examples = {shift(move): shift(effect) for move, effect in self.examples.items()}
        return replace(self, pieces=shift(self.pieces), examples=examples)


@dataclass(frozen=True)
class Ruling:
    """Oddboard's decision on a case that the game's author left open."""

    text: str
    touches: tuple[str, ...] = ()
    """The subjects of the topics on whose pages it is also shown."""


@dataclass(frozen=True)
class Course:
    """All that is taught about one game."""

    summary: str
    credit: str
    advice: tuple[str, ...]
    topics: tuple[Topic, ...]
    rulings: tuple[Ruling, ...]
