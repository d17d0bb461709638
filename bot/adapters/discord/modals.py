"""Modals (pop-up forms) for typing a move or pasting a game record.

A modal supplies one option of a command. Its custom id holds the rest, so it still works after a restart.
"""

import json
from collections.abc import Mapping
from typing import Any

import discord
from cachetools import LRUCache
from msgspec.structs import replace

from bot.adapters.discord import components, limits
from bot.adapters.discord.client import Interaction
from bot.adapters.discord.slash import PASTE, Slash
from bot.chat.command_spec import Call
from bot.chat.messages import Choice, Message
from rules import Refusal

_TYPE_A_MOVE = "type-a-move "
_MAX_STORED_CALLS = 1000


def with_move_button(reply: Message) -> Message:
    """Add a “Type a move” button if the reply is a menu of moves."""
    if not (reply.game and reply.menu and reply.menu[0].stage is not None):
        return reply
    button = Choice("Type a move", _TYPE_A_MOVE + reply.game.id, reply.menu[0].stage, typed="")
    return replace(reply, choices=(button, *reply.choices))


class Modals:
    def __init__(self, slash: Slash) -> None:
        self._slash = slash
        self._stored_calls: LRUCache[str, str] = LRUCache(_MAX_STORED_CALLS)
        """Calls too long for a custom id, by the short id sent in their place. A restart loses them."""

    def modal_for(self, interaction: Interaction) -> discord.ui.Modal | None:
        """The modal that this interaction asks for, if any. Raises Refusal."""
        data: Mapping[str, Any] = interaction.data or {}
        if interaction.type is discord.InteractionType.component:
            line, stage = components.pressed(data)
            if line.startswith(_TYPE_A_MOVE):
                call = Call("move", {"game": line.removeprefix(_TYPE_A_MOVE)})
                return self._move_modal(self._custom_id(interaction, call, stage), call)
        elif interaction.type is discord.InteractionType.application_command and "target_id" not in data:
            call, _ = self._slash.read(data)
            if PASTE in call.values:
                rest = Call(call.name, {name: each for name, each in call.values.items() if name != PASTE})
                return self._record_modal(self._custom_id(interaction, rest, None), rest)
        return None

    def submitted(self, data: Mapping[str, Any]) -> tuple[Call, int | None]:
        """The call that a submitted modal completes, and the game's stage when it opened. Raises Refusal."""
        try:
            name, values, stage = json.loads(self._stored_calls.get(data["custom_id"], data["custom_id"]))
        except ValueError:
            raise Refusal(
                "I was restarted while that box was open, and lost the other options. Send the command again."
            ) from None
        field = data["components"][0]["component"]
        if not (text := field["value"].strip()):
            raise Refusal("That box was empty, so I did nothing. Open it again, and type in it.")
        return Call(name, values | {field["custom_id"]: text}), stage

    def _custom_id(self, interaction: Interaction, call: Call, stage: int | None) -> str:
        whole = json.dumps([call.name, call.values, stage], separators=(",", ":"))
        if len(whole) <= limits.CUSTOM_ID:
            return whole
        self._stored_calls[f"#{interaction.id}"] = whole
        return f"#{interaction.id}"

    def _move_modal(self, custom_id: str, call: Call) -> discord.ui.Modal:
        option = self._slash.option(call.name, "move")
        field = discord.ui.TextInput[Any](custom_id=option.name, max_length=option.limit)
        label = discord.ui.Label[Any](text="Your move", description=option.help, component=field)
        return _modal(custom_id, f"Move in game {call.values['game']}", label)

    def _record_modal(self, custom_id: str, call: Call) -> discord.ui.Modal:
        field = discord.ui.TextInput[Any](
            custom_id=self._slash.record_option(call.name).name,
            style=discord.TextStyle.paragraph,
            max_length=limits.TEXT_INPUT,
        )
        hint = f"Up to {limits.TEXT_INPUT:,} characters. Attach a longer game with the option “file”."
        label = discord.ui.Label[Any](text="A PGN, or just the moves", description=hint, component=field)
        return _modal(custom_id, f"Paste a game for /{call.name}", label)


def _modal(custom_id: str, title: str, label: discord.ui.Label[Any]) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=title, custom_id=custom_id).add_item(label)
    # discord.py would otherwise keep the modal for ever, waiting to run its callback.
    modal.stop()
    return modal
