"""Sends announcements and direct messages, and opens threads."""

import hashlib
import logging
from collections.abc import Sequence
from typing import Final

import discord

from bot.adapters.discord import limits, permissions
from bot.adapters.discord.client import DiscordClient
from bot.adapters.discord.errors import REQUEST_ERRORS, ErrorCode, code_of, delivery_error, describe
from bot.adapters.discord.payloads import MessagePayload, payloads_of
from bot.adapters.discord.slash import Slash
from bot.chat.interfaces import DeliveryError
from bot.chat.messages import Message, Place, User

log = logging.getLogger(__name__)

_WEEK_IN_MINUTES: Final = 10080


class ChannelSender:
    def __init__(self, client: DiscordClient, slash: Slash) -> None:
        self._client = client
        self._slash = slash

    async def send(self, to: Place | User, message: Message, key: str) -> str:
        return await self.post(to, payloads_of(message, self._slash), key)

    async def post(self, to: Place | User, payloads: Sequence[MessagePayload], key: str) -> str:
        """Send the payloads, and return the last message's id. Raises DeliveryError."""
        self._require_available(to)
        try:
            return await self._post(to, payloads, key)
        except REQUEST_ERRORS as error:
            # An unavailable server's channels can look deleted or forbidden.
            self._require_available(to)
            raise delivery_error(error, self._client.timings, self._advice(to, code_of(error))) from None

    async def change(self, place: Place, message_id: str, message: Message | None) -> None:
        """Edit a message of the bot's, or without `message` delete it. Raises DeliveryError."""
        channel = self._client.get_partial_messageable(int(place.thread or place.channel))
        posted, payloads = (
            channel.get_partial_message(int(message_id)),
            message and payloads_of(message, self._slash),
        )
        if payloads and len(payloads) > 1:
            raise DeliveryError("it no longer fits one message", refused=True)
        try:
            async with self._client.rate_limited():
                await (posted.edit(**payloads[0].for_editing()) if payloads else posted.delete())
        except REQUEST_ERRORS as error:
            raise delivery_error(error, self._client.timings) from None

    async def open_thread(self, place: Place, message_id: str, title: str) -> str | None:
        in_channel = not (place.direct or place.thread)
        if not in_channel or permissions.missing_in(self._client, place, permissions.FOR_THREADS):
            return None
        name = limits.clipped(" ".join(title.split()), limits.LABEL) or "Game"
        try:
            async with self._client.rate_limited():
                await self._client.http.start_thread_with_message(
                    place.channel, message_id, name=name, auto_archive_duration=_WEEK_IN_MINUTES
                )
        except REQUEST_ERRORS as error:
            if code_of(error) != ErrorCode.THREAD_EXISTS:
                log.warning("No thread in channel %s: %s", place.channel, describe(error))
                return None
        # A thread has the id of the message at which it starts.
        return message_id

    async def _post(self, to: Place | User, payloads: Sequence[MessagePayload], key: str) -> str:
        channel: discord.DMChannel | discord.PartialMessageable
        if isinstance(to, User):
            async with self._client.rate_limited():
                channel = await self._client.create_dm(discord.Object(int(to.id)))
        else:
            channel = self._client.get_partial_messageable(int(to.thread or to.channel))
        for number, payload in enumerate(payloads):
            part = "last" if number == len(payloads) - 1 else str(number)
            async with self._client.rate_limited():
                sent = await channel.send(**payload.for_sending(), nonce=_nonce(channel.id, key, part))
        return str(sent.id)

    def _require_available(self, to: Place | User) -> None:
        server = self._client.get_guild(int(to.community)) if isinstance(to, Place) else None
        if server is not None and server.unavailable:
            raise DeliveryError("the server is unavailable on Discord") from None

    def _advice(self, to: Place | User, code: int | None) -> str:
        if isinstance(to, User) or to.direct or code not in (ErrorCode.NO_ACCESS, ErrorCode.NO_PERMISSION):
            return ""
        if self._client.get_guild(int(to.community)) is None:
            return "Ask an admin to add me to the server again."
        lacking = permissions.missing_in(self._client, to, permissions.to_post(to))
        if to.thread and code == ErrorCode.NO_ACCESS and not lacking:
            return "Mention me in the thread to add me to it."
        needed = lacking or permissions.missing(discord.Permissions.none(), permissions.to_post(to))
        return f"Ask an admin to give me: {needed}."


def _nonce(channel: int, key: str, part: str) -> str:
    """A nonce that is the same on each retry. Discord drops a message whose nonce it saw minutes ago.

    A message and its plain-text version begin with the same pages, so those share nonces and are sent once.
    Their last payloads differ, so each has `part` "last", which cannot match a numbered page already sent.
    """
    return hashlib.sha256(f"{channel} {key} {part}".encode()).hexdigest()[: limits.NONCE]
