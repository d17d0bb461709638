"""Getting the replies to one interaction to its sender, by whichever way Discord allows.

The command has acted whatever happens here. A reply goes as an answer; if Discord takes no more answers, a
public one goes to the channel; what is left goes by direct message. Each way is tried again with plain text.
"""

from __future__ import annotations

import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial

from bot.adapters.discord import boxes
from bot.adapters.discord.client import Interaction
from bot.adapters.discord.errors import FAULTS
from bot.adapters.discord.markup import PLATFORM
from bot.adapters.discord.people import sender_of
from bot.adapters.discord.places import is_guest, place_of
from bot.adapters.discord.posts import Post, posts
from bot.adapters.discord.refusals import delivery_error
from bot.adapters.discord.responder import Answer
from bot.adapters.discord.sender import Announcer
from bot.adapters.discord.slash import Slash
from bot.chat.interfaces import DeliveryError, Host
from bot.chat.messages import Message, plain_text

log = logging.getLogger(__name__)

Way = Callable[[Sequence[Post]], Awaitable[object]]


class Replies:
    def __init__(self, interaction: Interaction, host: Host, slash: Slash, announcer: Announcer) -> None:
        self._interaction = interaction
        self._host = host
        self._slash = slash
        self._announcer = announcer
        self._answer = Answer(interaction)
        self._lapsed: DeliveryError | None = None
        """Why the interaction takes no more answers."""
        self._sent = 0
        """How many posts of the reply in hand have gone out as answers."""

    async def defer(self) -> None:
        await self._unless_lapsed(self._answer.defer)

    async def give(self, replies: Sequence[Message]) -> None:
        for number, reply in enumerate(replies):
            self._sent = 0
            if await self._give(boxes.offered_in(reply), f"r{self._interaction.id} {number}"):
                await self._host.posted(PLATFORM, None, reply)
        await self._unless_lapsed(self._answer.close)

    async def _give(self, reply: Message, key: str) -> bool:
        error = self._lapsed or await self._try(reply, partial(self._as_answer, replaces=reply.replaces))
        if error is None:
            return True
        if error.refused:
            return await self._give_refused(reply, error, key)
        self._lapse(error)
        if not (posts(reply, self._slash)[0].private or is_guest(self._interaction)):
            in_channel = partial(self._announcer.post, place_of(self._interaction), key=key)
            if await self._try(reply, in_channel) is None:
                return True
        return await self._give_directly(reply, "Discord stopped waiting for my answer to your command", key)

    async def _give_refused(self, reply: Message, error: DeliveryError, key: str) -> bool:
        given = await self._give_directly(reply, "Discord refused my answer to your command", key)
        instead = (
            "I have sent it to you by direct message."
            if given
            else "A direct message failed too. Allow those, or send me the command in one."
        )
        notice = Message((f"I could not answer here: {error.explained} {instead}",), ok=False)
        await self._unless_lapsed(partial(self._answer.give, posts(notice, self._slash)[0]))
        return given

    async def _give_directly(self, reply: Message, why: str, key: str) -> bool:
        async def directly(what: Sequence[Post]) -> None:
            # Buttons act on the community in which they are pressed, so they cannot come along.
            bare = (replace(post, buttons=(), menu=()) for post in what)
            note = Post(f"{why}, so here it is.", private=True)
            await self._announcer.post(sender_of(self._interaction), [note, *bare], key)

        if error := await self._try(reply, directly):
            log.warning("The replies to interaction %s are lost: %s", self._interaction.id, error)
        return error is None

    async def _try(self, reply: Message, way: Way) -> DeliveryError | None:
        """The reply, and if that is refused its plain text. Returns the last fault, if neither went out."""
        error = await self._send(reply, way)
        if error is None or not error.refused:
            return error
        log.warning("A reply to interaction %s was refused: %s", self._interaction.id, error)
        plain = plain_text(reply, error.explained)
        return error if plain == reply else await self._send(plain, way)

    async def _send(self, message: Message, way: Way) -> DeliveryError | None:
        whole = posts(message, self._slash)
        try:
            await way(whole[min(self._sent, len(whole) - 1) :])
        except DeliveryError as error:
            return error
        except FAULTS as error:
            return delivery_error(error)
        return None

    async def _as_answer(self, what: Sequence[Post], *, replaces: bool) -> None:
        for post in what:
            await self._answer.give(post, replaces=replaces)
            self._sent += 1

    async def _unless_lapsed(self, act: Callable[[], Awaitable[None]]) -> None:
        if self._lapsed is None:
            try:
                await act()
            except FAULTS as error:
                self._lapse(DeliveryError(str(delivery_error(error)), gone=True))

    def _lapse(self, error: DeliveryError) -> None:
        if self._lapsed is None:
            self._lapsed = error
            log.warning("Could not answer interaction %s: %s", self._interaction.id, error)
