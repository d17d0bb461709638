"""Ratings. Each is kept for the account that earned it, in the community where it did.

So a person can have several in one list, if they have linked accounts or the list is a club's. The one with
the most games counts.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from msgspec.json import Decoder

from club.game import Game
from club.people import LOBBY
from club.rating import RatedGame, RatingChanges, RatingRecord
from storage.people import ACCOUNTS
from storage.session import Row, TableQueries, to_json

_CHANGES, _RECORD = Decoder(RatingChanges), Decoder(RatingRecord)
_RATED = (
    "SELECT id, white, black, ended_at, json_extract(state, '$.rating_changes') AS changes"
    " FROM rating_order AS this JOIN rating_order AS other USING (variant)"
    " JOIN games ON games.id = other.game WHERE this.game = ?1 AND changes IS NOT NULL"
    " AND other.community IN (SELECT value FROM json_each(?2) UNION SELECT this.community)"
)
_FULLEST_FIRST = (
    "json_extract(state, '$.wins') + json_extract(state, '$.draws') + json_extract(state, '$.losses') DESC,"
    " json_extract(state, '$.last_played') DESC, person, community"
)


class HeldRating(NamedTuple):
    community: int
    variant: str
    account: int
    record: RatingRecord


def _rated(row: Row) -> RatedGame:
    return RatedGame(row[0], (row[1], row[2]), row[3], _CHANGES.decode(row[4]))


class Ratings(TableQueries):
    async def of(self, person: int) -> list[HeldRating]:
        """All of a person's ratings. Of those in one list, the first counts."""
        sql = f"SELECT community, variant, person, state FROM ratings WHERE person IN {ACCOUNTS}"
        rows = await self._sql.all(f"{sql} ORDER BY {_FULLEST_FIRST}", person)
        return [HeldRating(row[0], row[1], row[2], _RECORD.decode(row[3])) for row in rows]

    async def held(self, communities: Collection[int], variant: str, person: int) -> list[HeldRating]:
        """Those in the list that these communities share."""
        return [
            each
            for each in await self.of(person)
            if each.variant == variant and each.community in communities
        ]

    async def get(self, communities: Collection[int], variant: str, person: int) -> RatingRecord:
        return next((each.record for each in await self.held(communities, variant, person)), RatingRecord())

    async def set(self, held: HeldRating) -> None:
        """Store a rating, unless the person has been forgotten. One without games is deleted."""
        community, variant, account, record = held
        if not record.games:
            sql = "DELETE FROM ratings WHERE community = ? AND variant = ? AND person = ?"
            await self._sql.all(sql, community, variant, account)
            return
        await self._sql.all(
            "INSERT OR REPLACE INTO ratings"
            " SELECT ?, ?, id, ?, ? FROM people WHERE id = ? AND account IS NOT NULL",
            *(community, variant, record.rating.value, to_json(record), account),
        )

    async def erase(self, person: int) -> None:
        await self._sql.all(f"DELETE FROM ratings WHERE person IN {ACCOUNTS}", person)

    async def best(self, communities: Collection[int], variant: str, limit: int) -> list[HeldRating]:
        """The highest ratings in a list, one for each person."""
        rows = await self._sql.all(
            "SELECT community, person, state FROM (SELECT community, person, state, value, row_number()"
            f" OVER (PARTITION BY coalesce(joined_to, id) ORDER BY {_FULLEST_FIRST}) AS place"
            " FROM ratings JOIN people ON id = person"
            " WHERE community IN (SELECT each.value FROM json_each(?) AS each) AND variant = ?)"
            " WHERE place = 1 ORDER BY value DESC LIMIT ?",
            *(to_json(list(communities)), variant, limit),
        )
        return [HeldRating(row[0], variant, row[1], _RECORD.decode(row[2])) for row in rows]

    async def take_place(self, game: Game) -> bool:
        """Append a finished game to the order in which games are rated. False if it is already there."""
        sql = "INSERT OR IGNORE INTO rating_order (community, variant, game) VALUES (?, ?, ?) RETURNING 1"
        return await self._sql.exists(
            sql, LOBBY if game.anywhere else game.community, game.terms.variant_id, game.id
        )

    async def rated_before(self, game: str, communities: Collection[int], person: int) -> RatedGame | None:
        """The person's last rated game before `game`, in the same variant and these communities."""
        row = await self._sql.one(
            f"{_RATED} AND other.serial < this.serial AND ?3 IN (white, black)"
            " ORDER BY other.serial DESC LIMIT 1",
            *(game, to_json(list(communities)), person),
        )
        return _rated(row) if row else None

    async def rated_after(self, game: str, communities: Collection[int]) -> list[RatedGame]:
        """The rated games after `game` in the same variant and these communities, in order."""
        sql = f"{_RATED} AND other.serial > this.serial ORDER BY other.serial"
        return [_rated(row) for row in await self._sql.all(sql, game, to_json(list(communities)))]

    async def history(
        self, person: int, communities: Collection[int], variant: str, limit: int
    ) -> list[RatedGame]:
        """The latest of a person's rated games in a list, in the order played."""
        rows = await self._sql.all(
            "SELECT id, white, black, ended_at, json_extract(state, '$.rating_changes') AS changes"
            " FROM games JOIN rating_order ON game = id WHERE (white = ?1 OR black = ?1) AND variant = ?2"
            " AND changes IS NOT NULL AND iif(rating_order.community = ?4, ?4,"
            " json_extract(state, '$.seats[' || (black = ?1) || '].community'))"
            " IN (SELECT value FROM json_each(?3)) ORDER BY serial DESC LIMIT ?5",
            *(person, variant, to_json(list(communities)), LOBBY, limit),
        )
        return [_rated(row) for row in reversed(rows)]

    async def set_changes(self, games: Sequence[RatedGame]) -> None:
        await self._sql.each(
            "UPDATE games SET version = version + 1,"
            " state = json_set(state, '$.rating_changes', json(?), '$.version', version + 1) WHERE id = ?",
            [(to_json(game.changes), game.id) for game in games],
        )
