"""Which events of a sync are news to act on, and in what order."""

from __future__ import annotations

import logging
from typing import Any

import nio

from bot.adapters.matrix.cipher import ENCRYPTED
from bot.adapters.matrix.client import Client, MatrixError
from bot.adapters.matrix.rooms import CREATE, ENCRYPTION, LEVELS, MEMBER, TOMBSTONE
from bot.adapters.matrix.speaker import MESSAGE

log = logging.getLogger(__name__)

Event = Any
"""One of nio's events. Even those that it could not parse have their JSON as `source`.

`seen_at` is the host's time up to which the bot is sure that its homeserver did not have the event, or 0.
"""

PAGE = 100
REACTION = "m.reaction"
STATE_TYPES = [CREATE, ENCRYPTION, LEVELS, MEMBER, TOMBSTONE]
EVENT_FILTER = {"types": [MESSAGE, REACTION, ENCRYPTED, *STATE_TYPES]}
NOTHING = {"not_types": ["*"]}


def sync_filter(*, first_ever: bool) -> dict[str, Any]:
    timeline = {**EVENT_FILTER, "limit": 1 if first_ever else 20}
    room = {
        "timeline": timeline,
        "state": {"types": STATE_TYPES},
        "ephemeral": NOTHING,
        "account_data": NOTHING,
    }
    return {"presence": NOTHING, "account_data": NOTHING, "room": room}


def is_arrival(event: Event, user_id: str) -> bool:
    """Whether the user joins with this event. A change of name is a `join` too."""
    source = event.source
    if source.get("type") != MEMBER or source.get("state_key") != user_id:
        return False
    before = source.get("unsigned", {}).get("prev_content", {})
    return bool(source["content"].get("membership") == "join" and before.get("membership") != "join")


async def news(client: Client, room_id: str, timeline: nio.Timeline, since: str) -> list[Event]:
    """All that happened in a room after `since`, but nothing from before the bot joined it."""
    events: list[Event] = list(timeline.events)
    if (
        timeline.limited
        and timeline.prev_batch
        and not any(is_arrival(each, client.user_id) for each in events)
    ):
        shown = {event.source.get("event_id") for event in events}
        missed = await _gap(client, room_id, since, timeline.prev_batch)
        events[:0] = (event for event in missed if event.source.get("event_id") not in shown)
    arrivals = (index for index, event in enumerate(events) if is_arrival(event, client.user_id))
    return events[max(arrivals, default=0) :]


async def _gap(client: Client, room_id: str, start: str, end: str) -> list[Event]:
    events: list[Event] = []
    try:
        while True:
            page = await client.room_messages(
                room_id, start, end, nio.MessageDirection.front, PAGE, EVENT_FILTER
            )
            events.extend(page.chunk)
            if not page.end or page.end == start:
                break
            start = page.end
    except MatrixError as error:
        if error.passing:
            raise
        log.warning("Could not read all that was said in %s while the bot was away: %s.", room_id, error)
    if events:
        log.info("Filled a gap of %d events in %s.", len(events), room_id)
    return events
