"""What time does: timers, outages and holidays."""

from typing import NamedTuple

from club.clock import Span
from club.people import Person
from storage.people import digest_of
from storage.session import Table


class Timer(NamedTuple):
    serial: int
    """New each time that the timer is set."""
    kind: str
    subject: str
    due: float


class Timers(Table):
    async def set(self, kind: str, subject: str, platform: str, due: float) -> None:
        sql = "INSERT OR REPLACE INTO timers (kind, subject, platform, due) VALUES (?, ?, ?, ?)"
        await self._sql.all(sql, kind, subject, platform, due)

    async def clear(self, kind: str, subject: str) -> None:
        await self._sql.all("DELETE FROM timers WHERE kind = ? AND subject = ?", kind, subject)

    async def finish(self, timer: Timer) -> None:
        """Remove a timer that has run, unless it has been set again since."""
        await self._sql.all("DELETE FROM timers WHERE serial = ?", timer.serial)

    async def hasten(self, kind: str, due: float) -> None:
        """Have every timer of a kind fall due then."""
        sql = (
            "INSERT OR REPLACE INTO timers SELECT NULL, kind, subject, platform, ? FROM timers WHERE kind = ?"
        )
        await self._sql.all(sql, due, kind)

    async def due(self, platform: str, at: float, limit: int) -> list[Timer]:
        rows = await self._sql.all(
            "SELECT serial, kind, subject, due FROM timers WHERE platform = ? AND due <= ?"
            " ORDER BY due, serial LIMIT ?",
            *(platform, at, limit),
        )
        return [Timer(*row) for row in rows]


class Outages(Table):
    async def heartbeat(self, platform: str) -> float | None:
        """When the platform was last known to be served."""
        at: float | None = await self._sql.value("SELECT at FROM heartbeats WHERE platform = ?", platform)
        return at

    async def beat(self, platform: str, at: float) -> None:
        await self._sql.all("INSERT OR REPLACE INTO heartbeats VALUES (?, ?)", platform, at)

    async def add(self, platform: str, outage: Span) -> None:
        await self._sql.all("INSERT INTO outages VALUES (?, ?, ?)", platform, *outage)

    async def last_beat(self) -> float | None:
        """Of any platform."""
        at: float | None = await self._sql.value("SELECT max(at) FROM heartbeats")
        return at

    async def reach_beyond(self, at: float) -> bool:
        return bool(await self._sql.one("SELECT 1 FROM outages WHERE ends > ?", at))

    async def cut_at(self, at: float) -> None:
        """Drop what was stored about any later time."""
        await self._sql.all("DELETE FROM outages WHERE starts >= ?", at)
        await self._sql.all("UPDATE outages SET ends = ?1 WHERE ends > ?1", at)
        await self._sql.all("UPDATE heartbeats SET at = ?1 WHERE at > ?1", at)

    async def since(self, platform: str, at: float) -> list[Span]:
        sql = "SELECT starts, ends FROM outages WHERE platform = ? AND ends > ? ORDER BY ends"
        return [Span(*row) for row in await self._sql.all(sql, platform, at)]


class Holidays(Table):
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
            rows = await self._sql.all(f"DELETE FROM holidays {which}", person, holiday.start)
        else:
            rows = await self._sql.all(f"UPDATE holidays SET ends = ?3 {which}", person, holiday.start, at)
        return [row[0] for row in rows]

    async def communities(self, person: int) -> list[int]:
        rows = await self._sql.all("SELECT DISTINCT community FROM holidays WHERE person = ?", person)
        return [row[0] for row in rows]

    async def used(self, person: Person, community: int) -> dict[int, float]:
        """By year, the seconds that this account took before it was forgotten."""
        sql = "SELECT year, seconds FROM used_holidays WHERE digest = ? AND community = ?"
        return {row[0]: row[1] for row in await self._sql.all(sql, digest_of(person), community)}

    async def add_used(self, person: Person, community: int, year: int, seconds: float) -> None:
        await self._sql.all(
            "INSERT INTO used_holidays VALUES (?1, ?2, ?3, ?4)"
            " ON CONFLICT (digest, community, year) DO UPDATE SET seconds = seconds + ?4",
            *(digest_of(person), community, year, seconds),
        )

    async def prune_used(self, before_year: int) -> None:
        await self._sql.all("DELETE FROM used_holidays WHERE year < ?", before_year)
