"""An interaction as a request: who asked for what, and where."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import discord

from bot.adapters.discord import attachments, components
from bot.adapters.discord.boxes import Boxes
from bot.adapters.discord.client import Interaction
from bot.adapters.discord.people import named_in, sender_of
from bot.adapters.discord.places import cannot_post, is_guest, is_private_thread, place_of
from bot.adapters.discord.slash import DRAW_COMMAND, FILE, BadInteraction, Slash
from bot.chat.command_spec import Call
from bot.chat.interfaces import Request


async def request_of(interaction: Interaction, slash: Slash, boxes: Boxes, sent_at: float) -> Request:
    """Raises BadInteraction."""
    if interaction.channel_id is None:
        raise BadInteraction("I cannot tell what kind of channel this is. Send that again in a text channel.")
    data: Mapping[str, Any] = interaction.data or {}
    pressed = interaction.type is discord.InteractionType.component
    call: Call | str
    stage = None
    if pressed:
        call, stage = components.pressed(data)
        people = await named_in(interaction, [call])
    elif "target_id" in data:
        call, people = _drawing(data["resolved"]["messages"][data["target_id"]]), {}
    else:
        if interaction.type is discord.InteractionType.modal_submit:
            call, stage = boxes.submitted(data)
        else:
            call, _ = slash.read(data)
        people = await named_in(interaction, call.values.values())
        if FILE in call.values:
            call = await _with_file(call, data["resolved"]["attachments"], slash)
    held = interaction.permissions
    return Request(
        event_id=str(interaction.id),
        sender=sender_of(interaction),
        place=place_of(interaction),
        call=call,
        sent_at=sent_at,
        people=people,
        admin=not is_guest(interaction) and (held.manage_guild or held.administrator),
        stage=stage,
        pressed=pressed,
        private_thread=is_private_thread(interaction),
        cannot_post=await cannot_post(interaction),
        upload_limit=interaction.filesize_limit,
    )


def _drawing(message: Mapping[str, Any]) -> Call:
    forwarded = [snapshot["message"] for snapshot in message.get("message_snapshots", [])]
    text = "\n".join(each["content"] for each in (message, *forwarded)).strip()
    if not text:
        raise BadInteraction("That message has no text. Pick one with a FEN, a list of pieces or a grid.")
    return Call(DRAW_COMMAND, {"fen": text})


async def _with_file(call: Call, attached: Mapping[str, Any], slash: Slash) -> Call:
    values, option = dict(call.values), slash.record_option(call.name)
    values[option.name] = await attachments.text_of(attached[values.pop(FILE)], option.limit)
    return Call(call.name, values)
