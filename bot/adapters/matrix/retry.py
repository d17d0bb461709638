"""Repeating a request that has failed for a reason that may pass."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar, TypeVarTuple

from bot.adapters.matrix.client import MatrixError
from bot.timings.matrix import MatrixTimings

T = TypeVar("T")
Args = TypeVarTuple("Args")


async def retry(
    timings: MatrixTimings, call: Callable[[*Args], Awaitable[T]], *args: *Args, retries: int | None = None
) -> T:
    """Await `call(*args)`, and repeat it after each retryable error, by default `timings.retries` times."""
    for failures in range(timings.retries if retries is None else retries):
        try:
            return await call(*args)
        except MatrixError as error:
            if not error.retryable:
                raise
            await asyncio.sleep(max(timings.retry.pause(failures), error.retry_after))
    return await call(*args)
