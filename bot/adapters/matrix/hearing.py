"""Acting on one message: decrypt it, see whether it is for the bot, ask the host, and queue the replies."""

from __future__ import annotations

import asyncio
import logging
import time
from dataclasses import replace
from functools import partial

import nio

from bot.adapters.matrix.cipher import Cipher
from bot.adapters.matrix.client import Client, Json, path
from bot.adapters.matrix.directs import Directs
from bot.adapters.matrix.pacing import Lanes, persevere
from bot.adapters.matrix.reading import Line, Reader, Said, said
from bot.adapters.matrix.rooms import PLATFORM, Room, is_allowed
from bot.adapters.matrix.speaker import MESSAGE, Speaker
from bot.adapters.matrix.timeline import Event
from bot.messages import Code, Message, Place
from bot.platform import Host, Request

log = logging.getLogger(__name__)

KEY_WAIT = 10.0
"""Seconds for which a message waits for its key, holding back the later ones of its room."""
NOTICE_WAIT = 10.0
DEFAULT_UPLOAD_LIMIT = 10 * 1024 * 1024

NOT_ALLOWED = Message(
    ("This bot is not open to your account. Ask whoever hosts it to let you in.",), ok=False
)
EDITED = Message(("I do not act on edits. To run that, send it as a new message.",), ok=False)
UNREADABLE = Message(
    (
        "I could not decrypt this message. If it was for me, send it again, and any later command that I "
        "have not answered. If that fails too, type ",
        Code("/discardsession"),
        " first, and check that your client may send to devices that you have not verified.",
    ),
    ok=False,
)


class Hearing:
    def __init__(
        self,
        client: Client,
        cipher: Cipher,
        directs: Directs,
        speaker: Speaker,
        host: Host,
        allow: frozenset[str],
    ) -> None:
        self._client = client
        self._cipher = cipher
        self._directs = directs
        self._speaker = speaker
        self._host = host
        self._allow = allow
        self._reader = Reader(host.commands)
        self._turned_away: set[str] = set()
        self._missing_keys: dict[tuple[str, str], str] = {}
        self.upload_limit = DEFAULT_UPLOAD_LIMIT
        self.commands = Lanes()

    async def hear(self, room: Room, event: Event, arrived: float) -> None:
        """`arrived` is the loop's time at which the sync brought the event."""
        source = await self._in_clear(room, event, arrived)
        if source is None or source.get("type") != MESSAGE or not (words := said(source["content"])):
            return None
        sender = source["sender"]
        line = self._reader.line(words.text, room.user(self._client.user_id))
        if line is None or not await self._is_for_the_bot(room, sender, words, line):
            return None
        replies: list[Message] = []
        if not is_allowed(sender, self._allow):
            if line.certain and sender not in self._turned_away:
                self._turned_away.add(sender)
                replies = [NOT_ALLOWED]
        elif not words.edit:
            return await self._run(room, self._request(room, source, words, line))
        elif not line.bare:
            replies = [EDITED]
        self._speaker.answer(room, sender, source["event_id"], words.thread, replies)

    async def _run(self, room: Room, request: Request) -> None:
        """Returns once the room's later messages may go ahead, which is before any costly work is done."""
        released = asyncio.Event()
        request = replace(
            request, release=partial(asyncio.get_running_loop().call_soon_threadsafe, released.set)
        )

        async def answer() -> None:
            try:
                replies = list(await self._host.handle(request))
                self._speaker.answer(room, request.sender.id, request.event_id, request.place.thread, replies)
            finally:
                released.set()

        self.commands.add(answer, request.event_id)
        await released.wait()

    async def _in_clear(self, room: Room, event: Event, arrived: float) -> Json | None:
        """The event's JSON. The bot waits for a missing key once, and says once that it never came."""
        if not isinstance(event, nio.MegolmEvent):
            return dict(event.source)
        event.room_id = room.id
        whose = room.id, event.sender
        awaited = self._missing_keys.get(whose) != event.session_id and is_allowed(event.sender, self._allow)
        source = await self._cipher.decrypt(event, arrived + KEY_WAIT if awaited else 0)
        if source is None and awaited:
            log.warning("Could not decrypt a message from %s in %s.", event.sender, room.id)
            self._missing_keys[whose] = event.session_id
            self._speaker.answer(room, event.sender, event.event_id, None, [UNREADABLE])
            # Until this returns, a restart meets the event again, so the sender is told even then.
            await self._speaker.replied(room.id, NOTICE_WAIT)
        return source

    async def _is_for_the_bot(self, room: Room, sender: str, words: Said, line: Line) -> bool:
        if line.certain or self._directs.is_direct(room, sender):
            return True
        if words.reply_to is None:
            return False
        answered = await persevere(
            partial(self._client.lookup, path("rooms", room.id, "event", words.reply_to))
        )
        return bool(answered.get("sender") == self._client.user_id)

    def _request(self, room: Room, source: Json, words: Said, line: Line) -> Request:
        sender = source["sender"]
        text, people = self._reader.people(line.text, room, self._client.user_id)
        age = max(0.0, time.time() - source["origin_server_ts"] / 1000)
        return Request(
            event_id=source["event_id"],
            sender=room.user(sender),
            place=Place(PLATFORM, room.id, room.id, words.thread, self._directs.is_direct(room, sender)),
            call=text,
            sent_at=self._host.now() - age,
            people=people,
            admin=room.is_admin(sender),
            reply_to=words.reply_to,
            bare=line.bare,
            upload_limit=self.upload_limit,
        )
