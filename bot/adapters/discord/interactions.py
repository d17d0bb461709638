"""Passes each interaction to the bot, and sends its replies back."""

import asyncio
import logging
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import discord

from bot.adapters.discord import autocomplete
from bot.adapters.discord.channels import is_user_install, permission_notice
from bot.adapters.discord.client import Interaction
from bot.adapters.discord.context_menu import challenge_menu
from bot.adapters.discord.errors import REQUEST_ERRORS, describe
from bot.adapters.discord.modals import Modals
from bot.adapters.discord.replies import InteractionReplies
from bot.adapters.discord.requests import request_of
from bot.adapters.discord.sender import ChannelSender
from bot.adapters.discord.slash import Slash
from bot.adapters.discord.users import sender_of
from bot.chat.interfaces import Host, Suggestion
from bot.chat.messages import Message, Privacy
from bot.config import Config
from bot.tasks import stop
from rules import Refusal

log = logging.getLogger(__name__)

_PRIVATE_BOT = "This bot is private. Its host can open it to a server by adding that to ODDBOARD_ALLOW."
_NO_MODAL = "Discord did not open the box to type in. Ask for it again."

Response = Sequence[Message] | discord.ui.Modal


class InteractionHandler:
    def __init__(self, host: Host, config: Config, slash: Slash, sender: ChannelSender) -> None:
        self._host = host
        self._allow = config.allow
        self._timings = config.timings.discord
        self._slash = slash
        self._sender = sender
        self._modals = Modals(slash)
        self._tasks: set[asyncio.Task[object]] = set()
        self._unhandled: dict[int, float] = {}
        """The sending time of each interaction, by id, that may still change a game."""

    def handled_until(self, now: float) -> float:
        """The latest time, up to `now`, before which every interaction has been handled."""
        return min([now, *self._unhandled.values()])

    def serves(self, server_id: int | None) -> bool:
        return not self._allow or str(server_id) in self._allow

    async def receive(self, interaction: Interaction) -> None:
        age = max(0.0, time.time() - interaction.created_at.timestamp())
        sent_at = self._host.now() - age
        self._track(asyncio.current_task())
        if interaction.type is discord.InteractionType.autocomplete:
            return await self._suggest(interaction, sent_at)
        work = asyncio.create_task(self._handle(interaction, sent_at))
        self._track(work)
        self._unhandled[interaction.id] = sent_at
        work.add_done_callback(lambda _: self._unhandled.pop(interaction.id, None))
        await self._respond(interaction, work, max(0.0, self._timings.defer_after - age))

    async def close(self) -> None:
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=self._timings.finish_at_stop)
        await stop(self._tasks)

    def _track(self, task: asyncio.Task[object] | None) -> None:
        assert task is not None
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _is_allowed(self, interaction: Interaction) -> bool:
        if self.serves(interaction.guild_id):
            return True
        personal = interaction.guild_id is None or is_user_install(interaction)
        return personal and await self._host.knows(sender_of(interaction))

    async def _handle(self, interaction: Interaction, sent_at: float) -> Response:
        try:
            if not await self._is_allowed(interaction):
                raise Refusal(_PRIVATE_BOT)
            return self._modals.modal_for(interaction) or await self._replies(interaction, sent_at)
        except Refusal as refusal:
            return [Message((str(refusal),), ok=False)]

    async def _replies(self, interaction: Interaction, sent_at: float) -> Sequence[Message]:
        data: Mapping[str, Any] = interaction.data or {}
        if data.get("type") == discord.AppCommandType.user.value:
            return [await challenge_menu(interaction, data["target_id"])]
        request = await request_of(interaction, self._slash, self._modals, sent_at)
        release = partial(self._unhandled.pop, interaction.id, None)
        replies = await self._host.handle(replace(request, release=release))
        if not request.cannot_post and (notice := permission_notice(interaction)):
            return [*replies, Message((notice,), privacy=Privacy.QUIET)]
        return replies

    async def _respond(self, interaction: Interaction, work: asyncio.Task[Response], timeout: float) -> None:
        replies = InteractionReplies(interaction, self._host, self._slash, self._sender)
        await asyncio.wait([work], timeout=timeout)
        if not work.done():
            await replies.defer()
        response = await work
        if not isinstance(response, discord.ui.Modal):
            return await replies.send(response)
        try:
            await interaction.response.send_modal(response)
        except REQUEST_ERRORS as error:
            log.warning("No box for interaction %s: %s", interaction.id, describe(error))
            await replies.send([Message((_NO_MODAL,), ok=False)])

    async def _suggest(self, interaction: Interaction, sent_at: float) -> None:
        try:
            async with asyncio.timeout(self._timings.autocomplete_timeout):
                suggestions = await self._suggestions(interaction, sent_at)
        except (TimeoutError, Refusal):
            suggestions = []
        try:
            await interaction.response.autocomplete(autocomplete.choices(suggestions))
        except REQUEST_ERRORS as error:
            log.debug("Suggestions came too late: %s", describe(error))

    async def _suggestions(self, interaction: Interaction, sent_at: float) -> Sequence[Suggestion]:
        _, option = self._slash.read(interaction.data or {})
        if option is None or not await self._is_allowed(interaction):
            return []
        request = await request_of(interaction, self._slash, self._modals, sent_at)
        return await self._host.suggest(request, option)
