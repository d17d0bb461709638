"""Sending all that the bot says: announcements from the outbox, and replies, which are queued here."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from cachetools import LRUCache

from bot.adapters.matrix.client import MatrixClient, MatrixError
from bot.adapters.matrix.direct_rooms import DirectRooms
from bot.adapters.matrix.event_sender import Destination, EventSender
from bot.adapters.matrix.rate_limit import SendPriority
from bot.adapters.matrix.rooms import PLATFORM, Room, Rooms
from bot.adapters.matrix.task_queues import TaskQueues
from bot.chat.interfaces import DeliveryError, Host
from bot.chat.messages import Message, Place, Privacy, User, plain_text, redirected

log = logging.getLogger(__name__)

MAX_WAITING_REPLIES = 50
"""The limit for each room. Under Synapse's default rate limit the last of them is four minutes late."""
ROOMS_REMEMBERED = 1000
MOST_EDITS = 5
"""Each command pushes the page up by a line, so after this many a new one is sent where it can be seen."""
SENT_PRIVATELY = Message(("That answer is for you alone, so I have invited you to a direct chat.",))
NOT_SENT_PRIVATELY = Message(
    ("That answer is for you alone, but I cannot reach you. Start a direct chat with me, and ask there.",)
)


class _ShownPage(NamedTuple):
    of: tuple[str, str | None]
    """The message's `page_of`, and its thread."""
    event_id: str
    latest: str
    """That event, or its last edit."""
    edits: int


@dataclass
class MatrixSender:
    client: MatrixClient
    events: EventSender
    rooms: Rooms
    direct_rooms: DirectRooms
    host: Host
    replies: TaskQueues = field(default_factory=TaskQueues)
    last_event: LRUCache[str, str] = field(default_factory=lambda: LRUCache(ROOMS_REMEMBERED))
    """The bot's latest event in each room."""
    pages: LRUCache[str, _ShownPage] = field(default_factory=lambda: LRUCache(ROOMS_REMEMBERED))

    async def announce(self, to: Place | User, message: Message, key: str) -> str:
        room = None
        try:
            destination = await self._destination(to)
            room, alert = destination.room, isinstance(to, User) or to.direct
            sent = await self.events.post(destination, message, key, SendPriority.ANNOUNCEMENT, alert=alert)
        except MatrixError as error:
            raise self.events.delivery_error(error, room) from None
        await self._record_sent(room, message, sent)
        return sent[0]

    async def change(self, place: Place, event_id: str, message: Message | None, key: str) -> None:
        """Edit an event of the bot's, or without `message` redact it."""
        room = (await self._destination(place)).room
        try:
            if message is None:
                return await self.events.redact(room, event_id)
            to = Destination(room, edits=event_id)
            await self.events.post(to, message, key, SendPriority.ANNOUNCEMENT, alert=False)
        except MatrixError as error:
            raise self.events.delivery_error(error, room) from None

    def send_to_room(self, to: Destination, message: Message, key: str) -> None:
        """Queue a message behind the room's other replies."""
        self._queue(to.room.id, partial(self._reply, to, message, key))

    def send_direct(self, user_id: str, message: Message, key: str) -> None:
        """Queue a direct message."""
        self._queue(user_id, partial(self._send_direct, user_id, message, key))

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
        to = Destination(room, thread, event_id if quoted else None)
        for number, message in enumerate(messages):
            key = f"{event_id} {number}"
            if message.privacy is Privacy.SECRET and not self.direct_rooms.is_direct(room, user_id):
                notify_room = partial(self.send_to_room, to, key=f"{event_id} pointer")
                self._queue(user_id, partial(self._reply_privately, user_id, message, key, notify_room))
            elif message.sign and quoted:
                react = partial(self.events.react, room, event_id, message.sign)
                self._queue(room.id, partial(self.client.retry, react))
            else:
                self._queue(room.id, partial(self._reply_to, user_id, to, message, key))

    async def flush(self, room_or_user: str, seconds: float) -> None:
        """Wait up to `seconds` for the replies now queued for a room or a user to be sent."""
        await asyncio.wait([self.replies.add(partial(asyncio.sleep, 0), room_or_user)], timeout=seconds)

    def _queue(self, queue: str, work: Callable[[], Awaitable[object]]) -> None:
        if self.replies.waiting[queue] < MAX_WAITING_REPLIES:
            self.replies.add(work, queue)
        else:
            log.warning("Dropped a reply for %s, where %d are waiting.", queue, MAX_WAITING_REPLIES)

    async def _destination(self, to: Place | User) -> Destination:
        if not self.client.next_batch:
            raise DeliveryError("Matrix is not connected")
        if isinstance(to, User):
            if self.direct_rooms.has_left(to.id):
                raise DeliveryError("they have left our direct chat", gone=True)
            return Destination(await self.direct_rooms.open(to.id))
        room = self.rooms.get(to.channel)
        if room is None:
            raise DeliveryError("I am not in the room", gone=True, advice="Ask a moderator to invite me.")
        if upgraded := self.rooms.upgrade_of(room):
            return Destination(upgraded)
        return Destination(room, to.thread)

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
        room = await self.client.retry(self.direct_rooms.open, user_id)
        await self._reply(Destination(room), message, key, alert=True)
        return room

    async def _reply_to(self, user_id: str, to: Destination, message: Message, key: str) -> None:
        """Reply in the room or, if the room refuses the reply, by direct message."""
        try:
            await self._reply(to, message, key)
        except MatrixError as error:
            failure = self.events.delivery_error(error, to.room)
            if failure.passing or self.direct_rooms.is_direct(to.room, user_id):
                raise
            self.send_direct(user_id, redirected(message, to.room.place(), failure.explained), key)

    async def _reply(self, to: Destination, message: Message, key: str, *, alert: bool = False) -> None:
        """Send a reply. If it has files and fails, send it again as plain text."""
        post = partial(self.events.post, key=key, priority=SendPriority.REPLY, alert=alert)
        subject, page = (message.page_of, to.thread), self.pages.pop(to.room.id, None)
        if page and (
            (page.of, page.latest) != (subject, self.last_event.get(to.room.id)) or page.edits == MOST_EDITS
        ):
            page = None
        try:
            sent = await self.client.retry(post, to._replace(edits=page.event_id if page else None), message)
            if message.page_of and len(sent) == 1:
                first, edits = (page.event_id, page.edits + 1) if page else (sent[0], 0)
                self.pages[to.room.id] = _ShownPage(subject, first, sent[0], edits)
        except MatrixError as error:
            failure = self.events.delivery_error(error, to.room)
            if failure.gone or not message.files:
                raise
            log.warning("A reply in %s goes without its files: %s.", to.room.id, error)
            sent = await self.client.retry(post, to, plain_text(message, failure.explained))
        await self._record_sent(to.room, message, sent)

    async def _record_sent(self, room: Room, message: Message, sent: list[str]) -> None:
        """Tell the host of each event of a message, since people may reply to any of them."""
        self.last_event[room.id] = sent[-1]
        for event_id in sent:
            await self.host.posted(PLATFORM, event_id, message)
