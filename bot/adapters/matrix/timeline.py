"""Finding the new events of each room in a sync, including those that the sync left out."""

import asyncio
import json
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from bot.adapters.matrix.client import MatrixClient, MatrixError, path
from bot.adapters.matrix.rooms import ENCRYPTED, MEMBER, MESSAGE, REACTION, STATE_TYPES
from bot.adapters.matrix.sync_response import JoinedRoom, read_events
from bot.adapters.matrix.untrusted import Json, at, items, name
from bot.tasks import stop

log = logging.getLogger(__name__)

Event = Any
"""One of nio's events, with its JSON as `source`. An encrypted one is a `MegolmEvent`.

Its added `seen_at` is the latest host's time at which the homeserver surely did not have it yet, or 0.
"""

PAGE = 100
PAGES_BACK = 5
"""How many pages of history the bot searches for its invitation to a direct chat."""
EVENT_FILTER = {"types": [MESSAGE, REACTION, ENCRYPTED, *STATE_TYPES]}
NOTHING = {"not_types": ["*"]}


def sync_filter(*, first_ever: bool) -> dict[str, Any]:
    timeline = {**EVENT_FILTER, "limit": 1 if first_ever else 20}
    state = {"types": STATE_TYPES}
    room = {"timeline": timeline, "state": state, "ephemeral": NOTHING, "account_data": NOTHING}
    return {"presence": NOTHING, "account_data": NOTHING, "room": room}


def _is_membership(event: Event, user_id: str) -> bool:
    return bool(event.source["type"] == MEMBER and event.source.get("state_key") == user_id)


def is_join(event: Event, user_id: str) -> bool:
    """Whether the user joins with this event. A change of name is a `join` too."""
    now = at(event.source, "content", "membership")
    before = at(event.source, "unsigned", "prev_content", "membership")
    return _is_membership(event, user_id) and now == "join" and before != "join"


@dataclass
class TimelineUpdate:
    """One room's part of a sync. `read` fills any gap, and drops what was said before the bot joined."""

    room_id: str
    joined: JoinedRoom
    me: str
    since: str
    was_in: bool | None
    """Whether the bot was in the room at `since`. None in the first sync after a start."""
    partner: str | None
    """The other person, if the room is a direct chat."""
    get: Callable[[str], Awaitable[Json]]
    seen_at: float
    invited_at: float
    """The `seen_at` of the bot's invitation."""
    incomplete: bool = False
    """Whether some of it could not be read."""

    async def read(self) -> list[Event]:
        events, start = self.joined.events, self.joined.prev_batch
        self._mark_changes_of_name(events)
        if self.joined.limited and start and self._join_index(events) is None:
            shown = {event.event_id for event in events}
            events = [event for event in await self._gap(start) if event.event_id not in shown] + events
            start = self.since
            self._mark_changes_of_name(events)
        for event in events:
            event.seen_at = self.seen_at
        join = self._join_index(events)
        if join is None:
            return self._after_unseen_join() if self.was_in is False else events
        early = await self._since_invitation(events[:join], start) if self.partner else []
        for event in early:
            event.seen_at = self.invited_at
        return [events[join], *early, *events[join + 1 :]]

    def _join_index(self, events: list[Event]) -> int | None:
        return max((index for index, event in enumerate(events) if is_join(event, self.me)), default=None)

    def _mark_changes_of_name(self, events: list[Event]) -> None:
        """Add the optional `prev_content`, without which a new name or avatar would look like a join."""
        for event in events if self.was_in else ():
            if _is_membership(event, self.me):
                if event.source["content"].get("membership") != "join":
                    return
                event.source["unsigned"].setdefault("prev_content", {"membership": "join"})

    def _after_unseen_join(self) -> list[Event]:
        """For a new room whose timeline lacks the bot's join: use it only if the bot had joined before it."""
        membership = self.joined.membership
        if membership is not None and membership.source["content"].get("membership") == "join":
            return [membership, *self.joined.events]
        log.warning("Skipped the first events of %s, which do not show when the bot joined.", self.room_id)
        return []

    async def _gap(self, end: str) -> list[Event]:
        events: list[Event] = []
        start, asked = self.since, set()
        while start and start not in asked:
            asked.add(start)
            page, start = await self._page({"dir": "f", "from": start, "to": end})
            events += page
        if events:
            log.info("Filled a gap of %d events in %s.", len(events), self.room_id)
        return events

    async def _since_invitation(self, before: list[Event], start: str) -> list[Event]:
        """What the partner wrote after inviting the bot to this chat. `start` is where `before` begins."""
        for _ in range(PAGES_BACK):
            if not start or any(_is_membership(event, self.me) for event in before):
                break
            shown = {event.event_id for event in before}
            page, start = await self._page({"dir": "b", "from": start})
            before = [event for event in reversed(page) if event.event_id not in shown] + before
        own = [index for index, event in enumerate(before) if _is_membership(event, self.me)]
        if not own:
            return []
        invitation, *later = before[own[-1] :]
        content = invitation.source["content"]
        if content.get("membership") != "invite" or content.get("is_direct") is not True:
            return []
        return [event for event in later if event.sender == self.partner and "state_key" not in event.source]

    async def _page(self, span: dict[str, str]) -> tuple[list[Event], str]:
        """Fetch a page of events. Returns them with the next page's token, which is empty at the end."""
        query = urlencode({**span, "limit": PAGE, "filter": json.dumps(EVENT_FILTER)})
        try:
            answer = await self.get(f"{path('rooms', self.room_id, 'messages')}?{query}")
        except MatrixError as error:
            log.warning(
                "Could not read all that was said in %s while the bot was away: %s.", self.room_id, error
            )
            self.incomplete = True
            return [], ""
        return read_events(self.room_id, items(answer, "chunk")), name(answer, "end")


