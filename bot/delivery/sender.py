"""Sends one announcement, and tries other ways when a platform refuses it.

The order is the same on every platform: the whole message, its plain text, a direct message. If all are
refused, the message is given up, so that the game's later messages can go.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from bot.chat.interfaces import Adapter, DeliveryError
from bot.chat.messages import Message, Place, User, plain_text, redirected
from bot.delivery.announcement import ANNOUNCEMENT_DECODER, Announcement
from bot.delivery.attachments import Attachments
from bot.delivery.live import LivePost
from bot.delivery.receipts import Receipt, Receipts
from club.clock import Span, elapsed
from club.durations import DAY, MINUTE
from storage.database import Database
from storage.outbox import LiveMessage, OutboxItem

OTHER_WAYS_AFTER = 2 * MINUTE
GIVE_UP_AFTER = DAY
"""Both apply to a fault that may be temporary, and count only the time during which the platform is up."""
MOST_DIRECT_COPIES = 2
"""A message for more people than this is not sent to them one by one."""
UNREACHED_TIMER = "unreached"

log = logging.getLogger(__name__)


class _Sent(NamedTuple):
    to: Place | User
    message_id: str


@dataclass(slots=True)
class _Attempt:
    """One try at delivering a message. Unless it is `persistent`, a temporary fault ends the try."""

    adapter: Adapter
    item: OutboxItem
    message: Message
    timeout: float
    persistent: bool
    errors: list[DeliveryError] = field(default_factory=list)

    async def deliver(self, places: Sequence[Place], people: Sequence[User]) -> _Sent | None:
        """Post in the first of the places that takes the message. If none does, send it to each person."""
        for place in places:
            if sent := await self.post(place, self.message):
                return sent
        message = self.message
        if places:
            message = redirected(message, places[-1], self.errors[-1].explained)
        copies = [await self.post(user, message) for user in people]
        return next(filter(None, copies), None)

    async def post(self, to: Place | User, message: Message) -> _Sent | None:
        sent = await self._send(to, message)
        if sent or (error := self.errors[-1]).gone:
            return sent
        plain = plain_text(message, error.explained)
        return None if plain == message else await self._send(to, plain)

    async def _send(self, to: Place | User, message: Message) -> _Sent | None:
        item = self.item
        try:
            async with asyncio.timeout(self.timeout):
                return _Sent(to, await self.adapter.send(to, message, item.key))
        except DeliveryError as failure:
            error = failure
        except TimeoutError:
            error = DeliveryError(f"no answer in {self.timeout:.0f} s")
        except Exception:
            log.exception("%s: sending a message about %s failed.", item.platform, item.stream)
            error = DeliveryError("something went wrong in the bot")
        self.errors.append(error)
        # Under a rate limit, other ways would only add to the load.
        if error.passing and (error.retry_after or not self.persistent):
            raise error
        log.warning("%s: a message about %s was not taken: %s", item.platform, item.stream, error)
        return None


@dataclass(slots=True)
class Sender:
    db: Database
    adapters: Mapping[str, Adapter]
    attachments: Attachments
    receipts: Receipts
    now: Callable[[], float]
    outages: Callable[[str, int | None, float], Awaitable[list[Span]]]
    """The outages of a platform and a community since a time."""
    wake_timers: Callable[[str], None]
    timeout: float
    _failing_since: dict[str, float] = field(default_factory=dict)

    async def send(self, item: OutboxItem) -> None:
        """Deliver an item, or give it up. Raises if it should be tried again."""
        announcement = ANNOUNCEMENT_DECODER.decode(item.body)
        places = await self._places(item, announcement)
        failing_for = await self._failing_for(item, places)
        message = await self.attachments.attach(item.key, announcement)
        persistent = failing_for >= OTHER_WAYS_AFTER
        attempt = _Attempt(self.adapters[item.platform], item, message, self.timeout, persistent)
        people = await self._people(item, announcement)
        subject = announcement.edits or announcement.supersedes
        live = (
            LivePost(self.db, attempt.adapter, item, places[-1], subject, self.timeout) if subject else None
        )
        if live and announcement.edits and await live.edit(message):
            return self.receipts.add(Receipt(item.platform, self.now(), item))
        try:
            sent = await attempt.deliver(places, people)
            if sent is None and people and (fallback := announcement.fallback):
                address, _ = await self.db.read.communities.home(fallback.place, None)
                sent = await attempt.post(Place(*address), fallback.message)
            if sent is None and (passing := [error for error in attempt.errors if error.passing]):
                raise passing[0]
        except DeliveryError as error:
            self._failing_since.setdefault(item.key, self.now())
            if failing_for < GIVE_UP_AFTER:
                if persistent:
                    await self._note_unreached(item, message, error, given_up=False)
                raise
            sent = None
        self._failing_since.pop(item.key, None)
        if sent:
            is_root = await self._note_thread(item, announcement, places, sent)
            posted = replace(message, starts_clock=announcement.starts_clock)
            self.receipts.add(Receipt.of(item.platform, self.now(), sent.message_id, posted, item))
            if live and isinstance(sent.to, Place):
                if announcement.supersedes:
                    await live.remove_board(sent.message_id, message)
                final = (
                    message.game is not None and message.game.turn is None and not announcement.starts_clock
                )
                await live.note(
                    None if final else LiveMessage(sent.message_id, sent.to.channel, sent.to.thread, is_root)
                )
        elif announcement.starts_clock and people:
            await self._note_unreached(item, message, attempt.errors[0], given_up=True)
        else:
            self.receipts.add(Receipt(item.platform, self.now(), item))
        if sent is None and attempt.errors:
            log.warning("%s: a message about %s was given up.", item.platform, item.stream)

    async def _places(self, item: OutboxItem, announcement: Announcement) -> list[Place]:
        """Where to try, in order: the thread that the bot opened for the game, then where the game began.

        If the game began in a thread, its channel is not tried, since that thread may be private.
        """
        if item.place is None:
            return []
        game = announcement.message.game
        # The message that opens a game's thread goes to the channel, even when it is sent a second time.
        in_thread = game.id if game and not announcement.opens_thread else None
        address, own_thread = await self.db.read.communities.home(item.place, in_thread)
        home = Place(*address)
        return [replace(home, thread=own_thread), home] if own_thread else [home]

    async def _people(self, item: OutboxItem, announcement: Announcement) -> Sequence[User]:
        if item.person is not None:
            person = await self.db.read.people.get(item.person)
            return [User(person.platform, person.account, person.name)] if person.account else []
        people = announcement.readers or announcement.message.notify
        return people if len(people) <= MOST_DIRECT_COPIES else []

    async def _failing_for(self, item: OutboxItem, places: Sequence[Place]) -> float:
        if (since := self._failing_since.get(item.key)) is None:
            return 0
        found = await self.db.read.communities.find(item.platform, places[0].community) if places else None
        outages = await self.outages(item.platform, found.id if found else None, since)
        return elapsed(since, self.now(), outages)

    async def _note_thread(
        self, item: OutboxItem, announcement: Announcement, places: Sequence[Place], sent: _Sent
    ) -> bool:
        """Open the game's thread, or forget one that takes no more messages. True if it opened one."""
        game, thread = announcement.message.game, None
        if game is None or item.place is None or not isinstance(sent.to, Place):
            return False
        if announcement.opens_thread:
            adapter = self.adapters[sent.to.platform]
            thread = await adapter.open_thread(sent.to, sent.message_id, announcement.opens_thread)
        if thread or sent.to != places[0]:
            async with self.db.write() as tables:
                await tables.games.set_thread(game.id, item.place, thread)
        return thread is not None

    async def _note_unreached(
        self, item: OutboxItem, message: Message, error: DeliveryError, *, given_up: bool
    ) -> None:
        """Store why a message did not reach the player to act, and set the timer that tells the opponent."""
        async with self.db.write() as tables:
            if given_up:
                await tables.outbox.remove([item])
            game = message.game and await tables.games.get(message.game.id)
            theirs = game and (
                item.place == game.acting_seat.place or item.person == game.acting_seat.account
            )
            if game and theirs and await tables.unreached.note(game.id, error.explained):
                await tables.timers.set(UNREACHED_TIMER, game.id, item.platform, 0)
        self.wake_timers(item.platform)
