"""Keeping order, waiting out failures, and taking turns under the homeserver's rate limit."""

from __future__ import annotations

import asyncio
import itertools
from collections.abc import Awaitable, Callable, Iterator
from typing import TypeVar

from bot.adapters.matrix.client import MatrixError

T = TypeVar("T")

FIRST_PAUSE = 0.5
LONGEST_PAUSE = 30.0
RETRIES = 8
"""With the pauses above, a minute and a half."""


def pauses() -> Iterator[float]:
    pause = FIRST_PAUSE
    while True:
        yield pause
        pause = min(pause * 2, LONGEST_PAUSE)


async def retry(attempt: Callable[[], Awaitable[T]], retries: int = RETRIES) -> T:
    """Try again for as long as the failure may pass, up to `retries` times."""
    for pause in itertools.islice(pauses(), retries):
        try:
            return await attempt()
        except MatrixError as error:
            if not error.retryable:
                raise
            await asyncio.sleep(max(pause, error.retry_after))
    return await attempt()
