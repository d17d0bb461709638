"""Moves what is stored under a person's id when accounts are linked or parted."""

from collections.abc import Collection, Mapping, Sequence

from club.people import Person
from storage.people import account_hash
from storage.session import TableQueries, to_json

_GIVEN = "(SELECT value FROM json_each(?1))"
_ACCOUNT = "json_extract(games.state, '$.seats[{}].account')"
_OWNER = "(SELECT coalesce(joined_to, people.id) FROM people WHERE people.id = {})"
_SHARED = (
    ("blocks", "person", "blocked"),
    ("blocks", "blocked", "person"),
    ("holidays", "person", "community, starts, ends"),
    ("seen_puzzles", "person", "puzzle"),
)
"""What every part of a person has in full: a table, its column for the person, and the others."""


class Links(TableQueries):
    async def set_owners(self, owners: Mapping[int, int]) -> None:
        """Give each account its person. Their games must then be `reseat`ed."""
        await self._sql.each(
            "UPDATE people SET joined_to = nullif(?2, id), focus = NULL WHERE id = ?1", list(owners.items())
        )

    async def share(self, source: int, target: int) -> None:
        """Give one person another's blocks, holidays and seen puzzles too."""
        for table, person, others in _SHARED:
            sql = f"INSERT OR IGNORE INTO {table} ({person}, {others}) SELECT ?2, {others} FROM {table}"
            await self._sql.all(f"{sql} WHERE {person} = ?1", source, target)
        await self._sql.all("DELETE FROM blocks WHERE person = ?1 AND blocked = ?1", target)

    async def absorb(self, source: int, target: int) -> None:
        """Like `share`, for an id that no longer stands for a person."""
        await self.share(source, target)
        for table, person, _ in _SHARED:
            await self._sql.all(f"DELETE FROM {table} WHERE {person} = ?", source)
        await self._sql.all("UPDATE reviews SET owner = ?2 WHERE owner = ?1", source, target)

    async def share_marks(self, accounts: Sequence[Person]) -> None:
        """Give each account the bars and the used holidays of all."""
        digests = to_json(list(map(account_hash, accounts)))
        for sql in (
            "INSERT OR IGNORE INTO bars SELECT community, value FROM bars, json_each(?1) WHERE digest IN {}",
            "INSERT OR REPLACE INTO used_holidays SELECT value, community, year, max(seconds)"
            " FROM used_holidays, json_each(?1) WHERE digest IN {} GROUP BY value, community, year",
        ):
            await self._sql.all(sql.format(_GIVEN), digests)

    async def reseat(self, accounts: Collection[int], kept_command: str, apart: Collection[int]) -> None:
        """Give each game of these accounts to the person who now has its seat's account.

        In a past game between two of them, and in the tournaments `apart`, they stay two players. Their
        proposals lapse, and so do their questions, but for those that `kept_command` answers.
        """
        given = to_json(list(accounts))
        await self._sql.all(
            f"DELETE FROM proposals WHERE proposer IN {_GIVEN} OR opponent IN {_GIVEN}", given
        )
        await self._sql.all(
            f"DELETE FROM questions WHERE person IN {_GIVEN} AND json_extract(state, '$.command') != ?2",
            *(given, kept_command),
        )
        white, black = _ACCOUNT.format(0), _ACCOUNT.format(1)
        player = _OWNER.format(f"iif(white = person, {white}, {black})")
        for table, more in (
            ("unseen", ""),
            ("questions", f", state = json_set(questions.state, '$.person', {player})"),
        ):
            await self._sql.all(
                f"UPDATE OR REPLACE {table} SET person = {player}{more} FROM games"
                f" WHERE games.id = game AND person IN {_GIVEN}",
                given,
            )
        two = f"{white} != {black} AND {_OWNER.format(white)} = {_OWNER.format(black)}"
        stays = f"({two}) OR json_extract(state, '$.tournament') IN (SELECT value FROM json_each(?2))"
        for color, account in (("white", white), ("black", black)):
            player = f"iif({stays}, {account}, {_OWNER.format(account)})"
            await self._sql.all(
                f"UPDATE games SET {color} = {player}, version = version + 1,"
                f" state = json_set(state, '$.{color}', {player}, '$.version', version + 1)"
                f" WHERE {color} IN {_GIVEN}",
                *(given, to_json(list(apart))),
            )
