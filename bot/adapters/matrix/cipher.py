"""End-to-end encryption: nio's Olm machine, and the exchanges of keys that it leaves to its caller."""

from __future__ import annotations

import asyncio
import contextlib
import logging
from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Any
from uuid import uuid4

import nio
from nio.crypto import Olm

from bot.adapters.matrix.client import Client, Json, MatrixError, path
from bot.adapters.matrix.keyring import DeviceKeys

log = logging.getLogger(__name__)

ENCRYPTED = "m.room.encrypted"


class _Machine(Olm):  # type: ignore[misc]
    """Survives malformed ciphertext, which would otherwise fail the whole sync each time it is tried."""

    def __init__(self, store: DeviceKeys) -> None:
        super().__init__(store.user_id, store.device_id, store)
        self.changes: Counter[str] = Counter()
        """How often each user's devices were said to have changed."""

    def add_changed_users(self, users: set[str]) -> None:
        super().add_changed_users(users)
        self.changes.update(users)

    def handle_to_device_event(self, event: Any) -> Any:
        try:
            return super().handle_to_device_event(event)
        except Exception as error:
            log.warning("Skipped an unreadable key message from %s (%s).", event.sender, type(error).__name__)
            return None

    def decrypt_megolm_event(self, event: nio.MegolmEvent, room_id: str | None = None) -> Any:
        try:
            return super().decrypt_megolm_event(event, room_id)
        except Exception as error:
            raise nio.EncryptionError(type(error).__name__) from None

    def _should_accept_forward(self, sender: str, sender_key: str, event: nio.ForwardedRoomKeyEvent) -> bool:
        """nio takes keys only from our own other devices. We take one, if asked for, from its maker."""
        request = self.outgoing_key_requests.get(event.session_id)
        from_maker: bool = event.source["content"].get("sender_key") == sender_key
        return request is not None and request.room_id == event.room_id and from_maker


