"""Why a move is good or bad, in words, from the computer's lines. All of it can be slow."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from club.training.deeds import arrivals, attackers_of, captured, deed, new_targets, promotions, the, worth
from club.training.opinion import Opinion
from rules import Color, Move, Piece, Position, Variant

WORTH_TELLING = 0.9
"""In Pawns: the least that counts as winning material."""


class Harm(StrEnum):
    MATE = "mate"
    MATERIAL = "material"
    MISSED = "missed"
    POSITION = "position"


@dataclass(frozen=True, slots=True)
class Reason:
    """Words around one move, to follow the move that they explain: “allows `Qxh7`, which takes the Rook”."""

    harm: Harm
    lead: str
    san: str = ""
    rest: str = ""

    def __str__(self) -> str:
        return f"{self.lead}{self.san}{self.rest}"


class Winnings(NamedTuple):
    """What one side gains and gives in a line, once like pieces have cancelled out."""

    won: tuple[Piece, ...] = ()
    given: tuple[Piece, ...] = ()
    net: float = 0

    def words(self, variant: Variant) -> str:
        if worth(variant, self.won) - worth(variant, self.given) < WORTH_TELLING:
            return "leads to a promotion"
        return f"wins {the(variant, self.won)}" + (f" for {the(variant, self.given)}" if self.given else "")


def winnings(position: Position, line: Sequence[Move], color: Color) -> Winnings:
    """The first gain in the line that is still there at its end, counted only where the captures pause."""
    variant, pauses, before = position.variant, list[Winnings](), position
    balance = Counter[str]()
    made = 0.0
    for number, move in enumerate(line, 1):
        balance.update(piece.letter for piece in captured(move, color.other))
        balance.subtract(piece.letter for piece in captured(move, color))
        made += sum(
            (worth(variant, [new]) - 1) * (1 if new.color is color else -1)
            for new in promotions(before, move)
        )
        before = move.after
        if not (line[number].removed or before.in_check) if number < len(line) else _is_settled(move):
            won = tuple(Piece(letter, color.other) for letter in (+balance).elements())
            given = tuple(Piece(letter, color) for letter in (-balance).elements())
            pauses.append(Winnings(won, given, worth(variant, won) - worth(variant, given) + made))
    if not pauses or pauses[-1].net < WORTH_TELLING:
        return Winnings(net=pauses[-1].net if pauses else 0)
    return next(each for each in pauses if each.net >= max(pauses[-1].net / 2, WORTH_TELLING))


def purpose(position: Position, opinion: Opinion) -> str:
    """What the first move of the line is for, to follow “which” or “it”."""
    line = opinion.moves(position)
    done = deed(position, line[0])
    if opinion.mates and opinion.mate_in > 1:
        return f"{done}, and forces mate in {opinion.mate_in}"
    return done if opinion.mates else done + _gain(position, line[0], winnings(position, line, position.turn))


def refutation(before: Position, played: Move, best: Opinion, reply: Opinion) -> Reason | None:
    """The mate or the material that a move allows and the best would not. It never names the best."""
    answer = reply.moves(played.after)
    if not answer or best.is_mated:
        return None
    if reply.mates:
        return Reason(Harm.MATE, "allows ", answer[0].san, f", which {purpose(played.after, reply)}")
    enemy = before.turn.other
    lost = winnings(before, [played, *answer], enemy)
    if lost.net < max(winnings(before, best.moves(before), enemy).net, 0) + WORTH_TELLING:
        return None
    rest = f", which {deed(played.after, answer[0])}{_gain(played.after, answer[0], lost)}"
    return Reason(Harm.MATERIAL, "allows ", answer[0].san, rest)


def fault(before: Position, played: Move, best: Opinion, reply: Opinion) -> Reason:
    """Why a move is worse than the best. `reply` is the opinion of the position after it."""
    better, answer = best.moves(before), reply.moves(played.after, 1)
    if not answer:
        return Reason(Harm.MISSED, "lets the game be drawn" if played.after.can_move() else "is stalemate")
    allowed = refutation(before, played, best, reply)
    if allowed and (allowed.harm is Harm.MATE or not best.mates):
        return allowed
    kept = winnings(before, [played, *reply.moves(played.after)], before.turn).net
    if best.mates or winnings(before, better, before.turn).net >= max(kept, 0) + WORTH_TELLING:
        return Reason(Harm.MISSED, "misses ", better[0].san, f", which {purpose(before, best)}")
    return Reason(Harm.POSITION, "allows ", answer[0].san, f", which {deed(played.after, answer[0])}")


def _is_settled(move: Move) -> bool:
    """Whether a line that ends with this move leaves no recapture out."""
    return not (move.removed and any(attackers_of(move.after.diagram, at) for at in arrivals(move)))


def _gain(before: Position, first: Move, gained: Winnings) -> str:
    """What a line wins, unless that is just what its first move takes or makes."""
    variant, taken = before.variant, captured(first, before.turn.other)
    if gained.net < WORTH_TELLING:
        return ""
    if worth(variant, gained.won) - worth(variant, gained.given) < WORTH_TELLING:
        return "" if promotions(before, first) else ", and leads to a promotion"
    price = f" for {the(variant, gained.given)}" if gained.given else ""
    if sorted(each.letter for each in gained.won) == sorted(each.letter for each in taken):
        return f",{price}" if price and first.after.in_check else price
    if not taken and len(gained.won) == 1 and list(gained.won) == new_targets(before, first):
        return f" and wins it{price}"
    return f"{'; in all it' if taken else ', and'} wins {the(variant, gained.won)}{price}"
