"""Erasing what the adapter holds of a user: their direct chats, and their devices' keys."""

import hashlib
from dataclasses import dataclass

from bot.adapters.matrix.direct_rooms import DirectRooms
from bot.adapters.matrix.encryption import Encryption
from bot.adapters.matrix.invites import Invites
from bot.adapters.matrix.rooms import PLATFORM, Rooms
from bot.adapters.matrix.sender import MatrixSender
from bot.chat.interfaces import Host


def _keys_to_erase(user_id: str) -> str:
    return f"forgotten {hashlib.sha256(user_id.encode()).hexdigest()}"


@dataclass
class UserEraser:
    encryption: Encryption
    rooms: Rooms
    direct_rooms: DirectRooms
    invites: Invites
    sender: MatrixSender
    host: Host

    async def forget(self, user_id: str, reply_wait: float) -> None:
        """Leave a user's direct chats once the last replies have gone, and erase their devices' keys."""
        await self.sender.flush(user_id, reply_wait)
        for room in self.direct_rooms.rooms_of(user_id):
            await self.sender.flush(room.id, reply_wait)
            await self.invites.leave(room)
        await self.direct_rooms.remove(user_id)
        await self._erase_keys(user_id)

    async def user_left(self, user_id: str) -> None:
        """Finish a postponed erasure, now that the bot shares no encrypted room with the user."""
        if await self.host.recall(PLATFORM, _keys_to_erase(user_id)):
            await self._erase_keys(user_id)

    async def _erase_keys(self, user_id: str) -> None:
        """Erase the user's device keys or, if a shared encrypted room needs them, note that for later."""
        needed = self.rooms.encrypts_for(user_id)
        if not needed:
            self.encryption.forget(user_id)
        await self.host.remember(PLATFORM, _keys_to_erase(user_id), "yes" if needed else None)
