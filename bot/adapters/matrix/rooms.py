"""What the bot knows of its rooms. nio's own record misses creators, demotions and leaving."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from bot.adapters.matrix.client import Json
from bot.messages import User

PLATFORM = "matrix"
MODERATOR = 50
CREATE, LEVELS, TOMBSTONE, MEMBER = (
    "m.room.create",
    "m.room.power_levels",
    "m.room.tombstone",
    "m.room.member",
)
ENCRYPTION = "m.room.encryption"
VERSIONS_WITH_ORDINARY_CREATORS = {str(number) for number in range(1, 12)}


def localpart(user_id: str) -> str:
    return user_id[1:].partition(":")[0]


def server_of(user_id: str) -> str:
    return user_id.partition(":")[2]


def is_allowed(user_id: str, allow: frozenset[str]) -> bool:
    """Whether ODDBOARD_ALLOW admits this user, by name or by homeserver."""
    user_id = user_id.lower()
    return not allow or not allow.isdisjoint((user_id, user_id[1:], server_of(user_id)))


def _level(value: object, default: int) -> int:
    """Old rooms may hold a power level as text."""
    try:
        return int(str(value))
    except ValueError:
        return default


@dataclass
class Room:
    id: str
    members: dict[str, str] = field(default_factory=dict)
    """The display name of everyone who has joined or is invited, by user id."""
    invited: set[str] = field(default_factory=set)
    creators: set[str] = field(default_factory=set)
    state: dict[str, Json] = field(default_factory=dict)
    """The content of the few state events that matter here, by type."""

    def apply(self, event: Json) -> None:
        kind, key, content = event.get("type"), event.get("state_key"), event.get("content")
        if not isinstance(key, str) or not isinstance(content, dict):
            return
        if kind == MEMBER:
            self._apply_membership(key, content)
        elif key == "" and kind in (CREATE, LEVELS, TOMBSTONE, ENCRYPTION):
            self.state[kind] = content
            if kind == CREATE:
                self.creators = {event["sender"]}
                if self._creators_outrank_all:
                    self.creators.update(content.get("additional_creators", ()))

    def _apply_membership(self, user_id: str, content: Json) -> None:
        membership, name = content.get("membership"), content.get("displayname")
        self.invited.discard(user_id)
        if membership == "invite":
            self.invited.add(user_id)
        if membership in ("join", "invite"):
            name = " ".join(name.split()) if isinstance(name, str) else ""
            self.members[user_id] = name or localpart(user_id)
        else:
            self.members.pop(user_id, None)

    @property
    def encrypted(self) -> bool:
        return ENCRYPTION in self.state

    @property
    def successor(self) -> str | None:
        room = self.state.get(TOMBSTONE, {}).get("replacement_room")
        return room if isinstance(room, str) else None

    @property
    def predecessor(self) -> str | None:
        link = self.state.get(CREATE, {}).get("predecessor")
        return str(link.get("room_id")) if isinstance(link, dict) else None

    def user(self, user_id: str) -> User:
        return User(PLATFORM, user_id, self.members.get(user_id) or localpart(user_id))

    def is_admin(self, user_id: str) -> bool:
        return user_id in self.creators or self._power(user_id) >= MODERATOR

    def may_post(self, user_id: str) -> bool:
        levels = self.state.get(LEVELS, {})
        kind = "m.room.encrypted" if self.encrypted else "m.room.message"
        needed = _level(levels.get("events", {}).get(kind), _level(levels.get("events_default"), 0))
        return self._power(user_id) >= needed or (user_id in self.creators and self._creators_outrank_all)

    @property
    def _creators_outrank_all(self) -> bool:
        return self.state.get(CREATE, {}).get("room_version", "1") not in VERSIONS_WITH_ORDINARY_CREATORS

    def _power(self, user_id: str) -> int:
        levels = self.state.get(LEVELS, {})
        return _level(levels.get("users", {}).get(user_id), _level(levels.get("users_default"), 0))


class Rooms:
    """The rooms that the bot is in."""

    def __init__(self) -> None:
        self._rooms: dict[str, Room] = {}
        self._changed = asyncio.Condition()

    def get(self, room_id: str | None) -> Room | None:
        return self._rooms.get(room_id or "")

    async def update(self, room_id: str, events: Iterable[Json]) -> Room:
        room = self._rooms.setdefault(room_id, Room(room_id))
        for event in events:
            room.apply(event)
        async with self._changed:
            self._changed.notify_all()
        return room

    def remove(self, room_id: str) -> bool:
        return self._rooms.pop(room_id, None) is not None

    def encrypts_for(self, user_id: str) -> bool:
        """Whether the bot shares an encrypted room with them, and so needs their devices' keys."""
        return any(room.encrypted and user_id in room.members for room in self._rooms.values())

    async def wait_for(self, room_id: str, ready: Callable[[Room], bool]) -> Room:
        async with self._changed:
            await self._changed.wait_for(lambda: room_id in self._rooms and ready(self._rooms[room_id]))
        return self._rooms[room_id]

    def upgrade_of(self, old: Room) -> Room | None:
        """The room that replaced this one, if the bot is in it and each names the other."""
        new = self.get(old.successor)
        return new if new and new.predecessor == old.id else None
