"""How much one person may ask of the bot."""

import math
from collections.abc import Callable
from typing import NamedTuple

from cachetools import LRUCache

from club.durations import in_words
from rules import Refusal

MAX_LINE = 20_000
MAX_GAMES = 100
MAX_COMPUTER_GAMES = 10
MAX_CHALLENGES = 20
MAX_ACCOUNTS = 5
MAX_CLUB_MEMBERS = 25
MAX_WATCHED = 20
MAX_WATCHERS = 50
_MAX_TRACKED = 20_000


class Rate(NamedTuple):
    """A rate limit: `burst` uses at once, and then one more every `every` seconds."""

    what: str
    burst: int
    every: float


COMMANDS = Rate("commands", 300, 0.5)
PICTURES = Rate("pictures", 100, 3)
FILES = Rate("animations and exports", 10, 30)
COMPUTER_MOVES = Rate("computer moves and hints", 300, 6)
ANALYSES = Rate("analyses", 20, 30)
REVIEWS = Rate("reviews", 10, 1800)
MESSAGES = Rate("messages to all players", 3, 6 * 3600)
APPEALS = Rate("appeals", 3, 6 * 3600)
NEW_CODES = Rate("new codes", 25, 600)
TRIED_CODES = Rate("codes", 5, 600)


class Limiter:
    def __init__(self, now: Callable[[], float], *, enabled: bool) -> None:
        self.enabled = enabled
        self._now = now
        self._full_at: LRUCache[tuple[Rate, str], float] = LRUCache(_MAX_TRACKED)
        """When each person's allowance will be full again."""

    def reset(self) -> None:
        self._full_at.clear()

    def spend(self, rate: Rate, who: str) -> None:
        """Count one use against a person's allowance, or refuse if none is left."""
        if not self.enabled:
            return
        now = self._now()
        full_at = max(now, self._full_at.get((rate, who), now)) + rate.every
        if (wait := full_at - now - rate.burst * rate.every) > 0:
            raise Refusal(f"That is too many {rate.what} at once. Try again in {in_words(math.ceil(wait))}.")
        self._full_at[rate, who] = full_at
