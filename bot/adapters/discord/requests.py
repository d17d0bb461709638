"""An interaction as a request: who asked for what, and where."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import discord

from bot.adapters.discord import controls
from bot.adapters.discord.client import Interaction
from bot.adapters.discord.faults import FAULTS
from bot.adapters.discord.markup import PLATFORM
from bot.adapters.discord.slash import DRAW_COMMAND, BadInteraction, Slash
from bot.declare import Call
from bot.messages import Place, User
from bot.platform import Request

COMPUTER = User("computer", "computer", "computer")

_MENTION = re.compile(r"<@!?([0-9]{1,20})>")
_MOST_LOOKUPS = 128
"""An organiser may name the whole field of a tournament at once."""


async def request_of(interaction: Interaction, slash: Slash, sent_at: float) -> Request:
    """Raises BadInteraction."""
    data: Mapping[str, Any] = interaction.data or {}
    pressed = interaction.type is discord.InteractionType.component
    call: Call | str
    stage = None
    people: dict[str, User] = {}
    if pressed:
        call, stage = controls.pressed(data)
    elif "target_id" in data:
        call = _drawing(data["resolved"]["messages"][data["target_id"]])
    else:
        call, _ = slash.read(data)
        people = await _people(interaction, call, data.get("resolved", {}).get("users", {}))
    guest = is_guest(interaction)
    return Request(
        event_id=str(interaction.id),
        sender=person(interaction.user),
        place=place_of(interaction),
        call=call,
        sent_at=sent_at,
        people=people,
        admin=not guest and (interaction.permissions.manage_guild or interaction.permissions.administrator),
        stage=stage,
        pressed=pressed,
        cannot_post="I am not a member here. Ask an admin to add me, or send me a direct message." * guest,
        private_replies=True,
        upload_limit=interaction.filesize_limit,
    )


def person(user: discord.User | discord.Member) -> User:
    """Nicknames are passed over: a person has one name here, and it is seen in every server."""
    return User(PLATFORM, str(user.id), user.global_name or user.name)


def is_guest(interaction: discord.Interaction) -> bool:
    """Whether the bot is here only as an app that this user has installed for themselves."""
    if interaction.guild_id is None:
        return not interaction.context.dm_channel
    return not interaction.is_guild_integration()


def place_of(interaction: discord.Interaction) -> Place:
    channel = str(interaction.channel_id)
    if interaction.guild_id is None:
        return Place(PLATFORM, channel, channel, direct=True)
    if isinstance(interaction.channel, discord.Thread):
        return Place(PLATFORM, str(interaction.guild_id), str(interaction.channel.parent_id), channel)
    return Place(PLATFORM, str(interaction.guild_id), channel)


def _drawing(message: Mapping[str, Any]) -> Call:
    forwarded = [snapshot["message"] for snapshot in message.get("message_snapshots", [])]
    text = "\n".join(each["content"] for each in (message, *forwarded)).strip()
    if not text:
        raise BadInteraction("That message has no text. Pick one with a FEN, a list of pieces or a grid.")
    return Call(DRAW_COMMAND, {"fen": text})


async def _people(interaction: Interaction, call: Call, known: Mapping[str, Any]) -> dict[str, User]:
    """Everyone named in a call who could play. Discord does not promise to describe those named in text."""
    named = {found[0]: found[1] for value in call.values.values() for found in _MENTION.finditer(value)}
    lookups = 0 if interaction.type is discord.InteractionType.autocomplete else _MOST_LOOKUPS
    people = {}
    for word, user_id in named.items():
        user = known.get(user_id)
        if interaction.client.user and int(user_id) == interaction.client.user.id:
            people[word] = COMPUTER
            continue
        if user is None and lookups:
            lookups -= 1
            with suppress(*FAULTS):
                async with interaction.client.requesting():
                    user = await interaction.client.http.get_user(user_id)
        if user and not user.get("bot"):
            people[word] = User(PLATFORM, user_id, user.get("global_name") or user["username"])
    return people
