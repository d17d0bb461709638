"""Formatting a message as Matrix events. All text is escaped, and only users in `notify` are mentioned."""

import html
import json
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple, assert_never
from urllib.parse import quote

from bot.adapters.matrix.rooms import PLATFORM
from bot.adapters.matrix.untrusted import Json
from bot.chat.messages import (
    Block,
    Bold,
    Choice,
    Code,
    File,
    Link,
    Message,
    Moment,
    Name,
    Part,
    Typed,
    joined,
    lines,
    parts,
)

PREFIX = "!"
PAGE_BYTES = 30_000
"""An event holds 65,536 bytes, and encryption adds a third."""
SLICE = 1000
"""This many characters fit on a page however they are escaped."""
MAX_MENTIONS = 200
SPOILER = "page.codeberg.everypizza.msc4193.spoiler"


class FormattedText(NamedTuple):
    plain: str
    markup: str


def pages(message: Message) -> list[FormattedText]:
    """The message's text and choices, split into as many pages as it takes for each to fit in an event."""
    mentioned = mentions(message)
    found: list[list[FormattedText]] = [[]]
    space = PAGE_BYTES
    whole = lines(message.text, _choices(message.menu), _choices(message.choices), _how_to_answer(message))
    for part in whole:
        for piece in _pieces(part):
            text = _formatted(piece, mentioned)
            size = len(json.dumps(text))
            if size > space:
                found.append([])
                space = PAGE_BYTES
            found[-1].append(text)
            space -= size
    return [_page(texts) for texts in found]


def mentions(message: Message) -> list[str]:
    return list(dict.fromkeys(user.id for user in message.notify if user.platform == PLATFORM))[:MAX_MENTIONS]


def contents(message: Message, files: Sequence[tuple[File, Json]], *, alert: bool) -> list[Json]:
    """The contents of a message's events. `files` pairs each file with its uploaded location.

    Some clients show no captions, so the text follows the files, unless the message is routine or a
    page, which must be one event to be edited.
    """
    texts = [page for page in pages(message) if page.plain or not files]
    caption = texts.pop(0) if (message.routine or message.page_of) and files and texts else None
    events = [
        _file_content(file, location, None if number else caption)
        for number, (file, location) in enumerate(files)
    ]
    events += [_text_content(text, alert=alert) for text in texts]
    mentioning = 0 if caption or not texts else len(files)
    people = mentions(message)
    for number, event in enumerate(events):
        mentioned = people if number == mentioning else []
        event["m.mentions"] = {"user_ids": mentioned} if mentioned else {}
        if event["msgtype"] != "m.notice" and "formatted_body" in event:
            event["body"] = _without_pings(event["body"], message, mentioned)
    return events


def _without_pings(body: str, message: Message, mentioned: Sequence[str]) -> str:
    """Split the names of unmentioned users with an invisible character: older clients alert on names."""
    users = [part.user for part in message.text if isinstance(part, Name)]
    players = (message.game.white, message.game.black) if message.game else ()
    names = {"@room", *players, *(user.name for user in users)}
    names -= {"", *(user.name for user in users if user.id in mentioned)}
    pattern = "|".join(rf"(?<!\w){re.escape(name)}(?!\w)" for name in sorted(names, key=len, reverse=True))
    return re.sub(pattern, lambda name: re.sub(r"\b(\w)(?=\w)", "\\1\N{WORD JOINER}", name[0]), body)


def _text_content(text: FormattedText, *, alert: bool) -> Json:
    """Without `alert` it is a notice, which notifies nobody, even if mentioned, and which bots ignore."""
    return {"msgtype": "m.text" if alert else "m.notice", **_bodies(text)}


def _file_content(file: File, location: Json, caption: FormattedText | None) -> Json:
    """Matrix has no field for alt text, so the alt text becomes the caption if there is no other."""
    caption = caption or FormattedText(file.alt, _escaped(file.alt))
    info: Json = {"mimetype": file.media_type, "size": len(file.data)}
    if file.size:
        info["w"], info["h"] = file.size
    return {
        "msgtype": "m.image" if file.media_type.startswith("image/") else "m.file",
        "filename": file.name,
        "info": info,
        **location,
        **(_bodies(caption) if caption.plain else {"body": file.name}),
        **({SPOILER: True} if file.spoiler else {}),
    }


