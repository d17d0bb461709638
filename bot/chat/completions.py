"""The labels of completions. Discord's clients sometimes send a label in place of its value."""

from bot.chat.command_spec import Call, Command
from bot.chat.interfaces import Suggestion

SEPARATOR = " ·\N{NO-BREAK SPACE}"
"""Nobody types a no-break space, so this cannot be confused with a dot in a tournament's name."""


def described(value: str, words: str) -> Suggestion:
    """A completion whose label begins with its value, so that the value can always be read back."""
    return Suggestion(value + SEPARATOR + words, value)


def with_values(call: Call, command: Command) -> Call:
    """The call with each completed option's label replaced by its value."""
    completed = {option.name for option in command.options if option.suggested}
    values = {
        name: text.partition(SEPARATOR)[0] if name in completed else text
        for name, text in call.values.items()
    }
    return Call(call.name, values)
