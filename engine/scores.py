"""The scale on which the computer judges: hundredths of a Pawn, as the side to move sees it."""

from typing import NamedTuple

PAWN = 100
DRAW = 0
MATE = 30_000
"""A mate that is n plies away scores MATE - n. In Combination Chess a ply is a whole turn."""
MATING = MATE - 1_000
"""Every score beyond this is a mate."""
INFINITE = MATE + 1


class Variation(NamedTuple):
    """Both sides' moves in coordinates, and how the side that begins stands after them."""

    moves: tuple[str, ...]
    score: int


class Thought(NamedTuple):
    """What a search found."""

    lines: tuple[Variation, ...]
    """The best first."""
    depth: int
    """In plies: how deep it searched every move that it did not prune."""
    nodes: int

    @property
    def move(self) -> str:
        return self.lines[0].moves[0]

    @property
    def score(self) -> int:
        return self.lines[0].score


def moves_to_mate(score: int) -> int | None:
    """In how many moves the side to move mates, negative if it is mated, or None if the score is no mate."""
    if abs(score) < MATING:
        return None
    return (MATE - score + 1) // 2 if score > 0 else -((MATE + score) // 2)
