"""Fits the bot's completions into Discord's limits for autocomplete."""

import re
from collections.abc import Iterable

from discord.app_commands import Choice

from bot.adapters.discord import limits
from bot.chat.completions import SEPARATOR
from bot.chat.interfaces import Suggestion

_CLOSING_NOTE = re.compile(r" \([^()]{1,30}\)\Z")


def choices(suggestions: Iterable[Suggestion]) -> list[Choice[str]]:
    usable = [each for each in suggestions if 0 < limits.length(each.value) <= limits.LABEL]
    return [Choice(name=_label(*each), value=each.value) for each in usable[: limits.CHOICES]]


def _label(label: str, value: str) -> str:
    """Cut a long label, keeping its leading value and separator and a closing note such as " (your turn)".

    Clients sometimes send the label in place of the value, and the bot then reads the value from its start.
    """
    if limits.length(label) <= limits.LABEL:
        return label or value
    lead = value + SEPARATOR if label.startswith(value + SEPARATOR) else ""
    words = label.removeprefix(lead)
    note = found[0] if (found := _CLOSING_NOTE.search(words)) else ""
    room = limits.LABEL - limits.length(lead + note)
    return lead + limits.clipped(words.removesuffix(note), room) + note if room > 1 else value