class TimelineQueue:
    """Reads updates in the background. A room whose history is slow is deferred, and the others go on."""

    def __init__(self, client: MatrixClient) -> None:
        self._client = client
        self._queues: dict[str, deque[tuple[TimelineUpdate, asyncio.Task[list[Event]]]]] = {}
        self._syncs = 0
        self.deferred: frozenset[str] = frozenset()

    async def get(self, path: str) -> Json:
        """GET with retries. A failure counts only if a sync succeeded meanwhile, to wait out outages."""
        timings, attempts, counted = self._client.timings, 0, 0
        while True:
            syncs = self._syncs
            try:
                return await self._client.call("GET", path)
            except MatrixError as error:
                if not error.retryable:
                    raise
                await asyncio.sleep(max(timings.retry.pause(attempts), error.retry_after))
                attempts += 1
                counted += self._syncs > syncs and not error.rate_limited
                if counted > timings.retries:
                    raise

    def add(self, update: TimelineUpdate) -> None:
        self._queues.setdefault(update.room_id, deque()).append((update, asyncio.create_task(update.read())))

    async def take(self) -> list[tuple[TimelineUpdate, list[Event]]]:
        """Call after each sync. Returns the updates that are read and have no unread one before them."""
        self._syncs += 1
        if fresh := [queue[-1][1] for room_id, queue in self._queues.items() if room_id not in self.deferred]:
            await asyncio.wait(fresh, timeout=self._client.timings.history_wait)
        ready = []
        for room_id, queue in list(self._queues.items()):
            while queue and queue[0][1].done():
                update, task = queue.popleft()
                if error := task.exception():
                    log.error("Skipped some events of %s.", room_id, exc_info=error)
                else:
                    ready.append((update, task.result()))
            if not queue:
                del self._queues[room_id]
            elif room_id not in self.deferred:
                log.warning("Put off %s, and stopped its clocks, until its history can be read.", room_id)
        self.deferred = frozenset(self._queues)
        return ready

    async def drop(self, room_id: str) -> None:
        await stop([task for _, task in self._queues.pop(room_id, ())])

    async def close(self) -> None:
        for room_id in list(self._queues):
            await self.drop(room_id)
