"""Boxes to type in, which Discord calls modals: one for a move, and one for a game record.

A box completes a call. Its id holds the rest of that call, so that it outlives the process.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

import discord
from cachetools import LRUCache
from msgspec.structs import replace

from bot.adapters.discord import components, limits
from bot.adapters.discord.client import Interaction
from bot.adapters.discord.slash import PASTE, BadInteraction, Slash
from bot.chat.command_spec import Call
from bot.chat.messages import Choice, Message

_TYPE_A_MOVE = "type-a-move "
_MOST_WAITING = 1000


def offered_in(reply: Message) -> Message:
    """A list of moves gets a button for typing one instead."""
    if not (reply.game and reply.menu and reply.menu[0].stage is not None):
        return reply
    button = Choice("Type a move", _TYPE_A_MOVE + reply.game.id, reply.menu[0].stage, typed="")
    return replace(reply, choices=(button, *reply.choices))


class Boxes:
    def __init__(self, slash: Slash) -> None:
        self._slash = slash
        self._waiting: LRUCache[str, str] = LRUCache(_MOST_WAITING)
        """The calls that are too long for an id."""

    def asked_for(self, interaction: Interaction) -> discord.ui.Modal | None:
        """The box that is the whole answer to this interaction, if it has one. Raises BadInteraction."""
        data: Mapping[str, Any] = interaction.data or {}
        if interaction.type is discord.InteractionType.component:
            line, stage = components.pressed(data)
            if line.startswith(_TYPE_A_MOVE):
                call = Call("move", {"game": line.removeprefix(_TYPE_A_MOVE)})
                return self._move_box(self._id(interaction, call, stage), call)
        elif interaction.type is discord.InteractionType.application_command and "target_id" not in data:
            call, _ = self._slash.read(data)
            if PASTE in call.values:
                rest = Call(call.name, {name: each for name, each in call.values.items() if name != PASTE})
                return self._record_box(self._id(interaction, rest, None), rest)
        return None

    def submitted(self, data: Mapping[str, Any]) -> tuple[Call, int | None]:
        """The completed call, and its stage. Raises BadInteraction."""
        try:
            name, values, stage = json.loads(self._waiting.get(data["custom_id"], data["custom_id"]))
        except ValueError:
            raise BadInteraction(
                "I was restarted while that box was open, and lost the other options. Send the command again."
            ) from None
        field = data["components"][0]["component"]
        if not (text := field["value"].strip()):
            raise BadInteraction("That box was empty, so I did nothing. Open it again, and type in it.")
        return Call(name, values | {field["custom_id"]: text}), stage

    def _id(self, interaction: Interaction, call: Call, stage: int | None) -> str:
        whole = json.dumps([call.name, call.values, stage], separators=(",", ":"))
        if len(whole) <= limits.CUSTOM_ID:
            return whole
        self._waiting[f"#{interaction.id}"] = whole
        return f"#{interaction.id}"

    def _move_box(self, box_id: str, call: Call) -> discord.ui.Modal:
        option = self._slash.option(call.name, "move")
        field = discord.ui.TextInput[Any](custom_id=option.name, max_length=option.limit)
        label = discord.ui.Label[Any](text="Your move", description=option.help, component=field)
        return _box(box_id, f"Move in game {call.values['game']}", label)

    def _record_box(self, box_id: str, call: Call) -> discord.ui.Modal:
        field = discord.ui.TextInput[Any](
            custom_id=self._slash.record_option(call.name).name,
            style=discord.TextStyle.paragraph,
            max_length=limits.TYPED_TEXT,
        )
        hint = f"Up to {limits.TYPED_TEXT:,} characters. Attach a longer game with the option “file”."
        label = discord.ui.Label[Any](text="A PGN, or just the moves", description=hint, component=field)
        return _box(box_id, f"Paste a game for /{call.name}", label)


def _box(box_id: str, title: str, label: discord.ui.Label[Any]) -> discord.ui.Modal:
    box = discord.ui.Modal(title=title, custom_id=box_id).add_item(label)
    # discord.py would otherwise keep it for ever, to call it back.
    box.stop()
    return box
