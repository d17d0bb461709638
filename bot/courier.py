"""Sending one announcement: its picture, its address, and the ways round a place that has gone."""

from __future__ import annotations

import asyncio
import logging
from typing import TYPE_CHECKING

from msgspec.structs import replace

from bot.change import ANNOUNCEMENT
from bot.messages import Message, Place, User
from bot.platform import DeliveryError
from bot.receipts import Receipt
from storage.outbox import Parcel

if TYPE_CHECKING:
    from bot.app import App

SEND_SECONDS = 900
"""A last resort: under a homeserver's rate limit, a healthy send can queue for minutes."""

log = logging.getLogger(__name__)


async def send(app: App, parcel: Parcel) -> None:
    """Deliver a parcel, or drop it if nobody can be reached. Raises if it should be tried again."""
    announcement = ANNOUNCEMENT.decode(parcel.body)
    words, message_id = announcement.message, None
    game = words.game.id if words.game else None
    # The message at which a thread starts belongs outside it, also when it is sent again.
    addresses = await _addresses(app, parcel, words, None if announcement.opens_thread else game)
    message = await app.easel.illustrated(parcel.key, announcement)
    for index, to in enumerate(addresses):
        message_id = await _post(app, parcel, to, message)
        if message_id is None:
            continue
        if game and isinstance(to, Place) and to.thread is None:
            if announcement.opens_thread:
                thread = await app.adapters[parcel.platform].open_thread(
                    to, message_id, announcement.opens_thread
                )
                if thread:
                    await _set_thread(app, game, thread)
            elif index:
                await _set_thread(app, game, None)
        break
    app.receipts.add(
        Receipt(parcel.platform, app.now(), parcel, message_id, message.game, announcement.starts_clock)
    )


async def _addresses(app: App, parcel: Parcel, message: Message, game: str | None) -> list[Place | User]:
    """Where to try, in order: the game's thread, its channel, then the person whom it is for."""
    if parcel.person is not None:
        person = await app.db.read.people.get(parcel.person)
        return [User(person.platform, person.account, person.name)] if person.account else []
    assert parcel.place is not None
    place = Place(*await app.db.read.communities.address(parcel.place, game))
    parent = [replace(place, thread=None)] if place.thread else []
    return [place, *parent, *message.notify[:1]]


async def _post(app: App, parcel: Parcel, to: Place | User, message: Message) -> str | None:
    """The new message's id, or None if that address is gone."""
    try:
        async with asyncio.timeout(SEND_SECONDS):
            return await app.adapters[parcel.platform].send(to, message, parcel.key)
    except TimeoutError:
        raise DeliveryError(f"no answer in {SEND_SECONDS} s") from None
    except DeliveryError as error:
        if not error.gone:
            raise
        log.warning("%s: a message about %s cannot go there: %s", parcel.platform, parcel.stream, error)
        return None


async def _set_thread(app: App, game: str, thread: str | None) -> None:
    async with app.db.write() as tables:
        await tables.games.set_thread(game, thread)
