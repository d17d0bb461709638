"""The sync loop. It hands events to background tasks, so that a slow room does not hold up another."""

import asyncio
import heapq
import json
import logging
import random
import time
from functools import partial
from urllib.parse import urlencode

from bot.adapters.matrix import timeline
from bot.adapters.matrix.account import MatrixAccount
from bot.adapters.matrix.client import MatrixError, path
from bot.adapters.matrix.direct_rooms import DirectRooms
from bot.adapters.matrix.encryption import Encryption
from bot.adapters.matrix.erasure import UserEraser
from bot.adapters.matrix.event_sender import Destination, EventSender
from bot.adapters.matrix.invites import Invites
from bot.adapters.matrix.login import Login
from bot.adapters.matrix.message_handler import MessageHandler
from bot.adapters.matrix.rooms import PLATFORM, TOMBSTONE, Room, Rooms, server_of
from bot.adapters.matrix.sender import MatrixSender
from bot.adapters.matrix.sync_response import SyncResponse, read_sync
from bot.adapters.matrix.task_queues import TaskQueues
from bot.adapters.matrix.timeline import Event, TimelineQueue, TimelineUpdate
from bot.adapters.matrix.verification import VerificationDecliner
from bot.chat.interfaces import DeliveryError, Host, PlatformError
from bot.chat.messages import Message

log = logging.getLogger(__name__)

MAX_UNHANDLED_SYNCS = 500
PROGRESS = "progress"
"""The queue of tasks that save the sync position and tell the host that the bot has caught up."""
MISSED = Message(
    ("I could not fetch some earlier messages here. Send again any command that I have not answered.",),
    ok=False,
)


