"""People and their accounts. A row of `people` is an account; see `Person.id`."""

import hashlib
from collections.abc import Iterable

from msgspec.json import decode

from club.people import FORGOTTEN_NAME, Focus, Person, Preferences, Seat
from storage.session import Row, TableQueries, to_json

ACCOUNTS = "(SELECT id FROM people WHERE id = ?1 OR joined_to = ?1)"
"""The accounts of the person who is a statement's first value."""

_PERSON = "main.id, me.id, me.platform, me.account, {}, main.settings, main.focus, main.practising"
_NAMED = _PERSON.format("me.name")
_PEOPLE = "people AS me JOIN people AS main ON main.id = coalesce(me.joined_to, me.id)"
_NICKNAME = "(SELECT name FROM nicknames WHERE person = me.id AND community = {})"
_KNOWN_AS = _PERSON.format(f"coalesce({_NICKNAME}, me.name)")
_LOCAL_ACCOUNT = (
    "SELECT min(other.id) FROM people AS other JOIN communities ON communities.id = ?1"
    " WHERE other.platform = communities.platform AND other.platform != asked.platform"
    " AND (other.id = main.id OR other.joined_to = main.id)"
)
_PERSONAL_TABLES = (
    *("blocks", "questions", "holidays", "outbox", "nicknames", "answers"),
    *("learners", "seen_puzzles", "daily_solvers", "review_requests"),
    *("invitations", "watchers", "subscriptions", "tried_lines", "game_notes"),
)


def _person(row: Row) -> Person:
    *who, settings, focus, practising = row
    number, account_id, platform, account, name = who
    preferences = decode(settings, type=Preferences)
    focus = focus and decode(focus, type=Focus)
    return Person(number, account_id, platform, account, name, preferences, focus, bool(practising))


def account_hash(person: Person) -> str:
    """A hash of the account. It keys the bars and used holidays, which outlast `forget`."""
    return hashlib.sha256(f"{person.platform}:{person.account}".encode()).hexdigest()


