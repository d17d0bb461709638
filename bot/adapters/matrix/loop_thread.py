"""A second event loop on its own thread, and a proxy for calling the host from it."""

import asyncio
import inspect
import threading
from collections.abc import Coroutine
from typing import Any, Self, TypeVar, cast

from bot.chat.interfaces import Host

T = TypeVar("T")


async def _run_on(loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, T]) -> T:
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))


class LoopThread:
    """Runs coroutines on its own thread. Leaving the `async with` block cancels those still running."""

    def __init__(self, name: str) -> None:
        self._loop = asyncio.new_event_loop()
        self._finished = asyncio.Event()
        self._thread = threading.Thread(target=self._work, name=name, daemon=True)

    async def __aenter__(self) -> Self:
        self._thread.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._finished.set)
        await asyncio.to_thread(self._thread.join)

    async def run(self, work: Coroutine[Any, Any, T]) -> T:
        return await _run_on(self._loop, work)

    def _work(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._finished.wait())


class _HostProxy:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._loop = asyncio.get_running_loop()

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._host, name)
        if inspect.iscoroutinefunction(member):
            return lambda *args, **kwargs: _run_on(self._loop, member(*args, **kwargs))
        return member


def host_proxy(host: Host) -> Host:
    """Wrap the host for use from a `LoopThread`. Its coroutines still run on the current loop."""
    return cast(Host, _HostProxy(host))
