"""The labels of completions. Discord's clients sometimes send a label in place of its value."""

from bot.chat.command_spec import Call, Command
from bot.chat.interfaces import Suggestion

LONGEST = 100
_SEPARATOR = " ·\N{NO-BREAK SPACE}"
"""Nobody types it, so a tournament's name may hold the same dot."""


def described(value: str, words: str) -> Suggestion:
    """A completion whose label begins with its value, so that the value can always be read back."""
    lead = value + _SEPARATOR
    return Suggestion((lead + words)[:LONGEST] if len(lead) < LONGEST - 1 else value, value)


def with_values(call: Call, command: Command) -> Call:
    """The call with each completed option's label replaced by its value."""
    completed = {option.name for option in command.options if option.suggested}
    values = {
        name: text.partition(_SEPARATOR)[0] if name in completed else text
        for name, text in call.values.items()
    }
    return Call(call.name, values)
