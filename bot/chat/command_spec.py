"""How a command is declared: once, for parsing, help, slash commands and the reference."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from bot.chat.messages import Privacy


class Kind(Enum):
    TEXT = auto()
    NUMBER = auto()
    FLAG = auto()
    """yes or no."""
    PERSON = auto()
    """A key of `Request.people` or, where the option has choices, one of those instead."""


@dataclass(frozen=True, slots=True)
class Option:
    name: str
    help: str
    """At most 100 characters."""
    kind: Kind = Kind.TEXT
    required: bool = False
    positional: bool = False
    """In text it may be given without `name=`."""
    spaces: bool = False
    """In text its value runs on, without quotes, up to the next `name=`."""
    choices: tuple[str, ...] = ()
    bounds: tuple[int, int] | None = None
    suggested: bool = False
    """`Host.suggest` completes it."""
    hidden: bool = False
    """Only the bot's own buttons use it."""
    limit: int = 200
    """The most characters that its value may have."""
    record: bool = False
    """It takes a whole game record, which a platform may also accept as a file or from a box."""


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    """One word, or a group and one word: `tournament join`."""
    help: str
    """At most 100 characters."""
    options: tuple[Option, ...] = ()
    privacy: Privacy = Privacy.QUIET
    """How it usually replies, for a platform that must say so before the reply is ready."""
    example: str = ""
    more: str = ""
    """What `help COMMAND` and the reference add."""
    topic: str = "Playing"
    hidden: bool = False
    """Only the bot's own buttons use it."""
    anywhere: bool = False
    """It works where the bot can only answer, not post."""
    admins_only: bool = False
    """Nobody else can ever use it, so a platform may hide it from them."""


@dataclass(frozen=True, slots=True)
class Call:
    """A command's name and its options' values, all as text."""

    name: str
    values: Mapping[str, str] = field(default_factory=dict)
