"""Parsing a Matrix message, and deciding whether it is a command for the bot."""

from __future__ import annotations

import difflib
import re
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from bot.adapters.matrix.mentions import find_people, with_pills_as_ids
from bot.adapters.matrix.rooms import Room, localpart
from bot.adapters.matrix.untrusted import Json
from bot.chat.command_spec import Command, Kind
from bot.chat.messages import User
from rules.text import looks_like_a_move

PREFIXES = ("!", "/", "！")
TYPO_CUTOFF = 0.75
"""How similar to a command a word must be to count as a typo of it. `mvoe` just qualifies."""
QUOTATION = re.compile(r"\A> (?:\* )?<@[^\n]*\n(?:>[^\n]*\n)*")


class _Target(msgspec.Struct):
    event_id: str | None = None


class _Relation(msgspec.Struct):
    key: str | None = None
    rel_type: str | None = None
    event_id: str | None = None
    is_falling_back: bool | None = None
    in_reply_to: _Target | None = msgspec.field(name="m.in_reply_to", default=None)


class _Content(msgspec.Struct):
    msgtype: str
    body: str
    formatted_body: str | None = None
    relation: _Relation | None = msgspec.field(name="m.relates_to", default=None)
    new_content: _Content | None = msgspec.field(name="m.new_content", default=None)


class _Related(msgspec.Struct):
    relation: _Relation | None = msgspec.field(name="m.relates_to", default=None)


class Relations(NamedTuple):
    """How an event relates to others. Even an encrypted event shows this."""

    thread: str | None = None
    reply_to: str | None = None
    reaction: str | None = None
    """The emoji, if the event is a reaction. `reply_to` is then its target."""


class TextMessage(NamedTuple):
    """What a person wrote, without any quotation, and with pills as user ids."""

    text: str
    thread: str | None = None
    reply_to: str | None = None
    edit: bool = False


class CommandText(NamedTuple):
    """Text for the host, without its prefix."""

    text: str
    bare: bool
    certain: bool
    """Whether it is clearly for this bot. If not, it counts only in a direct room or in reply to the bot."""


def relations(content: object) -> Relations:
    try:
        link = msgspec.convert(content, _Related).relation or _Relation()
    except (msgspec.ValidationError, RecursionError):
        return Relations()
    if link.rel_type == "m.annotation":
        return Relations(None, link.event_id, link.key)
    thread = link.event_id if link.rel_type == "m.thread" else None
    # In a thread, clients add a fallback reply to its latest event, for clients without threads.
    reply = None if thread and link.is_falling_back else link.in_reply_to
    return Relations(thread, reply.event_id if reply else None)


def parse_text(content: Json) -> TextMessage | None:
    """Parse an `m.text` message. Anything else gives None, including notices, which other bots send."""
    try:
        message = msgspec.convert(content, _Content)
    except (msgspec.ValidationError, RecursionError):
        return None
    link = message.relation or _Relation()
    edit = link.rel_type == "m.replace"
    message = message.new_content or message if edit else message
    if message.msgtype != "m.text":
        return None
    body = QUOTATION.sub("", message.body) if link.in_reply_to else message.body
    text = with_pills_as_ids(body, message.formatted_body or "").strip()
    thread, reply_to, _ = relations(content)
    return TextMessage(text, thread, reply_to, edit)


class CommandRecognizer:
    def __init__(self, commands: Sequence[Command]) -> None:
        self._commands = commands
        self._words = {command.name.split()[0] for command in commands}

    def line(self, text: str, bot: User) -> CommandText | None:
        addressed = self._after_address(text, bot)
        if addressed is not None:
            return CommandText(_without_prefix(addressed) or "help", bare=False, certain=True)
        if not text.startswith(PREFIXES):
            return CommandText(text, bare=True, certain=False) if text else None
        line = _without_prefix(text)
        word = _first_word(line)
        if not word[:1].isalnum():
            return None
        typo = not text[1].isspace() and bool(difflib.get_close_matches(word, self._words, 1, TYPO_CUTOFF))
        short = word == "m" and looks_like_a_move(line)
        return CommandText(line, bare=False, certain=word in self._words or typo or short)

    def people(self, line: str, room: Room, me: str) -> tuple[str, dict[str, User]]:
        """Names without an @ count only in commands that take a person."""
        words = line.casefold().split(maxsplit=2)
        named = [each for each in self._commands if each.name in (_first_word(line), " ".join(words[:2]))]
        options = [option for command in named for option in command.options]
        keywords = {*words[:1], *(word for command in named for word in command.name.split())}
        keywords.update(word for option in options for word in (option.name, *option.choices))
        takes_person = any(option.kind is Kind.PERSON for option in options)
        return find_people(line, room, me, plain_names=takes_person, keywords=keywords)

    def _after_address(self, text: str, bot: User) -> str | None:
        """The text after the bot's name. A name without @ needs a colon, comma, command or move after it."""
        names = sorted({bot.id[1:], localpart(bot.id), bot.name}, key=len, reverse=True)
        pattern = rf"(@?)(?:{'|'.join(map(re.escape, names))})(?:([:,]?)(?:\s+|$)|[:,](?=[!/]))"
        match = re.match(pattern, text, re.IGNORECASE)
        if match is None:
            return None
        rest = text[match.end() :].lstrip(":, ")
        is_command = _first_word(_without_prefix(rest)) in self._words
        is_move = len(rest.split()) == 1 and looks_like_a_move(rest)
        return rest if match[1] or match[2] or is_command or is_move else None


def _without_prefix(text: str) -> str:
    return text[1:].lstrip() if text.startswith(PREFIXES) else text


def _first_word(line: str) -> str:
    return "".join(line.split(maxsplit=1)[:1]).casefold()
