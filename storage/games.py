"""Challenges, games and the move log."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from msgspec.json import Decoder

from club.challenge import Challenge
from club.clock import Clock
from club.game import Game, Ply
from storage.session import Conflict, Row, TableQueries, to_json

_GAME, _CLOCK = Decoder(Game), Decoder(Clock)
_SHOWN_IN = (
    "EXISTS (SELECT 1 FROM game_places AS shown"
    " WHERE game = games.id AND +shown.community IN (SELECT value FROM json_each({})))"
)


def _game(row: Row) -> Game:
    """Decode a game. Delivery updates only the `clock_starts` column, so that overrides the JSON's value."""
    game = _GAME.decode(row[0])
    return game if game.clock_starts == row[1] else replace(game, clock_starts=row[1])


class Challenges(TableQueries):
    async def _where(self, condition: str, *values: object) -> list[Challenge]:
        sql = f"SELECT state FROM challenges WHERE {condition} ORDER BY rowid"
        return await self._sql.decoded(Challenge, sql, *values)

    async def get(self, code: str) -> Challenge | None:
        return next(iter(await self._where("code = ?", code)), None)

    async def of(self, person: int) -> list[Challenge]:
        """The challenges that a person made or was sent."""
        return await self._where("challenger = ?1 OR opponent = ?1", person)

    async def open_in(self, communities: Collection[int]) -> list[Challenge]:
        among = "community IN (SELECT value FROM json_each(?))"
        return await self._where(f"{among} AND opponent IS NULL", to_json(list(communities)))

    async def in_lobby(self, variant: str | None, limit: int) -> list[Challenge]:
        """The latest of those that are open to all communities, in one game or any."""
        return await self._where(
            "rowid IN (SELECT challenges.rowid FROM challenges JOIN communities ON id = community"
            " WHERE json_extract(state, '$.anywhere') AND json_extract(settings, '$.lobby')"
            " AND opponent IS NULL"
            " AND (?1 IS NULL OR json_extract(state, '$.terms.variant_id') = ?1) ORDER BY 1 DESC LIMIT ?2)",
            *(variant, limit),
        )

    async def last_addressed(self, platform: str) -> Challenge | None:
        """The latest challenge on a platform that names an opponent."""
        found = await self._where("opponent IN (SELECT id FROM people WHERE platform = ?)", platform)
        return found[-1] if found else None

    async def add(self, challenge: Challenge) -> None:
        await self._sql.all(
            "INSERT INTO challenges VALUES (?, ?, ?, ?, ?)",
            *(challenge.code, challenge.community, challenge.challenger, challenge.opponent),
            to_json(challenge),
        )

    async def remove(self, challenge: Challenge) -> None:
        """Raises Conflict if it has gone, or has changed since it was read."""
        sql = "DELETE FROM challenges WHERE code = ? RETURNING state"
        if await self._sql.decoded(Challenge, sql, challenge.code) != [challenge]:
            raise Conflict