class People(TableQueries):
    async def find(self, platform: str, account: str) -> Person | None:
        sql = f"SELECT {_NAMED} FROM {_PEOPLE} WHERE me.platform = ? AND me.account = ?"
        row = await self._sql.one(sql, platform, account)
        return _person(row) if row else None

    async def find_in(self, community: int, platform: str, account: str) -> tuple[Person, str] | None:
        """The person and their nickname in that community, which is empty if they have none."""
        sql = f"SELECT {_NAMED}, {_NICKNAME.format('?1')} FROM {_PEOPLE}"
        row = await self._sql.one(
            f"{sql} WHERE me.platform = ?2 AND me.account = ?3", community, platform, account
        )
        return (_person(row[:-1]), row[-1] or "") if row else None

    async def many(self, ids: Iterable[int], community: int | None) -> dict[int, Person]:
        """People by the id of any account, as that community knows them: by their nickname if they have one,
        and by an account on its platform if this one is not.
        """
        rows = await self._sql.all(
            f"SELECT asked.id, {_KNOWN_AS.format('?1')} FROM people AS asked"
            " JOIN people AS main ON main.id = coalesce(asked.joined_to, asked.id)"
            f" JOIN people AS me ON me.id = coalesce(({_LOCAL_ACCOUNT}), asked.id)"
            " WHERE asked.id IN (SELECT value FROM json_each(?2))",
            *(community, to_json(list(ids))),
        )
        return {row[0]: _person(row[1:]) for row in rows}

    async def get(self, person: int, community: int | None = None) -> Person:
        return (await self.many([person], community))[person]

    async def seated(self, seats: Iterable[Seat]) -> dict[Seat, Person]:
        """Each seat's person, by its account and under their name in its community."""
        asked = list(set(seats))
        known_as = _KNOWN_AS.format("json_extract(value, '$[1]')")
        rows = await self._sql.all(
            f"SELECT key, {known_as} FROM json_each(?) CROSS JOIN {_PEOPLE}"
            " WHERE me.id = json_extract(value, '$[0]')",
            to_json([(seat.account, seat.community) for seat in asked]),
        )
        return {asked[row[0]]: _person(row[1:]) for row in rows}

    async def accounts(self, person: int) -> list[Person]:
        sql = f"SELECT {_NAMED} FROM {_PEOPLE} WHERE me.id IN {ACCOUNTS} ORDER BY me.id"
        return list(map(_person, await self._sql.all(sql, person)))

    async def called(self, name: str) -> list[Person]:
        """By their own name or any nickname."""
        nicknamed = "SELECT person FROM nicknames WHERE name = ?1 COLLATE NOCASE"
        sql = f"SELECT {_NAMED} FROM {_PEOPLE} WHERE me.name = ?1 COLLATE NOCASE OR me.id IN ({nicknamed})"
        return list(map(_person, await self._sql.all(sql, name)))

    async def owner(self, account: int) -> int:
        """The id of an account's person."""
        person: int = await self._sql.value(
            "SELECT coalesce(joined_to, id) FROM people WHERE id = ?", account
        )
        return person

    async def set_nickname(self, person: int, community: int, name: str) -> None:
        """Set an account's nickname in a community. An empty name removes it."""
        await self._sql.all("DELETE FROM nicknames WHERE person = ? AND community = ?", person, community)
        if name:
            await self._sql.all("INSERT INTO nicknames VALUES (?, ?, ?)", person, community, name)

    async def meet(self, platform: str, account: str, name: str) -> Person:
        """Add a person, or update their name."""
        account_id = await self._sql.value(
            "INSERT INTO people (platform, account, name) VALUES (?, ?, ?)"
            " ON CONFLICT (platform, account) DO UPDATE SET name = excluded.name RETURNING id",
            *(platform, account, name),
        )
        return await self.get(account_id)

    async def set_preferences(self, person: int, preferences: Preferences) -> None:
        await self._sql.all("UPDATE people SET settings = ? WHERE id = ?", to_json(preferences), person)

    async def set_focus(self, person: int, focus: Focus | None) -> None:
        await self._sql.all("UPDATE people SET focus = ? WHERE id = ?", focus and to_json(focus), person)

    async def set_practising(self, person: int, practising: bool) -> None:
        await self._sql.all("UPDATE people SET practising = ? WHERE id = ?", practising, person)

    async def set_blocked(self, person: int, other: int, blocked: bool) -> None:
        insert = "INSERT OR IGNORE INTO blocks VALUES (?, ?)"
        delete = "DELETE FROM blocks WHERE person = ? AND blocked = ?"
        await self._sql.all(insert if blocked else delete, person, other)

    async def blocks(self, person: int, other: int) -> bool:
        return await self._sql.exists("SELECT 1 FROM blocks WHERE person = ? AND blocked = ?", person, other)

    async def blocked_by(self, person: int) -> list[int]:
        return await self._sql.column("SELECT blocked FROM blocks WHERE person = ?", person)

    async def forget(self, person: int) -> None:
        """Erase a person's data, except their ratings and the anonymous rows that past games refer to."""
        for sql in (
            *(f"DELETE FROM {table} WHERE person IN {ACCOUNTS}" for table in _PERSONAL_TABLES),
            "DELETE FROM reviews WHERE owner = ?",
            "DELETE FROM blocks WHERE blocked = ?",
            "DELETE FROM proposals WHERE proposer = ?1 OR opponent = ?1",
        ):
            await self._sql.all(sql, person)
        await self._sql.all(
            "UPDATE people SET account = NULL, name = ?2, settings = '{}', focus = NULL, practising = 0,"
            f" notified_at = 0 WHERE id IN {ACCOUNTS}",
            *(person, FORGOTTEN_NAME),
        )
