"""Takes each interaction to the bot, and the bot's replies back."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import discord

from bot.adapters.discord import limits
from bot.adapters.discord.boxes import Boxes
from bot.adapters.discord.challenging import choice_of_game
from bot.adapters.discord.client import Interaction
from bot.adapters.discord.errors import FAULTS, describe
from bot.adapters.discord.people import sender_of
from bot.adapters.discord.places import is_user_install, permission_notice
from bot.adapters.discord.replies import Replies
from bot.adapters.discord.requests import request_of
from bot.adapters.discord.sender import Announcer
from bot.adapters.discord.slash import BadInteraction, Slash
from bot.chat.interfaces import Host, Suggestion
from bot.chat.messages import Message, Privacy
from bot.tasks import stop

log = logging.getLogger(__name__)

PATIENCE = 1.5
"""Seconds from an interaction's sending to its deferral. Discord allows 3, travel included."""
_SUGGESTING = 2.0
_GRACE = 5.0
"""Seconds for which a stopping bot goes on with what it has begun."""

_PRIVATE_BOT = "This bot is private. Its host can open it to a server by adding that to ODDBOARD_ALLOW."
_NO_BOX = "Discord did not open the box to type in. Ask for it again."

Outcome = Sequence[Message] | discord.ui.Modal


class Desk:
    def __init__(self, host: Host, allow: frozenset[str], slash: Slash, announcer: Announcer) -> None:
        self._host = host
        self._allow = allow
        self._slash = slash
        self._announcer = announcer
        self._boxes = Boxes(slash)
        self._working: set[asyncio.Task[Outcome]] = set()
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
        personal = interaction.guild_id is None or is_user_install(interaction)
        return personal and await self._host.knows(sender_of(interaction))

    async def _handle(self, interaction: Interaction, sent_at: float) -> Outcome:
        try:
            if not await self._admits(interaction):
                raise BadInteraction(_PRIVATE_BOT)
            return self._boxes.asked_for(interaction) or await self._replies(interaction, sent_at)
        except BadInteraction as refusal:
            return [Message((str(refusal),), ok=False)]

    async def _replies(self, interaction: Interaction, sent_at: float) -> Sequence[Message]:
        data: Mapping[str, Any] = interaction.data or {}
        if data.get("type") == discord.AppCommandType.user.value:
            return [await choice_of_game(interaction, data["target_id"])]
        request = await request_of(interaction, self._slash, self._boxes, sent_at)
        replies = await self._host.handle(
            replace(request, release=partial(self._unhandled.pop, interaction.id, None))
        )
        if not request.cannot_post and (notice := permission_notice(interaction)):
            return [*replies, Message((notice,), privacy=Privacy.QUIET)]
        return replies

    async def _answer(self, interaction: Interaction, work: asyncio.Task[Outcome], patience: float) -> None:
        replies = Replies(interaction, self._host, self._slash, self._announcer)
        await asyncio.wait([work], timeout=patience)
        if not work.done():
            await replies.defer()
        outcome = await work
        if not isinstance(outcome, discord.ui.Modal):
            return await replies.give(outcome)
        try:
            await interaction.response.send_modal(outcome)
        except FAULTS as error:
            log.warning("No box for interaction %s: %s", interaction.id, describe(error))
            await replies.give([Message((_NO_BOX,), ok=False)])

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
        return await self._host.suggest(
            await request_of(interaction, self._slash, self._boxes, sent_at), option
        )
