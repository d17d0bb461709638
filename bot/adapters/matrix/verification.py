"""Declining device verification. Nobody can compare emoji, and an unanswered client waits ten minutes."""

import logging
from functools import partial
from uuid import uuid4

from bot.adapters.matrix.client import MatrixClient, path
from bot.adapters.matrix.event_sender import EventSender
from bot.adapters.matrix.rooms import Room
from bot.adapters.matrix.task_queues import TaskQueues
from bot.adapters.matrix.untrusted import Json, at, name

log = logging.getLogger(__name__)

REQUEST, START, CANCEL = (f"m.key.verification.{step}" for step in ("request", "start", "cancel"))
CODES = {REQUEST: "m.user", START: "m.unknown_method"}
REASON = "This is a bot, which cannot compare emoji or scan a code. Encryption works without verifying it."
MAX_WAITING = 5
"""The most cancellations that may be queued for one sender."""


class VerificationDecliner:
    def __init__(self, client: MatrixClient, events: EventSender) -> None:
        self._client = client
        self._events = events
        self.tasks = TaskQueues()

    def decline_to_device(self, message: Json) -> None:
        """If this to-device message starts a verification, cancel it."""
        code, sender = CODES.get(name(message, "type")), name(message, "sender")
        device, transaction = (name(message, "content", key) for key in ("from_device", "transaction_id"))
        if code and device and transaction and self._admit(sender):
            content = {"code": code, "reason": REASON, "transaction_id": transaction}
            endpoint = path("sendToDevice", CANCEL, uuid4().hex)
            send = partial(self._client.call, "PUT", endpoint, {"messages": {sender: {device: content}}})
            self.tasks.add(lambda: self._client.retry(send), sender)

    def decline_in_room(self, room: Room, event: Json) -> None:
        """If this decrypted event asks to verify the bot, cancel the verification."""
        asked = at(event, "content", "msgtype"), at(event, "content", "to")
        if asked == (REQUEST, self._client.user_id) and self._admit(event["sender"]):
            link = {"rel_type": "m.reference", "event_id": event["event_id"]}
            content = {"code": CODES[REQUEST], "reason": REASON, "m.relates_to": link}
            send = partial(self._events.send_event, room, CANCEL, content, f"cancel {event['event_id']}")
            self.tasks.add(lambda: self._client.retry(send), event["sender"])

    def _admit(self, sender: str) -> bool:
        admitted = self.tasks.waiting[sender] < MAX_WAITING
        log.info("%s a request from %s to verify the bot.", "Declined" if admitted else "Ignored", sender)
        return admitted
