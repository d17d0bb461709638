"""Finding the users named in a command: by pill (a client's link to a user), by id or by name."""

import re
from collections.abc import Collection
from html.parser import HTMLParser
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from bot.adapters.matrix.rooms import Room, localpart
from bot.chat.messages import COMPUTER_USER, User

MAX_PILLS = 100
PROFILE = r"(?:https://matrix\.to/#/(?:@|%40)|matrix:u/)([^/?\s)]++)"
MARKDOWN_PILL = re.compile(rf"\[[^\[\]\n]*\]\({PROFILE}[^\s)]{{0,200}}\)")
USER_ID = re.compile(r"@[!-9;-~]{1,250}:[\w.\-\[\]:]{1,250}")
WORD_START = r"""(?<![^\s="“”„‘'])"""
WORD_END = r"""(?=[,:;.!?]*(?:[\s"“”’']|$))"""
WORD = re.compile(r"""[^\s="“”„‘’]+""")
PUNCTUATION = ",:;.!?"


class Pill(NamedTuple):
    user_id: str
    label: str
    before: str
    """All the text that precedes it."""


class _Pills(HTMLParser):
    """Collects the links to users in a formatted body, leaving out a reply's quotation."""

    def __init__(self) -> None:
        super().__init__()
        self.found: list[Pill] = []
        self._text = ""
        self._open: tuple[str, int] | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a" and (link := re.match(PROFILE, dict(attrs).get("href") or "")):
            self._open = "@" + unquote(link[1]), len(self._text)
        elif tag in ("br", "p"):
            self._text += "\n"

    def handle_data(self, data: str) -> None:
        self._text += data

    def handle_endtag(self, tag: str) -> None:
        if tag == "mx-reply":
            self.found, self._text = [], ""
        elif tag == "a" and self._open and len(self.found) < MAX_PILLS:
            (user_id, start), self._open = self._open, None
            self.found.append(Pill(user_id, self._text[start:].strip(), self._text[:start]))


def with_pills_as_ids(body: str, markup: str) -> str:
    """Replace each pill in the plain body with its user id. Only that body has the exact text typed."""
    body = MARKDOWN_PILL.sub(lambda link: "@" + unquote(link[1]), body)
    parser = _Pills()
    parser.feed(markup.replace("<![", "&lt;!["))  # the one thing on which the parser raises
    for pill in reversed(parser.found):
        if not pill.label or not USER_ID.fullmatch(pill.user_id):
            continue
        label = re.compile(rf"{WORD_START}@?{re.escape(pill.label.removeprefix('@'))}(?!\w|:\S)")
        # The label may also stand earlier in the line as an ordinary word.
        if match := next(islice(label.finditer(body), len(label.findall(pill.before)), None), None):
            body = body[: match.start()] + pill.user_id + body[match.end() :]
    return body


def find_people(
    line: str, room: Room, me: str, *, plain_names: bool, keywords: Collection[str] = ()
) -> tuple[str, dict[str, User]]:
    """Rewrite the line so that each person is one word, and return it with the users by those words.

    With `plain_names` a name needs no @, unless it is one of the command's `keywords`.
    """
    if "@" not in line and not plain_names:
        return line, {}
    names = _names(room)
    line = _join_long_names(line, names, "@?" if plain_names else "@")
    people: dict[str, User] = {}

    def note(match: re.Match[str]) -> str:
        word = match[0].rstrip(PUNCTUATION)
        key = word.casefold()
        if not (word.startswith("@") or (plain_names and key not in keywords)):
            return match[0]
        user_id = names.get(key.removeprefix("@")) or (word if USER_ID.fullmatch(word) else None)
        if user_id is None:
            return match[0]
        people[word] = COMPUTER_USER if user_id == me else room.user(user_id)
        return word if word.startswith("@") else match[0]

    return WORD.sub(note, line), people


def _names(room: Room) -> dict[str, str]:
    """User ids by each name that fits exactly one member. The names are in lower case, without @."""
    fits: dict[str, set[str]] = {}
    for user_id, shown in room.members.items():
        for name in (localpart(user_id), shown.removeprefix("@")):
            # A display name can copy another member's id. The id must still mean its real owner.
            if not USER_ID.fullmatch(f"@{name}"):
                fits.setdefault(name.casefold(), set()).add(user_id)
    unique = {name: users.pop() for name, users in fits.items() if len(users) == 1}
    return unique | {user_id[1:].casefold(): user_id for user_id in room.members}


def _join_long_names(line: str, names: dict[str, str], prefix: str) -> str:
    folded = line.casefold()
    present = sorted((name for name in names if " " in name and name in folded), key=len, reverse=True)
    if not present:
        return line
    pattern = rf"{WORD_START}{prefix}({'|'.join(map(re.escape, present))}){WORD_END}"
    return re.sub(pattern, lambda match: names.get(match[1].casefold(), match[0]), line, flags=re.IGNORECASE)
