"""Communities, their places and their bars."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from msgspec.json import decode

from club.people import Community, HouseRules, Person, PrivatePlace
from storage.people import account_hash
from storage.session import Row, TableQueries, to_json

_FELLOWS = (
    "SELECT communities.id AS fellow UNION SELECT other.community FROM club_members AS own"
    " JOIN club_members AS other USING (club) WHERE own.community = communities.id"
)
_IS_CLUB_CHANNEL = (
    "EXISTS (SELECT 1 FROM club_members JOIN places ON id = place"
    " WHERE club_members.community = marked.community AND channel = marked.channel)"
)
# A private channel hides its public threads too, unless an admin has made it the club's.
_PRIVATE_PLACES = (
    "SELECT json_group_array(json_array(held.id, community, channel, marked.thread))"
    " FROM places AS marked JOIN places AS held USING (community, channel)"
    f" WHERE community IN ({_FELLOWS}) AND marked.private AND iif(marked.thread != '', held.id = marked.id,"
    f" NOT (held.private AND held.thread != '') AND NOT {_IS_CLUB_CHANNEL})"
)
_MARKED = (
    "SELECT json_group_array(json_array(channel, thread)) FROM places"
    " WHERE community = communities.id AND private"
)
_COMMUNITY = (
    f"id, platform, settings, (SELECT json_group_array(fellow) FROM ({_FELLOWS})),"
    f" ({_PRIVATE_PLACES}), ({_MARKED})"
)
_LATEST = "coalesce((SELECT new FROM successors WHERE platform = ?1 AND old = ?2), ?2)"


def _community(row: Row) -> Community:
    return Community(
        row[0],
        row[1],
        decode(row[2], type=HouseRules),
        decode(row[3], type=tuple[int, ...]),
        decode(row[4], type=tuple[PrivatePlace, ...]),
        decode(row[5], type=tuple[tuple[str, str], ...]),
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

    async def rules(self, community: int) -> HouseRules:
        return (
            await self._sql.decoded(HouseRules, "SELECT settings FROM communities WHERE id = ?", community)
        )[0]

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
            await self._sql.all("UPDATE game_places SET thread = NULL WHERE community = ?", community.id)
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

    async def set_private(self, place: int, private: bool) -> None:
        await self._sql.all("UPDATE places SET private = ? WHERE id = ?", private, place)

    async def home(self, place: int, game: str | None) -> tuple[Address, str | None]:
        """Where a place is, and the thread that the bot has opened there for a game."""
        rows = await self._sql.all(
            "SELECT platform, address, channel, thread, direct,"
            " (SELECT thread FROM game_places WHERE game = ? AND place = places.id)"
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

    async def set_barred(self, community: int, accounts: Iterable[Person], barred: bool) -> None:
        insert = "INSERT OR IGNORE INTO bars VALUES (?, ?)"
        delete = "DELETE FROM bars WHERE community = ? AND digest = ?"
        await self._sql.each(insert if barred else delete, [(community, account_hash(a)) for a in accounts])

    async def bars(self, communities: Iterable[int], person: Person) -> bool:
        """Whether any of them does."""
        sql = "SELECT 1 FROM bars WHERE community IN (SELECT value FROM json_each(?)) AND digest = ?"
        return await self._sql.exists(sql, to_json(list(communities)), account_hash(person))
