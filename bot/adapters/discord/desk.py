"""Takes each interaction to the bot, and the bot's replies back."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import discord

from bot.adapters.discord import limits, permissions
from bot.adapters.discord.announcer import Announcer
from bot.adapters.discord.answers import Answer, by_direct_message
from bot.adapters.discord.client import Interaction
from bot.adapters.discord.faults import FAULTS, describe
from bot.adapters.discord.posts import Post, posts
from bot.adapters.discord.requests import is_guest, person, place_of, request_of
from bot.adapters.discord.slash import BadInteraction, Slash
from bot.messages import Message, Privacy
from bot.platform import Host, Suggestion
from bot.tasks import stop

log = logging.getLogger(__name__)

PATIENCE = 1.5
"""Seconds from an interaction's sending to its deferral. Discord allows 3, travel included."""
_SUGGESTING = 2.0
_GRACE = 5.0
"""Seconds for which a stopping bot goes on with what it has begun."""

_PRIVATE_BOT = "This bot is private. Its host can open it to a server by adding that to ODDBOARD_ALLOW."
_LATE = Post("Discord stopped waiting for my answer to your command, so here it is.", private=True)


class Desk:
    def __init__(self, host: Host, allow: frozenset[str], slash: Slash, announcer: Announcer) -> None:
        self._host = host
        self._allow = allow
        self._slash = slash
        self._announcer = announcer
        self._working: set[asyncio.Task[Sequence[Message]]] = set()
        self._unhandled: dict[int, float] = {}
        """When each interaction was sent that may still change something."""
        self._visits: set[asyncio.Task[object]] = set()

    def handled_until(self, now: float) -> float:
        return min([now, *self._unhandled.values()])

    def serves(self, server_id: int | None) -> bool:
        return not self._allow or str(server_id) in self._allow

    async def receive(self, interaction: Interaction) -> None:
        age = max(0.0, time.time() - interaction.created_at.timestamp())
        sent_at = self._host.now() - age
        with self._visit():
            if interaction.type is discord.InteractionType.autocomplete:
                await self._suggest(interaction, sent_at)
                return
            work = asyncio.create_task(self._handle(interaction, sent_at))
            self._unhandled[interaction.id] = sent_at
            self._working.add(work)
            work.add_done_callback(self._working.discard)
            work.add_done_callback(lambda _: self._unhandled.pop(interaction.id, None))
            await self._answer(interaction, work, max(0.0, PATIENCE - age))

    async def close(self) -> None:
        if self._visits:
            await asyncio.wait(self._visits, timeout=_GRACE)
        await stop([*self._visits, *self._working])

    @contextmanager
    def _visit(self) -> Iterator[None]:
        task = asyncio.current_task()
        assert task is not None
        self._visits.add(task)
        try:
            yield
        finally:
            self._visits.discard(task)

    async def _admits(self, interaction: Interaction) -> bool:
        if self.serves(interaction.guild_id):
            return True
        personal = interaction.guild_id is None or is_guest(interaction)
        return personal and await self._host.knows(person(interaction.user))

    async def _handle(self, interaction: Interaction, sent_at: float) -> Sequence[Message]:
        if not await self._admits(interaction):
            return [Message((_PRIVATE_BOT,), ok=False)]
        try:
            request = await request_of(interaction, self._slash, sent_at)
        except BadInteraction as refusal:
            return [Message((str(refusal),), ok=False)]
        replies = await self._host.handle(
            replace(request, release=partial(self._unhandled.pop, interaction.id, None))
        )
        return [*replies, *_permission_notice(interaction)]

    async def _answer(
        self, interaction: Interaction, work: asyncio.Task[Sequence[Message]], patience: float
    ) -> None:
        answer = Answer(interaction)
        try:
            await asyncio.wait([work], timeout=patience)
            if not work.done():
                await answer.defer()
            replies = await work
            await answer.give(self._posts(replies), replaces=bool(replies) and replies[0].replaces)
        except FAULTS as error:
            log.warning("Could not answer interaction %s: %s", interaction.id, describe(error))
            await self._answer_late(interaction, self._posts(await work)[answer.sent :])

    def _posts(self, replies: Sequence[Message]) -> list[Post]:
        return [post for reply in replies for post in posts(reply, self._slash)]

    async def _answer_late(self, interaction: Interaction, owed: Sequence[Post]) -> None:
        """The command has acted all the same, so its replies go out as ordinary messages."""
        guest = is_guest(interaction)
        public = [post for post in owed if not (post.private or guest)]
        private = [by_direct_message(post) for post in owed if post.private or guest]
        try:
            if public:
                await self._announcer.post(place_of(interaction), public, f"p{interaction.id}")
            if private:
                await self._announcer.post(person(interaction.user), [_LATE, *private], f"d{interaction.id}")
        except FAULTS as error:
            log.warning("The replies to interaction %s are lost: %s", interaction.id, describe(error))

    async def _suggest(self, interaction: Interaction, sent_at: float) -> None:
        try:
            async with asyncio.timeout(_SUGGESTING):
                suggestions = await self._suggestions(interaction, sent_at)
        except (TimeoutError, BadInteraction):
            suggestions = []
        choices = [
            discord.app_commands.Choice(name=limits.clipped(label or value, limits.LABEL), value=value)
            for label, value in suggestions
            if 0 < limits.length(value) <= limits.LABEL
        ]
        try:
            await interaction.response.autocomplete(choices[: limits.CHOICES])
        except FAULTS as error:
            log.debug("Suggestions came too late: %s", describe(error))

    async def _suggestions(self, interaction: Interaction, sent_at: float) -> Sequence[Suggestion]:
        _, option = self._slash.read(interaction.data or {})
        if option is None or not await self._admits(interaction):
            return []
        return await self._host.suggest(await request_of(interaction, self._slash, sent_at), option)


def _permission_notice(interaction: Interaction) -> list[Message]:
    """Replies need no permission but announcements do, so a reply is the one way to say what is missing."""
    if interaction.guild_id is None or is_guest(interaction):
        return []
    needed = permissions.IN_THREAD if place_of(interaction).thread else permissions.IN_CHANNEL
    if lacking := permissions.missing(interaction.app_permissions, needed):
        text = f"I cannot post boards here. Ask an admin to give me: {lacking}."
        return [Message((text,), privacy=Privacy.QUIET)]
    return []
