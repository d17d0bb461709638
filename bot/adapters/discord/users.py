"""The sender of an interaction, and the users whom it mentions."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import discord

from bot.adapters.discord.channels import bot_is_absent
from bot.adapters.discord.client import PLATFORM, Interaction
from bot.adapters.discord.errors import REQUEST_ERRORS
from bot.chat.messages import COMPUTER_USER, User

_MENTION = re.compile(r"<@!?([0-9]{1,20})>")
_MAX_LOOKUPS = 128
"""An organiser may mention all the players of a tournament in one command."""


def sender_of(interaction: Interaction) -> User:
    user = interaction.user
    nickname = (user.nick or "") if isinstance(user, discord.Member) else None
    return User(PLATFORM, str(user.id), user.global_name or user.name, nickname)


async def mentioned_users(interaction: Interaction, texts: Iterable[str]) -> dict[str, User]:
    """The users mentioned, except other bots. Discord may not resolve a mention in text, so it is fetched."""
    data: Mapping[str, Any] = interaction.data or {}
    users, members = (data.get("resolved", {}).get(kind, {}) for kind in ("users", "members"))
    named = {found[0]: found[1] for text in texts for found in _MENTION.finditer(text)}
    lookups = 0 if interaction.type is discord.InteractionType.autocomplete else _MAX_LOOKUPS
    people = {}
    for word, user_id in named.items():
        user, member = users.get(user_id), members.get(user_id)
        if interaction.client.user and int(user_id) == interaction.client.user.id:
            people[word] = COMPUTER_USER
            continue
        if user is None and lookups:
            lookups -= 1
            user, member = await _fetch_user(interaction, user_id)
        if user and not user.get("bot"):
            nickname = None if member is None else member.get("nick") or ""
            people[word] = User(PLATFORM, user_id, user.get("global_name") or user["username"], nickname)
    return people


async def _fetch_user(
    interaction: Interaction, user_id: str
) -> tuple[Mapping[str, Any] | None, Mapping[str, Any] | None]:
    """The user's JSON and their member JSON in this guild, each None if it cannot be had."""
    client = interaction.client
    if interaction.guild_id and not bot_is_absent(interaction):
        with suppress(*REQUEST_ERRORS):
            async with client.rate_limited():
                member = await client.http.get_member(interaction.guild_id, user_id)
            return member["user"], member
    with suppress(*REQUEST_ERRORS):
        async with client.rate_limited():
            return await client.http.get_user(user_id), None
    return None, None
