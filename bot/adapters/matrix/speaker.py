"""Everything that the bot says: announcements for the outbox, and replies, which queue here."""

from __future__ import annotations

import asyncio
import hashlib
import io
import itertools
import logging
from functools import partial
from uuid import uuid4

from msgspec.structs import replace

from bot.adapters.matrix import writing
from bot.adapters.matrix.cipher import ENCRYPTED, Cipher
from bot.adapters.matrix.client import Client, Json, MatrixError, path
from bot.adapters.matrix.directs import Directs
from bot.adapters.matrix.pacing import Lanes, Rank, Turnstile, persevere
from bot.adapters.matrix.rooms import PLATFORM, Room, Rooms
from bot.messages import File, Link, Message, Place, Privacy, Typed, User, lines, parts
from bot.platform import DeliveryError, Host

log = logging.getLogger(__name__)

MESSAGE = "m.room.message"
MAX_WAITING_REPLIES = 50
"""For one room. Under Synapse's default rate limit the last of them is four minutes late."""
FORBIDDEN_PAUSE = 60
SENT_PRIVATELY = Message(("That answer is for you alone, so I have invited you to a direct chat.",))
NOT_SENT_PRIVATELY = Message(
    ("That answer is for you alone, but I cannot reach you. Start a direct chat with me, and ask there.",)
)


class Speaker:
    def __init__(self, client: Client, cipher: Cipher, rooms: Rooms, directs: Directs, host: Host) -> None:
        self._client = client
        self._cipher = cipher
        self._rooms = rooms
        self._directs = directs
        self._host = host
        self._turnstile = Turnstile()
        self._warned: dict[str, set[str]] = {}
        """For each room that refuses the bot's messages, who has been told."""
        self.replies = Lanes()

    async def announce(self, to: Place | User, message: Message, key: str) -> str:
        try:
            room, thread = await self._destination(to)
            loud = isinstance(to, User) or to.direct
            sent = await self._post(room, message, key, Rank.ANNOUNCEMENT, thread=thread, loud=loud)
        except MatrixError as error:
            if error.status == 403 and isinstance(to, Place) and (muted := self._rooms.get(to.channel)):
                self._warn(muted, writing.mentions(message))
                remedy = "invite it to the new room" if muted.successor else "raise its power level"
                reason = f"the bot may not post in {to.channel}; {remedy}"
                raise DeliveryError(reason, retry_after=FORBIDDEN_PAUSE) from None
            raise DeliveryError(str(error), gone=not error.passing, retry_after=error.retry_after) from None
        return sent[0]

    def say(
        self, room: Room, message: Message, key: str, thread: str | None = None, reply_to: str | None = None
    ) -> None:
        """Queue a message behind the room's other replies."""
        if self._has_space(room.id):
            self.replies.add(partial(self._reply, room, message, key, thread, reply_to), room.id)

    def answer(
        self, room: Room, user_id: str, event_id: str, thread: str | None, messages: list[Message]
    ) -> None:
        """Queue the replies to one event."""
        direct = self._directs.is_direct(room, user_id)
        if messages and not direct and not room.may_post(self._client.user_id):
            self._warn(room, [user_id])
        for number, message in enumerate(messages):
            key = f"{event_id} {number}"
            if message.privacy is not Privacy.SECRET or direct:
                self.say(room, message, key, thread, event_id)
            elif self._has_space(user_id):
                point = partial(self.say, room, key=f"{event_id} pointer", thread=thread, reply_to=event_id)
                self.replies.add(partial(self._confide, user_id, message, key, point), user_id)

    async def replied(self, room_or_user: str, seconds: float) -> None:
        """Wait, at most so long, for the replies that are queued there to go out."""
        await asyncio.wait([self.replies.add(partial(asyncio.sleep, 0), room_or_user)], timeout=seconds)

    def _warn(self, room: Room, user_ids: list[str]) -> None:
        """Tell those who wait for a message, once, why it does not come."""
        warned = self._warned.setdefault(room.id, set())
        where = Link(Place(PLATFORM, room.id, room.id), "its room")
        remedy = "invite me to the room that has replaced it" if room.successor else "raise my power level"
        text = parts(
            ("I have a message for you but may not post in ", where, ". "),
            (f"Ask a moderator to {remedy}. Meanwhile you can play here: ", Typed("next")),
        )
        for user_id in set(user_ids) - warned:
            warned.add(user_id)
            self.replies.add(partial(self._tell, user_id, Message(text), uuid4().hex), user_id)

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
                raise DeliveryError(f"{to.id} has left the direct chat", gone=True)
            return await self._directs.open(to.id), None
        room = self._rooms.get(to.channel)
        if room is None:
            raise DeliveryError(f"the bot is not in {to.channel}", gone=True)
        if upgraded := self._rooms.upgrade_of(room):
            return upgraded, None
        return room, to.thread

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
        post = partial(
            self._post, room, message, key, Rank.REPLY, thread=thread, reply_to=reply_to, loud=loud
        )
        for event_id in await persevere(post):
            await self._host.posted(PLATFORM, event_id, message)

    async def _post(
        self,
        room: Room,
        message: Message,
        key: str,
        rank: Rank,
        *,
        thread: str | None,
        reply_to: str | None = None,
        loud: bool,
    ) -> list[str]:
        """Send a message as few events as it fits in. With the same key it is never sent twice."""
        mentioned = writing.mentions(message)
        sent: list[str] = []
        for content in await self._contents(room, message, loud=loud or bool(mentioned)):
            content["m.mentions"] = {"user_ids": mentioned} if mentioned and not sent else {}
            content |= writing.relation(thread, None if sent else reply_to)
            transaction = hashlib.sha256(f"{room.id} {key} {len(sent)}".encode()).hexdigest()[:32]
            sent.append(await self._turnstile.through(rank, partial(self._put, room, content, transaction)))
        self._warned.pop(room.id, None)
        return sent

    async def _contents(self, room: Room, message: Message, *, loud: bool) -> list[Json]:
        """The first file carries the words as its caption. If files are refused, the words still go."""
        try:
            uploads = [(file, await self._upload(room, file)) for file in message.files]
        except MatrixError as error:
            if error.passing and error.status != 413:
                raise
            log.warning("A file for %s was refused: %s.", room.id, error)
            note = (
                "(The homeserver refused the file. ",
                Typed("board text=yes"),
                " shows a board in words.)",
            )
            uploads, message = [], replace(message, text=lines(message.text, note))
        pages = writing.pages(message)
        captions = itertools.chain(pages[:1], itertools.repeat(None))
        files = [writing.file_content(file, location, next(captions)) for file, location in uploads]
        return files + [writing.text_content(page, loud=loud) for page in pages[1 if files else 0 :]]

    async def _upload(self, room: Room, file: File) -> Json:
        """Upload a file, and return the part of an event's content that says where it is."""
        response, keys = await self._client.upload(
            io.BytesIO(file.data), file.media_type, encrypt=room.encrypted, filesize=len(file.data)
        )
        return {"file": {**keys, "url": response.content_uri}} if keys else {"url": response.content_uri}

    async def _put(self, room: Room, content: Json, transaction: str) -> str:
        kind = MESSAGE
        if room.encrypted:
            kind, content = ENCRYPTED, await self._cipher.encrypt(room.id, list(room.members), kind, content)
        answer = await self._client.call("PUT", path("rooms", room.id, "send", kind, transaction), content)
        return str(answer["event_id"])
