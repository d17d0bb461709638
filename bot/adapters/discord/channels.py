"""Where an interaction was made, and whether the bot can post there."""

import discord

from bot.adapters.discord import permissions
from bot.adapters.discord.client import PLATFORM, Interaction
from bot.adapters.discord.errors import REQUEST_ERRORS, ErrorCode, code_of
from bot.chat.messages import Place


def place_of(interaction: Interaction) -> Place:
    """Works for a thread that the bot has never seen too, since an interaction describes its channel."""
    channel = str(interaction.channel_id)
    if interaction.guild_id is None:
        return Place(PLATFORM, channel, channel, direct=True)
    if isinstance(interaction.channel, discord.Thread):
        return Place(PLATFORM, str(interaction.guild_id), str(interaction.channel.parent_id), channel)
    return Place(PLATFORM, str(interaction.guild_id), channel)


def is_private_thread(interaction: Interaction) -> bool:
    return isinstance(interaction.channel, discord.Thread) and interaction.channel.is_private()


def is_private_channel(interaction: Interaction) -> bool:
    """Whether the channel, or a thread's parent, is closed to members without a role."""
    channel = interaction.client.get_channel(int(place_of(interaction).channel))
    if not isinstance(channel, discord.abc.GuildChannel):
        return False
    return not channel.permissions_for(channel.guild.default_role).view_channel


def is_user_install(interaction: Interaction) -> bool:
    """Whether the bot is here only as an app that this user has installed for themselves."""
    if interaction.guild_id is None:
        return not interaction.context.dm_channel
    return not interaction.is_guild_integration()


def bot_is_absent(interaction: Interaction) -> bool:
    """Whether the commands are installed here but the bot is not a member."""
    server = interaction.guild_id
    return is_user_install(interaction) or (server is not None and not interaction.client.get_guild(server))


async def cannot_post(interaction: Interaction) -> str:
    """Why the bot can reply here but not post, and what to do about it; empty if it can post."""
    if is_user_install(interaction):
        return "I am not a member here. Ask an admin to add me, or send me a direct message."
    if bot_is_absent(interaction):
        return (
            "This server has my commands, but I am not a member, so I cannot post boards. "
            f"An admin can add me with this link: {permissions.invite_link(interaction.application_id)}"
        )
    if not await _is_outside_private_thread(interaction):
        return ""
    if lacking := permissions.missing_in(interaction.client, place_of(interaction), ["view_channel"]):
        return f"I cannot see this private thread. Ask an admin to give me {lacking} in its channel."
    return (
        "I am not in this private thread, so I cannot post here. Mention me in a message here to add me, "
        "then send that again."
    )


def permission_notice(interaction: Interaction) -> str:
    """A reply naming any permissions that announcements lack here. Replies need none, so it gets through."""
    if interaction.guild_id is None:
        return ""
    lacking = permissions.missing(interaction.app_permissions, permissions.to_post(place_of(interaction)))
    return lacking and f"I cannot post boards here. Ask an admin to give me: {lacking}."


async def _is_outside_private_thread(interaction: Interaction) -> bool:
    """Asks Discord, since discord.py's cache keeps a thread after the bot is removed from it."""
    if not is_private_thread(interaction) or interaction.type is discord.InteractionType.autocomplete:
        return False
    try:
        async with interaction.client.rate_limited():
            await interaction.client.http.get_channel(str(interaction.channel_id))
    except REQUEST_ERRORS as error:
        return code_of(error) in (ErrorCode.NO_ACCESS, ErrorCode.UNKNOWN_CHANNEL)
    return False