class Cipher:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._audiences: dict[str, frozenset[tuple[str, str]]] = {}
        self._renewed: set[tuple[str, str]] = set()
        """The devices with which this run has opened a channel of its own."""
        self._erasures: Counter[str] = Counter()
        self._sharing: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._synced = asyncio.Condition()
        self._chores_due = asyncio.Event()

    @property
    def _olm(self) -> Any:
        """During a login the client can already be another device than its keys are for."""
        olm = self._client.olm
        if olm is None or olm.device_id != self._client.device_id:
            raise MatrixError("not logged in")
        return olm

    def _still_using(self, olm: Any) -> None:
        """After every wait: what was begun with one login's keys cannot be finished under the next."""
        if self._olm is not olm:
            raise MatrixError("the bot has logged in again")

    @property
    def fingerprint(self) -> str:
        return str(self._olm.account.identity_keys["ed25519"])

    def use(self, store: DeviceKeys, *, published: bool) -> None:
        self.close()
        self._client.store = store
        self._client.olm = _Machine(store)
        self._olm.account.shared = published

    def inherit(self, predecessor: DeviceKeys) -> None:
        """Take over an earlier device's room keys: messages sent to that device may still be unread."""
        olm = self._olm
        for session in predecessor.load_inbound_group_sessions():
            if not olm.inbound_group_store.get(session.room_id, session.sender_key, session.id):
                olm.inbound_group_store.add(session)
                olm.save_inbound_group_session(session)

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
        """Upload the device's keys if they are new, and top up its one-time keys."""
        if not self._olm.should_upload_keys:
            return
        try:
            await self._client.keys_upload()
        except MatrixError as error:
            if not error.passing:
                # After a restore from a backup the homeserver already has other keys under these ids.
                self._olm.mark_keys_as_published()
                self._olm.save_account()
            raise

    async def note_sync(self, response: nio.SyncResponse) -> None:
        if response.device_key_count.signed_curve25519 == 0:
            self._olm.uploaded_key_count = 0  # nio overlooks a count of none
        self._chores_due.set()
        async with self._synced:
            self._synced.notify_all()

    async def do_chores(self) -> None:
        """Until cancelled, exchange whatever keys the last sync calls for."""
        while True:
            await self._chores_due.wait()
            self._chores_due.clear()
            for chore in (self.publish_keys, self._learn_devices, self._mend_sessions, self._send_queued):
                try:
                    await chore()
                except Exception as error:
                    reason = error if isinstance(error, MatrixError) else type(error).__name__
                    log.warning("An exchange of Matrix keys failed and will be tried again: %s.", reason)

    async def decrypt(self, event: nio.MegolmEvent, deadline: float) -> Json | None:
        """The event in clear. Without its key, ask for that and wait until the loop's time is `deadline`."""
        if clear := self._try_to_decrypt(event):
            return clear
        self._ask_for_key(event)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout_at(deadline), self._synced:
                return await self._synced.wait_for(lambda: self._try_to_decrypt(event))
        return None

    async def encrypt(self, room: str, members: Collection[str], kind: str, content: Json) -> Json:
        """Encrypt for the members' devices of this moment, with a new key if those have changed."""
        async with self._sharing[room]:
            olm = self._olm
            olm.add_changed_users(set(members) - olm.tracked_users)
            if not olm.users_for_key_query.isdisjoint(members):
                await self._learn_devices()
                self._still_using(olm)
            audience = self._devices(members)
            if audience != self._audiences.get(room) or olm.should_share_group_session(room):
                await self._share_key(room, list(members))
                self._audiences[room] = audience
            sealed: Json = olm.group_encrypt(room, {"type": kind, "content": content})
        if "m.relates_to" in content:
            sealed["m.relates_to"] = content["m.relates_to"]
        return sealed

    def _devices(self, users: Collection[str]) -> frozenset[tuple[str, str]]:
        store = self._olm.device_store
        return frozenset((user, device.id) for user in users for device in store.active_user_devices(user))

    async def _open_channels(self, members: list[str]) -> None:
        """Each run opens new Olm sessions: nobody could read one that a restored backup has wound back."""
        wanted = self._olm.get_missing_sessions(members)
        stale = self._devices(members) - self._renewed - {(self._client.user_id, self._client.device_id)}
        for user, device in stale:
            wanted[user] = sorted({*wanted.get(user, ()), device})
        if wanted:
            await self._client.keys_claim(wanted)
        self._renewed |= stale

    async def _share_key(self, room: str, members: list[str]) -> None:
        """nio's own way counts a key as shared even when sending it failed."""
        olm = self._olm
        await self._open_channels(members)
        self._still_using(olm)
        olm.create_outbound_group_session(room)
        for _, batch in olm.share_group_session_parallel(room, members, ignore_unverified_devices=True):
            await self._client.call("PUT", path("sendToDevice", ENCRYPTED, uuid4().hex), batch)
            self._still_using(olm)
        olm.outbound_group_sessions[room].shared = True

    def _try_to_decrypt(self, event: nio.MegolmEvent) -> Json | None:
        try:
            source: Json = self._client.decrypt_event(event).source
        except (nio.EncryptionError, nio.LocalProtocolError):
            return None
        return source

    def _ask_for_key(self, event: nio.MegolmEvent) -> None:
        queue = self._client.outgoing_to_device_messages
        request = event.as_key_request(event.sender, self._client.device_id, device_id=event.device_id)
        if event.session_id not in self._client.outgoing_key_requests and request not in queue:
            queue.append(request)
        self._chores_due.set()

    async def _learn_devices(self) -> None:
        olm = self._olm
        if asked := set(olm.users_for_key_query):
            changes, erasures = olm.changes.copy(), self._erasures.copy()
            await self._client.keys_query()
            # Users of a dead homeserver get no answer, and would hold up every later message.
            olm.users_for_key_query -= asked
            olm.tracked_users |= asked
            olm.users_for_key_query.update(olm.changes - changes)  # the answer may be older than these
            # It may also have stored the devices of someone who was forgotten meanwhile.
            for user_id in asked & (self._erasures - erasures).keys():
                self.forget(user_id)

    async def _mend_sessions(self) -> None:
        if self._client.should_claim_keys:
            await self._client.keys_claim(self._client.get_users_for_key_claiming())

    async def _send_queued(self) -> None:
        for message in list(self._olm.outgoing_to_device_messages):
            await self._client.to_device(message)
