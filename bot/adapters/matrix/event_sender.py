"""Sending one message to one room: uploading its files, encrypting, and avoiding duplicates."""

import hashlib
import io
from functools import partial
from typing import NamedTuple

from cachetools import LRUCache

from bot.adapters.matrix import format
from bot.adapters.matrix.client import MatrixClient, MatrixError, path
from bot.adapters.matrix.encryption import Encryption
from bot.adapters.matrix.rate_limit import RateLimitQueue, SendPriority
from bot.adapters.matrix.rooms import ENCRYPTED, MESSAGE, REACTION, Room
from bot.adapters.matrix.untrusted import Json
from bot.chat.interfaces import DeliveryError
from bot.chat.messages import File, Message

UPLOADS_KEPT = 1000
_ACCOUNT_ERRORS = {
    "M_CONSENT_NOT_GIVEN": "The bot's host must accept the homeserver's terms with the bot's account.",
    "M_RESOURCE_LIMIT_EXCEEDED": "The homeserver is over one of its limits. Its admin can raise that.",
    "M_USER_SUSPENDED": "The bot's account is suspended. The homeserver's admin can lift that.",
}
"""Errors that affect the whole account, so that sending elsewhere or as plain text would not help."""


class Destination(NamedTuple):
    room: Room
    thread: str | None = None
    reply_to: str | None = None
    edits: str | None = None
    """The event that the message's first one replaces."""


class EventSender:
    def __init__(self, client: MatrixClient, encryption: Encryption) -> None:
        self._client = client
        self._encryption = encryption
        self._rate_limit = RateLimitQueue(client.timings.rate_limit_wait)
        self._uploads: LRUCache[tuple[str, str, bool], Json] = LRUCache(UPLOADS_KEPT)
        """The locations of recently uploaded files, so that a retry does not upload them again."""

    async def post(
        self, to: Destination, message: Message, key: str, priority: SendPriority, *, alert: bool
    ) -> list[str]:
        """Returns the events' ids. With the same key, nothing is sent twice."""
        files = [(file, await self._upload(to.room, file, key)) for file in message.files]
        sent: list[str] = []
        for content in format.contents(message, files, alert=alert or bool(format.mentions(message))):
            if to.edits and not sent:
                content = format.edit(to.edits, content)
            else:
                content |= format.relation(to.thread, None if sent else to.reply_to)
            # Text gets its own transaction id: a plain-text retry may reuse the key of a sent picture.
            part = f"{key} {len(sent)}{' text' * ('filename' not in content)}"
            send = partial(self.send_event, to.room, MESSAGE, content, part)
            sent.append(await self._rate_limit.send(priority, send))
        return sent

    async def send_event(self, room: Room, kind: str, content: Json, key: str) -> str:
        """Send an event, encrypted if the room is, and return its id. With the same key it is sent once."""
        if room.encrypted:
            content = await self._encryption.encrypt(room.id, list(room.members), kind, content)
            kind = ENCRYPTED
        endpoint = path("rooms", room.id, "send", kind, _transaction_id(room, key))
        return str((await self._client.call("PUT", endpoint, content))["event_id"])

    async def react(self, room: Room, event_id: str, emoji: str) -> None:
        """Send a reaction. It is never encrypted, since its emoji and target would stay visible anyway."""
        endpoint = path("rooms", room.id, "send", REACTION, _transaction_id(room, f"{event_id} sign"))
        content = {"m.relates_to": {"rel_type": "m.annotation", "event_id": event_id, "key": emoji}}
        send = partial(self._client.call, "PUT", endpoint, content)
        await self._rate_limit.send(SendPriority.ANNOUNCEMENT, send)

    async def redact(self, room: Room, event_id: str) -> None:
        endpoint = path("rooms", room.id, "redact", event_id, _transaction_id(room, f"{event_id} redaction"))
        await self._rate_limit.send(
            SendPriority.ANNOUNCEMENT, partial(self._client.call, "PUT", endpoint, {})
        )

    def delivery_error(self, error: MatrixError, room: Room | None) -> DeliveryError:
        """Classify an error. A 403 has many causes, so the room's state decides if it is the power level."""
        if advice := _ACCOUNT_ERRORS.get(error.errcode):
            wait = self._client.timings.account_error_retry
            return DeliveryError(str(error), retry_after=wait, advice=advice)
        if error.retryable and error.status != 413:  # A proxy's 413 has no Matrix error code.
            return DeliveryError(str(error), retry_after=error.retry_after)
        if room and error.status == 403 and not room.may_post(self._client.user_id):
            fix = "invite me to the room that has replaced it" if room.successor else "raise my power level"
            return DeliveryError("I may not post in the room", gone=True, advice=f"Ask a moderator to {fix}.")
        return DeliveryError(str(error), refused=True)

    async def _upload(self, room: Room, file: File, key: str) -> Json:
        """Upload a file once, and return the fields of an event's content that locate it."""
        cache_key = key, file.name, room.encrypted
        if cache_key not in self._uploads:
            response, keys = await self._client.upload(
                io.BytesIO(file.data), file.media_type, encrypt=room.encrypted, filesize=len(file.data)
            )
            url = response.content_uri
            self._uploads[cache_key] = {"file": {**keys, "url": url}} if keys else {"url": url}
        return self._uploads[cache_key]


def _transaction_id(room: Room, key: str) -> str:
    return hashlib.sha256(f"{room.id} {key}".encode()).hexdigest()[:32]
