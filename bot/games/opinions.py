"""Asking the computer what it thinks of a position."""

from enum import Enum

from bot.tasks import off_loop
from club.training.opinion import FORCED_MATE, Opinion, final_opinion, scale_of
from engine.pool import Pool, Priority
from engine.scores import Variation, moves_to_mate
from rules import Position, Variant

MOST_SECONDS = 3.0
"""For one line. Only a very busy machine gets there before the nodes are spent."""


class Care(Enum):
    """The nodes for a line: on an 8×8 board, and in a stepped game."""

    GLANCE = 30_000, 8_000
    REVIEW = 180_000, 70_000
    ANALYSIS = 500_000, 150_000

    def nodes(self, position: Position) -> int:
        """A larger board gets fewer, so that the search takes about as long."""
        variant, (on_64_squares, stepped) = position.variant, self.value
        return stepped if variant.stepped else on_64_squares * 64 // (variant.files * variant.ranks)


def opinion_of(variant: Variant, line: Variation) -> Opinion:
    if (mate := moves_to_mate(line.score)) is None:
        return Opinion(line.score, line.moves, scale=scale_of(variant))
    return Opinion(FORCED_MATE if mate > 0 else -FORCED_MATE, line.moves, abs(mate))


async def best_lines(
    engine: Pool, position: Position, care: Care, priority: Priority, lines: int
) -> list[Opinion]:
    """Of a position in which there is a move."""
    thought = await engine.analyse(
        position.variant.id, position.fen, care.nodes(position), MOST_SECONDS, lines, priority
    )
    return [opinion_of(position.variant, line) for line in thought.lines]


async def opinion(engine: Pool, position: Position, care: Care, priority: Priority) -> Opinion:
    """Of any position."""
    return (
        await off_loop(final_opinion, position) or (await best_lines(engine, position, care, priority, 1))[0]
    )
