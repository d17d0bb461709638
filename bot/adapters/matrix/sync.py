"""The sync loop. It only hands events out, so that nothing slow in one room holds up another."""

from __future__ import annotations

import asyncio
import heapq
import json
import logging
import random
import time
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from bot.adapters.matrix import timeline
from bot.adapters.matrix.backlog import Backlog
from bot.adapters.matrix.batch import Batch, get, read_batch
from bot.adapters.matrix.client import LONG_REQUEST_SECONDS, Client, MatrixError, path
from bot.adapters.matrix.directs import Directs
from bot.adapters.matrix.encryption import Cipher
from bot.adapters.matrix.forgetting import Forgetting
from bot.adapters.matrix.invites import Doors
from bot.adapters.matrix.key_store import KeyStore
from bot.adapters.matrix.login import Login
from bot.adapters.matrix.message_handler import Hearing
from bot.adapters.matrix.pacing import Lanes, pauses
from bot.adapters.matrix.rooms import PLATFORM, TOMBSTONE, Room, Rooms, server_of
from bot.adapters.matrix.sender import Speaker
from bot.adapters.matrix.timeline import Event, News
from bot.adapters.matrix.verification import Verifications
from bot.chat.interfaces import DeliveryError, Host, PlatformError
from bot.chat.messages import Message
from bot.config import MatrixConfig

log = logging.getLogger(__name__)

POLL_SECONDS = 5.0
OVERDUE_SECONDS = 15.0
"""How long after its time-out the bot stops waiting for a sync."""
GRACE_SECONDS = 2.0
MAX_UNSETTLED_SYNCS = 500
PROGRESS = "progress"
"""The lane in which the host hears how far the bot has come."""
MISSED = Message(
    ("I could not fetch some earlier messages here. Send again any command that I have not answered.",),
    ok=False,
)


