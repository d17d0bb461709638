"""Sending one announcement, and what is tried when a platform will not take it.

The order is the same on every platform: the whole message, its plain text, a direct message. If none of those
is taken, the message is given up, so that the game's later messages can go.
"""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from bot.chat.interfaces import DeliveryError
from bot.chat.messages import Message, Place, User, plain_text, redirected
from bot.delivery.receipts import Receipt
from bot.runtime.transaction import ANNOUNCEMENT, AT_ONCE, Announcement
from club.clock import elapsed
from club.durations import DAY, MINUTE
from storage.outbox import OutboxItem

if TYPE_CHECKING:
    from bot.runtime.app import App

SEND_SECONDS = 900
"""A last resort: under a homeserver's rate limit, a healthy send can queue for minutes."""
OTHER_WAYS_AFTER = 2 * MINUTE
GIVE_UP_AFTER = DAY
"""Both are for a fault that may pass, and count only the time during which the platform is up."""
MOST_DIRECT_COPIES = 2
"""News for more people than that is not sent to each of them."""
UNREACHED_TIMER = "unreached"

log = logging.getLogger(__name__)


class _Sent(NamedTuple):
    to: Place | User
    message_id: str


class _Attempt:
    """One try at delivering a message. Unless `persistent`, a fault that may pass ends it."""

    def __init__(self, app: App, parcel: OutboxItem, message: Message, *, persistent: bool) -> None:
        self._adapter = app.adapters[parcel.platform]
        self._parcel = parcel
        self._message = message
        self._persistent = persistent
        self.errors: list[DeliveryError] = []

    async def deliver(self, places: Sequence[Place], people: Sequence[User]) -> _Sent | None:
        """To the first of the places that takes it, or else to each of the people."""
        for place in places:
            if sent := await self._post(place, self._message):
                return sent
        message = self._message
        if places:
            message = redirected(message, places[-1], self.errors[-1].explained)
        copies = [await self._post(user, message) for user in people]
        return next(filter(None, copies), None)

    async def _post(self, to: Place | User, message: Message) -> _Sent | None:
        sent = await self._send(to, message)
        if sent or (error := self.errors[-1]).gone:
            return sent
        plain = plain_text(message, error.explained)
        return None if plain == message else await self._send(to, plain)

    async def _send(self, to: Place | User, message: Message) -> _Sent | None:
        parcel = self._parcel
        try:
            async with asyncio.timeout(SEND_SECONDS):
                return _Sent(to, await self._adapter.send(to, message, parcel.key))
        except DeliveryError as failure:
            error = failure
        except TimeoutError:
            error = DeliveryError(f"no answer in {SEND_SECONDS} s")
        except Exception:
            log.exception("%s: sending a message about %s failed.", parcel.platform, parcel.stream)
            error = DeliveryError("something went wrong in the bot")
        self.errors.append(error)
        # Under a rate limit, other ways would only add to the load.
        if error.passing and (error.retry_after or not self._persistent):
            raise error
        log.warning("%s: a message about %s was not taken: %s", parcel.platform, parcel.stream, error)
        return None


class Sender:
    def __init__(self, app: App) -> None:
        self._app = app
        self._failing_since: dict[str, float] = {}

    async def send(self, parcel: OutboxItem) -> None:
        """Deliver a parcel, or give it up. Raises if it should be tried again."""
        app, announcement = self._app, ANNOUNCEMENT.decode(parcel.body)
        places = await self._places(parcel, announcement)
        failing_for = await self._failing_for(parcel, places)
        message = await app.easel.illustrated(parcel.key, announcement)
        attempt = _Attempt(app, parcel, message, persistent=failing_for >= OTHER_WAYS_AFTER)
        people = await self._people(parcel, announcement)
        try:
            sent = await attempt.deliver(places, people)
            if sent is None and (passing := [error for error in attempt.errors if error.passing]):
                raise passing[0]
        except DeliveryError as error:
            self._failing_since.setdefault(parcel.key, app.now())
            if failing_for < GIVE_UP_AFTER:
                if failing_for >= OTHER_WAYS_AFTER:
                    await self._note_unreached(parcel, message, error, given_up=False)
                raise
            sent = None
        self._failing_since.pop(parcel.key, None)
        if sent:
            await self._note_thread(announcement, places, sent)
            app.receipts.add(
                Receipt(
                    parcel.platform,
                    app.now(),
                    parcel,
                    sent.message_id,
                    message.game,
                    announcement.starts_clock,
                    message.answers,
                )
            )
        elif announcement.starts_clock and people:
            await self._note_unreached(parcel, message, attempt.errors[0], given_up=True)
        else:
            app.receipts.add(Receipt(parcel.platform, app.now(), parcel))
        if sent is None and attempt.errors:
            log.warning("%s: a message about %s was given up.", parcel.platform, parcel.stream)

    async def _places(self, parcel: OutboxItem, announcement: Announcement) -> list[Place]:
        """The thread that the bot opened for the game, then where the game began.

        Any other thread may be private, so nothing goes from there to its channel.
        """
        if parcel.place is None:
            return []
        game = announcement.message.game
        # The message at which a thread starts belongs outside it, also when it is sent again.
        in_thread = game.id if game and not announcement.opens_thread else None
        address, own_thread = await self._app.db.read.communities.home(parcel.place, in_thread)
        home = Place(*address)
        return [replace(home, thread=own_thread), home] if own_thread else [home]

    async def _people(self, parcel: OutboxItem, announcement: Announcement) -> Sequence[User]:
        if parcel.person is not None:
            person = await self._app.db.read.people.get(parcel.person)
            return [User(person.platform, person.account, person.name)] if person.account else []
        people = announcement.readers or announcement.message.notify
        return people if len(people) <= MOST_DIRECT_COPIES else []

    async def _failing_for(self, parcel: OutboxItem, places: Sequence[Place]) -> float:
        if (since := self._failing_since.get(parcel.key)) is None:
            return 0
        app = self._app
        found = await app.db.read.communities.find(parcel.platform, places[0].community) if places else None
        outages = await app.uptime.outages(parcel.platform, found.id if found else None, since)
        return elapsed(since, app.now(), outages)

    async def _note_thread(self, announcement: Announcement, places: Sequence[Place], sent: _Sent) -> None:
        """Open the game's thread, or forget one that takes no more messages."""
        game, thread = announcement.message.game, None
        if game is None or not isinstance(sent.to, Place):
            return
        if announcement.opens_thread:
            adapter = self._app.adapters[sent.to.platform]
            thread = await adapter.open_thread(sent.to, sent.message_id, announcement.opens_thread)
        if thread or sent.to != places[0]:
            async with self._app.db.write() as tables:
                await tables.games.set_thread(game.id, thread)

    async def _note_unreached(
        self, parcel: OutboxItem, message: Message, error: DeliveryError, *, given_up: bool
    ) -> None:
        """The timer then sees whether the player has had the board in some other way."""
        async with self._app.change() as change:
            if given_up:
                await change.tables.outbox.remove([parcel])
            if message.game and await change.tables.unreached.note(message.game.id, error.explained):
                await change.set_timer(UNREACHED_TIMER, message.game.id, parcel.platform, AT_ONCE)
