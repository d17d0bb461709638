"""How late a short sleep wakes: in this event loop, and in a process that has nothing else to do."""

import asyncio
import select
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

TICK = 0.002


@dataclass
class Pauses:
    """The longest delays seen, in seconds."""

    loop: float = 0.0
    """The event loop's longest delay, from any cause, including other threads and the machine."""
    idle: float = 0.0
    """The idle process's longest delay, which shows the machine's own stalls."""


@asynccontextmanager
async def watched() -> AsyncIterator[Pauses]:
    """Measure delays while the block runs. The figures are complete when it has ended."""
    pauses, pipe = Pauses(), asyncio.subprocess.PIPE
    idler = await asyncio.create_subprocess_exec(sys.executable, __file__, stdin=pipe, stdout=pipe)
    assert idler.stdin
    watching = asyncio.create_task(_watch_loop(pauses))
    try:
        yield pauses
    finally:
        watching.cancel()
        idler.stdin.close()
        pauses.idle = float((await idler.communicate())[0])


async def _watch_loop(pauses: Pauses) -> None:
    while True:
        start = time.perf_counter()
        await asyncio.sleep(TICK)
        pauses.loop = max(pauses.loop, time.perf_counter() - start - TICK)


def _idle_until_input_ends() -> float:
    longest = 0.0
    while True:
        start = time.perf_counter()
        if select.select([sys.stdin], [], [], TICK)[0]:
            return longest
        longest = max(longest, time.perf_counter() - start - TICK)


if __name__ == "__main__":
    print(_idle_until_input_ends())
