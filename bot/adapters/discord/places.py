"""Where an interaction was made, and whether the bot can post there."""

from __future__ import annotations

import discord

from bot.adapters.discord import permissions
from bot.adapters.discord.client import Interaction
from bot.adapters.discord.errors import FAULTS, ErrorCode, code_of
from bot.adapters.discord.markup import PLATFORM
from bot.chat.messages import Place


def place_of(interaction: Interaction) -> Place:
    """An interaction describes its channel, so this also holds for a thread that the bot has never seen."""
    channel = str(interaction.channel_id)
    if interaction.guild_id is None:
        return Place(PLATFORM, channel, channel, direct=True)
    if isinstance(interaction.channel, discord.Thread):
        return Place(PLATFORM, str(interaction.guild_id), str(interaction.channel.parent_id), channel)
    return Place(PLATFORM, str(interaction.guild_id), channel)


def is_private_thread(interaction: Interaction) -> bool:
    return isinstance(interaction.channel, discord.Thread) and interaction.channel.is_private()


def is_user_install(interaction: Interaction) -> bool:
    """Whether the bot is here only as an app that this user has installed for themselves."""
    if interaction.guild_id is None:
        return not interaction.context.dm_channel
    return not interaction.is_guild_integration()


def is_guest(interaction: Interaction) -> bool:
    """Whether the commands are here without the bot."""
    server = interaction.guild_id
    return is_user_install(interaction) or (server is not None and not interaction.client.get_guild(server))


async def cannot_post(interaction: Interaction) -> str:
    """Why the bot can only answer here, and what to do about it; empty if it can post."""
    if is_user_install(interaction):
        return "I am not a member here. Ask an admin to add me, or send me a direct message."
    if is_guest(interaction):
        return (
            "This server has my commands, but I am not a member, so I cannot post boards. "
            f"An admin can add me with this link: {permissions.invite_link(interaction.application_id)}"
        )
    if not await _is_shut_out_of_thread(interaction):
        return ""
    if lacking := permissions.lacking(interaction.client, place_of(interaction), ["view_channel"]):
        return f"I cannot see this private thread. Ask an admin to give me {lacking} in its channel."
    return (
        "I am not in this private thread, so I cannot post here. Mention me in a message here to add me, "
        "then send that again."
    )


def permission_notice(interaction: Interaction) -> str:
    """Replies need no permission but announcements do, so a reply is the one way to say what is missing."""
    if interaction.guild_id is None:
        return ""
    lacking = permissions.missing(interaction.app_permissions, permissions.to_post(place_of(interaction)))
    return lacking and f"I cannot post boards here. Ask an admin to give me: {lacking}."


async def _is_shut_out_of_thread(interaction: Interaction) -> bool:
    """Discord is asked, since the library keeps a thread from which the bot has been removed."""
    if not is_private_thread(interaction) or interaction.type is discord.InteractionType.autocomplete:
        return False
    try:
        async with interaction.client.requesting():
            await interaction.client.http.get_channel(str(interaction.channel_id))
    except FAULTS as error:
        return code_of(error) in (ErrorCode.NO_ACCESS, ErrorCode.UNKNOWN_CHANNEL)
    return False
