"""Each community's yearly allowance of holiday."""

from contextlib import suppress

from bot.runtime.transaction import Transaction
from club import holidays
from club.clock import Span
from club.people import Person
from rules import Refusal
from storage.database import Tables


async def book(tables: Tables, person: Person, community: int, holiday: Span) -> None:
    """Book a holiday in a community, or refuse if its allowance does not cover that."""
    days = (await tables.communities.get(community)).rules.holiday_days
    booked = await tables.holidays.of(person.id, community)
    holidays.check(holiday, booked, days, await tables.holidays.used(person, community))
    await tables.holidays.add(person.id, community, holiday)


async def extend(tx: Transaction, person: Person, community: int) -> None:
    """Have the holidays that a person has booked elsewhere cover this community too, as far as it allows."""
    for holiday in await tx.tables.holidays.ahead(person.id, tx.now):
        with suppress(Refusal):
            await book(tx.tables, person, community, holiday)


async def keep_used(tx: Transaction, person: Person) -> None:
    """Store how much holiday someone has used this year, so that `forget` does not renew the allowance."""
    tables, year = tx.tables, holidays.year_of(tx.now)
    for community in await tables.holidays.communities(person.id):
        taken = [
            Span(start, min(end, tx.now)) for start, end in await tables.holidays.of(person.id, community)
        ]
        if seconds := holidays.taken_in(year, taken):
            await tables.holidays.add_used(person, community, year, seconds)
