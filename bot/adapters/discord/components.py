"""Buttons and select menus. Each id holds the command line to run, so they still work after a restart."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

import discord

from bot.adapters.discord import limits
from bot.chat.messages import Choice
from rules import Refusal

_STYLES = {"main": discord.ButtonStyle.primary, "danger": discord.ButtonStyle.danger}
_ID = re.compile(r"[0-9]+\|(-?[0-9]+)?\|(.+)", re.DOTALL)


def view(buttons: Sequence[Choice], menu: Sequence[Choice]) -> discord.ui.View:
    controls = discord.ui.View(timeout=None)
    if menu:
        options = [_option(number, choice) for number, choice in enumerate(menu[: limits.CHOICES])]
        controls.add_item(discord.ui.Select(custom_id="menu", placeholder="Choose…", options=options))
    for number, choice in enumerate(buttons[: limits.BUTTONS_A_ROW * (limits.ROWS - bool(menu))]):
        controls.add_item(
            discord.ui.Button(
                label=limits.clipped(choice.label, limits.BUTTON_LABEL),
                custom_id=_id(number, choice),
                style=_STYLES.get(choice.tone, discord.ButtonStyle.secondary),
            )
        )
    # discord.py would otherwise keep every view for ever, waiting to run its callbacks.
    controls.stop()
    return controls


def pressed(data: Mapping[str, Any]) -> tuple[str, int | None]:
    """The `line` and `stage` of the Choice that was pressed or picked. Raises Refusal."""
    found = _ID.fullmatch((data.get("values") or [data["custom_id"]])[0])
    if found is None:
        raise Refusal("That button no longer works. Type the command instead.")
    stage, line = found.groups()
    return line, int(stage) if stage else None


def _option(number: int, choice: Choice) -> discord.SelectOption:
    return discord.SelectOption(
        label=limits.clipped(choice.label, limits.LABEL),
        value=_id(number, choice),
        description=limits.clipped(choice.detail, limits.LABEL) or None,
    )


def _id(number: int, choice: Choice) -> str:
    """The number keeps ids unique in a message where two choices do the same."""
    return f"{number}|{'' if choice.stage is None else choice.stage}|{choice.line}"
