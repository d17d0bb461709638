"""Ratings, for each community and variant."""

from collections.abc import Sequence

from msgspec.json import Decoder, decode

from club.game import Game
from club.rating import RatedGame, RatingChanges, RatingRecord
from storage.session import Row, TableQueries, to_json

_CHANGES = Decoder(RatingChanges)
_RATED = (
    "SELECT id, white, black, ended_at, json_extract(state, '$.rating_changes') AS changes"
    " FROM rating_order AS this JOIN rating_order AS other USING (community, variant)"
    " JOIN games ON games.id = other.game WHERE this.game = ?1 AND changes IS NOT NULL"
)


def _rated(row: Row) -> RatedGame:
    return RatedGame(row[0], (row[1], row[2]), row[3], _CHANGES.decode(row[4]))


class Ratings(TableQueries):
    async def get(self, community: int, variant: str, person: int) -> RatingRecord:
        sql = "SELECT state FROM ratings WHERE community = ? AND variant = ? AND person = ?"
        state = await self._sql.value(sql, community, variant, person)
        return decode(state, type=RatingRecord) if state else RatingRecord()

    async def set(self, community: int, variant: str, person: int, record: RatingRecord) -> None:
        """Store a record, unless the person has been forgotten. A record without games is deleted."""
        if not record.games:
            sql = "DELETE FROM ratings WHERE community = ? AND variant = ? AND person = ?"
            await self._sql.all(sql, community, variant, person)
            return
        await self._sql.all(
            "INSERT OR REPLACE INTO ratings"
            " SELECT ?, ?, id, ?, ? FROM people WHERE id = ? AND account IS NOT NULL",
            *(community, variant, record.rating.value, to_json(record), person),
        )

    async def erase(self, person: int) -> None:
        await self._sql.all("DELETE FROM ratings WHERE person = ?", person)

    async def of(self, person: int) -> list[tuple[int, str, RatingRecord]]:
        """A person's records, each with its community and variant."""
        sql = "SELECT community, variant, state FROM ratings WHERE person = ? ORDER BY community, variant"
        rows = await self._sql.all(sql, person)
        return [(row[0], row[1], decode(row[2], type=RatingRecord)) for row in rows]

    async def best(self, community: int, variant: str, limit: int) -> list[tuple[int, RatingRecord]]:
        rows = await self._sql.all(
            "SELECT person, state FROM ratings WHERE community = ? AND variant = ?"
            " ORDER BY value DESC LIMIT ?",
            *(community, variant, limit),
        )
        return [(row[0], decode(row[1], type=RatingRecord)) for row in rows]

    async def take_place(self, game: Game) -> bool:
        """Append a finished game to the order in which games are rated. False if it is already there."""
        sql = "INSERT OR IGNORE INTO rating_order (community, variant, game) VALUES (?, ?, ?) RETURNING 1"
        return await self._sql.exists(sql, game.community, game.terms.variant_id, game.id)

    async def rated_before(self, game: str, person: int) -> RatedGame | None:
        """The person's last rated game before `game`, in the same community and variant."""
        row = await self._sql.one(
            f"{_RATED} AND other.serial < this.serial AND ?2 IN (white, black)"
            " ORDER BY other.serial DESC LIMIT 1",
            *(game, person),
        )
        return _rated(row) if row else None

    async def rated_after(self, game: str) -> list[RatedGame]:
        """The rated games after `game` in the same community and variant, in order."""
        rows = await self._sql.all(f"{_RATED} AND other.serial > this.serial ORDER BY other.serial", game)
        return [_rated(row) for row in rows]

    async def set_changes(self, games: Sequence[RatedGame]) -> None:
        await self._sql.each(
            "UPDATE games SET version = version + 1,"
            " state = json_set(state, '$.rating_changes', json(?), '$.version', version + 1) WHERE id = ?",
            [(to_json(game.changes), game.id) for game in games],
        )
