"""Who watches a game, and who wants to hear of open challenges. Both are kept by account."""

from collections.abc import Iterable

from club.people import Seat
from storage.people import ACCOUNTS
from storage.session import TableQueries, to_json

_SEATS = "SELECT person, me.platform, community, place FROM subscriptions JOIN people AS me ON me.id = person"


class Watchers(TableQueries):
    async def of(self, game: str) -> list[int]:
        return await self._sql.column("SELECT person FROM watchers WHERE game = ?", game)

    async def games(self, person: int) -> list[str]:
        return await self._sql.column(f"SELECT game FROM watchers WHERE person IN {ACCOUNTS}", person)

    async def add(self, game: str, account: int, community: int) -> None:
        await self._sql.all("INSERT OR REPLACE INTO watchers VALUES (?, ?, ?)", game, account, community)

    async def remove(self, person: int, games: Iterable[str]) -> None:
        sql = f"DELETE FROM watchers WHERE person IN {ACCOUNTS} AND game IN (SELECT value FROM json_each(?2))"
        await self._sql.all(sql, person, to_json(list(games)))

    async def clear(self, game: str) -> None:
        await self._sql.all("DELETE FROM watchers WHERE game = ?", game)

    async def drop_outsiders(self) -> None:
        """Remove those whose community no longer shares a club with the game."""
        await self._sql.all(
            "DELETE FROM watchers WHERE NOT EXISTS (SELECT 1 FROM game_places AS shown"
            " WHERE shown.game = watchers.game AND (shown.community = watchers.community"
            " OR (SELECT club FROM club_members WHERE community = shown.community)"
            " = (SELECT club FROM club_members WHERE community = watchers.community)))"
        )


class Subscriptions(TableQueries):
    async def variants(self, person: int) -> list[str]:
        sql = f"SELECT DISTINCT variant FROM subscriptions WHERE person IN {ACCOUNTS}"
        return await self._sql.column(sql, person)

    async def seats(self, person: int, variant: str) -> list[Seat]:
        """Where a person has asked to hear of a game."""
        sql = f"{_SEATS} WHERE person IN {ACCOUNTS} AND variant = ?2"
        return [Seat(*row) for row in await self._sql.all(sql, person, variant)]

    async def untold(
        self, variant: str, since: float, communities: Iterable[int], lobby: bool, limit: int
    ) -> list[Seat]:
        """Those who have not been told since, in these communities or, with `lobby`, in any open to it.

        Whoever has waited longest comes first.
        """
        rows = await self._sql.all(
            f"{_SEATS} JOIN people AS main ON main.id = coalesce(me.joined_to, me.id)"
            " JOIN communities ON communities.id = community WHERE variant = ? AND main.notified_at <= ?"
            " AND (community IN (SELECT value FROM json_each(?))"
            " OR (? AND json_extract(communities.settings, '$.lobby')))"
            " ORDER BY main.notified_at LIMIT ?",
            *(variant, since, to_json(list(communities)), lobby, limit),
        )
        return [Seat(*row) for row in rows]

    async def note_told(self, person: int, at: float) -> None:
        await self._sql.all("UPDATE people SET notified_at = ? WHERE id = ?", at, person)

    async def add(self, variant: str, seat: Seat) -> None:
        sql = "INSERT OR REPLACE INTO subscriptions VALUES (?, ?, ?, ?)"
        await self._sql.all(sql, variant, seat.account, seat.community, seat.place)

    async def remove(self, person: int, variant: str | None) -> None:
        """For one game, or for all."""
        sql = f"DELETE FROM subscriptions WHERE person IN {ACCOUNTS} AND (?2 IS NULL OR variant = ?2)"
        await self._sql.all(sql, person, variant)
