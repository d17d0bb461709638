"""Clubs of communities, and the codes that invite to a club or to link an account."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from storage.session import Conflict, TableQueries, to_json


class ClubMember(NamedTuple):
    community: int
    platform: str
    place: int
    """Where the club's challenges and tournaments are posted."""
    name: str


class Purpose(StrEnum):
    LINK = "link"
    CLUB = "club"


@dataclass(frozen=True, slots=True)
class IssuedCode:
    code: str
    purpose: Purpose
    account: int
    """Who asked for it."""
    expires: float
    host: ClubMember | None = None


class Clubs(TableQueries):
    async def members(self, community: int) -> list[ClubMember]:
        """Those of a community's club, itself included; none if it is in no club."""
        rows = await self._sql.all(
            "SELECT community, platform, place, club_members.name FROM club_members JOIN communities"
            " ON id = community WHERE club = (SELECT club FROM club_members WHERE community = ?) ORDER BY id",
            community,
        )
        return [ClubMember(*row) for row in rows]

    async def join(self, host: ClubMember, guest: ClubMember) -> None:
        """The host founds a club if it is in none."""
        await self._sql.all(
            "INSERT OR IGNORE INTO club_members SELECT ?, coalesce(max(club), 0) + 1, ?, ? FROM club_members",
            *(host.community, host.place, host.name),
        )
        await self._sql.all(
            "INSERT INTO club_members SELECT ?, club, ?, ? FROM club_members WHERE community = ?",
            *(guest.community, guest.place, guest.name, host.community),
        )

    async def update(self, member: ClubMember) -> None:
        sql = "UPDATE club_members SET place = ?, name = ? WHERE community = ?"
        await self._sql.all(sql, member.place, member.name, member.community)

    async def leave(self, community: int) -> None:
        """A club of one is dissolved. The community's unused codes lapse."""
        await self._sql.all("DELETE FROM club_members WHERE community = ?", community)
        await self._sql.all(
            "DELETE FROM club_members WHERE club IN"
            " (SELECT club FROM club_members GROUP BY club HAVING count(*) = 1)"
        )
        await self._sql.all("DELETE FROM invitations WHERE json_extract(state, '$.host[0]') = ?", community)


class Invitations(TableQueries):
    async def add(self, issued: IssuedCode) -> None:
        row = issued.code, issued.purpose, issued.account, issued.expires, to_json(issued)
        if not await self._sql.exists(
            "INSERT OR IGNORE INTO invitations VALUES (?, ?, ?, ?, ?) RETURNING 1", *row
        ):
            raise Conflict

    async def take(self, code: str, purpose: Purpose, now: float) -> IssuedCode | None:
        """Use a code up, if it is still good."""
        sql = "DELETE FROM invitations WHERE code = ? AND purpose = ? AND expires > ? RETURNING state"
        return next(iter(await self._sql.decoded(IssuedCode, sql, code, purpose, now)), None)

    async def prune(self, now: float) -> None:
        await self._sql.all("DELETE FROM invitations WHERE expires <= ?", now)
