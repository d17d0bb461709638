"""A game's course of lessons, and the judging of an answer. The courses are the files in `courses/`."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from club.training.deeds import the, threatened
from rules import VARIANTS, Move, Position, Square, Variant, find_variant
from rules.diagram_input import read_diagram
from rules.text import listing

COURSES = Path(__file__).with_name("courses")


@dataclass(frozen=True, slots=True)
class Lesson:
    """A move for White to find. Every legal move that meets all the goals is right."""

    name: str
    """Progress is stored under it, so it never changes."""
    task: str
    pieces: str
    answer: str
    """One right move."""
    moral: str
    """What to remember, for after the answer."""
    state: str = "w - - 0 1"
    """The FEN's fields after the board."""
    take: tuple[str, ...] = ()
    """The goals: squares whose pieces must be removed."""
    reach: str = ""
    """A piece's letter, and the square on which such a piece must end."""
    aim: tuple[str, ...] = ()
    """Squares that a piece which moved must then attack."""
    keep: str = ""
    """The name of a token that must be left."""
    check: bool = False
    mate: bool = False
    variant_id: str = ""

    @property
    def id(self) -> str:
        return f"{self.variant_id}-{self.name}"

    @property
    def variant(self) -> Variant:
        return find_variant(self.variant_id)

    @property
    def position(self) -> Position:
        board = read_diagram(self.pieces, self.variant).fen.split()[0]
        return self.variant.position(f"{board} {self.state}")

    @property
    def marked(self) -> tuple[Square, ...]:
        """The squares that the task names."""
        return tuple(map(self.variant.square, filter(None, (*self.take, *self.aim, self.reach[1:]))))


class Shortfall(NamedTuple):
    """Why a legal move is no answer."""

    words: str
    squares: tuple[Square, ...] = ()
    escape: Move | None = None


@cache
def course(variant: Variant) -> tuple[Lesson, ...]:
    """Empty for a game that has none."""
    file = COURSES / f"{variant.id}.toml"
    read = msgspec.toml.decode(file.read_bytes(), type=dict[str, list[Lesson]]) if file.exists() else {}
    return tuple(replace(lesson, variant_id=variant.id) for lesson in read.get("lesson", ()))


def find_lesson(lesson_id: str) -> Lesson | None:
    return next((each for variant in VARIANTS for each in course(variant) if each.id == lesson_id), None)


def flaw_in(lesson: Lesson, move: Move) -> Shortfall | None:
    """None if the move is right. It can be slow."""
    variant, before, after = lesson.variant, lesson.position.diagram, move.after.diagram
    removed = {square: piece for action in move.actions for square, piece in action.removed}
    if own := tuple(square for square, piece in removed.items() if piece.color is before.turn):
        return Shortfall(f"It removes your own {listing(map(before.name_on, own))}.", own)
    if left := tuple(square for square in map(variant.square, lesson.take) if square not in removed):
        return Shortfall(f"It leaves {listing(f'the {before.name_on(square)}' for square in left)}.", left)
    if lesson.reach:
        letter, square = lesson.reach[0], variant.square(lesson.reach[1:])
        if after.pieces.get(square, ())[:2] != (letter, before.turn):
            return Shortfall(f"It puts no {variant.kinds[letter].name} of yours on {square.name}.", (square,))
    if missed := tuple(
        square for square in map(variant.square, lesson.aim) if square not in threatened(move)
    ):
        return Shortfall(
            f"It does not attack {the(variant, (before.pieces[each] for each in missed))}.", missed
        )
    if any((each.color, each.name, each.held) == (before.turn, lesson.keep, False) for each in after.tokens):
        return Shortfall(f"It spends the {lesson.keep} {variant.token_name}.")
    if (lesson.check or lesson.mate) and not move.after.in_check:
        return Shortfall("It gives no check.")
    if lesson.mate and move.after.can_move():
        escape = move.after.legal_moves()[0]
        return Shortfall(f"It is check, but Black gets out with {escape.san}.", escape=escape)
    return None
