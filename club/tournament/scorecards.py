"""Each player's results round by round: what tie-breaks, tables and reports are made from."""

from __future__ import annotations

from typing import NamedTuple

from club.tournament.values import Format, Pairing, Tournament
from rules.values import Color


class RoundResult(NamedTuple):
    """One player's result in one round. With no opponent it is a bye or, for no points, a missed round."""

    round: int
    points: float | None
    """None until the game is decided."""
    opponent: int | None = None
    color: Color | None = None
    played: bool = False
    replay: bool = False

    @staticmethod
    def of(pairing: Pairing, person: int) -> RoundResult:
        color, verdict = pairing.color(person), pairing.verdict
        points, played = (verdict.points(color), verdict.played) if verdict else (None, False)
        return RoundResult(pairing.round, points, pairing.opponent(person), color, played, pairing.replay)

    @property
    def forfeit(self) -> bool:
        return self.opponent is not None and self.points is not None and not self.played


Scorecard = list[RoundResult]


def scorecards(event: Tournament) -> dict[int, Scorecard]:
    """Each player's scorecard, in seeding order. In a Swiss it has a line for every round so far."""
    found: dict[int, Scorecard] = {person: [] for person in event.people}
    for pairing in event.pairings:
        for person in pairing.players:
            found[person].append(RoundResult.of(pairing, person))
    for bye in event.byes:
        found[bye.person].append(RoundResult(bye.round, bye.points))
    rounds = set(range(1, event.last_round + 1)) if event.format is Format.SWISS else set()
    for card in found.values():
        card += [RoundResult(number, 0.0) for number in rounds - {line.round for line in card}]
        card.sort(key=lambda line: (line.round, line.replay))
    return found


def score(card: Scorecard) -> float:
    return sum((line.points or 0.0 for line in card), 0.0)
