"""Sending all that the bot says: announcements from the outbox, and replies, which are queued here."""

import asyncio
import logging
from functools import partial

from cachetools import LRUCache

from bot.adapters.matrix.client import MatrixClient, MatrixError
from bot.adapters.matrix.direct_rooms import DirectRooms
from bot.adapters.matrix.encryption import Encryption
from bot.adapters.matrix.event_sender import EventSender
from bot.adapters.matrix.rate_limit import SendPriority
from bot.adapters.matrix.retry import retry
from bot.adapters.matrix.rooms import PLATFORM, Room, Rooms
from bot.adapters.matrix.task_queues import TaskQueues
from bot.chat.interfaces import DeliveryError, Host
from bot.chat.messages import Message, Place, Privacy, User, plain_text, redirected

log = logging.getLogger(__name__)

MAX_WAITING_REPLIES = 50
"""The limit for each room. Under Synapse's default rate limit the last of them is four minutes late."""
ROOMS_REMEMBERED = 1000
SENT_PRIVATELY = Message(("That answer is for you alone, so I have invited you to a direct chat.",))
NOT_SENT_PRIVATELY = Message(
    ("That answer is for you alone, but I cannot reach you. Start a direct chat with me, and ask there.",)
)


class MatrixSender:
    def __init__(
        self,
        client: MatrixClient,
        encryption: Encryption,
        rooms: Rooms,
        direct_rooms: DirectRooms,
        host: Host,
    ) -> None:
        self._client = client
        self._rooms = rooms
        self._direct_rooms = direct_rooms
        self._host = host
        self._events = EventSender(client, encryption)
        self.replies = TaskQueues()
        self.last_event: LRUCache[str, str] = LRUCache(ROOMS_REMEMBERED)
        """The bot's latest event in each room."""

    async def announce(self, to: Place | User, message: Message, key: str) -> str:
        room = None
        try:
            room, thread = await self._destination(to)
            alert = isinstance(to, User) or to.direct
            sent = await self._events.post(
                room, message, key, SendPriority.ANNOUNCEMENT, thread=thread, alert=alert
            )
        except MatrixError as error:
            raise self._events.delivery_error(error, room) from None
        await self._record_sent(room, message, sent)
        return sent[0]

    def send_to_room(
        self, room: Room, message: Message, key: str, thread: str | None = None, reply_to: str | None = None
    ) -> None:
        """Queue a message behind the room's other replies."""
        if self._has_space(room.id):
            self.replies.add(partial(self._reply, room, message, key, thread, reply_to), room.id)

    def send_direct(self, user_id: str, message: Message, key: str) -> None:
        """Queue a direct message."""
        if self._has_space(user_id):
            self.replies.add(partial(self._send_direct, user_id, message, key), user_id)

    def send_replies(
        self,
        room: Room,
        user_id: str,
        event_id: str,
        thread: str | None,
        messages: list[Message],
        *,
        quoted: bool = True,
    ) -> None:
        """Queue the replies to one event. A reaction cannot be `quoted`, as clients could not show that."""
        direct, reply_to = self._direct_rooms.is_direct(room, user_id), event_id if quoted else None
        for number, message in enumerate(messages):
            key = f"{event_id} {number}"
            if message.privacy is Privacy.SECRET and not direct:
                notify_room = partial(
                    self.send_to_room, room, key=f"{event_id} pointer", thread=thread, reply_to=reply_to
                )
                queue, work = user_id, partial(self._reply_privately, user_id, message, key, notify_room)
            elif message.sign and quoted:
                queue, work = room.id, partial(self._react, room, event_id, message.sign)
            else:
                queue, work = room.id, partial(self._reply_to, user_id, room, message, key, thread, reply_to)
            if self._has_space(queue):
                self.replies.add(work, queue)

    async def flush(self, room_or_user: str, seconds: float) -> None:
        """Wait up to `seconds` for the replies now queued for a room or a user to be sent."""
        await asyncio.wait([self.replies.add(partial(asyncio.sleep, 0), room_or_user)], timeout=seconds)

    def _has_space(self, queue: str) -> bool:
        if self.replies.waiting[queue] < MAX_WAITING_REPLIES:
            return True
        log.warning("Dropped a reply for %s, where %d are waiting.", queue, MAX_WAITING_REPLIES)
        return False

    async def _destination(self, to: Place | User) -> tuple[Room, str | None]:
        if not self._client.next_batch:
            raise DeliveryError("Matrix is not connected")
        if isinstance(to, User):
            if self._direct_rooms.has_left(to.id):
                raise DeliveryError("they have left our direct chat", gone=True)
            return await self._direct_rooms.open(to.id), None
        room = self._rooms.get(to.channel)
        if room is None:
            raise DeliveryError("I am not in the room", gone=True, advice="Ask a moderator to invite me.")
        if upgraded := self._rooms.upgrade_of(room):
            return upgraded, None
        return room, to.thread

    async def _react(self, room: Room, event_id: str, emoji: str) -> None:
        await retry(self._client.timings, self._events.react, room, event_id, emoji)

    async def _reply_privately(
        self, user_id: str, message: Message, key: str, notify_room: partial[None]
    ) -> None:
        """Reply by direct message. Say so in the room if the user has yet to join, or cannot be reached."""
        try:
            room = await self._send_direct(user_id, message, key)
        except MatrixError:
            notify_room(NOT_SENT_PRIVATELY)
            raise
        if user_id in room.invited:
            notify_room(SENT_PRIVATELY)

    async def _send_direct(self, user_id: str, message: Message, key: str) -> Room:
        room = await retry(self._client.timings, self._direct_rooms.open, user_id)
        await self._reply(room, message, key, alert=True)
        return room

    async def _reply_to(
        self, user_id: str, room: Room, message: Message, key: str, thread: str | None, reply_to: str | None
    ) -> None:
        """Reply in the room or, if the room refuses the reply, by direct message."""
        try:
            await self._reply(room, message, key, thread, reply_to)
        except MatrixError as error:
            failure = self._events.delivery_error(error, room)
            if failure.passing or self._direct_rooms.is_direct(room, user_id):
                raise
            self.send_direct(user_id, redirected(message, room.place(), failure.explained), key)

    async def _reply(
        self,
        room: Room,
        message: Message,
        key: str,
        thread: str | None = None,
        reply_to: str | None = None,
        *,
        alert: bool = False,
    ) -> None:
        """Send a reply. If it has files and fails, send it again as plain text."""
        post = partial(
            self._events.post,
            room,
            key=key,
            priority=SendPriority.REPLY,
            thread=thread,
            reply_to=reply_to,
            alert=alert,
        )
        try:
            sent = await retry(self._client.timings, post, message)
        except MatrixError as error:
            failure = self._events.delivery_error(error, room)
            if failure.gone or not message.files:
                raise
            log.warning("A reply in %s goes without its files: %s.", room.id, error)
            sent = await retry(self._client.timings, post, plain_text(message, failure.explained))
        await self._record_sent(room, message, sent)

    async def _record_sent(self, room: Room, message: Message, sent: list[str]) -> None:
        """Tell the host of each event of a message, since people may reply to any of them."""
        self.last_event[room.id] = sent[-1]
        for event_id in sent:
            await self._host.posted(PLATFORM, event_id, message)
