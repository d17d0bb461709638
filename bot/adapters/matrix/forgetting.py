"""Erasing what the adapter holds of a user: their direct chats, and their devices' keys."""

from __future__ import annotations

import hashlib

from bot.adapters.matrix.directs import Directs
from bot.adapters.matrix.encryption import Cipher
from bot.adapters.matrix.invites import Doors
from bot.adapters.matrix.rooms import PLATFORM, Rooms
from bot.adapters.matrix.sender import Speaker
from bot.chat.interfaces import Host

FAREWELL_SECONDS = 60.0


def _keys_to_erase(user_id: str) -> str:
    return f"forgotten {hashlib.sha256(user_id.encode()).hexdigest()}"


class Forgetting:
    def __init__(
        self, cipher: Cipher, rooms: Rooms, directs: Directs, doors: Doors, speaker: Speaker, host: Host
    ) -> None:
        self._cipher = cipher
        self._rooms = rooms
        self._directs = directs
        self._doors = doors
        self._speaker = speaker
        self._host = host

    async def forget(self, user_id: str) -> None:
        """Leave a user's direct chats once the last replies have gone, and erase their devices' keys."""
        await self._speaker.replied(user_id, FAREWELL_SECONDS)
        for room in self._directs.rooms_of(user_id):
            await self._speaker.replied(room.id, FAREWELL_SECONDS)
            await self._doors.leave(room)
        await self._directs.remove(user_id)
        await self._erase_keys(user_id)

    async def part_from(self, user_id: str) -> None:
        """The bot shares no encrypted room with this user any more."""
        if await self._host.recall(PLATFORM, _keys_to_erase(user_id)):
            await self._erase_keys(user_id)

    async def _erase_keys(self, user_id: str) -> None:
        """While a shared encrypted room needs them, only note that they are to go when the user does."""
        needed = self._rooms.encrypts_for(user_id)
        if not needed:
            self._cipher.forget(user_id)
        await self._host.remember(PLATFORM, _keys_to_erase(user_id), "yes" if needed else None)
