"""The text of a game record that is attached to a command."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import aiohttp
import discord

from bot.adapters.discord.errors import FAULTS
from bot.adapters.discord.slash import BadInteraction
from rules import RulesError
from rules.records import decode

_PATIENCE = 10.0
_NOT_FETCHED = "I could not fetch that file from Discord. Attach it again, or use paste:True instead."


async def text_of(attachment: Mapping[str, Any], most_bytes: int) -> str:
    """Raises BadInteraction."""
    _require_fit(attachment["size"], most_bytes)
    if not attachment["url"].startswith(f"{discord.Asset.BASE}/"):
        raise BadInteraction(_NOT_FETCHED)
    try:
        text = decode(await _download(attachment["url"], most_bytes)).strip()
    except FAULTS:
        raise BadInteraction(_NOT_FETCHED) from None
    except RulesError as error:
        raise BadInteraction(str(error)) from None
    if not text:
        raise BadInteraction("That file is empty. Attach one that holds a game.")
    return text


async def _download(url: str, most_bytes: int) -> bytes:
    data = bytearray()
    timeout = aiohttp.ClientTimeout(total=_PATIENCE)
    async with aiohttp.request("GET", url, timeout=timeout, allow_redirects=False) as response:
        if response.status != 200:
            raise BadInteraction(_NOT_FETCHED)
        async for chunk in response.content.iter_any():
            data += chunk
            _require_fit(len(data), most_bytes)
    return bytes(data)


def _require_fit(size: int, most_bytes: int) -> None:
    if size > most_bytes:
        raise BadInteraction(
            f"That file is larger than {most_bytes // 1000:,} kB, the most that I read. "
            "Attach one that holds only the game that you want."
        )
