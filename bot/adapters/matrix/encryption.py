"""End-to-end encryption: the exchanges of keys that nio's Olm machine leaves to its caller."""

import asyncio
import contextlib
import logging
import math
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from datetime import timedelta
from typing import Any, NamedTuple
from uuid import uuid4

import nio

from bot.adapters.matrix.client import MatrixClient, MatrixError, path
from bot.adapters.matrix.key_store import DeviceKeys
from bot.adapters.matrix.olm_machine import (
    SIGNED_CURVE25519,
    DecryptionError,
    KeyUpdates,
    MissingRoomKey,
    OlmMachine,
    WrongSenderKey,
)
from bot.adapters.matrix.rooms import ENCRYPTED, Room, Rotation
from bot.adapters.matrix.untrusted import Json, count, name, section

log = logging.getLogger(__name__)


class _SharedKey(NamedTuple):
    """When the bot's current key for a room was made, and which devices it was sent to."""

    at: float
    recipients: frozenset[tuple[str, str]]


class Encryption:
    def __init__(self, client: MatrixClient) -> None:
        self._client = client
        self._shared: dict[str, _SharedKey] = {}
        self._rotations: dict[str, Rotation] = {}
        self._needs_fallback = False
        self._next_fallback_at = -math.inf
        self._publishing = asyncio.Lock()
        self._renewed: set[tuple[str, str]] = set()
        """The devices with which the bot has opened a new Olm session since it started."""
        self._erasures: Counter[str] = Counter()
        self._sharing: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._synced = asyncio.Condition()
        self._exchange_due = asyncio.Event()

    @property
    def _olm(self) -> Any:
        """The device's Olm machine. Raises during a login, while the client is already another device."""
        olm = self._client.olm
        if olm is None or olm.device_id != self._client.device_id:
            raise MatrixError("not logged in")
        return olm

    def _require_same_login(self, olm: Any) -> None:
        """Call after each await: work begun with one device's keys must not continue under a new login."""
        if self._olm is not olm:
            raise MatrixError("the bot has logged in again")

    @property
    def fingerprint(self) -> str:
        return str(self._olm.account.identity_keys["ed25519"])

    def use(self, store: DeviceKeys, *, published: bool) -> None:
        self.close()
        self._client.store = store
        self._client.olm = OlmMachine(store)
        self._olm.account.shared = published

    def inherit(self, predecessor: DeviceKeys) -> None:
        """Take over an earlier device's room keys: messages sent to that device may still be unread."""
        olm = self._olm
        for session in predecessor.load_inbound_group_sessions():
            olm.add_room_key(session)
        for device in predecessor.load_device_keys():
            olm.add_device(device)
        if account := predecessor.load_account():
            olm.add_device(nio.crypto.OlmDevice(olm.user_id, predecessor.device_id, account.identity_keys))

    def forget(self, user_id: str) -> None:
        """Erase a user's devices, and the sessions with them."""
        olm, devices = self._olm, self._olm.device_store[user_id]
        keys = [device.curve25519 for device in devices.values()]
        self._erasures[user_id] += 1
        olm.store.erase(user_id, keys)
        for key in keys:
            olm.session_store[key].clear()
        self._renewed -= {(user_id, device) for device in devices}
        devices.clear()
        olm.tracked_users.discard(user_id)
        olm.users_for_key_query.discard(user_id)

    def close(self) -> None:
        if self._client.store:
            self._client.store.database.close()
        self._client.store = self._client.olm = None

    async def publish_keys(self) -> None:
        """Upload the device's keys if they are new, top up its one-time keys, and replace a used fallback."""
        async with self._publishing:
            olm, now = self._olm, asyncio.get_running_loop().time()
            replacing = self._needs_fallback and now >= self._next_fallback_at
            if not (olm.should_upload_keys or replacing):
                return
            body = olm.keys_to_publish(fallback=replacing or not olm.account.shared)
            try:
                answer = await self._client.call("POST", path("keys", "upload"), body)
            except MatrixError as error:
                if not error.retryable and self._olm is olm:
                    # After a restore from a backup the homeserver already has other keys under these ids.
                    olm.mark_keys_as_published()
                    olm.save_account()
                raise
            self._require_same_login(olm)
            uploaded = count(answer, "one_time_key_counts", SIGNED_CURVE25519) or 0
            olm.handle_response(nio.KeysUploadResponse(0, uploaded))
            if replacing:
                self._needs_fallback = False
                self._next_fallback_at = now + self._client.timings.fallback_key_interval

    def update_room(self, room: Room) -> None:
        if room.encrypted:
            self._rotations[room.id] = room.rotation

    async def receive_sync(self, updates: KeyUpdates) -> list[Json]:
        """Apply a sync's key updates, and return its to-device messages, decrypted."""
        olm = self._olm
        olm.uploaded_key_count, self._needs_fallback = updates.one_time_keys, updates.needs_fallback
        olm.add_changed_users({*updates.changed} & (olm.tracked_users | olm.users_for_key_query))
        olm.tracked_users.difference_update(updates.left)  # syncs stop reporting their changes
        messages = list(filter(None, map(self._decrypt_to_device, map(section, updates.messages))))
        self._exchange_due.set()
        async with self._synced:
            self._synced.notify_all()
        return messages

    def _decrypt_to_device(self, message: Json) -> Json | None:
        sender, kind = name(message, "sender"), name(message, "type")
        try:
            if not (sender and kind):
                raise DecryptionError("it is malformed")
            decrypted: Json = self._olm.decrypt_to_device(message) if kind == ENCRYPTED else message
        except DecryptionError as error:
            log.warning("Skipped a key message from %s: %s.", sender or "?", error)
            return None
        if kind == "m.room_key.withheld":
            log.info("%s withholds a key from the bot (%.40s).", sender, name(message, "content", "code"))
        return decrypted

    async def exchange_keys(self) -> None:
        """Until cancelled, exchange whatever keys the last sync calls for."""
        while True:
            await self._exchange_due.wait()
            self._exchange_due.clear()
            for step in (self.publish_keys, self._query_devices, self._unwedge_sessions, self._send_queued):
                try:
                    await step()
                except Exception as error:
                    reason = error if isinstance(error, MatrixError) else type(error).__name__
                    log.warning("An exchange of Matrix keys failed and will be tried again: %s.", reason)

    async def decrypt(self, event: nio.MegolmEvent, deadline: float) -> Json | None:
        """The decrypted event, or None. A missing key is awaited until `deadline`, in the loop's time."""
        try:
            return await self._decrypt(event, deadline)
        except (DecryptionError, MatrixError) as error:
            level = logging.INFO if isinstance(error, MissingRoomKey) else logging.WARNING
            log.log(
                level, "Skipped %s from %s in %s: %s.", event.event_id, event.sender, event.room_id, error
            )
            return None

    async def _decrypt(self, event: nio.MegolmEvent, deadline: float) -> Json:
        """The bot never requests a missing key, since clients answer only their own user's devices."""
        looked_up = False
        while True:
            try:
                decrypted: Json = self._olm.decrypt_room_event(event.room_id, event.source)
            except (MissingRoomKey, WrongSenderKey, MatrixError) as error:
                if isinstance(error, WrongSenderKey) and not looked_up:
                    looked_up = True
                    await self._client.retry(self._query_devices_of, event.sender)
                    continue
                if asyncio.get_running_loop().time() >= deadline:
                    raise
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout_at(deadline), self._synced:
                        await self._synced.wait()
            else:
                return decrypted

    async def encrypt(self, room: str, members: Collection[str], kind: str, content: Json) -> Json:
        """Encrypt for the members' current devices, with a new room key if those have changed."""
        async with self._sharing[room]:
            olm = self._olm
            olm.add_changed_users(set(members) - olm.tracked_users)
            if not olm.users_for_key_query.isdisjoint(members):
                await self._query_devices(members)
                self._require_same_login(olm)
            recipients = self._devices(members)
            if self._needs_new_key(room, recipients):
                await self._share_key(room, list(members))
                self._shared[room] = _SharedKey(time.time(), recipients)
            encrypted: Json = olm.group_encrypt(room, {"type": kind, "content": content})
        if "m.relates_to" in content:
            encrypted["m.relates_to"] = content["m.relates_to"]
        return encrypted

    def _needs_new_key(self, room: str, recipients: frozenset[tuple[str, str]]) -> bool:
        session, shared = self._olm.outbound_group_sessions.get(room), self._shared.get(room)
        if not (session and session.shared and shared and shared.recipients == recipients):
            return True
        rotation, age = self._rotations.get(room, Rotation()), time.time() - shared.at
        return session.message_count >= rotation.messages or not 0 <= age < rotation.seconds

    def _devices(self, users: Collection[str]) -> frozenset[tuple[str, str]]:
        store = self._olm.device_store
        return frozenset((user, device.id) for user in users for device in store.active_user_devices(user))

    async def _open_sessions(self, members: list[str]) -> None:
        """Open new Olm sessions once after each start. Those from a restored backup would be unreadable."""
        wanted = self._olm.get_missing_sessions(members)
        stale = self._devices(members) - self._renewed - {(self._client.user_id, self._client.device_id)}
        for user, device in stale:
            wanted[user] = sorted({*wanted.get(user, ()), device})
        if wanted:
            await self._claim(wanted)
        self._renewed |= stale

    async def _share_key(self, room: str, members: list[str]) -> None:
        """Make a new room key and send it. nio's own method marks a key as shared even if sending failed."""
        olm = self._olm
        await self._open_sessions(members)
        self._require_same_login(olm)
        olm.create_outbound_group_session(room)
        for _, batch in olm.share_group_session_parallel(room, members, ignore_unverified_devices=True):
            await self._client.call("PUT", path("sendToDevice", ENCRYPTED, uuid4().hex), batch)
            self._require_same_login(olm)
        session = olm.outbound_group_sessions[room]
        # Turn off nio's limits: the room's apply, and nio's could expire between sharing and using the key.
        session.shared, session.max_age, session.max_messages = True, timedelta.max, sys.maxsize

    async def _claim(self, devices: Mapping[str, Collection[str]]) -> None:
        olm = self._olm
        wanted = {user: dict.fromkeys(ids, SIGNED_CURVE25519) for user, ids in devices.items()}
        answer = await self._client.call("POST", path("keys", "claim"), {"one_time_keys": wanted})
        self._require_same_login(olm)
        olm.use_one_time_keys(section(answer, "one_time_keys"))

    async def _query_devices_of(self, user_id: str) -> None:
        self._olm.add_changed_users({user_id})
        await self._query_devices([user_id])

    async def _query_devices(self, among: Collection[str] | None = None) -> None:
        olm = self._olm
        if asked := {user for user in olm.users_for_key_query if among is None or user in among}:
            changes, erasures = olm.changes.copy(), self._erasures.copy()
            wanted = {"device_keys": dict.fromkeys(asked, ())}
            listed = section(await self._client.call("POST", path("keys", "query"), wanted), "device_keys")
            self._require_same_login(olm)
            asked -= (self._erasures - erasures).keys()  # forgotten meanwhile
            for user_id in asked & listed.keys():
                olm.update_devices(user_id, section(listed, user_id))
            # Users of a dead homeserver get no answer, and would hold up every later message.
            olm.users_for_key_query -= asked
            olm.tracked_users |= asked
            olm.users_for_key_query.update(asked & (olm.changes - changes).keys())  # changed meanwhile

    async def _unwedge_sessions(self) -> None:
        olm = self._olm
        if wedged := list(olm.wedged_devices):
            await self._claim(olm.get_users_for_key_claiming())
            olm.wedged_devices = [device for device in olm.wedged_devices if device not in wedged]

    async def _send_queued(self) -> None:
        queue = self._olm.outgoing_to_device_messages
        while queue:
            endpoint = path("sendToDevice", queue[0].type, uuid4().hex)
            try:
                await self._client.call("PUT", endpoint, queue[0].as_dict())
            except MatrixError as error:
                if error.retryable:
                    raise
                log.warning("A key message for %s was refused: %s.", queue[0].recipient, error)
            del queue[0]
