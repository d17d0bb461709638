"""Messages that answer no interaction: announcements, direct messages and threads."""

from __future__ import annotations

import hashlib
import logging
from collections.abc import Sequence
from typing import Final

import discord

from bot.adapters.discord import limits, permissions
from bot.adapters.discord.client import Client
from bot.adapters.discord.errors import FAULTS, ErrorCode, code_of, describe
from bot.adapters.discord.posts import Post, posts
from bot.adapters.discord.refusals import delivery_error
from bot.adapters.discord.slash import Slash
from bot.chat.interfaces import DeliveryError
from bot.chat.messages import Message, Place, User

log = logging.getLogger(__name__)

_WEEK_IN_MINUTES: Final = 10080


class Announcer:
    def __init__(self, client: Client, slash: Slash) -> None:
        self._client = client
        self._slash = slash

    async def send(self, to: Place | User, message: Message, key: str) -> str:
        return await self.post(to, posts(message, self._slash), key)

    async def post(self, to: Place | User, what: Sequence[Post], key: str) -> str:
        """Send, and return the last message's id. Raises DeliveryError."""
        self._require_available(to)
        try:
            return await self._post(to, what, key)
        except FAULTS as error:
            # An unavailable server's channels can look deleted or forbidden.
            self._require_available(to)
            raise delivery_error(error, self._advice(to, code_of(error))) from None

    async def open_thread(self, place: Place, message_id: str, title: str) -> str | None:
        if place.direct or place.thread or permissions.lacking(self._client, place, permissions.FOR_THREADS):
            return None
        name = limits.clipped(" ".join(title.split()), limits.LABEL) or "Game"
        try:
            async with self._client.requesting():
                await self._client.http.start_thread_with_message(
                    place.channel, message_id, name=name, auto_archive_duration=_WEEK_IN_MINUTES
                )
        except FAULTS as error:
            if code_of(error) != ErrorCode.THREAD_EXISTS:
                log.warning("No thread in channel %s: %s", place.channel, describe(error))
                return None
        # A thread has the id of the message at which it starts.
        return message_id

    async def _post(self, to: Place | User, what: Sequence[Post], key: str) -> str:
        channel: discord.DMChannel | discord.PartialMessageable
        if isinstance(to, User):
            async with self._client.requesting():
                channel = await self._client.create_dm(discord.Object(int(to.id)))
        else:
            channel = self._client.get_partial_messageable(int(to.thread or to.channel))
        for number, post in enumerate(what):
            part = "last" if number == len(what) - 1 else str(number)
            async with self._client.requesting():
                sent = await channel.send(**post.for_sending(), nonce=_nonce(channel.id, key, part))
        return str(sent.id)

    def _require_available(self, to: Place | User) -> None:
        if isinstance(to, Place) and self._client.is_unavailable(to.community):
            raise DeliveryError("the server is unavailable on Discord") from None

    def _advice(self, to: Place | User, code: int | None) -> str:
        if isinstance(to, User) or to.direct or code not in (ErrorCode.NO_ACCESS, ErrorCode.NO_PERMISSION):
            return ""
        if self._client.get_guild(int(to.community)) is None:
            return "Ask an admin to add me to the server again."
        lacking = permissions.lacking(self._client, to, permissions.to_post(to))
        if to.thread and code == ErrorCode.NO_ACCESS and not lacking:
            return "Mention me in the thread to add me to it."
        needed = lacking or permissions.missing(discord.Permissions.none(), permissions.to_post(to))
        return f"Ask an admin to give me: {needed}."


def _nonce(channel: int, key: str, part: str) -> str:
    """Discord drops a message whose nonce it saw in the last few minutes.

    A message and its plain text begin with the same pages, so those that went out are not repeated. Their
    last posts differ, and neither may be taken for a page that went out.
    """
    return hashlib.sha256(f"{channel} {key} {part}".encode()).hexdigest()[: limits.NONCE]
