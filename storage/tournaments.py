"""Tournaments, who is in them, and their logs."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from msgspec.json import Decoder

from club.game import Game
from club.people import Community, Seat
from club.tournament.values import SAID, LogEntry, Tournament, folded
from storage.people import ACCOUNTS
from storage.session import Conflict, TableQueries, to_json

_TOURNAMENT = Decoder(Tournament)
_SHOWN_IN = (
    "(community IN (SELECT value FROM json_each(?))"
    " OR id IN (SELECT tournament FROM tournament_people WHERE tournament_people.community = ?))"
)


class StoredEvent(NamedTuple):
    id: int
    community: int
    """Its host."""
    place: int
    """Where the host gets its announcements and games."""
    version: int
    event: Tournament

    @property
    def seats(self) -> dict[int, Seat]:
        return {each.person: each.seat for each in self.event.entrants if each.seat}

    @property
    def places(self) -> set[tuple[int, int]]:
        return {(self.community, self.place), *((seat.community, seat.place) for seat in self.seats.values())}


class Tournaments(TableQueries):
    async def _where(self, condition: str, *values: object, limit: int = -1) -> list[StoredEvent]:
        """The matching tournaments: unfinished ones first, and the latest first within each group."""
        rows = await self._sql.all(
            f"SELECT id, community, place, version, state FROM tournaments WHERE {condition}"
            " ORDER BY over, id DESC LIMIT ?",
            *values,
            limit,
        )
        return [StoredEvent(row[0], row[1], row[2], row[3], _TOURNAMENT.decode(row[4])) for row in rows]

    async def get(self, tournament: int) -> StoredEvent:
        return (await self._where("id = ?", tournament))[0]

    async def numbered(self, tournament: int) -> list[StoredEvent]:
        return await self._where("id = ?", tournament)

    async def named(self, community: Community, name: str, limit: int) -> list[StoredEvent]:
        """Those of that name among the ones `within` a community."""
        where = to_json(community.fellows), community.id
        return await self._where(f"{_SHOWN_IN} AND name = ?", *where, folded(name), limit=limit)

    async def within(self, community: Community, limit: int, containing: str = "") -> list[StoredEvent]:
        """Those that its club hosts, or that someone has entered from it."""
        where = to_json(community.fellows), community.id
        return await self._where(f"{_SHOWN_IN} AND instr(name, ?)", *where, folded(containing), limit=limit)

    async def going_in(self, community: int) -> list[StoredEvent]:
        """The unfinished ones that a community hosts."""
        return await self._where("community = ? AND NOT over", community)

    async def of(self, person: int, limit: int = -1) -> list[StoredEvent]:
        """The tournaments that a person organises, has entered or has been put out of, in any community."""
        mine = "id IN (SELECT tournament FROM tournament_people WHERE person = ?)"
        return await self._where(mine, person, limit=limit)

    async def add(self, community: int, place: int, event: Tournament) -> StoredEvent:
        sql = "INSERT INTO tournaments VALUES (NULL, ?, ?, ?, ?, 0, ?) RETURNING id"
        number = await self._sql.value(sql, community, place, folded(event.name), event.over, to_json(event))
        await self._index_people(number, event)
        return StoredEvent(number, community, place, 0, event)

    async def save(self, stored: StoredEvent, event: Tournament) -> StoredEvent:
        """Store the next version, or raise Conflict if the tournament has changed since it was read."""
        if not await self._sql.all(
            "UPDATE tournaments SET version = version + 1, over = ?, state = ? WHERE id = ? AND version = ?"
            " RETURNING 1",
            *(event.over, to_json(event), stored.id, stored.version),
        ):
            raise Conflict
        if _people(event) != _people(stored.event):
            await self._index_people(stored.id, event)
        return stored._replace(version=stored.version + 1, event=event)

    async def _index_people(self, tournament: int, event: Tournament) -> None:
        await self._sql.all("DELETE FROM tournament_people WHERE tournament = ?", tournament)
        rows = [(person, tournament, community) for person, community in _people(event).items()]
        await self._sql.each("INSERT INTO tournament_people VALUES (?, ?, ?)", rows)

    async def ended_games(self, among: Iterable[str]) -> list[str]:
        """The ids of the given games that are over, in the order in which they ended."""
        return await self._sql.column(
            "SELECT id FROM games WHERE id IN (SELECT value FROM json_each(?)) AND ended_at IS NOT NULL"
            " ORDER BY ended_at, number",
            to_json(list(among)),
        )

    async def game_versions(self, among: Iterable[str]) -> int:
        """A number that grows whenever one of these games changes."""
        sql = "SELECT total(version) FROM games WHERE id IN (SELECT value FROM json_each(?))"
        return int(await self._sql.value(sql, to_json(list(among))))

    async def note(self, tournament: int, entries: Iterable[LogEntry]) -> None:
        sql = "INSERT INTO tournament_log (tournament, state) SELECT ?, value FROM json_each(?) ORDER BY key"
        await self._sql.all(sql, tournament, to_json(list(entries)))

    async def log(self, tournament: int) -> list[LogEntry]:
        sql = "SELECT state FROM tournament_log WHERE tournament = ? ORDER BY id"
        return await self._sql.decoded(LogEntry, sql, tournament)

    async def erase_words(self, person: int) -> None:
        """Take out of every log what a person typed, and the reasons for rulings about them."""
        typed = f"json_extract(state, '$.by') IN {ACCOUNTS}"
        about = f"EXISTS (SELECT 1 FROM json_each(state, '$.people') WHERE value IN {ACCOUNTS})"
        erase = "UPDATE tournament_log SET state = json_remove(state, ?2) WHERE"
        has_reason = "json_extract(state, '$.reason') IS NOT NULL"
        await self._sql.all(f"{erase} {has_reason} AND ({typed} OR {about})", person, "$.reason")
        said = "json_extract(state, '$.action') = ?3"
        await self._sql.all(f"{erase} {said} AND {typed}", person, "$.detail", SAID)
        await self._sql.all(f"{erase} json_extract(state, ?2) IS NOT NULL AND {typed}", person, "$.appeal")


class Unseen(TableQueries):
    """The players of tournament games who have not been seen since their game began."""

    async def add(self, game: Game) -> None:
        sql = "INSERT INTO unseen VALUES (?1, ?3, ?4), (?2, ?3, ?4)"
        await self._sql.all(sql, game.white, game.black, game.tournament, game.id)

    async def games(self, person: int, tournament: int | None = None) -> list[str]:
        """The games in which a person has not been seen, in one tournament or in any."""
        sql = "SELECT game FROM unseen WHERE person = ?1 AND (?2 IS NULL OR tournament = ?2)"
        return await self._sql.column(sql, person, tournament)

    async def see(self, person: int, games: Iterable[str]) -> None:
        sql = "DELETE FROM unseen WHERE person = ? AND game IN (SELECT value FROM json_each(?))"
        await self._sql.all(sql, person, to_json(list(games)))

    async def clear(self, game: Game) -> None:
        sql = "DELETE FROM unseen WHERE person IN (?, ?) AND tournament = ? AND game = ?"
        await self._sql.all(sql, game.white, game.black, game.tournament, game.id)


def _people(event: Tournament) -> dict[int, int | None]:
    """Everyone whom an event names, each with the community from which they play."""
    others = filter(None, (*event.organisers, *event.removed, *event.left, *chain(*event.apart)))
    return dict.fromkeys(others) | {
        each.person: each.seat.community if each.seat else None for each in event.entrants
    }
