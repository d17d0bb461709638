"""The Matrix implementation of `Adapter`."""

from collections.abc import Sequence

from bot.adapters.matrix.account import MatrixAccount
from bot.adapters.matrix.checks import findings
from bot.adapters.matrix.loop_thread import LoopThread, host_proxy
from bot.adapters.matrix.rooms import PLATFORM, server_of
from bot.adapters.matrix.sync import SyncLoop
from bot.chat.interfaces import DeliveryError, Finding, Host, PlatformError
from bot.chat.messages import Message, Place, User
from bot.config import NO_MATRIX_USER, Config


class MatrixAdapter:
    """Serves Matrix from a thread of its own, since nio parses, encrypts and stores keys synchronously."""

    platform = PLATFORM

    def __init__(self, config: Config, host: Host) -> None:
        if config.matrix is None:
            raise PlatformError(NO_MATRIX_USER)
        self._config = config
        self._settings = config.matrix
        self._host = host
        self._serving: tuple[LoopThread, SyncLoop] | None = None

    async def run(self) -> None:
        account = MatrixAccount(self._settings, self._config)
        sync_loop = SyncLoop(account, self._config.allow, host_proxy(self._host))
        async with LoopThread("matrix") as thread:
            self._serving = thread, sync_loop
            try:
                await thread.run(sync_loop.listen())
            finally:
                self._serving = None
                await thread.run(sync_loop.close())

    async def send(self, to: Place | User, message: Message, key: str) -> str:
        thread, sync_loop = self._require_serving()
        return await thread.run(sync_loop.sender.announce(to, message, key))

    async def edit(self, place: Place, message_id: str, message: Message, key: str) -> None:
        thread, sync_loop = self._require_serving()
        await thread.run(sync_loop.sender.change(place, message_id, message, key))

    async def remove(self, place: Place, message_id: str) -> None:
        thread, sync_loop = self._require_serving()
        await thread.run(sync_loop.sender.change(place, message_id, None, message_id))

    async def open_thread(self, place: Place, message_id: str, title: str) -> str | None:
        """A Matrix thread is named by its first event, has no title, and cannot start inside another."""
        return None if place.thread else message_id

    def is_remote(self, account: str) -> bool:
        return self._serving is not None and server_of(account) != server_of(self._serving[1].client.user_id)

    async def forget(self, account: str) -> None:
        thread, sync_loop = self._require_serving()
        await thread.run(sync_loop.forget(account))

    async def check(self) -> Sequence[Finding]:
        return await findings(MatrixAccount(self._settings, self._config), self._config.allow)

    def _require_serving(self) -> tuple[LoopThread, SyncLoop]:
        if self._serving is None:
            raise DeliveryError("Matrix is not connected")
        return self._serving
