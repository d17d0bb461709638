"""Turns an interaction into a Request."""

from collections.abc import Mapping
from typing import Any

import discord

from bot.adapters.discord import attachments, components
from bot.adapters.discord.channels import (
    bot_is_absent,
    cannot_post,
    is_private_channel,
    is_private_thread,
    place_of,
)
from bot.adapters.discord.client import Interaction
from bot.adapters.discord.context_menu import render_call
from bot.adapters.discord.modals import Modals
from bot.adapters.discord.slash import FILE, Slash
from bot.adapters.discord.users import mentioned_users, sender_of
from bot.chat.command_spec import Call
from bot.chat.interfaces import Request
from rules import Refusal


async def request_of(interaction: Interaction, slash: Slash, modals: Modals, sent_at: float) -> Request:
    """Raises Refusal."""
    if interaction.channel_id is None:
        raise Refusal("I cannot tell what kind of channel this is. Send that again in a text channel.")
    data: Mapping[str, Any] = interaction.data or {}
    pressed = interaction.type is discord.InteractionType.component
    call: Call | str
    stage = None
    if pressed:
        call, stage = components.pressed(data)
        people = await mentioned_users(interaction, [call])
    elif "target_id" in data:
        call, people = render_call(data["resolved"]["messages"][data["target_id"]]), {}
    else:
        if interaction.type is discord.InteractionType.modal_submit:
            call, stage = modals.submitted(data)
        else:
            call, _ = slash.read(data)
        people = await mentioned_users(interaction, call.values.values())
        if FILE in call.values:
            values, option = dict(call.values), slash.record_option(call.name)
            attached = data["resolved"]["attachments"][values.pop(FILE)]
            text = await attachments.text_of(attached, option.limit, interaction.client.timings)
            call = Call(call.name, values | {option.name: text})
    held = interaction.permissions
    return Request(
        event_id=str(interaction.id),
        sender=sender_of(interaction),
        place=place_of(interaction),
        call=call,
        sent_at=sent_at,
        people=people,
        admin=not bot_is_absent(interaction) and (held.manage_guild or held.administrator),
        stage=stage,
        pressed=pressed,
        private_thread=is_private_thread(interaction),
        private_channel=is_private_channel(interaction),
        community_name=interaction.guild.name if interaction.guild else "",
        cannot_post=await cannot_post(interaction),
        upload_limit=interaction.filesize_limit,
    )
