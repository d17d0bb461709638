"""Direct rooms, kept in the account's `m.direct` list as every client keeps them."""

import asyncio

from bot.adapters.matrix.client import MatrixClient, MatrixError, path
from bot.adapters.matrix.olm_machine import MEGOLM
from bot.adapters.matrix.rooms import ENCRYPTION, Room, Rooms
from bot.adapters.matrix.untrusted import names
from bot.tasks import shielded

NEW_ROOM = {
    "preset": "private_chat",
    "is_direct": True,
    "initial_state": [{"type": ENCRYPTION, "state_key": "", "content": {"algorithm": MEGOLM}}],
}


class DirectRooms:
    def __init__(self, client: MatrixClient, rooms: Rooms) -> None:
        self._client = client
        self._rooms = rooms
        self._listed: dict[str, list[str]] = {}
        self._opening: dict[str, asyncio.Task[Room]] = {}
        self._saving = asyncio.Lock()

    @property
    def _path(self) -> str:
        return path("user", self._client.user_id, "account_data", "m.direct")

    async def load(self) -> None:
        """Fetch the list. Entries added since the bot started are newer, so they are kept."""
        listed = await self._client.lookup(self._path)
        self._listed = {user: names(listed, user) for user in listed} | self._listed

    async def add(self, user_id: str, room_id: str) -> None:
        others = [each for each in self._listed.get(user_id, ()) if each != room_id and self._rooms.get(each)]
        self._listed[user_id] = [*others, room_id]
        async with self._saving:
            await self._client.call("PUT", self._path, self._listed)

    async def remove(self, user_id: str) -> None:
        if user_id in self._listed:
            async with self._saving:
                others = {user: ids for user, ids in self._listed.items() if user != user_id}
                await self._client.call("PUT", self._path, others)
                self._listed.pop(user_id, None)

    def rooms_of(self, user_id: str) -> list[Room]:
        """The user's direct rooms, including those they have left, but none with a third person in it."""
        rooms = filter(None, map(self._rooms.get, self._listed.get(user_id, [])))
        return [room for room in rooms if room.members.keys() <= {user_id, self._client.user_id}]

    def is_direct(self, room: Room, user_id: str) -> bool:
        """A direct room stops being one as soon as a third person is invited."""
        pair = {user_id, self._client.user_id}
        return room.id in self._listed.get(user_id, ()) and room.members.keys() == pair

    def partner(self, room: Room) -> str | None:
        """The other member, if this is a direct room."""
        others = room.members.keys() - {self._client.user_id} if len(room.members) == 2 else ()
        return next((user_id for user_id in others if self.is_direct(room, user_id)), None)

    def find(self, user_id: str) -> Room | None:
        """The newest direct room that the user has joined, or else one that they are invited to."""
        rooms = filter(None, map(self._rooms.get, reversed(self._listed.get(user_id, []))))
        usable = [room for room in rooms if self.is_direct(room, user_id) and not room.successor]
        return min(usable, key=lambda room: user_id in room.invited, default=None)

    def has_left(self, user_id: str) -> bool:
        """Whether the user has left, or declined, the last direct room and has no other."""
        last = self._rooms.get("".join(self._listed.get(user_id, [])[-1:]))
        return last is not None and user_id not in last.members and self.find(user_id) is None

    async def open(self, user_id: str) -> Room:
        """Find or create the user's direct room. Concurrent calls create only one."""
        if room := self.find(user_id):
            return room
        if user_id not in self._opening:
            self._opening[user_id] = asyncio.create_task(self._create(user_id))
        return await shielded(self._opening[user_id])

    async def _create(self, user_id: str) -> Room:
        try:
            answer = await self._client.call("POST", path("createRoom"), {**NEW_ROOM, "invite": [user_id]})
            async with asyncio.timeout(self._client.timings.direct_room_wait):
                room = await self._rooms.wait_for(answer["room_id"], lambda new: user_id in new.members)
            await self.add(user_id, room.id)
        except TimeoutError:
            raise MatrixError("the new direct room did not appear") from None
        finally:
            del self._opening[user_id]
        return room
