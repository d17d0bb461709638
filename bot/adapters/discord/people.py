"""The sender of an interaction, and the people whom it names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import discord

from bot.adapters.discord.client import Interaction
from bot.adapters.discord.errors import FAULTS
from bot.adapters.discord.markup import PLATFORM
from bot.adapters.discord.places import is_guest
from bot.chat.messages import COMPUTER_USER, User

_MENTION = re.compile(r"<@!?([0-9]{1,20})>")
_MOST_LOOKUPS = 128
"""An organiser may name the whole field of a tournament at once."""


def sender_of(interaction: Interaction) -> User:
    user = interaction.user
    nickname = (user.nick or "") if isinstance(user, discord.Member) else None
    return User(PLATFORM, str(user.id), user.global_name or user.name, nickname)


async def named_in(interaction: Interaction, texts: Iterable[str]) -> dict[str, User]:
    """Everyone mentioned who could play. Discord does not promise to describe those named in text."""
    data: Mapping[str, Any] = interaction.data or {}
    users, members = (data.get("resolved", {}).get(kind, {}) for kind in ("users", "members"))
    named = {found[0]: found[1] for text in texts for found in _MENTION.finditer(text)}
    lookups = 0 if interaction.type is discord.InteractionType.autocomplete else _MOST_LOOKUPS
    people = {}
    for word, user_id in named.items():
        user, member = users.get(user_id), members.get(user_id)
        if interaction.client.user and int(user_id) == interaction.client.user.id:
            people[word] = COMPUTER_USER
            continue
        if user is None and lookups:
            lookups -= 1
            user, member = await _looked_up(interaction, user_id)
        if user and not user.get("bot"):
            nickname = None if member is None else member.get("nick") or ""
            people[word] = User(PLATFORM, user_id, user.get("global_name") or user["username"], nickname)
    return people


async def _looked_up(
    interaction: Interaction, user_id: str
) -> tuple[Mapping[str, Any] | None, Mapping[str, Any] | None]:
    """The user, and the member that they are here."""
    client = interaction.client
    if interaction.guild_id and not is_guest(interaction):
        with suppress(*FAULTS):
            async with client.requesting():
                member = await client.http.get_member(interaction.guild_id, user_id)
            return member["user"], member
    with suppress(*FAULTS):
        async with client.requesting():
            return await client.http.get_user(user_id), None
    return None, None
