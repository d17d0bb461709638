"""Parsing a sync response part by part. nio's parser rejects a whole response for one malformed part."""

import logging
import time
from dataclasses import dataclass
from typing import Any

import nio

from bot.adapters.matrix.client import NOT_UNDERSTOOD, MatrixError
from bot.adapters.matrix.olm_machine import MEGOLM, SIGNED_CURVE25519, KeyUpdates
from bot.adapters.matrix.rooms import ENCRYPTED, MEMBER
from bot.adapters.matrix.untrusted import Json, at, count, items, name, names, section

log = logging.getLogger(__name__)


@dataclass
class JoinedRoom:
    state: list[Json]
    """All the state events in order, including the timeline's. They are not validated."""
    events: list[Any]
    limited: bool
    prev_batch: str
    membership: Any | None
    """The bot's own member event from before the timeline, if the sync holds it."""


@dataclass
class Invitation:
    sender: str
    direct: bool


@dataclass
class SyncResponse:
    position: str
    joined: dict[str, JoinedRoom]
    invited: dict[str, Invitation]
    left: list[str]
    keys: KeyUpdates


def read_sync(answer: Json, me: str) -> SyncResponse:
    if not (position := name(answer, "next_batch")):
        raise MatrixError(NOT_UNDERSTOOD)
    joined, invited, left = (_rooms(answer, kind) for kind in ("join", "invite", "leave"))
    return SyncResponse(
        position,
        {room_id: _joined(room_id, room, me) for room_id, room in joined.items()},
        {room_id: each for room_id, room in invited.items() if (each := _invitation(room_id, room, me))},
        list(left),
        _key_updates(answer),
    )


def read_events(room_id: str, sources: list[object]) -> list[Any]:
    """Convert JSON to nio's events, skipping any that lacks a type, an id, a sender or a content."""
    events = [_event(room_id, source) for source in sources]
    for source, event in zip(sources, events, strict=True):
        if event is None:
            log.warning("Skipped the malformed event %s in %s.", name(source, "event_id") or "?", room_id)
    return [event for event in events if event is not None]


def _event(room_id: str, source: object) -> Any | None:
    if not (isinstance(source, dict) and isinstance(source.get("content"), dict)):
        return None
    if not all(name(source, key) for key in ("type", "event_id", "sender")):
        return None
    source["unsigned"] = section(source, "unsigned")
    if count(source, "origin_server_ts") is None:
        source["origin_server_ts"] = round(time.time() * 1000)
    content = source["content"]
    if source["type"] != ENCRYPTED or "redacted_because" in source["unsigned"]:
        return nio.Event(source)
    complete = name(content, "ciphertext") and name(content, "session_id")
    if content.get("algorithm") != MEGOLM or not complete:
        return None
    event = nio.MegolmEvent(source, name(content, "device_id"), content["ciphertext"], MEGOLM, room_id)
    event.session_id = content["session_id"]
    return event


def _rooms(answer: Json, kind: str) -> Json:
    rooms = section(answer, "rooms", kind)
    if unusable := [room_id for room_id in rooms if not name(room_id)]:
        log.warning("Skipped rooms whose ids are malformed: %a.", unusable)
    return {room_id: room for room_id, room in rooms.items() if name(room_id)}


def _own_membership(sources: list[object], me: str) -> object:
    """The bot's last member event. In an invitation, the inviter's homeserver could forge earlier ones."""
    own = [each for each in sources if at(each, "type") == MEMBER and at(each, "state_key") == me]
    return own[-1] if own else None


def _joined(room_id: str, room: object, me: str) -> JoinedRoom:
    state, timeline = items(room, "state", "events"), items(room, "timeline", "events")
    return JoinedRoom(
        [each for each in (*state, *timeline) if isinstance(each, dict) and "state_key" in each],
        read_events(room_id, timeline),
        at(room, "timeline", "limited") is True,
        name(room, "timeline", "prev_batch"),
        _event(room_id, _own_membership(state, me)),
    )


def _invitation(room_id: str, room: object, me: str) -> Invitation | None:
    event = _own_membership(items(room, "invite_state", "events"), me)
    if not (sender := name(event, "sender")):
        log.warning("Skipped an invitation to %s that does not say who sent it.", room_id)
        return None
    return Invitation(sender, at(event, "content", "is_direct") is True)


def _key_updates(answer: Json) -> KeyUpdates:
    """A homeserver may omit a count of zero. One without fallback keys omits the list of unused ones."""
    unused = answer.get("device_unused_fallback_key_types")
    return KeyUpdates(
        messages=items(answer, "to_device", "events"),
        changed=names(answer, "device_lists", "changed"),
        left=names(answer, "device_lists", "left"),
        one_time_keys=count(answer, "device_one_time_keys_count", SIGNED_CURVE25519) or 0,
        needs_fallback=isinstance(unused, list) and SIGNED_CURVE25519 not in unused,
    )
