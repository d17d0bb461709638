"""Acting on one message: decrypt it, see whether it is for the bot, ask the host, and queue the replies."""

import asyncio
import logging
import time
from dataclasses import dataclass, replace
from functools import partial

import nio

from bot.adapters.matrix.client import MatrixClient, path
from bot.adapters.matrix.direct_rooms import DirectRooms
from bot.adapters.matrix.encryption import Encryption
from bot.adapters.matrix.parse import CommandRecognizer, CommandText, TextMessage, parse_text, relations
from bot.adapters.matrix.rooms import MESSAGE, REACTION, Room, is_allowed
from bot.adapters.matrix.sender import MatrixSender
from bot.adapters.matrix.task_queues import TaskQueues
from bot.adapters.matrix.timeline import Event
from bot.adapters.matrix.untrusted import Json
from bot.chat.interfaces import Host, Request, yes_or_no
from bot.chat.messages import Code, Link, Message, parts

log = logging.getLogger(__name__)

DEFAULT_UPLOAD_LIMIT = 10 * 1024 * 1024

NOT_ALLOWED = Message(
    ("This bot is not open to your account. Ask whoever hosts it to let you in.",), ok=False
)
EDITED = Message(("I do not act on edits. To run that, send it as a new message.",), ok=False)
SEND_AGAIN = (
    "If it was for me, send it again, and any later command that I have not answered. "
    "If that fails too, type ",
    Code("/discardsession"),
    " first, and check that your client may send to devices that you have not verified.",
)


