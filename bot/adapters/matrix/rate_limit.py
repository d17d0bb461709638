"""Queueing the bot's messages under the homeserver's rate limit."""

import asyncio
import itertools
import logging
import math
from collections.abc import Awaitable, Callable
from enum import Enum, auto
from typing import TypeVar

from bot.adapters.matrix.client import MatrixError

log = logging.getLogger(__name__)

T = TypeVar("T")

REPLIES_IN_A_ROW = 4
"""After this many replies an announcement goes next, so that a busy room cannot hold up every game."""


class SendPriority(Enum):
    REPLY = auto()
    ANNOUNCEMENT = auto()


class RateLimitQueue:
    """Sends messages at once until the homeserver refuses one for the account's rate limit.

    From then on they queue, replies first and then by age, until the queue is empty again.
    """

    def __init__(self, longest_wait: float) -> None:
        self._longest_wait = longest_wait
        self._numbers = itertools.count()
        self._queue: set[tuple[SendPriority, int]] = set()
        self._moved = asyncio.Event()
        self._opens_at = -math.inf
        self._replies_in_a_row = 0

    async def send(self, priority: SendPriority, attempt: Callable[[], Awaitable[T]]) -> T:
        ticket = (priority, next(self._numbers))
        try:
            while True:
                if self._queue:
                    await self._wait_for_turn(ticket)
                try:
                    return await attempt()
                except MatrixError as error:
                    if not error.rate_limited or error.retry_after > self._longest_wait:
                        raise
                    now = asyncio.get_running_loop().time()
                    if now > self._opens_at + self._longest_wait:
                        log.info("The homeserver is limiting the bot's rate; messages will queue.")
                    self._opens_at = now + error.retry_after
                    self._queue.add(ticket)
        finally:
            if ticket in self._queue:
                self._queue.remove(ticket)
                self._replies_in_a_row = self._replies_in_a_row + 1 if priority is SendPriority.REPLY else 0
            self._moved.set()
            self._moved = asyncio.Event()

    def _next(self) -> tuple[SendPriority, int]:
        replies_first = self._replies_in_a_row < REPLIES_IN_A_ROW
        favoured = SendPriority.REPLY if replies_first else SendPriority.ANNOUNCEMENT
        return min(self._queue, key=lambda ticket: (ticket[0] is not favoured, ticket[1]))

    async def _wait_for_turn(self, ticket: tuple[SendPriority, int]) -> None:
        self._queue.add(ticket)
        while True:
            if self._next() != ticket:
                await self._moved.wait()
            elif (wait := self._opens_at - asyncio.get_running_loop().time()) > 0:
                await asyncio.sleep(wait)
            else:
                return
