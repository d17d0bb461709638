"""Errors in calls to Discord: their codes, their text for the log, and what they mean for delivery."""

from enum import IntEnum
from http import HTTPStatus

import aiohttp
import discord

from bot.chat.interfaces import DeliveryError
from bot.timings.discord import DiscordTimings

REQUEST_ERRORS = (discord.DiscordException, aiohttp.ClientError, OSError)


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
    """One line for the log, without other libraries' messages: they may quote a token in a URL or header."""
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


_TEMPORARY = (HTTPStatus.UNAUTHORIZED, HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
_TOO_FAST = (
    ErrorCode.SLOW_MODE,
    ErrorCode.CHANNEL_TOO_FAST,
    ErrorCode.SERVER_TOO_FAST,
    ErrorCode.DIRECT_TOO_FAST,
    ErrorCode.SERVICE_TOO_FAST,
)
_GONE: dict[int | None, str] = {
    ErrorCode.UNKNOWN_CHANNEL: "the channel no longer exists",
    ErrorCode.UNKNOWN_SERVER: "the server no longer exists",
    ErrorCode.UNKNOWN_MESSAGE: "the message no longer exists",
    ErrorCode.UNKNOWN_USER: "the account no longer exists",
    ErrorCode.NO_ACCESS: "I have no access to the channel",
    ErrorCode.DIRECT_REFUSED: "my direct messages are refused",
    ErrorCode.NO_SHARED_SERVER: "a direct message needs a server that we share",
    ErrorCode.NOT_A_TEXT_CHANNEL: "the channel takes no text",
    ErrorCode.THREAD_ARCHIVED: "the thread is archived",
    ErrorCode.THREAD_LOCKED: "the thread is locked",
    ErrorCode.TOO_MANY_THREADS: "the server has too many active threads",
    ErrorCode.UNKNOWN_INTERACTION: "Discord stopped waiting for my answer",
    ErrorCode.UNKNOWN_WEBHOOK: "Discord stopped waiting for my answer",
    ErrorCode.ANSWERED_ALREADY: "Discord counts the command as answered",
    ErrorCode.TOO_MANY_FOLLOW_UPS: "Discord takes no more answers to that command",
}
_REFUSED: dict[int | None, str] = {
    ErrorCode.NO_PERMISSION: "I lack a permission in the channel",
    ErrorCode.TOO_LARGE: "the file is too large for Discord",
    ErrorCode.UPLOADS_LIMITED: "Discord has limited uploads in the server",
    ErrorCode.EXPLICIT_CONTENT: "Discord's filter for explicit content blocked the message",
    ErrorCode.AUTOMOD: "the server's AutoMod blocked the message",
    ErrorCode.HARMFUL_LINK: "Discord's filter for harmful links blocked the message",
}
_ADVICE: dict[int | None, str] = {
    ErrorCode.DIRECT_REFUSED: "To get them, allow direct messages in the server's Privacy Settings.",
    ErrorCode.THREAD_LOCKED: "Ask a moderator to unlock it.",
    ErrorCode.AUTOMOD: "Ask an admin to exempt my role from that AutoMod rule.",
}


def delivery_error(error: BaseException, timings: DiscordTimings, advice: str = "") -> DeliveryError:
    """Classify a failed send as temporary, refused or gone. `advice` overrides the code's usual advice."""
    code = code_of(error)
    if isinstance(error, discord.RateLimited):
        return DeliveryError(describe(error), retry_after=error.retry_after)
    if not isinstance(error, discord.HTTPException) or error.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return DeliveryError(describe(error))
    if error.status in _TEMPORARY or code in _TOO_FAST:
        return DeliveryError(describe(error), retry_after=timings.retry_rejected)
    cause = _GONE.get(code) or _REFUSED.get(code)
    return DeliveryError(
        f"{cause} (error {int(code or 0)})" if cause else describe(error),
        refused=code not in _GONE,
        gone=code in _GONE,
        advice=advice or _ADVICE.get(code, ""),
    )
