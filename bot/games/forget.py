"""Erases a person from games, challenges and ratings, and from what their platform's adapter stores."""

from collections.abc import Mapping

from bot.chat.interfaces import Adapter
from bot.games import challenges, holiday_allowance, lifecycle
from bot.games.clocks import Clocks
from bot.games.game_with_players import with_players
from bot.runtime.transaction import Transaction
from club import offers
from club.people import Person
from storage.database import Database

FORGET_TIMER = "forget"


async def erase_person(tx: Transaction, person: Person) -> None:
    """The first step, so that nothing announced later in the transaction has their name."""
    for each in await tx.tables.people.accounts(person.id):
        await holiday_allowance.keep_used(tx, each)
        # Due at the next catching up and not AT_ONCE, so that the adapter can first send the command's reply.
        await tx.set_timer(FORGET_TIMER, f"{each.platform} {each.account}", each.platform, tx.now)
    await tx.tables.tournaments.erase_words(person.id)
    await tx.tables.people.forget(person.id)


async def leave_games(clocks: Clocks, tx: Transaction, person: Person) -> None:
    """The last step: close their challenges, resign their games and erase their ratings."""
    tables = tx.tables
    for challenge in await tables.challenges.of(person.id):
        await challenges.close(tx, challenge, "The challenge is closed, since a player has left.")
    for game in await tables.games.going(person.id):
        color = game.color_of(person.id)
        assert color
        over = await with_players(tables, offers.resigned(game, color, tx.now))
        await lifecycle.advance(clocks, tx, over, f"{color.label} has left, and resigns.")
    await tables.ratings.erase(person.id)  # Only now, so that opponents are rated against the real ratings.


async def erase_on_platform(db: Database, adapters: Mapping[str, Adapter], subject: str) -> None:
    """Erase the adapter's data, unless the person has come back. Then erase the timer, which names them."""
    platform, account = subject.split(" ", 1)
    if await db.read.people.find(platform, account) is None:
        await adapters[platform].forget(account)
    async with db.write() as tables:
        await tables.timers.clear(FORGET_TIMER, subject)
    await db.scrub()
