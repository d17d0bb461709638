"""Declining to verify. Nobody is there to compare emoji, and a client left unanswered waits ten minutes."""

from __future__ import annotations

import logging
from functools import partial
from uuid import uuid4

from bot.adapters.matrix.client import Client, Json, path
from bot.adapters.matrix.encryption import Cipher
from bot.adapters.matrix.pacing import Lanes, persevere
from bot.adapters.matrix.posting import send_event
from bot.adapters.matrix.rooms import Room
from bot.adapters.matrix.untrusted import at, name

log = logging.getLogger(__name__)

REQUEST, START, CANCEL = (f"m.key.verification.{step}" for step in ("request", "start", "cancel"))
CODES = {REQUEST: "m.user", START: "m.unknown_method"}
REASON = "This is a bot, which cannot compare emoji or scan a code. Encryption works without verifying it."
MAX_WAITING = 5
"""For one sender."""


class Verifications:
    def __init__(self, client: Client, cipher: Cipher) -> None:
        self._client = client
        self._cipher = cipher
        self.errands = Lanes()

    def decline_to_device(self, message: Json) -> None:
        """Cancel the verification that this message begins, if it begins one."""
        code, sender = CODES.get(name(message, "type")), name(message, "sender")
        device, transaction = (name(message, "content", key) for key in ("from_device", "transaction_id"))
        if code and device and transaction and self._admit(sender):
            content = {"code": code, "reason": REASON, "transaction_id": transaction}
            endpoint = path("sendToDevice", CANCEL, uuid4().hex)
            send = partial(self._client.call, "PUT", endpoint, {"messages": {sender: {device: content}}})
            self.errands.add(partial(persevere, send), sender)

    def decline_in_room(self, room: Room, event: Json) -> None:
        """Cancel the verification that this event, in clear, asks of the bot, if it asks for one."""
        asked = at(event, "content", "msgtype"), at(event, "content", "to")
        if asked == (REQUEST, self._client.user_id) and self._admit(event["sender"]):
            self.errands.add(
                partial(persevere, partial(self._cancel, room, event["event_id"])), event["sender"]
            )

    def _admit(self, sender: str) -> bool:
        admitted = self.errands.backlog[sender] < MAX_WAITING
        log.info("%s a request from %s to verify the bot.", "Declined" if admitted else "Ignored", sender)
        return admitted

    async def _cancel(self, room: Room, event_id: str) -> None:
        link = {"rel_type": "m.reference", "event_id": event_id}
        content = {"code": CODES[REQUEST], "reason": REASON, "m.relates_to": link}
        await send_event(self._client, self._cipher, room, CANCEL, content, f"cancel {event_id}")