class SyncLoop:
    def __init__(self, account: MatrixAccount, allow: frozenset[str], host: Host) -> None:
        self._timings = account.client.timings
        self._host = host
        self.client = client = account.client
        self._encryption = encryption = Encryption(client)
        self._rooms = rooms = Rooms()
        self._direct_rooms = direct_rooms = DirectRooms(client, rooms)
        events = EventSender(client, encryption)
        self.sender = MatrixSender(client, events, rooms, direct_rooms, host)
        self._login = Login(account, encryption)
        self._invites = Invites(client, rooms, direct_rooms, host, allow)
        self._handler = MessageHandler(client, encryption, direct_rooms, self.sender, host, allow)
        self._eraser = UserEraser(encryption, rooms, direct_rooms, self._invites, self.sender, host)
        self._verifications = VerificationDecliner(client, events)
        self._timelines = TimelineQueue(client)
        self._work = TaskQueues()
        self._position: str | None = None
        self._logged_in = False
        self._has_state = False
        self._connected = False
        self._unsaved = False
        self._seen_at = 0.0
        self._invited_at: dict[str, float] = {}
        self._unavailable: frozenset[str] | None = None
        """The rooms last reported as unavailable. None forces a first report, to clear an earlier run's."""

    @property
    def _position_key(self) -> str:
        return f"position {self.client.user_id}"

    async def listen(self) -> None:
        self.client.background.start(self._encryption.exchange_keys())
        failures = 0
        while True:
            try:
                if not self._logged_in:
                    await self._log_in()
                await self._sync()
            except PlatformError:
                raise
            except Exception as error:
                if not failures:
                    self._work.add(partial(self._host.went_down, PLATFORM), PROGRESS)
                await self._recover(error, self._timings.retry.pause(failures))
                failures += 1
            else:
                if failures:
                    log.info("Matrix is back.")
                failures = 0

    async def close(self) -> None:
        await self._timelines.close()
        await self._work.close(self._timings.work_at_stop)
        await self._verifications.tasks.close()
        await self._handler.commands.close()
        await self.sender.replies.close(self._timings.work_at_stop)
        await self._invites.tasks.close()
        await self.client.close()
        self._encryption.close()

    async def forget(self, user_id: str) -> None:
        if not self._connected:
            raise DeliveryError("Matrix is not connected")
        try:
            await self._eraser.forget(user_id, self._timings.replies_before_leaving)
        except MatrixError as error:
            raise DeliveryError(str(error)) from None

    async def _log_in(self) -> None:
        await self._login.establish()
        await self._direct_rooms.load()
        self._handler.upload_limit = await self.client.upload_limit() or self._handler.upload_limit
        self._position = self._position or await self._host.recall(PLATFORM, self._position_key)
        await self._invites.resume()
        self._logged_in = True
        log.info("Connected to Matrix as %s.", self.client.user_id)

    async def _recover(self, error: Exception, pause: float) -> None:
        self._connected = False
        if isinstance(error, MatrixError):
            pause = max(pause, error.retry_after)
            self._logged_in = self._logged_in and not error.logged_out
            log.warning("Matrix is down: %s. Trying again in %.1f s.", error, pause)
        else:
            log.error("Matrix failed unexpectedly. Trying again in %.1f s.", pause, exc_info=error)
        await asyncio.sleep(pause)

    async def _sync(self) -> None:
        clock = asyncio.get_running_loop().time
        wait = self._timings.sync_poll if self._connected else 0
        asked_at, started = self._host.now(), clock()
        response = await self._fetch(wait)
        if clock() - started >= wait and not response.joined:
            asked_at = min(asked_at + wait, self._host.now())  # nothing happened during the whole poll
        seen_at = max(asked_at, self._newest_local(response))
        await self._apply(response)
        tasks = await self._dispatch()
        tasks += [self._work.add(partial(self._eraser.user_left, user), user) for user in response.keys.left]
        deferred = self._timelines.deferred
        changed = tasks or response.keys.messages or response.invited or deferred
        self._unsaved |= bool(changed) or not self._connected
        self._position = response.position
        self._seen_at, self._has_state, self._connected = seen_at, True, True
        # The position is not saved while a room is deferred, so that a restart fetches its events again.
        saving, self._unsaved = self._unsaved and not deferred, bool(deferred)
        save = partial(self._save_progress, tasks, self._position if saving else None, asked_at, deferred)
        saved = self._work.add(save, PROGRESS)
        if self._work.waiting[PROGRESS] > MAX_UNHANDLED_SYNCS:
            await asyncio.wait([saved])

    def _newest_local(self, response: SyncResponse) -> float:
        """The host's time of the newest event from the bot's own homeserver. The sync is at least as new."""
        stamps: list[int] = [
            event.server_timestamp
            for joined in response.joined.values()
            for event in joined.events
            if server_of(event.sender) == server_of(self.client.user_id)
        ]
        return self._host.now() - max(0.0, time.time() - max(stamps) / 1000) if stamps else 0.0

    async def _fetch(self, wait: float) -> SyncResponse:
        # Synapse answers a repeat of a sync from a cache, so no two may have the same time-out.
        milliseconds = round(wait * 1000) + random.randint(1, 250 if self._has_state else 60_000)
        wanted = timeline.sync_filter(first_ever=self._position is None)
        query = {"timeout": str(milliseconds), "filter": json.dumps(wanted, separators=(",", ":"))}
        query |= {"since": self._position} if self._position else {}
        query |= {} if self._has_state else {"full_state": "true"}
        seconds = wait + self._timings.sync_overdue if self._has_state else self._timings.long_request_timeout
        try:
            answer = await self.client.call("GET", f"{path('sync')}?{urlencode(query)}", timeout=seconds)
        except MatrixError as error:
            if error.status == 400 and not error.retryable and self._position:
                log.warning("The homeserver does not know the bot's sync position. Starting from now.")
                self._position, self.client.next_batch, self._has_state = None, "", False
            raise
        return read_sync(answer, self.client.user_id)

    async def _apply(self, response: SyncResponse) -> None:
        for message in await self._encryption.receive_sync(response.keys):
            self._verifications.decline_to_device(message)
        for room_id in response.left:
            await self._timelines.drop(room_id)
            self._invited_at.pop(room_id, None)
            if self._rooms.remove(room_id):
                log.warning("The bot is no longer in %s. Its games go on if it is invited back.", room_id)
        for room_id, joined in response.joined.items():
            was_in = self._rooms.get(room_id) is not None if self._has_state else None
            room = await self._rooms.update(room_id, joined.state)
            self._encryption.update_room(room)
            if self._position:
                update = TimelineUpdate(
                    room_id,
                    joined,
                    me=self.client.user_id,
                    since=self._position,
                    was_in=was_in,
                    partner=self._direct_rooms.partner(room),
                    get=self._timelines.get,
                    seen_at=self._seen_at,
                    invited_at=self._invited_at.pop(room_id, 0.0),
                )
                self._timelines.add(update)
        self.client.next_batch = response.position
        for room_id, invitation in response.invited.items():
            self._invited_at[room_id] = self._seen_at
            await self._invites.invited(room_id, invitation)

    async def _dispatch(self) -> list[asyncio.Task[None]]:
        """Start a task for each event that is ready. They run in order within a room, and for each sender."""
        streams: dict[str, list[tuple[Room, Event]]] = {}
        for update, events in await self._timelines.take():
            if room := self._rooms.get(update.room_id):
                streams.setdefault(room.id, []).extend((room, event) for event in events)
                if update.incomplete:
                    self.sender.send_to_room(Destination(room), MISSED, f"missed {update.since}")
        merged = heapq.merge(*streams.values(), key=lambda pair: pair[1].server_timestamp)
        return [task for room, event in merged if (task := self._start(room, event))]

    def _start(self, room: Room, event: Event) -> asyncio.Task[None] | None:
        source, me = event.source, self.client.user_id
        if timeline.is_join(event, me):
            return self._work.add(partial(self._on_join, room, source["event_id"]), room.id)
        if source["type"] == TOMBSTONE and source.get("state_key") == "":
            return self._work.add(partial(self._invites.upgraded, room, source["sender"]), room.id)
        if "state_key" in source or source["sender"] == me:
            return None
        arrived = asyncio.get_running_loop().time()
        return self._work.add(partial(self._handle, room, event, arrived), room.id, source["sender"])

    async def _handle(self, room: Room, event: Event, arrived: float) -> None:
        if decrypted := await self._handler.handle(room, event, arrived):
            self._verifications.decline_in_room(room, decrypted)

    async def _on_join(self, room: Room, event_id: str) -> None:
        log.info("Joined %s.", room.id)
        moved = await self._invites.follow_upgrade(self._rooms.get(room.predecessor))
        if not moved and self.client.user_id not in room.creators:
            self.sender.send_to_room(Destination(room), self._host.introduction(), event_id)

    async def _save_progress(
        self, tasks: list[asyncio.Task[None]], position: str | None, at: float, deferred: frozenset[str]
    ) -> None:
        """Wait until a sync's events are handled, then save its position, so that a restart loses none."""
        if tasks:
            await asyncio.wait(tasks)
        if position:
            await self._host.remember(PLATFORM, self._position_key, position)
        if deferred != self._unavailable:
            await self._host.unavailable(PLATFORM, deferred)
            self._unavailable = deferred
        await self._host.caught_up(PLATFORM, at)
