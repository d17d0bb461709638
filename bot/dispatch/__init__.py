"""Takes a request to its command's handler, and collects the replies. Commands import these names."""

from bot.dispatch.arguments import (
    Argument,
    Arguments,
    EnumOption,
    FlagOption,
    NumberOption,
    PersonOption,
    TextOption,
    required,
)
from bot.dispatch.context import Context
from bot.dispatch.registry import Registry
from bot.dispatch.replies import Replies

__all__ = [
    "Argument",
    "Arguments",
    "Context",
    "EnumOption",
    "FlagOption",
    "NumberOption",
    "PersonOption",
    "Registry",
    "Replies",
    "TextOption",
    "required",
]
