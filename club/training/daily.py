"""A community's daily puzzle."""

from dataclasses import dataclass, replace
from random import Random

from club.durations import DAY
from club.training.puzzles import Puzzle, shipped
from rules import VARIANTS

EVERY_GAME = "all"


@dataclass(frozen=True, slots=True)
class Daily:
    place: int
    variant_id: str | None
    """Or `EVERY_GAME`. None while it is turned off."""
    due: float
    puzzle: Puzzle | None = None
    """The one that was posted last."""
    posted: tuple[str, ...] = ()
    """The ids of those that have been posted. None comes again until all have."""


def next_day(daily: Daily, now: float, rng: Random) -> Daily:
    """With a new puzzle, and due again at the same time of day. Days that were missed are left out."""
    games = [each for each in VARIANTS if shipped(each) and daily.variant_id in (each.id, EVERY_GAME)]
    puzzles = shipped(games[len(daily.posted) % len(games)])
    fresh = [each for each in puzzles if each.id not in daily.posted]
    posted = daily.posted if fresh else tuple(sorted({*daily.posted} - {each.id for each in puzzles}))
    puzzle, days = rng.choice(fresh or puzzles), max(round((now - daily.due) / DAY), 0) + 1
    return replace(daily, due=daily.due + days * DAY, puzzle=puzzle, posted=(*posted, puzzle.id))
