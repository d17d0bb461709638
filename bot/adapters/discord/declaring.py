"""Keeps the commands that Discord offers the same as the bot's."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Iterable, Mapping
from typing import Any

import discord

from bot.adapters.discord.client import Client
from bot.adapters.discord.errors import FAULTS, describe
from bot.adapters.discord.slash import Slash
from bot.tasks import shielded

log = logging.getLogger(__name__)

_LONGEST_WAIT = 3600.0
_FIELDS = (
    *("type", "name", "description", "value", "required", "autocomplete", "max_length", "min_value"),
    *("max_value", "default_member_permissions"),
)


class Declaring:
    def __init__(self, client: Client, slash: Slash) -> None:
        self._client = client
        self._slash = slash
        self.tried = asyncio.Event()

    async def run(self, application: discord.AppInfo, wait: float) -> None:
        """Try until it is done. Meanwhile the commands that Discord already has go on working."""
        while True:
            try:
                return await shielded(asyncio.create_task(self._declare(application)))
            except Exception as error:
                note = "The slash commands could not be declared: %s. Trying again in %.0f s."
                log.warning(note, describe(error), wait, exc_info=not isinstance(error, FAULTS))
            finally:
                self.tried.set()
            await asyncio.sleep(wait)
            wait = min(2 * wait, _LONGEST_WAIT)

    async def _declare(self, application: discord.AppInfo) -> None:
        wanted = self._slash.declarations(user_installs=application.user_integration_config is not None)
        async with self._client.requesting():
            declared = await self._client.http.get_global_commands(application.id)
        self._note_ids(declared)
        if _by_name(declared) != _by_name(wanted):
            async with self._client.requesting():
                self._note_ids(await self._client.http.bulk_upsert_global_commands(application.id, wanted))
            log.info("Declared the slash commands.")

    def _note_ids(self, declared: Iterable[Mapping[str, Any]]) -> None:
        self._slash.ids = {command["name"]: str(command["id"]) for command in declared}


def _by_name(commands: Iterable[Mapping[str, Any]]) -> dict[str, object]:
    return {command["name"]: _meaning(command) for command in commands}


def _meaning(item: Mapping[str, Any]) -> object:
    """Discord gives a declaration back with fields of its own, and without those that have their default."""
    return (
        [_as_text(item.get(field)) for field in _FIELDS],
        [sorted(item.get(field) or ()) for field in ("contexts", "integration_types")],
        [[_meaning(each) for each in item.get(field) or ()] for field in ("options", "choices")],
    )


def _as_text(value: object) -> str:
    """Permissions go out as a number and come back as text."""
    return "" if value is None or value is False else str(value)
