"""The bot as its adapters see it: the implementation of `Host` and `TerminalHost`."""

import asyncio
import logging
from collections.abc import Collection, Sequence

from bot.chat.command_spec import Command
from bot.chat.interfaces import LastShown, Request, Suggestion
from bot.chat.messages import Message, User
from bot.commands import REGISTRY
from bot.commands.help import introduction
from bot.delivery.receipts import Receipt
from bot.dispatch.dispatcher import Dispatcher
from bot.games.awaited import awaited_name
from bot.games.clocks import CLOCK_TIMER, Clocks
from bot.games.date_change import DateChange
from bot.hosting.jobs import register_jobs
from bot.runtime.app import App
from bot.runtime.transaction import AT_ONCE
from club import proposals
from club.durations import DAY
from club.holidays import year_of
from storage.session import StorageError

EVENTS_KEPT = 30 * DAY
POSTS_KEPT = 90 * DAY
"""For this long after a game has ended, a reply to one of its boards still finds the game."""

log = logging.getLogger(__name__)


class Bot:
    def __init__(self, app: App) -> None:
        self.app = app
        self.clocks = Clocks(app.store.read, app.receipts, app.uptime, app.adapters)
        self._dispatcher = Dispatcher(app, self.clocks, REGISTRY)
        register_jobs(app, self.clocks)
        self.date = DateChange(app.store, self.clocks, app.now, app.limiter)
        self._pruned_at: dict[str, float] = {}
        self._failing = False
        self._unavailable: dict[str, frozenset[str]] = {}
        """The unavailable communities that each platform has reported, until they are stored."""

    @property
    def commands(self) -> Sequence[Command]:
        return tuple(REGISTRY.commands.values())

    def now(self) -> float:
        return self.app.now()

    def introduction(self) -> Message:
        return introduction()

    async def handle(self, request: Request) -> Sequence[Message]:
        return await self._dispatcher.handle(request)

    async def suggest(self, request: Request, option: str) -> Sequence[Suggestion]:
        return await self._dispatcher.suggest(request, option)

    async def posted(self, platform: str, message_id: str | None, message: Message) -> None:
        if message.starts_clock or (message_id and (message.game or message.exercise or message.answers)):
            self.app.receipts.add(Receipt.of(platform, self.now(), message_id, message))

    async def caught_up(self, platform: str, at: float) -> None:
        app = self.app
        returning = app.uptime.horizon(platform) is None
        try:
            await self.date.check()
            at = min(at, app.now())
            await app.delivery.open(platform)
            await self._store_unavailable(platform)
            await app.uptime.caught_up(platform, at)
            await self._prune(platform, at)
        except StorageError as error:
            # Moves cannot be saved either, so no clock may run.
            app.uptime.went_down(platform)
            if not self._failing:
                log.error("Clocks are stopped until the database can be written. %s", error)
            self._failing = True
            return
        self._failing = False
        if returning:
            app.delivery.hurry(platform)
        app.timers.wake(platform)

    async def flag_due(self, platform: str) -> bool:
        horizon = self.app.uptime.horizon(platform)
        try:
            return horizon is not None and await self.app.db.read.timers.any_due(
                CLOCK_TIMER, platform, horizon, self.now()
            )
        except StorageError:
            return False

    async def unavailable(self, platform: str, communities: Collection[str]) -> None:
        self._unavailable[platform] = frozenset(communities)
        try:
            await self._store_unavailable(platform)
        except StorageError:
            self.app.uptime.went_down(platform)  # Until `caught_up` has stored them, no clock runs.

    async def went_down(self, platform: str) -> None:
        self.app.uptime.went_down(platform)

    async def recall(self, platform: str, key: str) -> str | None:
        return await self.app.db.read.notes.get(platform, key)

    async def remember(self, platform: str, key: str, value: str | None) -> None:
        try:
            async with self.app.db.write() as tables:
                await tables.notes.set(platform, key, value)
        except StorageError as error:
            log.error("%s: could not store its %s. %s", platform, key.split()[0], error)

    async def knows(self, user: User) -> bool:
        return await self.name_of(user.platform, user.id) is not None

    async def plays_in(self, user: User, community: str) -> bool:
        tables = self.app.db.read
        person = await tables.people.find(user.platform, user.id)
        home = await tables.communities.find(user.platform, community)
        if not (person and home):
            return False
        going = await tables.games.going(person.id)
        return any(game.is_played_in(home.id) for game in going)

    async def community_moved(self, platform: str, old: str, new: str) -> None:
        """A platform reports this only once, so it is retried until the database can be written."""
        while True:
            try:
                async with self.app.db.write() as tables:
                    await tables.communities.move(platform, old, new)
            except StorageError as error:
                log.error("%s: could not move the games of %s, and will try again. %s", platform, old, error)
                await asyncio.sleep(self.app.mode.timings.write_retry)
            else:
                return

    async def settle(self, platform: str) -> bool:
        await self.app.settle()
        return self.app.uptime.horizon(platform) is not None

    async def next_due(self, platform: str, until: float) -> float | None:
        return await self.app.timers.next_due(platform, until)

    async def name_of(self, platform: str, account: str) -> str | None:
        person = await self.app.db.read.people.find(platform, account)
        return person.name if person else None

    async def awaited(self, platform: str, command: str, shown: LastShown) -> str | None:
        return await awaited_name(self.app.db.read, platform, command, shown)

    async def _store_unavailable(self, platform: str) -> None:
        if platform not in self._unavailable:
            return
        async with self.app.store.transaction() as tx:
            tables, addresses = tx.tables, self._unavailable.get(platform)
            if addresses is None:
                return
            found = [await tables.communities.find(platform, address) for address in addresses]
            ids = {community.id for community in found if community}
            for back in await self.app.uptime.set_unavailable(tables, platform, ids):
                await tables.timers.hasten_games(CLOCK_TIMER, back, AT_ONCE)
                tx.woken.add(platform)
        if self._unavailable.get(platform) is addresses:
            del self._unavailable[platform]

    async def _prune(self, platform: str, at: float) -> None:
        """Delete old rows, at each start and once a day. By then the platform has sent any repeats."""
        if abs(at - self._pruned_at.get(platform, 0)) < DAY:
            return
        async with self.app.db.write() as tables:
            await tables.events.prune(platform, at - EVENTS_KEPT)
            await tables.outbox.prune_posts(platform, at - POSTS_KEPT)
            await tables.exercise_posts.prune(at - POSTS_KEPT)
            await tables.invitations.prune(at)
            await tables.answers.prune(at - POSTS_KEPT)
            await tables.proposals.prune(at - proposals.LIFETIME)
            # A year late, so that one start with the date ahead renews nobody's allowance.
            await tables.holidays.prune_used(year_of(at) - 1)
        self._pruned_at[platform] = at
