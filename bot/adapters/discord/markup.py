"""A message's parts in Discord's Markdown, escaped so that text stays text, and split into messages."""

import re
import textwrap
from collections.abc import Collection, Iterable, Iterator

from bot.adapters.discord import limits
from bot.adapters.discord.client import PLATFORM
from bot.adapters.discord.slash import Slash
from bot.chat.messages import Block, Bold, Code, Link, Moment, Name, Part, Place, Typed, User

_ZERO_WIDTH = "\N{ZERO WIDTH SPACE}"
_PIECE_LENGTH = 900
"""Escaping at most doubles a text, so a piece of this many characters always fits a message."""
_FENCE = "```"

# discord.utils.escape_markdown leaves mentions, times, bare links, emoji and numbered lists alone.
_SPECIAL = re.compile(
    r"""[\\*_~`|<>\[\]]
      | :(?=//|[\w+-]+:)                       # a link or an emoji
      | (?<=discord)\.(?=gg|com)               # an invitation
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LINE_START = re.compile(r"^(\s*)([#-])|^(\s*\d+)(\.)(?=\s|$)")
_MASS_MENTION = re.compile(r"@(?=everyone|here)")


def escape(line: str) -> str:
    escaped = _SPECIAL.sub(r"\\\g<0>", line)
    return _MASS_MENTION.sub(f"@{_ZERO_WIDTH}", _LINE_START.sub(r"\1\3\\\2\4", escaped))


def mention(user: User) -> str:
    return f"<@{user.id}>"


def pages(text: Iterable[Part], slash: Slash, notify: Collection[User] = ()) -> list[str]:
    """The text as the contents of one or more messages, split between lines where possible."""
    pinged = {user.id for user in notify if user.platform == PLATFORM}
    lines: list[list[str]] = [[]]
    for part in text:
        for piece in _pieces(part, slash, pinged):
            if piece == "\n":
                lines.append([])
            else:
                lines[-1].append(_kept_apart(lines[-1], piece))
    return [page.strip("\n") for page in _pack(lines) if page.strip()]


def _pieces(part: Part, slash: Slash, pinged: Collection[str]) -> Iterable[str]:
    """A part as line breaks and pieces of Markdown, each complete and short enough for one message."""
    match part:
        case Code(text):
            return map(_code, _wrapped(text))
        case Bold(text):
            return map(_bold, _wrapped(text))
        case Block(text):
            return _blocks(text)
        case Typed(line):
            return [link] if (link := slash.mention(line)) else map(_code, _wrapped(slash.spell(line)))
        case Name(user) if user.platform == PLATFORM and user.id in pinged:
            return [mention(user)]
        case Name(user):
            return _literal(" ".join(user.name.splitlines()))
        case Moment(at):
            return [f"<t:{int(at)}:f> (<t:{int(at)}:R>)"]
        case Link(place, label):
            return (_link(place, escape(piece)) for piece in _wrapped(label))
        case str() if slash.invite and slash.invite in part:
            # The bot's invite link is the only URL that is safe to leave clickable, whoever typed it.
            before, _, after = part.partition(slash.invite)
            return [*_literal(before), f"<{slash.invite}>", *_literal(after)]
        case _:
            return _literal(part)


def _wrapped(text: str) -> list[str]:
    """Split a long line into pieces, without dropping any space."""
    return textwrap.wrap(text, _PIECE_LENGTH, drop_whitespace=False, break_on_hyphens=False)


def _literal(text: str) -> Iterator[str]:
    for number, line in enumerate(text.split("\n")):
        if number:
            yield "\n"
        # `escape` misses a link or mention split over two pieces, so a zero-width space breaks it.
        yield from (_ZERO_WIDTH * bool(index) + escape(piece) for index, piece in enumerate(_wrapped(line)))


def _bold(text: str) -> str:
    """Asterisks must touch a word, so spaces at either end stay outside them."""
    words = text.strip()
    return text.replace(words, f"**{escape(words)}**", 1) if words else text


def _code(text: str) -> str:
    if "`" not in text:
        return f"`{text}`"
    return f"`` {_no_fence(text)} ``"


def _no_fence(text: str) -> str:
    """Separate adjacent backticks with a zero-width space, since a backslash escapes nothing in code."""
    return re.sub("`(?=`)", f"`{_ZERO_WIDTH}", text)


def _blocks(text: str) -> Iterator[str]:
    lines = [[_no_fence(piece) for piece in _wrapped(line)] for line in text.split("\n")]
    for page in _pack(lines, limits.TEXT - 2 * len(f"{_FENCE}\n") - len(_ZERO_WIDTH)):
        if page.strip():
            yield f"{_FENCE}\n{page}\n{_FENCE}"


def _link(place: Place, label: str) -> str:
    if place.platform != PLATFORM or place.direct:
        return label
    return f"[{label}](<https://discord.com/channels/{place.community}/{place.thread or place.channel}>)"


def _kept_apart(line: list[str], piece: str) -> str:
    """Separate two adjacent spans of code or bold, whose delimiters would otherwise merge."""
    return _ZERO_WIDTH + piece if line and piece[0] in "`*" and line[-1].endswith(piece[0]) else piece


def _pack(lines: Iterable[list[str]], limit: int = limits.TEXT) -> Iterator[str]:
    page = ""
    for number, line in enumerate(lines):
        whole = "".join(line)
        pieces = [whole] if limits.length(whole) <= limit else line
        separator = "\n" if number else ""
        for piece in pieces:
            if limits.length(page + separator + piece) > limit:
                yield page
                page = piece
            else:
                page += separator + piece
            separator = ""
    yield page
