"""Setting a game up: the questions that it asks before the first move, and the answers so far."""

from __future__ import annotations

import random
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from rules.diagram import Diagram
from rules.errors import Illegal
from rules.lazy import lazy
from rules.position import Position
from rules.text import squeeze, tidy
from rules.values import Color, Piece

if TYPE_CHECKING:
    from rules.variant import Variant

DEFAULT = "default"
MAX_ANSWER = 100


@dataclass(frozen=True, slots=True)
class SetupOption:
    answer: str
    label: str
    detail: str = ""
    preview: tuple[Piece, ...] = ()
    """Pieces to draw beside it."""


@dataclass(frozen=True, slots=True)
class SetupQuestion:
    color: Color
    prompt: str
    choices: tuple[SetupOption, ...]
    """At most 24 answers to offer. Others may be accepted too."""
    example: str


class SetupStage(NamedTuple):
    """How far a set-up has come."""

    fen: str
    question: SetupQuestion | None = None
    said: str = ""
    """The last answer, in words."""
    chosen_fen: str | None = None
    """`fen` without its placeholders for choices still to come; None if it has none."""


@dataclass(frozen=True)
class Setup:
    """A set-up in progress. Its options, answers and strictness are all that is needed to restore it."""

    variant: Variant
    options: Mapping[str, str]
    answers: tuple[str, ...] = ()
    strict: bool = False
    """Whether tournament rules apply."""

    @lazy
    def _stage(self) -> SetupStage:
        dialogue = self.variant.dialogue
        return dialogue.stage(self) if dialogue else SetupStage(self.variant.start_fen)

    @property
    def question(self) -> SetupQuestion | None:
        return self._stage.question

    @property
    def said(self) -> str:
        return self._stage.said

    @property
    def chosen_fen(self) -> str:
        """The FEN to store if the game ends before the set-up is complete."""
        return self._stage.chosen_fen or self._stage.fen

    @lazy
    def diagram(self) -> Diagram:
        return self.variant.diagram(self._stage.fen)

    @lazy
    def position(self) -> Position | None:
        return None if self.question else self.variant.position(self._stage.fen)

    def answer(self, text: str) -> Setup:
        """The set-up after this answer to its question. `default` always works."""
        dialogue = self._open_dialogue()
        text = tidy(text, MAX_ANSWER, "a set-up choice").rstrip(".!")
        choices = self.question.choices if self.question else ()
        text = next((choice.answer for choice in choices if squeeze(choice.label) == squeeze(text)), text)
        answer = dialogue.default(self) if text.lower() == DEFAULT else dialogue.read(self, text)
        return replace(self, answers=(*self.answers, answer))

    def random_answer(self, rng: random.Random) -> str:
        return rng.choice(self._open_dialogue().answers(self))

    def _open_dialogue(self) -> Dialogue:
        if self.question is None or self.variant.dialogue is None:
            raise Illegal("The set-up is complete, so there is nothing left to choose.")
        return self.variant.dialogue


class Dialogue(ABC):
    """One game's set-up questions. It keeps no state; `Setup.answers` holds its canonical answers."""

    @abstractmethod
    def stage(self, setup: Setup) -> SetupStage: ...

    @abstractmethod
    def read(self, setup: Setup, text: str) -> str:
        """The canonical form of a tidied answer to the open question, or a refusal."""

    @abstractmethod
    def default(self, setup: Setup) -> str: ...

    @abstractmethod
    def answers(self, setup: Setup) -> Sequence[str]:
        """Every canonical answer to the open question."""
