"""The puzzles that ship, which are the files in `mined/`, and the choice of the next."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path
from random import Random

import msgspec

from club.game import LastMove
from club.training.deeds import is_mate
from rules import VARIANTS, Move, Position, Variant, find_variant

MINED = Path(__file__).with_name("mined")
NEAREST = 10
"""The next puzzle is drawn from this many, whose ratings are nearest to the solver's."""
DIFFICULTIES = {1000: "easy", 1400: "medium", 1800: "hard"}
"""By the rating below which each holds."""


class Goal(StrEnum):
    MATE = "mate"
    WIN = "win"


@dataclass(frozen=True, slots=True)
class Puzzle:
    id: str
    variant_id: str
    fen: str
    solution: tuple[str, ...]
    """Both sides' moves in coordinates. The solver has the first and the last."""
    goal: Goal
    themes: tuple[str, ...] = ()
    rating: int = 0
    last: LastMove | None = None
    """The mistake that led to it."""
    any_facing: bool = False
    """Whether the last move wins with each facing."""
    sequel: tuple[str, ...] = ()
    """Where the solution ends before the material is won: the best play from there until it is."""

    @property
    def variant(self) -> Variant:
        return find_variant(self.variant_id)

    @property
    def difficulty(self) -> str:
        return next((words for bound, words in DIFFICULTIES.items() if self.rating < bound), "very hard")

    def line(self, *, with_sequel: bool = False) -> tuple[Position, list[Move]]:
        start = self.variant.position(self.fen)
        return start, start.line(self.solution + self.sequel * with_sequel)

    def accepts(self, played: int, move: Move) -> bool:
        """Whether the move is right after that many of the solution. Any mate is."""
        wanted, last = self.line()[1][played], played == len(self.solution) - 1
        if move.after.key == wanted.after.key or is_mate(move):
            return True
        return last and self.any_facing and (move.origin, move.target) == (wanted.origin, wanted.target)


@cache
def shipped(variant: Variant) -> tuple[Puzzle, ...]:
    file = MINED / f"{variant.id}.jsonl"
    return tuple(msgspec.json.Decoder(Puzzle).decode_lines(file.read_bytes())) if file.exists() else ()


def find_puzzle(puzzle_id: str) -> Puzzle | None:
    return next((each for variant in VARIANTS for each in shipped(variant) if each.id == puzzle_id), None)


def themes_of(puzzles: Sequence[Puzzle]) -> list[str]:
    return sorted({theme for puzzle in puzzles for theme in puzzle.themes})


def next_puzzle(
    puzzles: Sequence[Puzzle], seen: Collection[str], rating: float, rng: Random
) -> Puzzle | None:
    """None once all have been seen."""
    fresh = sorted(
        (each for each in puzzles if each.id not in seen), key=lambda each: abs(each.rating - rating)
    )
    return rng.choice(fresh[:NEAREST]) if fresh else None
