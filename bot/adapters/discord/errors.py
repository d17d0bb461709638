"""What can go wrong in a call to Discord, and how to say so without giving away a token."""

from enum import IntEnum
from http import HTTPStatus

import aiohttp
import discord

FAULTS = (discord.DiscordException, aiohttp.ClientError, OSError)


class ErrorCode(IntEnum):
    UNKNOWN_CHANNEL = 10003
    UNKNOWN_SERVER = 10004
    UNKNOWN_MESSAGE = 10008
    UNKNOWN_USER = 10013
    UNKNOWN_WEBHOOK = 10015
    UNKNOWN_INTERACTION = 10062
    EXPLICIT_CONTENT = 20009
    SLOW_MODE = 20016
    CHANNEL_TOO_FAST = 20028
    SERVER_TOO_FAST = 20029
    DIRECT_TOO_FAST = 40003
    TOO_LARGE = 40005
    ANSWERED_ALREADY = 40060
    SERVICE_TOO_FAST = 40062
    TOO_MANY_FOLLOW_UPS = 40094
    NO_ACCESS = 50001
    DIRECT_REFUSED = 50007
    NOT_A_TEXT_CHANNEL = 50008
    NO_PERMISSION = 50013
    THREAD_ARCHIVED = 50083
    NO_SHARED_SERVER = 50278
    THREAD_EXISTS = 160004
    THREAD_LOCKED = 160005
    TOO_MANY_THREADS = 160006
    AUTOMOD = 200000
    HARMFUL_LINK = 240000
    UPLOADS_LIMITED = 400001


def code_of(error: BaseException) -> int | None:
    if not isinstance(error, discord.HTTPException):
        return None
    # A proxy in front of Discord refuses a large request without a code.
    return ErrorCode.TOO_LARGE if error.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE else error.code


def describe(error: BaseException) -> str:
    """One line for the log. Other libraries' texts are left out: they may quote an address or a header."""
    if isinstance(error, discord.HTTPException):
        reason = " ".join(error.text.split())[:300] if error.code else error.response.reason
        return f"Discord answered {error.status} ({error.code}): {reason}"
    if isinstance(error, aiohttp.ClientResponseError):
        return f"Discord answered {error.status}"
    if isinstance(error, discord.ConnectionClosed | discord.RateLimited):
        return str(error)
    if isinstance(error, TimeoutError):
        return "Discord did not answer in time"
    return f"the connection to Discord failed ({type(error).__name__})"
