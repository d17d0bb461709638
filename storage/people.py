"""People, communities and places."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from msgspec.json import decode

from club.people import FORGOTTEN_NAME, Community, Focus, HouseRules, Person, Preferences
from storage.session import Row, TableQueries, to_json

_PERSON = "id, platform, account, name, settings, focus, practising"
_NICKNAME = "(SELECT name FROM nicknames WHERE person = people.id AND community = ?1)"
_KNOWN_AS = f"id, platform, account, coalesce({_NICKNAME}, name), settings, focus, practising"
_COMMUNITY = (
    "id, platform, settings, (SELECT json_group_array(json_array(places.id, thread)) FROM places"
    " WHERE community = communities.id AND private)"
)
_LATEST = "coalesce((SELECT new FROM successors WHERE platform = ?1 AND old = ?2), ?2)"
_PERSONAL_TABLES = (
    *("blocks", "questions", "holidays", "outbox", "nicknames", "answers"),
    *("learners", "seen_puzzles", "daily_solvers", "review_requests"),
)


def _person(row: Row) -> Person:
    number, platform, account, name, settings, focus, practising = row
    preferences = decode(settings, type=Preferences)
    focus = focus and decode(focus, type=Focus)
    return Person(number, platform, account, name, preferences, focus, bool(practising))


def _community(row: Row) -> Community:
    private = decode(row[3], type=tuple[tuple[int, str], ...])
    return Community(row[0], row[1], decode(row[2], type=HouseRules), private)


def account_hash(person: Person) -> str:
    """A hash of the account. It keys the bars and used holidays, which outlast `forget`."""
    return hashlib.sha256(f"{person.platform}:{person.account}".encode()).hexdigest()


class People(TableQueries):
    async def find(self, platform: str, account: str) -> Person | None:
        sql = f"SELECT {_PERSON} FROM people WHERE platform = ? AND account = ?"
        row = await self._sql.one(sql, platform, account)
        return _person(row) if row else None

    async def find_in(self, community: int, platform: str, account: str) -> tuple[Person, str] | None:
        """The person and their nickname in that community, which is empty if they have none."""
        sql = f"SELECT {_PERSON}, {_NICKNAME} FROM people WHERE platform = ?2 AND account = ?3"
        row = await self._sql.one(sql, community, platform, account)
        return (_person(row[:-1]), row[-1] or "") if row else None

    async def many(self, ids: Iterable[int], community: int | None) -> dict[int, Person]:
        """People by id, each named by their nickname in that community if they have one."""
        sql = f"SELECT {_KNOWN_AS} FROM people WHERE id IN (SELECT value FROM json_each(?2))"
        return {row[0]: _person(row) for row in await self._sql.all(sql, community, to_json(list(ids)))}

    async def get(self, person: int, community: int | None = None) -> Person:
        return (await self.many([person], community))[person]

    async def set_nickname(self, person: int, community: int, name: str) -> None:
        """Set a person's nickname in a community. An empty name removes it."""
        await self._sql.all("DELETE FROM nicknames WHERE person = ? AND community = ?", person, community)
        if name:
            await self._sql.all("INSERT INTO nicknames VALUES (?, ?, ?)", person, community, name)

    async def meet(self, platform: str, account: str, name: str) -> Person:
        """Add a person, or update their name."""
        rows = await self._sql.all(
            "INSERT INTO people (platform, account, name) VALUES (?, ?, ?)"
            f" ON CONFLICT (platform, account) DO UPDATE SET name = excluded.name RETURNING {_PERSON}",
            platform,
            account,
            name,
        )
        return _person(rows[0])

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

    async def forget(self, person: Person) -> None:
        """Erase a person's data, except their ratings and an anonymous row that past games refer to."""
        for table in _PERSONAL_TABLES:
            await self._sql.all(f"DELETE FROM {table} WHERE person = ?", person.id)
        await self._sql.all("DELETE FROM reviews WHERE owner = ?", person.id)
        await self._sql.all("DELETE FROM blocks WHERE blocked = ?", person.id)
        await self._sql.all("DELETE FROM proposals WHERE proposer = ?1 OR opponent = ?1", person.id)
        await self._sql.all(
            "UPDATE people SET account = NULL, name = ?, settings = '{}', focus = NULL, practising = 0"
            " WHERE id = ?",
            FORGOTTEN_NAME,
            person.id,
        )


