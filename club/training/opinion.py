"""The computer's opinion of a position, and the winning chances that it stands for."""

from dataclasses import dataclass, replace
from functools import cache
from math import pow, tanh

from club.training.deeds import worth
from rules import Color, Move, Position, Variant

FORCED_MATE = 100_000
CHESS_SCALE, CHESS_MATERIAL = 165, 39
"""In chess, a side that leads by this many hundredths of a Pawn scores e points to the other's one.

It is fitted to Stockfish's verdicts in the first 20 games of `benchmarks.review`.
"""
GROWTH = 0.8
"""With more material a lead counts for less, by this power of it. That fits the results of self-play."""
LONGEST_LINE = 8


@dataclass(frozen=True, slots=True)
class Opinion:
    """For the side to move."""

    score: int
    """In hundredths of a Pawn, or plus or minus `FORCED_MATE`."""
    line: tuple[str, ...] = ()
    """The best moves of both sides, in coordinates."""
    mate_in: int = 0
    """With a forced mate, the moves that the winner still needs."""
    scale: int = CHESS_SCALE
    """See `scale_of`."""

    @property
    def chances(self) -> float:
        """The points expected from a hundred games."""
        return 50 + 50 * tanh(self.score / (2 * self.scale))

    @property
    def mates(self) -> bool:
        return self.score == FORCED_MATE

    @property
    def is_mated(self) -> bool:
        return self.score == -FORCED_MATE

    def for_white(self, turn: Color) -> "Opinion":
        return self if turn is Color.WHITE else replace(self, score=-self.score)

    def words(self, turn: Color) -> str:
        """Such as “White is better (+0.9)”. The figure is for White, in Pawns."""
        leader = (turn if self.score > 0 else turn.other).label
        if abs(self.score) == FORCED_MATE:
            return f"{leader} mates in {self.mate_in}" if self.mate_in else f"{leader} has mated"
        lead = abs(self.chances - 50)
        standing = "is winning" if lead > 25 else "is better" if lead > 9 else "is a little better"
        figure = f"{self.for_white(turn).score / 100:+z.1f}".replace("-", "−")
        return f"{f'{leader} {standing}' if lead > 4 else 'about level'} ({figure})"

    def moves(self, position: Position, most: int = LONGEST_LINE) -> list[Move]:
        """The beginning of the line, played from the position."""
        return position.line(self.line[:most])


@cache
def scale_of(variant: Variant) -> int:
    """What `CHESS_SCALE` is in that game."""
    start = variant.position().diagram.pieces.values()
    material = worth(variant, (piece for piece in start if piece.color is Color.WHITE))
    return round(CHESS_SCALE * pow(material / CHESS_MATERIAL, GROWTH))


def final_opinion(position: Position, repetitions: int = 1) -> Opinion | None:
    """Of a position in which the game is over, or a draw can be claimed."""
    outcome = position.outcome(repetitions) or position.claim(repetitions)
    return Opinion(-FORCED_MATE if outcome.result.winner else 0) if outcome else None


def loss_between(before: Opinion, after: Opinion) -> float:
    """The winning chances that a move gave away, given the opinions of the positions before and after it."""
    return max(before.chances - (100 - after.chances), 0)
