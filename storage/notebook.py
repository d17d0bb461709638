"""What a player keeps to themselves about a game: conditional moves, the line last tried, and a note."""

from collections.abc import Sequence

from msgspec.json import Decoder

from club.conditionals import Line, Plans
from club.game import Game
from club.people import Person
from rules import Color
from storage.people import ACCOUNTS
from storage.session import Conflict, TableQueries, to_json

_LINES = Decoder(tuple[Line, ...])


class Notebook(TableQueries):
    async def plans(self, game: Game) -> Plans:
        """The conditional moves that hold at the game's stage."""
        sql = "SELECT color, lines FROM conditionals WHERE game = ? AND stage = ?"
        return {Color(row[0]): _LINES.decode(row[1]) for row in await self._sql.all(sql, game.id, game.stage)}

    async def set_plans(self, game: Game, plans: Plans) -> None:
        """Raises Conflict unless the stored game is at that stage."""
        if not await self._sql.exists("SELECT 1 FROM games WHERE id = ? AND stage = ?", game.id, game.stage):
            raise Conflict
        await self._sql.all("DELETE FROM conditionals WHERE game = ?", game.id)
        rows = [(game.id, color, game.stage, to_json(lines)) for color, lines in plans.items() if lines]
        await self._sql.each("INSERT INTO conditionals VALUES (?, ?, ?, ?)", rows)

    async def tried(self, game: Game, person: Person) -> list[str]:
        """In coordinates. It is empty once the game has moved on."""
        sql = f"SELECT moves FROM tried_lines WHERE person IN {ACCOUNTS} AND game = ?2 AND stage = ?3"
        moves: str | None = await self._sql.value(sql, person.id, game.id, game.stage)
        return (moves or "").split()

    async def set_tried(self, game: Game, person: Person, moves: Sequence[str]) -> None:
        await self._sql.all(
            f"DELETE FROM tried_lines WHERE person IN {ACCOUNTS} AND game = ?2", person.id, game.id
        )
        sql = "INSERT INTO tried_lines VALUES (?, ?, ?, ?)"
        await self._sql.all(sql, game.id, person.account_id, game.stage, " ".join(moves))

    async def close(self, game: str) -> None:
        """When a game is over only its notes are kept."""
        for table in ("conditionals", "tried_lines"):
            await self._sql.all(f"DELETE FROM {table} WHERE game = ?", game)

    async def note(self, game: str, person: Person) -> str:
        sql = f"SELECT text FROM game_notes WHERE person IN {ACCOUNTS} AND game = ?2"
        return "\n".join(await self._sql.column(sql, person.id, game))

    async def set_note(self, game: str, person: Person, text: str) -> None:
        await self._sql.all(
            f"DELETE FROM game_notes WHERE person IN {ACCOUNTS} AND game = ?2", person.id, game
        )
        if text:
            await self._sql.all("INSERT INTO game_notes VALUES (?, ?, ?)", person.account_id, game, text)
