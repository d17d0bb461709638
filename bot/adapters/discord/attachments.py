"""Downloads a game record that is attached to a command."""

from collections.abc import Mapping
from typing import Any

import aiohttp
import discord

from bot.adapters.discord.errors import REQUEST_ERRORS
from bot.timings.discord import DiscordTimings
from rules import Refusal
from rules.records import decode

_NOT_FETCHED = "I could not fetch that file from Discord. Attach it again, or use paste:True instead."


async def text_of(attachment: Mapping[str, Any], max_bytes: int, timings: DiscordTimings) -> str:
    """Raises Refusal unless the file is on Discord's CDN, small enough, and text."""
    _check_size(attachment["size"], max_bytes)
    if not attachment["url"].startswith(f"{discord.Asset.BASE}/"):
        raise Refusal(_NOT_FETCHED)
    try:
        text = decode(await _download(attachment["url"], max_bytes, timings)).strip()
    except REQUEST_ERRORS:
        raise Refusal(_NOT_FETCHED) from None
    if not text:
        raise Refusal("That file is empty. Attach one that holds a game.")
    return text


async def _download(url: str, max_bytes: int, timings: DiscordTimings) -> bytes:
    data = bytearray()
    timeout = aiohttp.ClientTimeout(total=timings.download_timeout)
    async with aiohttp.request("GET", url, timeout=timeout, allow_redirects=False) as response:
        if response.status != 200:
            raise Refusal(_NOT_FETCHED)
        async for chunk in response.content.iter_any():
            data += chunk
            _check_size(len(data), max_bytes)
    return bytes(data)


def _check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise Refusal(
            f"That file is larger than {max_bytes // 1000:,} kB, the most that I read. "
            "Attach one that holds only the game that you want."
        )