class Games(TableQueries):
    async def _where(self, condition: str, *values: object) -> list[Game]:
        rows = await self._sql.all(f"SELECT state, clock_starts FROM games WHERE {condition}", *values)
        return [_game(row) for row in rows]

    async def get(self, game: str) -> Game | None:
        return next(iter(await self._where("id = ?", game)), None)

    async def in_thread(self, community: int, thread: str) -> Game | None:
        there = "id IN (SELECT game FROM game_places WHERE thread = ? AND +community = ?)"
        return next(iter(await self._where(there, thread, community)), None)

    async def going(self, person: int) -> list[Game]:
        """A person's unfinished games, oldest first."""
        either = "(white = ?1 AND ended_at IS NULL) OR (black = ?1 AND ended_at IS NULL)"
        return await self._where(f"{either} ORDER BY number", person)

    async def all_going(self) -> list[Game]:
        return await self._where("ended_at IS NULL ORDER BY number")

    async def with_timer(self, kind: str) -> list[Game]:
        return await self._where("id IN (SELECT subject FROM timers WHERE kind = ?)", kind)

    async def going_in(self, communities: Collection[int], limit: int, skip: int = 0) -> list[Game]:
        return await self._where(
            f"ended_at IS NULL AND {_SHOWN_IN.format('?')} ORDER BY number LIMIT ? OFFSET ?",
            *(to_json(list(communities)), limit, skip),
        )

    async def finished_in(self, communities: Collection[int], limit: int, skip: int = 0) -> list[Game]:
        """The latest first."""
        return await self._where(
            "id IN (SELECT game FROM game_places WHERE community IN (SELECT value FROM json_each(?)))"
            " AND ended_at IS NOT NULL ORDER BY ended_at DESC, number DESC LIMIT ? OFFSET ?",
            *(to_json(list(communities)), limit, skip),
        )

    async def finished(
        self,
        person: int,
        communities: Collection[int] | None,
        limit: int,
        skip: int = 0,
        against: int | None = None,
    ) -> list[Game]:
        """A person's finished games, latest first; in any community if none are given."""
        return await self._where(
            "(white = ?1 OR black = ?1) AND ended_at IS NOT NULL"
            f" AND (?2 IS NULL OR {_SHOWN_IN.format('?2')})"
            " AND (?5 IS NULL OR white + black = ?1 + ?5)"
            " ORDER BY ended_at DESC, number DESC LIMIT ?3 OFFSET ?4",
            *(person, communities and to_json(list(communities)), limit, skip, against),
        )

    async def another_waits(self, person: int, but: str) -> bool:
        """Whether it is that person's turn in any other game."""
        sql = "SELECT 1 FROM games WHERE {0} = ?1 AND ended_at IS NULL AND id != ?2"
        sql += " AND json_extract(state, '$.turn') = '{0}'"
        return await self._sql.exists(
            f"{sql.format('white')} UNION ALL {sql.format('black')} LIMIT 1", person, but
        )

    async def played_before(self, person: int, game: Game) -> bool:
        """Whether a person has an earlier game of the same variant."""
        return await self._sql.exists(
            "SELECT 1 FROM games WHERE (white = ?1 OR black = ?1)"
            " AND json_extract(state, '$.terms.variant_id') = ?2"
            " AND +number < (SELECT number FROM games WHERE id = ?3) LIMIT 1",
            *(person, game.terms.variant_id, game.id),
        )

    async def ids_of(self, person: int, limit: int, skip: int) -> list[str]:
        """All of a person's games, the latest first."""
        sql = "SELECT id FROM games WHERE white = ?1 OR black = ?1 ORDER BY number DESC LIMIT ?2 OFFSET ?3"
        return await self._sql.column(sql, person, limit, skip)

    async def code_taken(self, code: str) -> bool:
        sql = "SELECT 1 FROM games WHERE id = ?1 UNION ALL SELECT 1 FROM challenges WHERE code = ?1"
        return await self._sql.exists(f"{sql} UNION ALL SELECT 1 FROM reviews WHERE id = ?1", code)

    async def add(self, game: Game) -> None:
        await self._sql.all(
            "INSERT INTO games (id, community, white, black, version, stage, clock_starts, ended_at, state)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(game.id, game.community, game.white, game.black),
            *(game.version, game.stage, game.clock_starts, game.ended_at, to_json(game)),
        )
        await self._sql.each(
            "INSERT INTO game_places (game, community, place) VALUES (?, ?, ?)",
            [(game.id, *where) for where in game.places],
        )

    async def save(self, game: Game) -> Game:
        """Store the next version, or raise Conflict if the game has changed since it was read."""
        saved = replace(game, version=game.version + 1)
        # Setting `ended_at` rewrites three indexes, so it is set only when it has a value.
        ending = "" if game.ended_at is None else ", ended_at = ?6"
        if not await self._sql.all(
            "UPDATE games SET version = ?2 + 1, stage = ?3, state = ?4, clock_starts = CASE WHEN stage = ?3"
            f" THEN min(clock_starts, ?5) ELSE ?5 END{ending} WHERE id = ?1 AND version = ?2 RETURNING ?6",
            *(game.id, game.version, game.stage, to_json(saved), game.clock_starts, game.ended_at),
        ):
            raise Conflict
        return saved

    async def start_clocks(self, starts: Sequence[tuple[str, int, float]]) -> None:
        """Start clocks, given each game's id, a stage, and the time when that stage's board was delivered."""
        sql = "UPDATE games SET clock_starts = ?3 WHERE id = ?1 AND stage = ?2 AND clock_starts > ?3"
        await self._sql.each(sql, starts)

    async def save_redated(self, game: Game) -> None:
        """Like `save`, but `clock_starts` may also move later."""
        await self.save(game)
        await self._sql.all("UPDATE games SET clock_starts = ? WHERE id = ?", game.clock_starts, game.id)

    async def note_reopened(self, game: str) -> None:
        """Forget when a game ended, where it stood among the rated ones, and its review."""
        await self._sql.all("UPDATE games SET ended_at = NULL WHERE id = ?", game)
        await self._sql.all("DELETE FROM rating_order WHERE game = ?", game)
        await self._sql.all("DELETE FROM reviews WHERE id = ?", game)

    async def set_thread(self, game: str, place: int, thread: str | None) -> None:
        await self._sql.all(
            "UPDATE game_places SET thread = ? WHERE game = ? AND place = ?", thread, game, place
        )

    async def add_ply(self, game: str, ply: Ply) -> None:
        await self._sql.all(
            "INSERT INTO plies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(game, ply.number, ply.fen, ply.key, ply.at, ply.move, ply.san, ply.mover),
            *(ply.clock_before and to_json(ply.clock_before), ply.seconds_left),
        )

    async def cut_log(self, game: str, last_kept: int) -> None:
        await self._sql.all("DELETE FROM plies WHERE game = ? AND number > ?", game, last_kept)

    async def log(self, game: str, first: int = 0) -> list[Ply]:
        """The move log from ply `first` on. It is empty until the set-up is done."""
        rows = await self._sql.all(
            "SELECT number, fen, key, at, move, san, mover, clock_before, seconds_left FROM plies"
            " WHERE game = ? AND number >= ? ORDER BY number",
            game,
            first,
        )
        return [
            Ply(number, fen, key, at, move, san, mover, clock and _CLOCK.decode(clock), left)
            for number, fen, key, at, move, san, mover, clock, left in rows
        ]

    async def occurrences(self, game: str, key: str, first: int) -> int:
        """How often a position has occurred from ply `first` on."""
        sql = "SELECT count(*) FROM plies WHERE game = ? AND number >= ? AND key = ?"
        count: int = await self._sql.value(sql, game, first, key)
        return count
