"""The sync loop. It only hands events out, so that nothing slow in one room holds up another."""

from __future__ import annotations

import asyncio
import hashlib
import heapq
import logging
import random
import time
from functools import partial
from pathlib import Path

import nio

from bot.adapters.matrix import timeline
from bot.adapters.matrix.cipher import Cipher
from bot.adapters.matrix.client import Client, MatrixError
from bot.adapters.matrix.directs import Directs
from bot.adapters.matrix.doors import Doors
from bot.adapters.matrix.hearing import Hearing
from bot.adapters.matrix.keyring import Keyring
from bot.adapters.matrix.login import Login
from bot.adapters.matrix.pacing import Lanes, pauses
from bot.adapters.matrix.rooms import PLATFORM, TOMBSTONE, Room, Rooms, server_of
from bot.adapters.matrix.speaker import Speaker
from bot.adapters.matrix.timeline import Event
from bot.config import MatrixConfig
from bot.platform import DeliveryError, Host, PlatformError

log = logging.getLogger(__name__)

POLL_SECONDS = 5.0
GRACE_SECONDS = 2.0
FAREWELL_SECONDS = 60.0
MAX_UNSETTLED_SYNCS = 500
PROGRESS = "progress"
"""The lane in which the host hears how far the bot has come."""


def _keys_to_erase(user_id: str) -> str:
    return f"forgotten {hashlib.sha256(user_id.encode()).hexdigest()}"


