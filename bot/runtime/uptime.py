"""Records when each platform was down, so that no clock runs during that time."""

import math
from collections import Counter
from collections.abc import Callable

from club.clock import LONGEST_WAIT, Span
from storage.database import Database, Tables

HEARTBEAT = 15
"""How often the bot stores that it is up. After a crash, up to this much more counts as outage."""
SILENCE = 120
"""A platform that says nothing for this long was down, or the machine was asleep."""


class Uptime:
    def __init__(self, db: Database, now: Callable[[], float], *, steady: bool) -> None:
        """With `steady`, a jump of the clock is time that passed while the bot was up."""
        self._db = db
        self._now = now
        self._silence = math.inf if steady else SILENCE
        self._up: set[str] = set()
        self._falls: Counter[str] = Counter()
        self._heard: dict[str, float] = {}
        self._stored: dict[str, float] = {}
        self._last_outage_end: dict[str, float] = {}
        self._last_community_end = 0.0
        """These two tell `outages` when there is nothing to read, which saves most moves a query."""

    def horizon(self, platform: str) -> float | None:
        """The time up to which every request has been handled; None while the platform is down."""
        return self._heard[platform] if self._is_up(platform, self._now()) else None

    async def caught_up(self, platform: str, at: float) -> None:
        """Note that the platform is up at this time. If it was down, store the outage that has ended."""
        falls = self._falls[platform]
        last = await self.last_heard(platform)
        returning = not self._is_up(platform, at)
        if returning or at - self._stored[platform] >= HEARTBEAT:
            async with self._db.write() as tables:
                if returning and last is not None and last < at:
                    await tables.outages.add(platform, Span(last, at))
                await tables.outages.beat(platform, at)
                if returning:
                    self._last_community_end = await tables.outages.last_community_end()
            self._stored[platform] = at
        if returning:
            self._last_outage_end[platform] = at
        self._heard[platform] = at
        if self._falls[platform] == falls:
            self._up.add(platform)

    async def set_unavailable(self, tables: Tables, platform: str, communities: set[int]) -> set[int]:
        """Begin and end the outages of single communities. Returns those that are back."""
        now, before = self._now(), await tables.outages.unavailable(platform)
        began = await self.last_heard(platform) or now
        for community in communities - before:
            await tables.outages.begin_in(community, Span(began, began + LONGEST_WAIT))
        for community in before - communities:
            await tables.outages.end_in(community, now)
        self._last_community_end = await tables.outages.last_community_end()
        return before - communities

    def went_down(self, platform: str) -> None:
        self._falls[platform] += 1
        self._up.discard(platform)

    def cut_at(self, at: float) -> None:
        """Forget all later times, because the machine's date has been set back to this one."""
        for moments in (self._heard, self._stored, self._last_outage_end):
            moments.update({platform: min(moment, at) for platform, moment in moments.items()})

    async def outages(self, platform: str, community: int | None, since: float) -> list[Span]:
        """The outages since a time, with one that still lasts.

        That one is read first. If it ends during the query it is listed twice, which is harmless, and is
        never missed.
        """
        last = await self.last_heard(platform) if self.horizon(platform) is None else None
        stored = max(self._last_outage_end.get(platform, math.inf), self._last_community_end) > since
        spans = await self._db.read.outages.since(platform, community, since) if stored else []
        return spans if last is None else [*spans, Span(last, math.inf)]

    async def close(self) -> None:
        """Store the last moment at which each platform was served."""
        async with self._db.write() as tables:
            for platform, at in self._heard.items():
                await tables.outages.beat(platform, at)

    def _is_up(self, platform: str, at: float) -> bool:
        return platform in self._up and at - self._heard[platform] <= self._silence

    async def last_heard(self, platform: str) -> float | None:
        """When the platform was last known to be up, in this run or an earlier one."""
        return self._heard.get(platform) or await self._db.read.outages.heartbeat(platform)
