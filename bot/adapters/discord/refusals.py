"""What a failed send means: it may pass, plainer text might be taken, or nothing will be taken there."""

from __future__ import annotations

from http import HTTPStatus

import discord

from bot.adapters.discord.errors import ErrorCode, code_of, describe
from bot.chat.interfaces import DeliveryError

_REFUSED_WAIT = 60
"""Seconds. Discord bans a bot that collects answers of 401, 403 or 429 quickly."""
_PASSING = (HTTPStatus.UNAUTHORIZED, HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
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


def delivery_error(error: BaseException, advice: str = "") -> DeliveryError:
    """`advice` is for a fault whose cure depends on the place."""
    code = code_of(error)
    if isinstance(error, discord.RateLimited):
        return DeliveryError(describe(error), retry_after=error.retry_after)
    if not isinstance(error, discord.HTTPException) or error.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return DeliveryError(describe(error))
    if error.status in _PASSING or code in _TOO_FAST:
        return DeliveryError(describe(error), retry_after=_REFUSED_WAIT)
    cause = _GONE.get(code) or _REFUSED.get(code)
    return DeliveryError(
        f"{cause} (error {int(code or 0)})" if cause else describe(error),
        refused=code not in _GONE,
        gone=code in _GONE,
        advice=advice or _ADVICE.get(code, ""),
    )
