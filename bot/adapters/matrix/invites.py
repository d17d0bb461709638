"""Joining and leaving rooms: answering invitations and following room upgrades."""

import json
import logging
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import urlencode

from bot.adapters.matrix.client import MatrixClient, MatrixError, path
from bot.adapters.matrix.direct_rooms import DirectRooms
from bot.adapters.matrix.rooms import PLATFORM, Room, Rooms, is_allowed, server_of
from bot.adapters.matrix.sync_response import Invitation
from bot.adapters.matrix.task_queues import TaskQueues
from bot.chat.interfaces import Host

log = logging.getLogger(__name__)

PENDING = "joining"
JOIN_RETRIES = 120
"""With the default pauses, about an hour."""


@dataclass
class Invites:
    """A sync shows an invitation only once, so the rooms still to be joined are stored."""

    client: MatrixClient
    rooms: Rooms
    direct_rooms: DirectRooms
    host: Host
    allow: frozenset[str]
    tasks: TaskQueues = field(default_factory=TaskQueues)
    _pending: dict[str, tuple[str, bool]] = field(default_factory=dict)

    async def resume(self) -> None:
        stored = json.loads(await self.host.recall(PLATFORM, PENDING) or "{}")
        for room_id, (inviter, direct) in stored.items():
            if room_id not in self._pending:
                self._queue(room_id, inviter, direct)

    async def invited(self, room_id: str, invitation: Invitation) -> None:
        if is_allowed(invitation.sender, self.allow):
            await self._enter(room_id, invitation.sender, direct=invitation.direct)
        else:
            log.info("Declined an invitation from %s, who is not in ODDBOARD_ALLOW.", invitation.sender)
            self.tasks.add(partial(self._post, path("rooms", room_id, "leave")), room_id)

    async def upgraded(self, old: Room, by: str) -> None:
        if old.successor and not self.rooms.get(old.successor):
            log.info("%s was upgraded to %s. If that is private, invite the bot.", old.id, old.successor)
            await self._enter(old.successor, by, direct=False)
        await self.follow_upgrade(old)

    async def follow_upgrade(self, old: Room | None) -> bool:
        """Move a community to its upgraded room, if there is one and the bot is in it."""
        if old is None or (new := self.rooms.upgrade_of(old)) is None:
            return False
        await self.host.community_moved(PLATFORM, old.id, new.id)
        for user_id in old.members:
            if self.direct_rooms.is_direct(old, user_id):
                await self.client.retry(self.direct_rooms.add, user_id, new.id)
        return True

    async def leave(self, room: Room) -> None:
        """Leave a room and forget it, so that the homeserver drops it from the bot's account."""
        for verb in ("leave", "forget"):
            await self._post(path("rooms", room.id, verb))
        self.rooms.remove(room.id)

    async def _enter(self, room_id: str, inviter: str, *, direct: bool) -> None:
        self._queue(room_id, inviter, direct)
        await self._save()

    def _queue(self, room_id: str, inviter: str, direct: bool) -> None:
        """Add the entry and its task with no await between, since a room's last task removes the entry."""
        self._pending[room_id] = inviter, direct
        self.tasks.add(partial(self._join, room_id, inviter, direct), room_id)

    async def _join(self, room_id: str, inviter: str, direct: bool) -> None:
        # The server to join through is `via` to newer homeservers, and `server_name` to older ones.
        route = urlencode(dict.fromkeys(("via", "server_name"), server_of(inviter)))
        try:
            if direct:
                await self.client.retry(self.direct_rooms.add, inviter, room_id, times=JOIN_RETRIES)
            await self._post(f"{path('join', room_id)}?{route}", JOIN_RETRIES)
        except MatrixError as error:
            log.warning("Could not join %s: %s. Invite the bot to it.", room_id, error)
        if self.tasks.waiting[room_id] == 1:
            del self._pending[room_id]
            await self._save()

    async def _post(self, endpoint: str, retries: int | None = None) -> None:
        await self.client.retry(self.client.call, "POST", endpoint, {}, times=retries)

    async def _save(self) -> None:
        await self.host.remember(PLATFORM, PENDING, json.dumps(self._pending) if self._pending else None)
