"""nio's Olm machine, with the checks that it lacks. Nothing here waits or makes a request."""

import base64
import json
import logging
from collections import Counter
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import nio
from nio.crypto import InboundGroupSession, Olm, OlmDevice

from bot.adapters.matrix.key_store import DeviceKeys
from bot.adapters.matrix.untrusted import Json, at, name, parse, section

log = logging.getLogger(__name__)

MEGOLM = "m.megolm.v1.aes-sha2"
SIGNED_CURVE25519 = "signed_curve25519"
RELATION = "m.relates_to"


@dataclass
class KeyUpdates:
    messages: list[object]
    changed: list[str]
    left: list[str]
    one_time_keys: int
    needs_fallback: bool


class DecryptionError(Exception):
    """The message says why, and is safe to log."""


class MissingRoomKey(DecryptionError):
    pass


class WrongSenderKey(DecryptionError):
    pass


class OlmMachine(Olm):  # type: ignore[misc]
    def __init__(self, store: DeviceKeys) -> None:
        super().__init__(store.user_id, store.device_id, store)
        self.changes: Counter[str] = Counter()
        """How many times a sync has reported a change in each user's devices."""
        self._published: Json = {}
        """This device's keys as the homeserver lists them, with their cross-signature."""

    def add_changed_users(self, users: set[str]) -> None:
        super().add_changed_users(users)
        self.changes.update(users)

    def keys_to_publish(self, *, fallback: bool) -> Json:
        """The body for /keys/upload. New keys are saved first, and offered again until they are published."""
        account, body = self.account, {}
        if not account.shared:
            keys = {f"{kind}:{self.device_id}": key for kind, key in account.identity_keys.items()}
            device = {"user_id": self.user_id, "device_id": self.device_id, "algorithms": self._algorithms}
            body["device_keys"] = self._signed({**device, "keys": keys})
        if self.should_upload_keys:
            held = len(account.one_time_keys["curve25519"]) + (self.uploaded_key_count or 0)
            account.generate_one_time_keys(max(0, account.max_one_time_keys - held))
        # nio has no fallback keys. vodozemac keeps the last two, and lists one until it is published.
        inner = account._account
        if fallback and not inner.fallback_key:
            inner.generate_fallback_key()
        self.save_account()
        body["one_time_keys"] = {
            f"{SIGNED_CURVE25519}:{key_id}": self._signed({"key": key})
            for key_id, key in account.one_time_keys["curve25519"].items()
        }
        body["fallback_keys"] = {
            f"{SIGNED_CURVE25519}:{key_id}": self._signed({"key": key.to_base64(), "fallback": True})
            for key_id, key in inner.fallback_key.items()
        }
        return body

    def _signed(self, value: Json) -> Json:
        return {**value, "signatures": {self.user_id: {f"ed25519:{self.device_id}": self.sign_json(value)}}}

    def update_devices(self, user_id: str, listed: Json) -> None:
        """Replace a user's devices with those listed. A malformed one counts as absent."""
        valid = {}
        for device_id, published in listed.items():
            if (device := self._device(user_id, published)) and device.id == device_id:
                valid[device_id] = {key: part for key, part in published.items() if key != "unsigned"}
                known = self.device_store[user_id].get(device_id)
                if known and known.deleted and known.keys == device.keys:
                    known.deleted = False
                    self.store.save_device_keys({user_id: {device_id: known}})
            else:
                log.warning("Skipped a device of %s whose keys are malformed.", user_id)
        if user_id == self.user_id and (own := self._device(user_id, valid.get(self.device_id))):
            self._published = valid[own.id] if own.keys == self.account.identity_keys else {}
        self.handle_response(nio.KeysQueryResponse({user_id: valid}, {}))

    def add_device(self, device: OlmDevice) -> None:
        """Store a device to check its messages against. It gets no keys until its homeserver lists it."""
        if device.id not in self.device_store[device.user_id]:
            device.deleted = True
            self.device_store.add(device)
            self.store.save_device_keys({device.user_id: {device.id: device}})

    def _device(self, user_id: str, published: object) -> OlmDevice | None:
        """The device that these keys describe, if it is the user's and has signed them."""
        device_id = name(published, "device_id")
        keys = {kind: name(published, "keys", f"{kind}:{device_id}") for kind in ("ed25519", "curve25519")}
        if at(published, "user_id") != user_id or not device_id or not all(keys.values()):
            return None
        try:
            signed = self.verify_json(dict(section(published)), keys["ed25519"], user_id, device_id)
        except Exception:
            return None
        return OlmDevice(user_id, device_id, keys) if signed else None

    def use_one_time_keys(self, claimed: Json) -> None:
        for user_id in claimed:
            for device_id, key in section(claimed, user_id).items():
                try:
                    self.handle_response(nio.KeysClaimResponse({user_id: {device_id: key}}, {}))
                except Exception as error:
                    log.warning("Skipped a one-time key of %a (%s).", user_id, type(error).__name__)

    def _olm_encrypt(self, session: Any, recipient: OlmDevice, kind: str, content: Json) -> Json:
        """nio leaves out `sender_device_keys`, without which a client must know the bot's device already."""
        own = self.account.identity_keys
        payload = {
            "type": kind,
            "content": content,
            "sender": self.user_id,
            "sender_device": self.device_id,
            "keys": {"ed25519": own["ed25519"]},
            "recipient": recipient.user_id,
            "recipient_keys": {"ed25519": recipient.ed25519},
            **({"sender_device_keys": self._published} if self._published else {}),
        }
        form, encrypted = session.encrypt(json.dumps(payload)).to_parts()
        self.save_session(recipient.curve25519, session)
        message = {"type": form, "body": base64.b64encode(encrypted).decode().rstrip("=")}
        return {
            "algorithm": self._olm_algorithm,
            "sender_key": own["curve25519"],
            "ciphertext": {recipient.curve25519: message},
        }

    def decrypt_to_device(self, message: Json) -> Json:
        """Decrypt a to-device message, and store the room key if it holds one."""
        content = section(message, "content")
        event = nio.OlmEvent(
            message, name(message, "sender"), name(content, "sender_key"), section(content, "ciphertext")
        )
        try:
            payload: Json | None = self.decrypt_event(event)
        except DecryptionError:
            raise
        except Exception as error:
            raise DecryptionError(type(error).__name__) from None
        if payload is None:
            raise DecryptionError("it does not decrypt")
        return payload

    def _handle_olm_event(self, sender: str, sender_key: str, payload: Json) -> Json:
        """nio calls this after checking the sender and the recipient. Forwarded keys are ignored."""
        keys = {"curve25519": sender_key, "ed25519": name(payload, "keys", "ed25519")}
        if "sender_device_keys" in payload:
            device = self._device(sender, payload["sender_device_keys"])
            if device is None or device.keys != keys:
                raise DecryptionError("it describes another device than the one that sent it")
            self.add_device(device)
        content = payload["content"]
        if payload["type"] == "m.room_key":
            if content["algorithm"] != MEGOLM:
                raise DecryptionError("its algorithm is unknown")
            self.add_room_key(
                InboundGroupSession(content["session_key"], keys["ed25519"], sender_key, content["room_id"])
            )
        return payload

    def add_room_key(self, session: InboundGroupSession) -> None:
        """Store a room key, unless the same device has already sent one that decrypts earlier messages."""
        known = self.inbound_group_store.get(session.room_id, session.sender_key, session.id)
        if known is None or session.first_known_index < known.first_known_index:
            self.inbound_group_store.add(session)
            self.save_inbound_group_session(session)

    def save_inbound_group_session(self, session: InboundGroupSession) -> None:
        """Store it by sender too. By id alone, a member who re-sent another's key would overwrite it."""
        row = f"{session.id} {session.sender_key} {session.room_id}"
        self.store.save_inbound_group_session(SimpleNamespace(**vars(session), id=row, pickle=session.pickle))

    def decrypt_room_event(self, room_id: str, source: Json) -> Json:
        """Decrypt a room event. Its `sender_key` and `device_id` are deprecated, and are not trusted."""
        sender, content = source["sender"], source["content"]
        session = self._session(room_id, content["session_id"], sender)
        try:
            text, index = session.decrypt(content["ciphertext"])
            payload = parse(text)
        except Exception as error:
            raise DecryptionError(f"it does not decrypt ({type(error).__name__})") from None
        if at(payload, "room_id") != room_id:
            raise DecryptionError("it was written for another room")
        if not (name(payload, "type") and isinstance(at(payload, "content"), dict)):
            raise DecryptionError("what it holds is malformed")
        first = self.message_index_store.setdefault((sender, session.id, index), source["event_id"])
        if first != source["event_id"]:
            raise DecryptionError("it is a copy of an earlier message")
        relation = {RELATION: content[RELATION]} if RELATION in content else {}
        return {**source, "type": payload["type"], "content": relation | payload["content"]}

    def _session(self, room_id: str, session_id: str, sender: str) -> Any:
        by_sender_key = self.inbound_group_store[room_id]
        given = [sessions[session_id] for sessions in by_sender_key.values() if session_id in sessions]
        if not given:
            raise MissingRoomKey("its key has not come")
        devices = [device.keys for device in self.device_store[sender].values()]
        if sender == self.user_id:
            devices.append(self.account.identity_keys)
        for session in given:
            if {"curve25519": session.sender_key, "ed25519": session.ed25519} in devices:
                return session
        raise WrongSenderKey("its key came from no device of the sender's")
