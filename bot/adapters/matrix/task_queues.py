"""Running background tasks in order."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable

from bot.adapters.matrix.client import MatrixError
from bot.tasks import stop

log = logging.getLogger(__name__)


class TaskQueues:
    """Named queues of tasks. A task starts when all earlier ones in each of its queues have ended."""

    def __init__(self) -> None:
        self._last: dict[str, asyncio.Task[None]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self.waiting: Counter[str] = Counter()

    def add(self, work: Callable[[], Awaitable[object]], *queues: str) -> asyncio.Task[None]:
        ahead = {self._last[queue] for queue in queues if queue in self._last}
        task = asyncio.create_task(self._run(work, ahead, queues))
        self._last.update(dict.fromkeys(queues, task))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        self.waiting.update(queues)
        return task

    async def close(self, grace: float = 0) -> None:
        """Give the work `grace` seconds to finish, and cancel what is left."""
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=grace)
        await stop(self._tasks)

    async def _run(
        self, work: Callable[[], Awaitable[object]], ahead: set[asyncio.Task[None]], queues: tuple[str, ...]
    ) -> None:
        try:
            if ahead:
                await asyncio.wait(ahead)
                ahead.clear()
            await work()
        except MatrixError as error:
            log.warning("Gave up on a Matrix request for %s: %s.", queues[0], error)
        except Exception:
            log.exception("Matrix work for %s failed.", queues[0])
        finally:
            self.waiting.subtract(queues)
            for queue in queues:
                if not self.waiting[queue]:
                    del self.waiting[queue], self._last[queue]
