"""Discord's part of `oddboard check`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import discord

from bot.adapters.discord import permissions
from bot.adapters.discord.client import DiscordClient
from bot.adapters.discord.errors import REQUEST_ERRORS, describe
from bot.chat.interfaces import Finding, PlatformError
from bot.config import Config

_MAX_GUILDS = 200


async def check(config: Config) -> list[Finding]:
    async with DiscordClient(config.timings.discord) as client:
        try:
            application = await client.sign_in(config.discord_token)
            servers = await client.http.get_guilds(_MAX_GUILDS, with_counts=False)
        except PlatformError as error:
            return [Finding(False, str(error))]
        except REQUEST_ERRORS as error:
            return [Finding(False, f"Cannot reach Discord: {describe(error)}. Check the network.")]
        return [
            Finding(True, f"Discord accepts the token of {client.user}."),
            *_settings(application, config.allow),
            *_install_settings(application),
            *_servers(servers, config.allow, permissions.invite_link(application.id)),
        ]


def _settings(application: discord.AppInfo, allow: frozenset[str]) -> Iterator[Finding]:
    if application.bot_require_code_grant:
        yield Finding(False, "The invite link cannot work. Turn off Requires OAuth2 Code Grant under Bot.")
    if allow and not any(entry.isdigit() for entry in allow):
        yield Finding(False, "ODDBOARD_ALLOW names no Discord server, so all are refused. Add a server's id.")


def _install_settings(application: discord.AppInfo) -> Iterator[Finding]:
    """Check what Discord's own install link, and the Add App button on the bot's profile, ask for."""
    in_servers = application.guild_integration_config
    defaults = (in_servers and in_servers.oauth2_install_params) or application.install_params
    if defaults is None or application.custom_install_url:
        return
    # `install_params` is set only while Discord's own install link is enabled.
    unused = application.install_params is None
    where = "Under Installation, Default Install Settings, Guild Install"
    if "bot" not in defaults.scopes:
        wanted = permissions.missing(discord.Permissions.none(), permissions.ALL)
        yield Finding(
            unused,
            "Discord's default install settings add the commands without the bot, which then cannot post. "
            f"{where}, add the scope bot and the permissions {wanted}. Or have Install Link set to None.",
        )
    elif lacking := permissions.missing(defaults.permissions, permissions.ALL):
        yield Finding(
            unused or not permissions.missing(defaults.permissions, permissions.IN_CHANNEL),
            f"Discord's default install settings ask for too few permissions. {where}, add: {lacking}.",
        )
    else:
        yield Finding(
            True, "Discord's default install settings add the bot with every permission that it needs."
        )


def _servers(servers: Sequence[Mapping[str, Any]], allow: frozenset[str], invite: str) -> Iterator[Finding]:
    if not servers:
        yield Finding(False, f"The bot is in no Discord server yet. Add it to one: {invite}")
    for server in servers:
        name = f"Discord server {server['name']!r} ({server['id']})"
        held = discord.Permissions(int(server["permissions"]))
        if allow and str(server["id"]) not in allow:
            yield Finding(True, f"{name} is not in ODDBOARD_ALLOW, so its commands are refused.")
        elif lacking := permissions.missing(held, permissions.IN_CHANNEL):
            yield Finding(False, f"In {name} the bot's role lacks: {lacking}. This link grants all: {invite}")
        elif lacking := permissions.missing(held, permissions.FOR_THREADS):
            yield Finding(True, f"In {name} games get no threads, since the bot's role lacks: {lacking}.")
        else:
            yield Finding(True, f"In {name} the bot's role has every permission that it needs.")
