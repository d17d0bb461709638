"""Descriptions of commands and their options. The parser, help, slash commands and docs all read them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from bot.chat.messages import Privacy

SHARED = "shared"
"""The hidden option with which a button asks for the same answer in public."""


class Kind(Enum):
    TEXT = auto()
    NUMBER = auto()
    FLAG = auto()
    """yes or no."""
    PERSON = auto()
    """A mention, which is a key of `Request.people`. If the option has choices, one of those will do too."""


@dataclass(frozen=True, slots=True)
class Option:
    name: str
    help: str
    kind: Kind = Kind.TEXT
    required: bool = False
    positional: bool = False
    """In a typed line it may be given without `name=`."""
    spaces: bool = False
    """In a typed line its value may hold spaces without quotes, and ends at the next `name=`."""
    choices: tuple[str, ...] = ()
    bounds: tuple[int, int] | None = None
    suggested: bool = False
    """`Host.suggest` offers completions for it."""
    hidden: bool = False
    """It is left out of help and of slash commands."""
    limit: int = 200
    """The most characters that its value may have."""
    record: bool = False
    """It takes a whole game record, which a platform may also accept as a file or from a box."""
    prose: bool = False
    """It is a positional message in the sender's words, which keeps its quotes and any `word=` in it."""


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    """One word, or a group and one word: `tournament join`."""
    help: str
    options: tuple[Option, ...] = ()
    privacy: Privacy = Privacy.QUIET
    """How it usually replies, for a platform that must say so before the reply is ready."""
    example: str = ""
    more: str = ""
    """Further sentences for `help COMMAND` and the docs."""
    topic: str = "Playing"
    hidden: bool = False
    """Only the bot's own buttons use it."""
    anywhere: bool = False
    """It works even where the bot may only reply, and may not post messages of its own."""
    admins_only: bool = False
    """Only admins can use it, so a platform may hide it from everyone else."""

    @property
    def shareable(self) -> bool:
        """Whether it answers its sender alone where that is possible, and offers to show everyone."""
        return any(option.name == SHARED for option in self.options)


@dataclass(frozen=True, slots=True)
class Call:
    """One use of a command: its name and its options' values, as text."""

    name: str
    values: Mapping[str, str] = field(default_factory=dict)