class Listener:
    def __init__(self, settings: MatrixConfig, folder: Path, allow: frozenset[str], host: Host) -> None:
        self._host = host
        self._client = client = Client(settings.homeserver)
        self._cipher = cipher = Cipher(client)
        self._rooms = rooms = Rooms()
        self._directs = directs = Directs(client, rooms)
        self.speaker = Speaker(client, cipher, rooms, directs, host)
        self._login = Login(client, cipher, settings, KeyStore(folder))
        self._doors = Doors(client, rooms, directs, host, allow)
        self._hearing = Hearing(client, cipher, directs, self.speaker, host, allow)
        self._forgetting = Forgetting(cipher, rooms, directs, self._doors, self.speaker, host)
        self._verifications = Verifications(client, cipher)
        self._backlog = Backlog(client)
        self._work = Lanes()
        self._chores = Lanes()
        self._position: str | None = None
        self._logged_in = False
        self._has_state = False
        self._in_step = False
        self._unsaved = False
        self._seen_at = 0.0
        self._invited_at: dict[str, float] = {}
        self._unavailable: frozenset[str] | None = None
        """None until the host has been told, since an earlier run may have left rooms marked."""

    @property
    def user_id(self) -> str:
        """The bot's own, once it has logged in."""
        return str(self._client.user_id or "")

    @property
    def _position_key(self) -> str:
        return f"position {self._client.user_id}"

    async def listen(self) -> None:
        self._chores.add(self._cipher.do_chores, "keys")
        waits = None
        while True:
            try:
                if not self._logged_in:
                    await self._log_in()
                await self._sync()
            except PlatformError:
                raise
            except Exception as error:
                if waits is None:
                    waits = pauses()
                    self._work.add(partial(self._host.went_down, PLATFORM), PROGRESS)
                await self._recover(error, next(waits))
            else:
                if waits:
                    log.info("Matrix is back.")
                waits = None

    async def close(self) -> None:
        await self._backlog.close()
        await self._work.close(GRACE_SECONDS)
        await self._verifications.errands.close()
        await self._hearing.commands.close()
        await self.speaker.replies.close(GRACE_SECONDS)
        await self._doors.errands.close()
        await self._chores.close()
        await self._client.close()
        self._cipher.close()

    async def forget(self, user_id: str) -> None:
        if not self._in_step:
            raise DeliveryError("Matrix is not connected")
        try:
            await self._forgetting.forget(user_id)
        except MatrixError as error:
            raise DeliveryError(str(error)) from None

    async def _log_in(self) -> None:
        await self._login.establish()
        await self._directs.load()
        self._hearing.upload_limit = await self._client.upload_limit() or self._hearing.upload_limit
        self._position = self._position or await self._host.recall(PLATFORM, self._position_key)
        await self._doors.resume()
        self._logged_in = True
        log.info("Connected to Matrix as %s.", self._client.user_id)

    async def _recover(self, error: Exception, pause: float) -> None:
        self._in_step = False
        if isinstance(error, MatrixError):
            pause = max(pause, error.retry_after)
            self._logged_in = self._logged_in and not error.logged_out
            log.warning("Matrix is down: %s. Trying again in %.1f s.", error, pause)
        else:
            log.error("Matrix failed unexpectedly. Trying again in %.1f s.", pause, exc_info=error)
        await asyncio.sleep(pause)

    async def _sync(self) -> None:
        clock = asyncio.get_running_loop().time
        wait = POLL_SECONDS if self._in_step else 0
        asked_at, started = self._host.now(), clock()
        batch = await self._fetch(wait)
        if clock() - started >= wait and not batch.joined:
            asked_at = min(asked_at + wait, self._host.now())  # the homeserver watched for all that time
        seen_at = max(asked_at, self._newest_local(batch))
        await self._take_in(batch)
        tasks = await self._hand_out()
        tasks += [self._work.add(partial(self._forgetting.part_from, user), user) for user in batch.keys.left]
        put_off = self._backlog.put_off
        self._unsaved |= bool(tasks or batch.keys.messages or batch.invited or put_off) or not self._in_step
        self._position = batch.position
        self._seen_at, self._has_state, self._in_step = seen_at, True, True
        # A restart must meet again what a room that is put off still holds.
        saving, self._unsaved = self._unsaved and not put_off, bool(put_off)
        settle = partial(self._settle, tasks, self._position if saving else None, asked_at, put_off)
        settled = self._work.add(settle, PROGRESS)
        if self._work.backlog[PROGRESS] > MAX_UNSETTLED_SYNCS:
            await asyncio.wait([settled])

    def _newest_local(self, batch: Batch) -> float:
        """The homeserver watched at least until the last event that it dated itself."""
        stamps: list[int] = [
            event.server_timestamp
            for joined in batch.joined.values()
            for event in joined.events
            if server_of(event.sender) == server_of(self.user_id)
        ]
        return self._host.now() - max(0.0, time.time() - max(stamps) / 1000) if stamps else 0.0

    async def _fetch(self, wait: float) -> Batch:
        # Synapse answers a repeat of a sync from a cache, so no two may have the same time-out.
        milliseconds = round(wait * 1000) + random.randint(1, 250 if self._has_state else 60_000)
        wanted = timeline.sync_filter(first_ever=self._position is None)
        query = {"timeout": str(milliseconds), "filter": json.dumps(wanted, separators=(",", ":"))}
        query |= {"since": self._position} if self._position else {}
        query |= {} if self._has_state else {"full_state": "true"}
        seconds = wait + OVERDUE_SECONDS if self._has_state else LONG_REQUEST_SECONDS
        try:
            answer = await get(self._client, f"{path('sync')}?{urlencode(query)}", seconds)
        except MatrixError as error:
            if error.status == 400 and not error.passing and self._position:
                log.warning("The homeserver does not know the bot's sync position. Starting from now.")
                self._position, self._client.next_batch, self._has_state = None, "", False
            raise
        return read_batch(answer, self.user_id)

    async def _take_in(self, batch: Batch) -> None:
        for message in await self._cipher.note_sync(batch.keys):
            self._verifications.decline_to_device(message)
        for room_id in batch.left:
            await self._backlog.drop(room_id)
            self._invited_at.pop(room_id, None)
            if self._rooms.remove(room_id):
                log.warning("The bot is no longer in %s. Its games go on if it is invited back.", room_id)
        for room_id, joined in batch.joined.items():
            was_in = self._rooms.get(room_id) is not None if self._has_state else None
            room = await self._rooms.update(room_id, joined.state)
            self._cipher.note_room(room)
            if self._position:
                news = News(
                    room_id,
                    joined,
                    me=self.user_id,
                    since=self._position,
                    was_in=was_in,
                    partner=self._directs.partner(room),
                    get=self._backlog.get,
                    seen_at=self._seen_at,
                    invited_at=self._invited_at.pop(room_id, 0.0),
                )
                self._backlog.add(news)
        self._client.next_batch = batch.position
        for room_id, invitation in batch.invited.items():
            self._invited_at[room_id] = self._seen_at
            await self._doors.invited(room_id, invitation)

    async def _hand_out(self) -> list[asyncio.Task[None]]:
        """Start the work that is ready: in order within each room, and for each sender."""
        streams: dict[str, list[tuple[Room, Event]]] = {}
        for news, events in await self._backlog.take():
            if room := self._rooms.get(news.room_id):
                streams.setdefault(room.id, []).extend((room, event) for event in events)
                if news.incomplete:
                    self.speaker.say(room, MISSED, f"missed {news.since}")
        merged = heapq.merge(*streams.values(), key=lambda pair: pair[1].server_timestamp)
        return [task for room, event in merged if (task := self._start(room, event))]

    def _start(self, room: Room, event: Event) -> asyncio.Task[None] | None:
        source, me = event.source, self._client.user_id
        if timeline.is_arrival(event, me):
            return self._work.add(partial(self._arrive, room, source["event_id"]), room.id)
        if source["type"] == TOMBSTONE and source.get("state_key") == "":
            return self._work.add(partial(self._doors.upgraded, room, source["sender"]), room.id)
        if "state_key" in source or source["sender"] == me:
            return None
        arrived = asyncio.get_running_loop().time()
        return self._work.add(partial(self._hear, room, event, arrived), room.id, source["sender"])

    async def _hear(self, room: Room, event: Event, arrived: float) -> None:
        if clear := await self._hearing.hear(room, event, arrived):
            self._verifications.decline_in_room(room, clear)

    async def _arrive(self, room: Room, event_id: str) -> None:
        log.info("Joined %s.", room.id)
        moved = await self._doors.move_on_from(self._rooms.get(room.predecessor))
        if not moved and self._client.user_id not in room.creators:
            self.speaker.say(room, self._host.introduction(), event_id)

    async def _settle(
        self, tasks: list[asyncio.Task[None]], position: str | None, at: float, put_off: frozenset[str]
    ) -> None:
        """Only once a sync's events are handled may a restart begin after them."""
        if tasks:
            await asyncio.wait(tasks)
        if position:
            await self._host.remember(PLATFORM, self._position_key, position)
        if put_off != self._unavailable:
            await self._host.unavailable(PLATFORM, put_off)
            self._unavailable = put_off
        await self._host.caught_up(PLATFORM, at)
