"""Delivers the replies to one interaction, by the first route that works. The command has already run.

The routes are: a response to the interaction; the channel, for a public reply if the interaction has expired;
a direct message. If a route refuses a reply, the reply is tried there again as plain text.
"""

import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial

from bot.adapters.discord import modals
from bot.adapters.discord.channels import bot_is_absent, place_of
from bot.adapters.discord.client import PLATFORM, Interaction
from bot.adapters.discord.errors import REQUEST_ERRORS, delivery_error
from bot.adapters.discord.payloads import MessagePayload, payloads_of
from bot.adapters.discord.responder import InteractionResponder
from bot.adapters.discord.sender import ChannelSender
from bot.adapters.discord.slash import Slash
from bot.adapters.discord.users import sender_of
from bot.chat.interfaces import DeliveryError, Host
from bot.chat.messages import Message, plain_text

log = logging.getLogger(__name__)

Route = Callable[[Sequence[MessagePayload]], Awaitable[object]]


class InteractionReplies:
    def __init__(self, interaction: Interaction, host: Host, slash: Slash, sender: ChannelSender) -> None:
        self._interaction = interaction
        self._timings = interaction.client.timings
        self._host = host
        self._slash = slash
        self._sender = sender
        self._responder = InteractionResponder(interaction)
        self._expired: DeliveryError | None = None
        """The error after which the interaction takes no more responses."""
        self._sent = 0
        """How many payloads of the current reply went out as responses. A retry skips them."""

    async def defer(self) -> None:
        await self._unless_expired(self._responder.defer)

    async def send(self, replies: Sequence[Message]) -> None:
        for number, reply in enumerate(replies):
            self._sent = 0
            if await self._deliver(modals.with_move_button(reply), f"r{self._interaction.id} {number}"):
                await self._host.posted(PLATFORM, None, reply)
        await self._unless_expired(self._responder.close)

    async def _deliver(self, reply: Message, key: str) -> bool:
        respond = partial(self._respond, replaces=reply.replaces)
        error = self._expired or await self._send_or_plain(reply, respond)
        if error is None:
            return True
        if error.refused:
            return await self._deliver_refused(reply, error, key)
        self._expire(error)
        if not (payloads_of(reply, self._slash)[0].private or bot_is_absent(self._interaction)):
            in_channel = partial(self._sender.post, place_of(self._interaction), key=key)
            if await self._send_or_plain(reply, in_channel) is None:
                return True
        return await self._send_by_dm(reply, "Discord stopped waiting for my answer to your command", key)

    async def _deliver_refused(self, reply: Message, error: DeliveryError, key: str) -> bool:
        sent = await self._send_by_dm(reply, "Discord refused my answer to your command", key)
        instead = (
            "I have sent it to you by direct message."
            if sent
            else "A direct message failed too. Allow those, or send me the command in one."
        )
        notice = Message((f"I could not answer here: {error.explained} {instead}",), ok=False)
        await self._unless_expired(partial(self._responder.send, payloads_of(notice, self._slash)[0]))
        return sent

    async def _send_by_dm(self, reply: Message, why: str, key: str) -> bool:
        async def by_dm(payloads: Sequence[MessagePayload]) -> None:
            # A button acts on the server in which it is pressed, so it is useless in a direct message.
            bare = (replace(payload, buttons=(), menu=()) for payload in payloads)
            note = MessagePayload(f"{why}, so here it is.", private=True)
            await self._sender.post(sender_of(self._interaction), [note, *bare], key)

        if error := await self._send_or_plain(reply, by_dm):
            log.warning("The replies to interaction %s are lost: %s", self._interaction.id, error)
        return error is None

    async def _send_or_plain(self, reply: Message, route: Route) -> DeliveryError | None:
        """Send the reply or, if it is refused, its plain text. Returns the last error if neither went out."""
        error = await self._send(reply, route)
        if error is None or not error.refused:
            return error
        log.warning("A reply to interaction %s was refused: %s", self._interaction.id, error)
        plain = plain_text(reply, error.explained)
        return error if plain == reply else await self._send(plain, route)

    async def _send(self, message: Message, route: Route) -> DeliveryError | None:
        whole = payloads_of(message, self._slash)
        try:
            await route(whole[min(self._sent, len(whole) - 1) :])
        except DeliveryError as error:
            return error
        except REQUEST_ERRORS as error:
            return delivery_error(error, self._timings)
        return None

    async def _respond(self, payloads: Sequence[MessagePayload], *, replaces: bool) -> None:
        for payload in payloads:
            await self._responder.send(payload, replaces=replaces)
            self._sent += 1

    async def _unless_expired(self, act: Callable[[], Awaitable[None]]) -> None:
        if self._expired is None:
            try:
                await act()
            except REQUEST_ERRORS as error:
                self._expire(DeliveryError(str(delivery_error(error, self._timings)), gone=True))

    def _expire(self, error: DeliveryError) -> None:
        if self._expired is None:
            self._expired = error
            log.warning("Could not answer interaction %s: %s", self._interaction.id, error)