class Address(NamedTuple):
    """A place by its platform's ids."""

    platform: str
    community: str
    channel: str
    thread: str | None
    direct: bool


class Communities(TableQueries):
    async def find(self, platform: str, address: str) -> Community | None:
        """The community at an address. An upgraded room's old address still finds it."""
        sql = f"SELECT {_COMMUNITY} FROM communities WHERE platform = ?1 AND address = {_LATEST}"
        row = await self._sql.one(sql, platform, address)
        return _community(row) if row else None

    async def get(self, community: int) -> Community:
        rows = await self._sql.all(f"SELECT {_COMMUNITY} FROM communities WHERE id = ?", community)
        return _community(rows[0])

    async def meet(self, platform: str, address: str) -> Community:
        community = await self._sql.value(
            f"INSERT INTO communities (platform, address) VALUES (?1, {_LATEST})"
            " ON CONFLICT (platform, address) DO UPDATE SET address = address"
            " RETURNING id",
            platform,
            address,
        )
        return await self.get(community)

    async def set_rules(self, community: int, rules: HouseRules) -> None:
        await self._sql.all("UPDATE communities SET settings = ? WHERE id = ?", to_json(rules), community)

    async def move(self, platform: str, old: str, new: str) -> None:
        """Move a community to its upgraded room. A repeat does nothing. Game threads do not move."""
        new = await self._latest(platform, new)
        if old == new or await self._latest(platform, old) != old:
            return
        if community := await self.find(platform, old):
            # The new room may have a community already. The old room's, with its longer history, replaces it.
            rename = "UPDATE communities SET address = ? WHERE platform = ? AND address = ?"
            await self._sql.all(rename, f"{new} before {old}", platform, new)
            await self._sql.all(rename, new, platform, old)
            await self._sql.all("UPDATE games SET thread = NULL WHERE community = ?", community.id)
            channels = tuple(new if each == old else each for each in community.rules.channels)
            await self.set_rules(community.id, replace(community.rules, channels=channels))
        for sql in (
            "UPDATE places SET channel = ?3"
            " WHERE channel = ?2 AND community IN (SELECT id FROM communities WHERE platform = ?1)",
            "UPDATE successors SET new = ?3 WHERE platform = ?1 AND new = ?2",
            "INSERT INTO successors VALUES (?1, ?2, ?3)",
        ):
            await self._sql.all(sql, platform, old, new)

    async def _latest(self, platform: str, address: str) -> str:
        latest: str = await self._sql.value(f"SELECT {_LATEST}", platform, address)
        return latest

    async def place(self, community: int, channel: str, thread: str | None, direct: bool) -> int:
        """Our id for a place, which is added if it is new."""
        channel = await self._latest((await self.get(community)).platform, channel)
        place: int = await self._sql.value(
            "INSERT INTO places (community, channel, thread, direct) VALUES (?, ?, ?, ?) ON CONFLICT"
            " (community, channel, thread, direct) DO UPDATE SET direct = direct RETURNING id",
            *(community, channel, thread or "", direct),
        )
        return place

    async def set_private(self, place: int) -> None:
        await self._sql.all("UPDATE places SET private = 1 WHERE id = ?", place)

    async def home(self, place: int, game: str | None) -> tuple[Address, str | None]:
        """Where a place is, and the thread that the bot has opened there for a game."""
        rows = await self._sql.all(
            "SELECT platform, address, channel, thread, direct, (SELECT thread FROM games WHERE id = ?)"
            " FROM places JOIN communities ON communities.id = community WHERE places.id = ?",
            game,
            place,
        )
        platform, community, channel, thread, direct, own_thread = rows[0]
        return Address(platform, community, channel, thread or None, bool(direct)), own_thread

    async def address(self, place: int, game: str | None = None) -> Address:
        """Where a place is; for a game that has a thread of its own there, that thread."""
        address, own_thread = await self.home(place, game)
        return address._replace(thread=own_thread or address.thread)

    async def set_barred(self, community: int, person: Person, barred: bool) -> None:
        insert = "INSERT OR IGNORE INTO bars VALUES (?, ?)"
        delete = "DELETE FROM bars WHERE community = ? AND digest = ?"
        await self._sql.all(insert if barred else delete, community, account_hash(person))

    async def bars(self, community: int, person: Person) -> bool:
        sql = "SELECT 1 FROM bars WHERE community = ? AND digest = ?"
        return await self._sql.exists(sql, community, account_hash(person))