@dataclass
class MessageHandler:
    client: MatrixClient
    encryption: Encryption
    direct_rooms: DirectRooms
    sender: MatrixSender
    host: Host
    allow: frozenset[str]

    def __post_init__(self) -> None:
        self._recognizer = CommandRecognizer(self.host.commands)
        self._refused_users: set[str] = set()
        self._missing_keys: dict[tuple[str, str], str] = {}
        self._reported: dict[tuple[str, str], str] = {}
        """The session id of the last missing key that was reported, by room and sender."""
        self.upload_limit = DEFAULT_UPLOAD_LIMIT
        self.commands = TaskQueues()

    async def handle(self, room: Room, event: Event, arrived: float) -> Json | None:
        """Handle an event and return it decrypted, if possible. `arrived` is the loop's time of its sync."""
        source = await self._decrypt(room, event, arrived)
        if source is None:
            return None
        if source.get("type") == MESSAGE and (message := parse_text(source["content"])):
            await self._handle_text(room, source, message, event.seen_at)
        elif source.get("type") == REACTION:
            await self._handle_reaction(room, source, event.seen_at)
        return source

    async def _handle_text(self, room: Room, source: Json, message: TextMessage, seen_at: float) -> None:
        sender = source["sender"]
        line = self._recognizer.line(message.text, room.user(self.client.user_id))
        if line is None:
            return None
        direct = self.direct_rooms.is_direct(room, sender)
        addressed = line.certain or direct or bool(await self._own_event(room, message.reply_to))
        if not (addressed or message.thread):
            return None
        replies: list[Message] = []
        if not is_allowed(sender, self.allow):
            if line.certain and sender not in self._refused_users:
                self._refused_users.add(sender)
                replies = [NOT_ALLOWED]
        elif not message.edit:
            if direct and message.reply_to is None and yes_or_no(line.text) is not None:
                message = message._replace(reply_to=self.sender.last_event.get(room.id))
            request = self._request(room, source, message, line, seen_at)
            return await self._run(room, replace(request, overheard=not addressed))
        elif addressed and not line.bare:
            replies = [EDITED]
        self.sender.send_replies(room, sender, source["event_id"], message.thread, replies)

    async def _handle_reaction(self, room: Room, source: Json, seen_at: float) -> None:
        """Treat 👍 or 👎 on one of the bot's messages as a yes or no to it."""
        _, target, emoji = relations(source.get("content"))
        if yes_or_no(emoji or "") is None or not is_allowed(source["sender"], self.allow):
            return
        if asking := await self._own_event(room, target):
            message = TextMessage(str(emoji), relations(asking.get("content")).thread, target)
            line = CommandText(message.text, bare=True, certain=False)
            request = self._request(room, source, message, line, seen_at)
            await self._run(room, replace(request, overheard=True), quoted=False)

    async def _run(self, room: Room, request: Request, *, quoted: bool = True) -> None:
        """Start a command. Returns when it has finished, or has only slow read-only work left."""
        released = asyncio.Event()
        release = partial(asyncio.get_running_loop().call_soon_threadsafe, released.set)

        async def answer() -> None:
            try:
                replies = list(await self.host.handle(replace(request, release=release)))
                self.sender.send_replies(
                    room, request.sender.id, request.event_id, request.place.thread, replies, quoted=quoted
                )
            finally:
                released.set()

        self.commands.add(answer, request.event_id)
        await released.wait()

    async def _decrypt(self, room: Room, event: Event, arrived: float) -> Json | None:
        """The event's JSON, or None. Each missing key is waited for once and reported once."""
        if not isinstance(event, nio.MegolmEvent):
            return dict(event.source)
        origin, allowed = (room.id, event.sender), is_allowed(event.sender, self.allow)
        awaited = allowed and self._missing_keys.get(origin) != event.session_id
        deadline = arrived + self.client.timings.key_wait if awaited else 0
        source = await self.encryption.decrypt(event, deadline)
        if source is None and allowed:
            log.warning("Could not decrypt a message from %s in %s.", event.sender, room.id)
            self._missing_keys[origin] = event.session_id
            if self._reported.get(origin) != event.session_id and await self._report_unreadable(room, event):
                self._reported[origin] = event.session_id
        return source

    async def _report_unreadable(self, room: Room, event: Event) -> bool:
        """Tell the sender: in the room if it was for the bot, or else privately if they play there.

        Returns whether they were told.
        """
        sender, link = event.sender, relations(event.source.get("content"))
        if self.direct_rooms.is_direct(room, sender) or (
            not link.reaction and await self._own_event(room, link.reply_to)
        ):
            notice = Message(parts("I could not decrypt this message. ", SEND_AGAIN), ok=False)
            self.sender.send_replies(
                room, sender, event.event_id, link.thread, [notice], quoted=not link.reaction
            )
            queue = room.id
        elif await self.host.plays_in(room.user(sender), room.id):
            where = Link(room.place(link.thread), "a room where you play")
            notice = Message(parts("I could not decrypt a message of yours in ", where, ". ", SEND_AGAIN))
            self.sender.send_direct(sender, notice, event.event_id)
            queue = sender
        else:
            return False
        # The sync position is saved only after this wait, so a restart cannot lose the notice.
        await self.sender.flush(queue, self.client.timings.decryption_notice_wait)
        return True

    async def _own_event(self, room: Room, event_id: str | None) -> Json | None:
        """Fetch an event. Returns None unless the bot sent it."""
        if event_id is None:
            return None
        found = await self.client.retry(self.client.lookup, path("rooms", room.id, "event", event_id))
        return found if found.get("sender") == self.client.user_id else None

    def _request(
        self, room: Room, source: Json, message: TextMessage, line: CommandText, seen_at: float
    ) -> Request:
        sender = source["sender"]
        text, people = self._recognizer.people(line.text, room, self.client.user_id)
        age = max(0.0, time.time() - source["origin_server_ts"] / 1000)
        # The timestamp comes from the sender's homeserver, whose clock may be slow.
        sent_at = max(self.host.now() - age, seen_at)
        return Request(
            event_id=source["event_id"],
            sender=room.user(sender),
            place=room.place(message.thread, direct=self.direct_rooms.is_direct(room, sender)),
            call=text,
            sent_at=sent_at,
            people=people,
            admin=room.is_admin(sender),
            reply_to=message.reply_to,
            bare=line.bare,
            community_name=room.title,
            upload_limit=self.upload_limit,
        )
