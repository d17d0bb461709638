"""The permissions that the bot needs in a server, and the invite link that asks for them."""

from collections.abc import Iterable

import discord

from bot.chat.messages import Place

_NAMES = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "attach_files": "Attach Files",
    "create_public_threads": "Create Public Threads",
    "send_messages_in_threads": "Send Messages in Threads",
}
ALL = tuple(_NAMES)
IN_CHANNEL = ("view_channel", "send_messages", "attach_files")
IN_THREAD = ("view_channel", "send_messages_in_threads", "attach_files")
FOR_THREADS = ("create_public_threads", "send_messages_in_threads")


def missing(held: discord.Permissions, needed: Iterable[str]) -> str:
    """The needed permissions that are not held, as Discord's settings name them; empty if there are none."""
    return ", ".join(_NAMES[name] for name in needed if not (held.administrator or getattr(held, name)))


def to_post(place: Place) -> tuple[str, ...]:
    return IN_THREAD if place.thread else IN_CHANNEL


def missing_in(client: discord.Client, place: Place, needed: Iterable[str]) -> str:
    """`missing` for the bot in a channel, or in a thread's parent; empty if the channel is not cached."""
    channel = client.get_channel(int(place.channel))
    if not isinstance(channel, discord.abc.GuildChannel) or channel.guild.me is None:
        return ""
    return missing(channel.permissions_for(channel.guild.me), needed)


def invite_link(application_id: int) -> str:
    wanted = discord.Permissions(**dict.fromkeys(ALL, True))
    return discord.utils.oauth_url(application_id, permissions=wanted)