def relation(thread: str | None, reply_to: str | None) -> Json:
    """The part of an event's content that puts it in a thread, makes it a reply, or both."""
    if thread:
        link = {"rel_type": "m.thread", "event_id": thread, "is_falling_back": reply_to is None}
        return {"m.relates_to": {**link, "m.in_reply_to": {"event_id": reply_to or thread}}}
    return {"m.relates_to": {"m.in_reply_to": {"event_id": reply_to}}} if reply_to else {}


def edit(event_id: str, content: Json) -> Json:
    """The content of an event that replaces another's. A client without edits shows it as a new message."""
    return {
        **content,
        "m.new_content": content,
        "m.relates_to": {"rel_type": "m.replace", "event_id": event_id},
    }


def _bodies(text: FormattedText) -> Json:
    return {"body": text.plain, "format": "org.matrix.custom.html", "formatted_body": text.markup}


def _page(texts: Sequence[FormattedText]) -> FormattedText:
    markup = "".join(text.markup for text in texts).replace("</code></pre><pre><code>", "")
    markup = markup.replace("<br><pre>", "<pre>").replace("</pre><br>", "</pre>")
    return FormattedText("".join(text.plain for text in texts), markup)


def _choices(choices: Sequence[Choice]) -> tuple[Part, ...]:
    """The choices on one line, or on a line each if any has an explanation."""
    shown = [choice for choice in choices if choice.shown]
    return joined("\n" if any(choice.detail for choice in shown) else " · ", map(_choice, shown))


def _how_to_answer(message: Message) -> str:
    """Reactions take the place of a Yes and a No button."""
    hints = "", "Or react with 👍, or reply yes.", "Or react with 👍 or 👎, or reply yes or no."
    return hints[len(message.answers)]


def _choice(choice: Choice) -> tuple[Part, ...]:
    label, shown = choice.label.casefold(), choice.shown.casefold()
    evident = label in shown or label.split()[:1] == shown.split()[:1]
    notes = joined(": ", (None if evident else choice.label, choice.detail))
    return parts(Typed(choice.shown), (" (", notes, ")") if notes else None)


def _pieces(part: Part) -> Iterator[Part]:
    """Split a long part into lines, and a very long line into slices, so that a page can end there."""
    text = part if isinstance(part, str) else part.text if isinstance(part, Code | Bold | Block) else ""
    if len(text) <= SLICE:
        yield part
        return
    for line in text.splitlines(keepends=True):
        for start in range(0, len(line), SLICE):
            piece = line[start : start + SLICE]
            yield type(part)(piece) if isinstance(part, Code | Bold | Block) else piece


def _escaped(text: str) -> str:
    return html.escape(text).replace("\n", "<br>")


def _link(label: str, *target: str) -> FormattedText:
    address = "/".join(quote(each, safe="@:!$") for each in target)
    return FormattedText(label, f'<a href="https://matrix.to/#/{address}">{_escaped(label)}</a>')


def _formatted(part: Part, mentioned: Sequence[str]) -> FormattedText:
    match part:
        case str():
            return FormattedText(part, _escaped(part))
        case Code(text):
            return FormattedText(text, f"<code>{_escaped(text)}</code>")
        case Bold(text):
            return FormattedText(text, f"<b>{_escaped(text)}</b>")
        case Block(text):
            return FormattedText(text, f"<pre><code>{html.escape(text)}</code></pre>")
        case Typed(line):
            return _formatted(Code(PREFIX + line), mentioned)
        case Name(user):
            return _link(user.name, user.id) if user.id in mentioned else _formatted(user.name, mentioned)
        case Moment(at):
            when = datetime.fromtimestamp(at, UTC)
            return _formatted(f"{when:%a} {when.day} {when:%b %Y, %H:%M} UTC", mentioned)
        case Link(place, label):
            if place.platform != PLATFORM or place.direct:
                return _formatted(label, mentioned)
            return _link(label, *filter(None, (place.channel, place.thread)))
        case _:
            assert_never(part)
