"""Splits one of the bot's messages into the Discord messages that carry it."""

import io
from dataclasses import dataclass, replace
from typing import Any

import discord

from bot.adapters.discord import components, limits, markup
from bot.adapters.discord.client import PLATFORM
from bot.adapters.discord.slash import Slash
from bot.chat.messages import Choice, File, Message, Privacy, User


@dataclass(frozen=True, slots=True)
class MessagePayload:
    content: str
    private: bool
    pings: tuple[User, ...] = ()
    files: tuple[File, ...] = ()
    buttons: tuple[Choice, ...] = ()
    menu: tuple[Choice, ...] = ()

    def for_sending(self) -> dict[str, Any]:
        """Keyword arguments for discord.py. It closes the files, so call this again for each attempt."""
        users = [discord.Object(int(user.id)) for user in self.pings]
        mentions = discord.AllowedMentions(everyone=False, roles=False, replied_user=False, users=users)
        return {
            "content": self.content,
            "files": [_attachment(file) for file in self.files],
            "view": components.view(self.buttons, self.menu),
            "allowed_mentions": mentions,
        }

    def for_editing(self) -> dict[str, Any]:
        arguments = self.for_sending()
        arguments["attachments"] = arguments.pop("files")
        return arguments


def payloads_of(message: Message, slash: Slash) -> list[MessagePayload]:
    """One payload for each page of text. The files, buttons and menu come last."""
    private = not message.ok or message.privacy is not Privacy.PUBLIC or bool(message.shared_by)
    share = (Choice("Show the channel", message.shared_by),) if message.shared_by else ()
    notify = [user for user in dict.fromkeys(message.notify) if user.platform == PLATFORM]
    pages = markup.pages(message.text, slash, notify) or ["" if message.files else "…"]
    made = [
        MessagePayload(page, private, tuple(user for user in notify if markup.mention(user) in page))
        for page in pages
    ]
    made[-1] = replace(made[-1], files=message.files[: limits.FILES])
    for start in range(limits.FILES, len(message.files), limits.FILES):
        made.append(MessagePayload("", private, files=message.files[start : start + limits.FILES]))
    made[-1] = replace(made[-1], buttons=(*message.choices, *share), menu=message.menu)
    return made


def _attachment(file: File) -> discord.File:
    alt = limits.clipped(file.alt, limits.ALT_TEXT) or None
    return discord.File(io.BytesIO(file.data), file.name, spoiler=file.spoiler, description=alt)
