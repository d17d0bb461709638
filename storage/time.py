"""Timers, outages and holidays."""

from collections.abc import Sequence
from typing import NamedTuple

from club.clock import Span
from club.people import Person
from storage.people import account_hash
from storage.session import TableQueries

ANY_PLATFORM = ""
"""As a timer's platform: whichever is up runs it."""


class Timer(NamedTuple):
    serial: int
    """Changes each time that the timer is set."""
    kind: str
    subject: str
    due: float


class TimerQueries(TableQueries):
    async def set(self, kind: str, subject: str, platform: str, due: float) -> None:
        sql = "INSERT OR REPLACE INTO timers (kind, subject, platform, due) VALUES (?, ?, ?, ?)"
        await self._sql.all(sql, kind, subject, platform, due)

    async def clear(self, kind: str, subject: str) -> None:
        await self._sql.all("DELETE FROM timers WHERE kind = ? AND subject = ?", kind, subject)

    async def finish(self, timer: Timer) -> None:
        """Remove a timer that has run, unless it has been set again since."""
        await self._sql.all("DELETE FROM timers WHERE serial = ?", timer.serial)

    async def hasten(self, kind: str, due: float) -> None:
        """Make every timer of a kind fall due at that time."""
        sql = "INSERT OR REPLACE INTO timers SELECT NULL, kind, subject, platform, ? FROM timers"
        await self._sql.all(f"{sql} WHERE kind = ?", due, kind)

    async def hasten_games(self, kind: str, community: int, due: float) -> None:
        """Like `hasten`, but only for the games of one community."""
        await self._sql.all(
            "INSERT OR REPLACE INTO timers SELECT NULL, kind, subject, platform, ?3 FROM timers"
            " WHERE kind = ?1 AND subject IN (SELECT game FROM game_places WHERE community = ?2)",
            *(kind, community, due),
        )

    async def any_due(self, kind: str, platform: str, since: float, at: float) -> bool:
        sql = "SELECT 1 FROM timers WHERE platform = ? AND due > ? AND due <= ? AND +kind = ? LIMIT 1"
        return await self._sql.exists(sql, platform, since, at, kind)

    async def due(self, platform: str, at: float, limit: int, but_kinds: Sequence[str] = ()) -> list[Timer]:
        rows = await self._sql.all(
            "SELECT serial, kind, subject, due FROM timers WHERE platform IN (?, ?) AND due <= ?"
            f" AND kind NOT IN ({', '.join('?' * len(but_kinds))}) ORDER BY due, serial LIMIT ?",
            *(platform, ANY_PLATFORM, at, *but_kinds, limit),
        )
        return [Timer(*row) for row in rows]


class Outages(TableQueries):
    async def heartbeat(self, platform: str) -> float | None:
        """When the platform was last known to be served."""
        at: float | None = await self._sql.value("SELECT at FROM heartbeats WHERE platform = ?", platform)
        return at

    async def beat(self, platform: str, at: float) -> None:
        await self._sql.all("INSERT OR REPLACE INTO heartbeats VALUES (?, ?)", platform, at)

    async def add(self, platform: str, outage: Span) -> None:
        await self._sql.all("INSERT INTO outages VALUES (?, ?, ?)", platform, *outage)

    async def last_beat(self) -> float | None:
        """The latest heartbeat of any platform."""
        at: float | None = await self._sql.value("SELECT max(at) FROM heartbeats")
        return at

    async def reach_beyond(self, at: float) -> bool:
        return await self._sql.exists("SELECT 1 FROM outages WHERE ends > ?", at)

    async def cut_at(self, at: float) -> None:
        """Cut outages and heartbeats off at this time, after the system clock has been set back."""
        for table in ("outages", "community_outages"):
            await self._sql.all(f"DELETE FROM {table} WHERE starts >= ?", at)
        await self._sql.all("UPDATE outages SET ends = ?1 WHERE ends > ?1", at)
        await self._sql.all("UPDATE community_outages SET ends = ?1 WHERE ends > ?1 AND NOT lasting", at)
        await self._sql.all("UPDATE heartbeats SET at = ?1 WHERE at > ?1", at)

    async def since(self, platform: str, community: int | None, at: float) -> list[Span]:
        """The outages of the whole platform, and of one community on it, that end after `at`."""
        sql = (
            "SELECT starts, ends FROM outages WHERE platform = ?1 AND ends > ?3"
            " UNION ALL SELECT starts, ends FROM community_outages WHERE community = ?2 AND ends > ?3"
        )
        return [Span(*row) for row in await self._sql.all(sql, platform, community, at)]

    async def last_community_end(self) -> float:
        at: float = await self._sql.value("SELECT coalesce(max(ends), 0) FROM community_outages")
        return at

    async def unavailable(self, platform: str) -> set[int]:
        """The communities whose outage still lasts."""
        sql = "SELECT id FROM community_outages JOIN communities ON id = community"
        return set(await self._sql.column(f"{sql} WHERE lasting AND platform = ?", platform))

    async def begin_in(self, community: int, longest: Span) -> None:
        await self._sql.all("INSERT INTO community_outages VALUES (?, ?, ?, 1)", community, *longest)

    async def end_in(self, community: int, at: float) -> None:
        sql = "UPDATE community_outages SET ends = min(ends, ?), lasting = 0 WHERE community = ? AND lasting"
        await self._sql.all(sql, at, community)


class Holidays(TableQueries):
    async def of(self, person: int, community: int, since: float = 0) -> list[Span]:
        sql = "SELECT starts, ends FROM holidays WHERE person = ? AND community = ? AND ends > ?"
        return sorted(Span(*row) for row in await self._sql.all(sql, person, community, since))

    async def ahead(self, person: int, now: float) -> list[Span]:
        """A person's holidays that have not ended, in any community."""
        sql = "SELECT DISTINCT starts, ends FROM holidays WHERE person = ? AND ends > ? ORDER BY starts"
        return [Span(*row) for row in await self._sql.all(sql, person, now)]

    async def add(self, person: int, community: int, holiday: Span) -> None:
        await self._sql.all("INSERT INTO holidays VALUES (?, ?, ?, ?)", person, community, *holiday)

    async def end(self, person: int, holiday: Span, at: float) -> list[int]:
        """Cut a holiday short, or drop it if it has not begun. Returns the communities that it covered."""
        which = "WHERE person = ?1 AND starts = ?2 RETURNING community"
        if at <= holiday.start:
            return await self._sql.column(f"DELETE FROM holidays {which}", person, holiday.start)
        return await self._sql.column(f"UPDATE holidays SET ends = ?3 {which}", person, holiday.start, at)

    async def communities(self, person: int) -> list[int]:
        return await self._sql.column("SELECT DISTINCT community FROM holidays WHERE person = ?", person)

    async def used(self, person: Person, community: int) -> dict[int, float]:
        """By year, the seconds that this account took before it was forgotten."""
        sql = "SELECT year, seconds FROM used_holidays WHERE digest = ? AND community = ?"
        return {row[0]: row[1] for row in await self._sql.all(sql, account_hash(person), community)}

    async def add_used(self, person: Person, community: int, year: int, seconds: float) -> None:
        await self._sql.all(
            "INSERT INTO used_holidays VALUES (?1, ?2, ?3, ?4)"
            " ON CONFLICT (digest, community, year) DO UPDATE SET seconds = seconds + ?4",
            *(account_hash(person), community, year, seconds),
        )

    async def prune_used(self, before_year: int) -> None:
        await self._sql.all("DELETE FROM used_holidays WHERE year < ?", before_year)
