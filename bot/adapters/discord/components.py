"""Buttons and select menus. Each id holds the command line to run, so they still work after a restart."""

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
    options = []
    for id_, label, choice in _fitted(menu)[: limits.CHOICES]:
        description = limits.clipped(choice.detail, limits.LABEL) or None
        options.append(discord.SelectOption(label=label, value=id_, description=description))
    if options:
        controls.add_item(discord.ui.Select(custom_id="menu", placeholder="Choose…", options=options))
    for id_, label, choice in _fitted(buttons)[: limits.BUTTONS_A_ROW * (limits.ROWS - bool(options))]:
        style = _STYLES.get(choice.tone, discord.ButtonStyle.secondary)
        controls.add_item(discord.ui.Button(label=label, custom_id=id_, style=style))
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


def _fitted(choices: Sequence[Choice]) -> list[tuple[str, str, Choice]]:
    """Each choice with its id and its label cut to length. A choice whose id is too long is left out."""
    fitted = []
    for number, choice in enumerate(choices):
        # The number keeps ids unique in a message where two choices do the same.
        id_ = f"{number}|{'' if choice.stage is None else choice.stage}|{choice.line}"
        if limits.length(id_) <= limits.CUSTOM_ID:
            fitted.append((id_, limits.clipped(choice.label, limits.CHOICE_LABEL), choice))
    return fitted
