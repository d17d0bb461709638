"""What the bot knows of its rooms. nio's own record misses creators, demotions and leaving."""

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.adapters.matrix.untrusted import Json, at, count, name, names, section
from bot.chat.messages import Place, User

PLATFORM = "matrix"
MODERATOR = 50
CREATE = "m.room.create"
POWER_LEVELS = "m.room.power_levels"
TOMBSTONE = "m.room.tombstone"
MEMBER = "m.room.member"
NAME = "m.room.name"
ENCRYPTION = "m.room.encryption"
ENCRYPTED = "m.room.encrypted"
MESSAGE = "m.room.message"
REACTION = "m.reaction"
STATE_TYPES = [CREATE, ENCRYPTION, POWER_LEVELS, MEMBER, TOMBSTONE, NAME]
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
    """Old rooms may hold a power level as text, or with a fraction."""
    try:
        return int(float(str(value)))
    except (ValueError, OverflowError):
        return default


class Rotation(NamedTuple):
    """For how long, and for how many messages, a room key is used. The defaults are the specification's."""

    seconds: float = 7 * 24 * 3600
    messages: int = 100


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
        kind, key, content = event.get("type"), event.get("state_key"), section(event, "content")
        if kind == MEMBER and name(key) and name(content, "membership"):
            self._apply_membership(name(key), content)
        elif key == "" and kind in (CREATE, POWER_LEVELS, TOMBSTONE, ENCRYPTION, NAME):
            self.state[kind] = content
            if kind == CREATE:
                self.creators = {name(event, "sender")} - {""}
                if self._creators_outrank_all:
                    self.creators.update(names(content, "additional_creators"))

    def _apply_membership(self, user_id: str, content: Json) -> None:
        membership, shown = content["membership"], content.get("displayname")
        self.invited.discard(user_id)
        if membership == "invite":
            self.invited.add(user_id)
        if membership in ("join", "invite"):
            # JSON can hold half of a surrogate pair, which could be neither stored nor sent.
            shown = shown.encode(errors="replace").decode() if isinstance(shown, str) else ""
            self.members[user_id] = " ".join(shown.split()) or localpart(user_id)
        else:
            self.members.pop(user_id, None)

    @property
    def title(self) -> str:
        title = at(self.state, NAME, "name")
        return title if isinstance(title, str) else ""

    @property
    def encrypted(self) -> bool:
        return ENCRYPTION in self.state

    @property
    def rotation(self) -> Rotation:
        default = Rotation()
        milliseconds = count(self.state, ENCRYPTION, "rotation_period_ms")
        messages = count(self.state, ENCRYPTION, "rotation_period_msgs")
        return Rotation(
            default.seconds if milliseconds is None else milliseconds / 1000,
            default.messages if messages is None else messages,
        )

    @property
    def successor(self) -> str | None:
        return name(self.state, TOMBSTONE, "replacement_room") or None

    @property
    def predecessor(self) -> str | None:
        return name(self.state, CREATE, "predecessor", "room_id") or None

    def user(self, user_id: str) -> User:
        return User(PLATFORM, user_id, self.members.get(user_id) or localpart(user_id))

    def place(self, thread: str | None = None, *, direct: bool = False) -> Place:
        return Place(PLATFORM, self.id, self.id, thread, direct)

    def is_admin(self, user_id: str) -> bool:
        return user_id in self.creators or self._power(user_id) >= MODERATOR

    def may_post(self, user_id: str) -> bool:
        levels = self.state.get(POWER_LEVELS, {})
        kind = ENCRYPTED if self.encrypted else MESSAGE
        needed = _level(at(levels, "events", kind), _level(levels.get("events_default"), 0))
        return self._power(user_id) >= needed or (user_id in self.creators and self._creators_outrank_all)

    @property
    def _creators_outrank_all(self) -> bool:
        return (name(self.state, CREATE, "room_version") or "1") not in VERSIONS_WITH_ORDINARY_CREATORS

    def _power(self, user_id: str) -> int:
        levels = self.state.get(POWER_LEVELS, {})
        return _level(at(levels, "users", user_id), _level(levels.get("users_default"), 0))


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