class Listener:
    def __init__(self, settings: MatrixConfig, folder: Path, allow: frozenset[str], host: Host) -> None:
        self._host = host
        self._client = client = Client(settings.homeserver)
        self._cipher = cipher = Cipher(client)
        self._rooms = rooms = Rooms()
        self._directs = directs = Directs(client, rooms)
        self.speaker = Speaker(client, cipher, rooms, directs, host)
        self._login = Login(client, cipher, settings, Keyring(folder))
        self._doors = Doors(client, rooms, directs, host, allow)
        self._hearing = Hearing(client, cipher, directs, self.speaker, host, allow)
        self._work = Lanes()
        self._chores = Lanes()
        self._position: str | None = None
        self._logged_in = False
        self._has_state = False
        self._in_step = False
        self._seen_at = 0.0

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
        await self._work.close(GRACE_SECONDS)
        await self._hearing.commands.close()
        await self.speaker.replies.close(GRACE_SECONDS)
        await self._doors.errands.close()
        await self._chores.close()
        await self._client.close()
        self._cipher.close()

    async def forget(self, user_id: str) -> None:
        """Leave a user's direct chats once the last replies have gone, and erase their devices' keys."""
        if not self._in_step:
            raise DeliveryError("Matrix is not connected")
        try:
            await self.speaker.replied(user_id, FAREWELL_SECONDS)
            for room in self._directs.rooms_of(user_id):
                await self.speaker.replied(room.id, FAREWELL_SECONDS)
                await self._doors.leave(room)
            await self._directs.remove(user_id)
            await self._erase_keys(user_id)
        except MatrixError as error:
            raise DeliveryError(str(error)) from None

    async def _erase_keys(self, user_id: str) -> None:
        """While a shared encrypted room needs them, only note that they are to go when the user does."""
        needed = self._rooms.encrypts_for(user_id)
        if not needed:
            self._cipher.forget(user_id)
        await self._host.remember(PLATFORM, _keys_to_erase(user_id), "yes" if needed else None)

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
        response = await self._fetch(wait)
        if clock() - started >= wait and not response.rooms.join:
            asked_at = min(asked_at + wait, self._host.now())  # the homeserver watched for all that time
        seen_at = max(self._seen_at, asked_at, self._newest_local(response))
        tasks = await self._hand_out(response)
        self._seen_at = seen_at
        worth_saving = bool(tasks or response.to_device_events or response.rooms.invite) or not self._in_step
        self._position, self._has_state, self._in_step = response.next_batch, True, True
        settle = partial(self._settle, tasks, self._position if worth_saving else None, asked_at)
        settled = self._work.add(settle, PROGRESS)
        if self._work.backlog[PROGRESS] > MAX_UNSETTLED_SYNCS:
            await asyncio.wait([settled])

    def _newest_local(self, response: nio.SyncResponse) -> float:
        """The homeserver watched at least until the last event that it dated itself."""
        stamps = [
            event.source["origin_server_ts"]
            for info in response.rooms.join.values()
            for event in info.timeline.events
            if server_of(event.source["sender"]) == server_of(self.user_id)
        ]
        return self._host.now() - max(0.0, time.time() - max(stamps) / 1000) if stamps else 0.0

    async def _fetch(self, wait: float) -> nio.SyncResponse:
        # Synapse answers a repeat of a sync from a cache, so no two may have the same time-out.
        milliseconds = round(wait * 1000) + random.randint(1, 250 if self._has_state else 60_000)
        wanted = timeline.sync_filter(first_ever=self._position is None)
        try:
            response = await self._client.sync(
                milliseconds, wanted, self._position, not self._has_state or None
            )
        except MatrixError as error:
            if error.status == 400 and not error.passing and self._position:
                log.warning("The homeserver does not know the bot's sync position. Starting from now.")
                self._position, self._client.next_batch, self._has_state = None, "", False
            raise
        await self._cipher.note_sync(response)
        return response

    async def _hand_out(self, response: nio.SyncResponse) -> list[asyncio.Task[None]]:
        """Start the work that a sync brings: in order within each room, and for each sender."""
        for room_id in response.rooms.leave:
            self._client.rooms.pop(room_id, None)
            if self._rooms.remove(room_id):
                log.warning("The bot is no longer in %s. Its games go on if it is invited back.", room_id)
        streams: list[list[tuple[Room, Event]]] = []
        for room_id, info in response.rooms.join.items():
            room = await self._rooms.update(
                room_id, (each.source for each in (*info.state, *info.timeline.events))
            )
            if self._position:
                events = await timeline.news(self._client, room_id, info.timeline, self._position)
                streams.append([(room, event) for event in events])
        for user_id in response.device_list.left:
            if await self._host.recall(PLATFORM, _keys_to_erase(user_id)):
                await self._erase_keys(user_id)
        for room_id, invitation in response.rooms.invite.items():
            await self._doors.invited(room_id, invitation)
        merged = heapq.merge(*streams, key=lambda pair: pair[1].source["origin_server_ts"])
        return [task for room, event in merged if (task := self._start(room, event))]

    def _start(self, room: Room, event: Event) -> asyncio.Task[None] | None:
        source, me = event.source, self._client.user_id
        if timeline.is_arrival(event, me):
            return self._work.add(partial(self._arrive, room, source["event_id"]), room.id)
        if source["type"] == TOMBSTONE and source.get("state_key") == "":
            return self._work.add(partial(self._doors.upgraded, room, source["sender"]), room.id)
        if "state_key" in source or source["sender"] == me:
            return None
        event.seen_at = self._seen_at
        arrived = asyncio.get_running_loop().time()
        return self._work.add(partial(self._hearing.hear, room, event, arrived), room.id, source["sender"])

    async def _arrive(self, room: Room, event_id: str) -> None:
        log.info("Joined %s.", room.id)
        moved = await self._doors.move_on_from(self._rooms.get(room.predecessor))
        if not moved and self._client.user_id not in room.creators:
            self.speaker.say(room, self._host.introduction(), event_id)

    async def _settle(self, tasks: list[asyncio.Task[None]], position: str | None, at: float) -> None:
        """Only once a sync's events are handled may a restart begin after them."""
        if tasks:
            await asyncio.wait(tasks)
        if position:
            await self._host.remember(PLATFORM, self._position_key, position)
        await self._host.caught_up(PLATFORM, at)
