"""Glicko-2, with each game as a rating period of its own."""

from __future__ import annotations

import math
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from club.durations import DAY

SCALE = 173.7178
START, START_DEVIATION = 1500.0, 350.0
TAU = 0.5
TOLERANCE = 1e-6
PROVISIONAL_ABOVE = 110
IDLE_PERIOD = 30 * DAY
"""Each period of this length without a game widens the deviation as one empty rating period does."""


@dataclass(frozen=True, slots=True)
class Rating:
    value: float = START
    deviation: float = START_DEVIATION
    volatility: float = 0.06

    @property
    def provisional(self) -> bool:
        return self.deviation > PROVISIONAL_ABOVE

    def __str__(self) -> str:
        return f"{round(self.value)}{'?' if self.provisional else ''}"

    def idle(self, seconds: float) -> Rating:
        spread = (self.volatility * SCALE) ** 2 * max(0.0, seconds) / IDLE_PERIOD
        return replace(self, deviation=min(START_DEVIATION, math.sqrt(self.deviation**2 + spread)))


def updated(player: Rating, games: Sequence[tuple[Rating, float]]) -> Rating:
    """The rating after one period's games, each an opponent and the score against them."""
    mu, phi = (player.value - START) / SCALE, player.deviation / SCALE
    information = surprise = 0.0
    for opponent, score in games:
        weight = 1 / math.sqrt(1 + 3 * (opponent.deviation / SCALE / math.pi) ** 2)
        expected = 1 / (1 + math.exp(-weight * (mu - (opponent.value - START) / SCALE)))
        information += weight**2 * expected * (1 - expected)
        surprise += weight * (score - expected)
    volatility = _volatility(player.volatility, phi, 1 / information, surprise / information)
    phi = 1 / math.sqrt(1 / (phi**2 + volatility**2) + information)
    return Rating(START + SCALE * (mu + phi**2 * surprise), SCALE * phi, volatility)


def _volatility(old: float, phi: float, variance: float, delta: float) -> float:
    """Find the root of Glickman's f by the Illinois method."""
    origin, spread = math.log(old**2), phi**2 + variance

    def f(x: float) -> float:
        grown = spread + math.exp(x)
        return math.exp(x) * (delta**2 - grown) / (2 * grown**2) - (x - origin) / TAU**2

    a = origin
    if delta**2 > spread:
        b = math.log(delta**2 - spread)
    else:
        b = origin - TAU
        while f(b) < 0:
            b -= TAU
    f_a, f_b = f(a), f(b)
    while abs(b - a) > TOLERANCE:
        c = a + (a - b) * f_a / (f_b - f_a)
        f_c = f(c)
        a, f_a = (b, f_b) if f_c * f_b <= 0 else (a, f_a / 2)
        b, f_b = c, f_c
    return math.exp(a / 2)


@dataclass(frozen=True, slots=True)
class RatingRecord:
    """One person's rated games of one variant in one community."""

    rating: Rating = Rating()
    wins: int = 0
    draws: int = 0
    losses: int = 0
    last_played: float | None = None

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    def rating_at(self, now: float) -> Rating:
        return self.rating if self.last_played is None else self.rating.idle(now - self.last_played)

    def tallied(self, score: float, count: int = 1) -> RatingRecord:
        return replace(
            self,
            wins=self.wins + count * (score == 1),
            draws=self.draws + count * (score == 0.5),
            losses=self.losses + count * (score == 0),
        )


@dataclass(frozen=True, slots=True)
class RatingChange:
    """What one game did to one player's rating."""

    before: Rating
    after: Rating
    score: float

    @property
    def points(self) -> float:
        return self.after.value - self.before.value


def rate(
    record: RatingRecord, opponent: RatingRecord, score: float, now: float
) -> tuple[RatingRecord, RatingChange]:
    before = record.rating_at(now)
    after = updated(before, [(opponent.rating_at(now), score)])
    return replace(record.tallied(score), rating=after, last_played=now), RatingChange(before, after, score)


RatingChanges = tuple[RatingChange, RatingChange]
"""White's change, then Black's."""


def rate_both(
    white: RatingRecord, black: RatingRecord, score: float, now: float
) -> tuple[list[RatingRecord], RatingChanges]:
    """Both players' new records and changes after a game in which White scored `score`."""
    first, second = rate(white, black, score, now), rate(black, white, 1 - score, now)
    return [first[0], second[0]], (first[1], second[1])


class RatedGame(NamedTuple):
    id: str
    players: tuple[int, int]
    ended_at: float
    changes: RatingChanges


def rerate(
    records: Mapping[int, RatingRecord], later: Iterable[RatedGame], apart: Container[tuple[str, int]] = ()
) -> tuple[dict[int, RatingRecord], list[RatedGame]]:
    """Rate the `later` games again, in order, after a correction gave some players these `records`.

    The correction spreads to their opponents; a game between two unaffected players is skipped.
    `apart` holds each game and person who played it on another rating of theirs, which is not affected.
    Returns each affected player's final record, and the games that changed.
    """
    reached, changed = dict(records), []
    for game in later:
        players = [person for person in game.players if (game.id, person) not in apart]
        if reached.keys().isdisjoint(players):
            continue
        white, black = (
            reached[person] if person in players and person in reached else RatingRecord(change.before)
            for person, change in zip(game.players, game.changes, strict=True)
        )
        after, changes = rate_both(white, black, game.changes[0].score, game.ended_at)
        reached.update(each for each in zip(game.players, after, strict=True) if each[0] in players)
        changed.append(game._replace(changes=changes))
    return reached, changed
