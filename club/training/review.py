"""A game's review: each move judged by the winning chances that it gave away."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from math import exp
from statistics import fmean

from club.training.opinion import Opinion, final_opinion, loss_between
from club.training.reasons import Reason, fault
from rules import Color, Ending, Move, Position, Refusal, Result, Variant, find_variant

MOST_PLIES = 600
MOST_TURNING_POINTS = 3
ACCURACY_SCALE = 22
"""A side that gives away this many points of chances at each move has an accuracy of 100 / e."""


class Judgement(StrEnum):
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"

    @property
    def least_loss(self) -> int:
        return (5, 10, 20)[list(Judgement).index(self)]

    @property
    def mark(self) -> str:
        return ("?!", "?", "??")[list(Judgement).index(self)]


@dataclass(frozen=True, slots=True)
class JudgedMove:
    color: Color
    number: int
    san: str
    loss: float
    best_san: str
    """Empty if it was the best move."""
    judgement: Judgement | None = None
    reason: Reason | None = None

    @property
    def written(self) -> str:
        """Such as `14… Qd7??`."""
        dots, mark = "." if self.color is Color.WHITE else "…", self.judgement.mark if self.judgement else ""
        return f"{self.number}{dots} {self.san}{mark}"


@dataclass(frozen=True, slots=True)
class Review:
    """Positions count from 0, the start. Ply n is the move that leads to position n."""

    variant_id: str
    fens: tuple[str, ...]
    moves: tuple[str, ...]
    searched: int
    """How many positions need the computer: all, unless there is no move in the last."""
    result: Result = Result.NONE
    ending: Ending | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    """Those of a record that was given. A game that was played here has none, and so no names."""
    opinions: tuple[Opinion, ...] = ()
    judged: tuple[JudgedMove, ...] = ()
    """Empty until it is finished."""

    @property
    def variant(self) -> Variant:
        return find_variant(self.variant_id)

    def position(self, number: int) -> Position:
        return self.variant.position(self.fens[number])

    def turn(self, number: int) -> Color:
        """Of a finished review: whose move it is in a position."""
        return self.judged[0].color.other if number % 2 else self.judged[0].color

    def for_white(self, number: int) -> Opinion:
        return self.opinions[number].for_white(self.turn(number))

    def accuracy(self, color: Color) -> float:
        """From 0 to 100."""
        return 100 * exp(
            -fmean([each.loss for each in self.judged if each.color is color] or [0]) / ACCURACY_SCALE
        )

    def tally(self, color: Color) -> Counter[Judgement]:
        return Counter(each.judgement for each in self.judged if each.color is color and each.judgement)

    def mistakes(self, color: Color | None = None) -> list[int]:
        """The plies of one side, or of both, that are mistakes or blunders."""
        return [
            ply
            for ply, each in enumerate(self.judged, 1)
            if each.loss >= Judgement.MISTAKE.least_loss and color in (None, each.color)
        ]

    def turning_points(self) -> list[int]:
        """The worst mistakes, in the order of the game."""
        return sorted(
            sorted(self.mistakes(), key=lambda ply: -self.judged[ply - 1].loss)[:MOST_TURNING_POINTS]
        )


def begin_review(
    start: Position, moves: Sequence[Move], result: Result, ending: Ending | None, tags: Mapping[str, str]
) -> Review:
    if not moves:
        raise Refusal("That game has no moves to review. Choose another.")
    if len(moves) > MOST_PLIES:
        raise Refusal(
            f"I review games of up to {MOST_PLIES // 2} moves. Give only the beginning of that one."
        )
    fens = (start.fen, *(move.after.fen for move in moves))
    searched = len(moves) + moves[-1].after.can_move()
    return Review(
        start.variant.id,
        fens,
        tuple(move.coordinates for move in moves),
        searched,
        result,
        ending,
        dict(tags),
    )


def finish_review(review: Review) -> Review:
    """Judge the moves, once the `searched` positions have their opinions. Slow."""
    position, opinions, judged = review.position(0), [*review.opinions, Opinion(0)][: len(review.fens)], []
    stood = Counter([position.key])
    for ply, coordinates in enumerate(review.moves, 1):
        move = position.move(coordinates)
        stood[move.after.key] += 1
        # A draw that could have been claimed counts only where the game ended in it.
        if ply == len(review.moves) and (review.result.winner is None or not move.after.can_move()):
            opinions[ply] = final_opinion(move.after, stood[move.after.key]) or opinions[ply]
        judged.append(_judge(position, move, opinions[ply - 1], opinions[ply]))
        position = move.after
    return replace(review, opinions=tuple(opinions), judged=tuple(judged))


def _judge(position: Position, move: Move, before: Opinion, after: Opinion) -> JudgedMove:
    best = position.move(before.line[0])
    if best.after == move.after or (after.is_mated and not after.mate_in):
        return JudgedMove(position.turn, position.move_number, move.san, 0, "")
    loss = loss_between(before, after)
    judgement = next((each for each in reversed(Judgement) if loss >= each.least_loss), None)
    reason = fault(position, move, before, after) if judgement else None
    return JudgedMove(position.turn, position.move_number, move.san, loss, best.san, judgement, reason)
