"""Parses Discord's Markdown into the text that a reader sees and the markup that took effect."""

import re
from typing import NamedTuple

_RULES = re.compile(
    r"""\\(?P<escaped>[^0-9A-Za-z\s])
      | ```(?:[a-z]*\n)?(?P<block>[\s\S]+?)\n?```
      | (?P<ticks>`+)(?P<code>[\s\S]*?[^`])(?P=ticks)(?!`)
      | <@!?(?P<user>\d+)> | <@&(?P<role>\d+)> | <\#(?P<channel>\d+)>
      | <t:(?P<time>\d+)(?::[a-zA-Z])?> | </(?P<command>[\w -]+):\d+>
      | \[(?P<link>(?:\\.|[^\]\\])+)\]\(<?https?://[^\s)]+\)
      | (?P<url><https?://[^\s>]+>|https?://\S+|discord\.gg/\S+)
      | (?P<everyone>@everyone|@here) | (?P<emoji>:[\w+-]+:)
      | \*\*(?P<bold>(?:\\.|[^\\])+?)\*\*
      | (?P<fence>\*|__?|~~|\|\|)(?P<styled>(?:\\.|[^\\])+?)(?P=fence)
      | ^\ *(?P<layout>\#{1,3}\ |-\#\ |>\ |>>>\ |[-*]\ |\d+\.\ )
    """,
    re.VERBOSE | re.MULTILINE,
)


class ParsedMarkdown(NamedTuple):
    text: str
    markup: list[tuple[str, str]]


def read(content, names=None):
    markup = []

    def show(found):
        kind = found.lastgroup
        inner = found[kind]
        if kind == "escaped":
            return inner
        if kind == "code" and len(found["ticks"]) > 1:
            inner = inner.removeprefix(" ").removesuffix(" ")
        if kind in ("bold", "styled", "link"):
            inner, nested = read(inner, names)
            markup.extend(nested)
        markup.append((kind, inner.replace("\u200b", "")))
        if kind == "user":
            return "@" + (names or {}).get(inner, inner)
        return f"/{inner}" if kind == "command" else inner

    return ParsedMarkdown(_RULES.sub(show, content).replace("\u200b", ""), markup)
