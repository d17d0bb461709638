"""Registers the bot's slash commands with Discord, if they differ from those that it has."""

import asyncio
import itertools
import logging
from collections.abc import Iterable, Mapping
from typing import Any

import discord

from bot.adapters.discord.client import DiscordClient
from bot.adapters.discord.errors import REQUEST_ERRORS, describe
from bot.adapters.discord.slash import Slash
from bot.tasks import shielded

log = logging.getLogger(__name__)

_FIELDS = (
    *("type", "name", "description", "value", "required", "autocomplete", "max_length", "min_value"),
    *("max_value", "default_member_permissions"),
)


async def sync_commands(
    client: DiscordClient, slash: Slash, application: discord.AppInfo, attempted: asyncio.Event
) -> None:
    """Retry until the sync succeeds. Meanwhile the commands that Discord already has go on working."""
    for failures in itertools.count():
        wait = client.timings.command_sync_retry.pause(failures)
        try:
            return await shielded(asyncio.create_task(_sync(client, slash, application)))
        except Exception as error:
            note = "The slash commands could not be declared: %s. Trying again in %.0f s."
            log.warning(note, describe(error), wait, exc_info=not isinstance(error, REQUEST_ERRORS))
        finally:
            attempted.set()
        await asyncio.sleep(wait)


async def _sync(client: DiscordClient, slash: Slash, application: discord.AppInfo) -> None:
    wanted = slash.declarations(user_installs=application.user_integration_config is not None)
    async with client.rate_limited():
        declared = await client.http.get_global_commands(application.id)
    slash.ids = _ids(declared)
    if _by_name(declared) != _by_name(wanted):
        async with client.rate_limited():
            slash.ids = _ids(await client.http.bulk_upsert_global_commands(application.id, wanted))
        log.info("Declared the slash commands.")


def _ids(commands: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    return {command["name"]: str(command["id"]) for command in commands}


def _by_name(commands: Iterable[Mapping[str, Any]]) -> dict[str, object]:
    return {command["name"]: _comparable(command) for command in commands}


def _comparable(item: Mapping[str, Any]) -> object:
    """The fields to compare. Discord returns a command with extra fields, and omits default values."""
    return (
        [_as_text(item.get(field)) for field in _FIELDS],
        [sorted(item.get(field) or ()) for field in ("contexts", "integration_types")],
        [[_comparable(each) for each in item.get(field) or ()] for field in ("options", "choices")],
    )


def _as_text(value: object) -> str:
    """Permissions are sent as a number and returned as a string."""
    return "" if value is None or value is False else str(value)
