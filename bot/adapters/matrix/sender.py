"""Where everything goes that the bot says: announcements from the outbox, and replies, which queue here."""

from __future__ import annotations

import asyncio
import logging
from functools import partial

from cachetools import LRUCache

from bot.adapters.matrix.client import Client, MatrixError
from bot.adapters.matrix.directs import Directs
from bot.adapters.matrix.encryption import Cipher
from bot.adapters.matrix.pacing import Lanes, Rank, persevere
from bot.adapters.matrix.posting import Poster
from bot.adapters.matrix.rooms import PLATFORM, Room, Rooms
from bot.chat.interfaces import DeliveryError, Host
from bot.chat.messages import Message, Place, Privacy, User, plain_text, redirected

log = logging.getLogger(__name__)

MAX_WAITING_REPLIES = 50
"""For one room. Under Synapse's default rate limit the last of them is four minutes late."""
ROOMS_REMEMBERED = 1000
SENT_PRIVATELY = Message(("That answer is for you alone, so I have invited you to a direct chat.",))
NOT_SENT_PRIVATELY = Message(
    ("That answer is for you alone, but I cannot reach you. Start a direct chat with me, and ask there.",)
)


class Speaker:
    def __init__(self, client: Client, cipher: Cipher, rooms: Rooms, directs: Directs, host: Host) -> None:
        self._client = client
        self._rooms = rooms
        self._directs = directs
        self._host = host
        self._poster = Poster(client, cipher)
        self.replies = Lanes()
        self.last_said: LRUCache[str, str] = LRUCache(ROOMS_REMEMBERED)
        """The bot's latest event in each room."""

    async def announce(self, to: Place | User, message: Message, key: str) -> str:
        room = None
        try:
            room, thread = await self._destination(to)
            loud = isinstance(to, User) or to.direct
            sent = await self._poster.post(room, message, key, Rank.ANNOUNCEMENT, thread=thread, loud=loud)
        except MatrixError as error:
            raise self._poster.failure(error, room) from None
        await self._note(room, message, sent)
        return sent[0]

    def say(
        self, room: Room, message: Message, key: str, thread: str | None = None, reply_to: str | None = None
    ) -> None:
        """Queue a message behind the room's other replies."""
        if self._has_space(room.id):
            self.replies.add(partial(self._reply, room, message, key, thread, reply_to), room.id)

    def tell(self, user_id: str, message: Message, key: str) -> None:
        """Queue a direct message."""
        if self._has_space(user_id):
            self.replies.add(partial(self._tell, user_id, message, key), user_id)

    def answer(
        self,
        room: Room,
        user_id: str,
        event_id: str,
        thread: str | None,
        messages: list[Message],
        *,
        quoted: bool = True,
    ) -> None:
        """Queue the replies to one event. Clients cannot show a reply that quotes a reaction."""
        direct, reply_to = self._directs.is_direct(room, user_id), event_id if quoted else None
        for number, message in enumerate(messages):
            key = f"{event_id} {number}"
            if message.privacy is Privacy.SECRET and not direct:
                point = partial(self.say, room, key=f"{event_id} pointer", thread=thread, reply_to=reply_to)
                lane, work = user_id, partial(self._confide, user_id, message, key, point)
            elif message.sign and quoted:
                lane, work = room.id, partial(self._sign, room, event_id, message.sign)
            else:
                lane, work = room.id, partial(self._reply_to, user_id, room, message, key, thread, reply_to)
            if self._has_space(lane):
                self.replies.add(work, lane)

    async def replied(self, room_or_user: str, seconds: float) -> None:
        """Wait, at most so long, for the replies that are queued there to go out."""
        await asyncio.wait([self.replies.add(partial(asyncio.sleep, 0), room_or_user)], timeout=seconds)

    def _has_space(self, lane: str) -> bool:
        if self.replies.backlog[lane] < MAX_WAITING_REPLIES:
            return True
        log.warning("Dropped a reply for %s, where %d are waiting.", lane, MAX_WAITING_REPLIES)
        return False

    async def _destination(self, to: Place | User) -> tuple[Room, str | None]:
        if not self._client.next_batch:
            raise DeliveryError("Matrix is not connected")
        if isinstance(to, User):
            if self._directs.walked_out(to.id):
                raise DeliveryError("they have left our direct chat", gone=True)
            return await self._directs.open(to.id), None
        room = self._rooms.get(to.channel)
        if room is None:
            raise DeliveryError("I am not in the room", gone=True, advice="Ask a moderator to invite me.")
        if upgraded := self._rooms.upgrade_of(room):
            return upgraded, None
        return room, to.thread

    async def _sign(self, room: Room, event_id: str, sign: str) -> None:
        await persevere(partial(self._poster.react, room, event_id, sign))

    async def _confide(self, user_id: str, message: Message, key: str, point: partial[None]) -> None:
        """Reply by direct message. `point` says in the room where the reply went, if that needs saying."""
        try:
            room = await self._tell(user_id, message, key)
        except MatrixError:
            point(NOT_SENT_PRIVATELY)
            raise
        if user_id in room.invited:
            point(SENT_PRIVATELY)

    async def _tell(self, user_id: str, message: Message, key: str) -> Room:
        room = await persevere(partial(self._directs.open, user_id))
        await self._reply(room, message, key, loud=True)
        return room

    async def _reply_to(
        self, user_id: str, room: Room, message: Message, key: str, thread: str | None, reply_to: str | None
    ) -> None:
        """In the room or, if that takes nothing, by direct message."""
        try:
            await self._reply(room, message, key, thread, reply_to)
        except MatrixError as error:
            failure = self._poster.failure(error, room)
            if failure.passing or self._directs.is_direct(room, user_id):
                raise
            self.tell(user_id, redirected(message, Place(PLATFORM, room.id, room.id), failure.explained), key)

    async def _reply(
        self,
        room: Room,
        message: Message,
        key: str,
        thread: str | None = None,
        reply_to: str | None = None,
        *,
        loud: bool = False,
    ) -> None:
        """Whole or, if that is refused, as plain text."""
        post = partial(
            self._poster.post, room, key=key, rank=Rank.REPLY, thread=thread, reply_to=reply_to, loud=loud
        )
        try:
            sent = await persevere(partial(post, message))
        except MatrixError as error:
            failure = self._poster.failure(error, room)
            if failure.gone or not message.files:
                raise
            log.warning("A reply in %s goes without its files: %s.", room.id, error)
            sent = await persevere(partial(post, plain_text(message, failure.explained)))
        await self._note(room, message, sent)

    async def _note(self, room: Room, message: Message, sent: list[str]) -> None:
        """People may answer any of a message's events."""
        self.last_said[room.id] = sent[-1]
        for event_id in sent:
            await self._host.posted(PLATFORM, event_id, message)
