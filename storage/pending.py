"""What waits to be finished or confirmed: drafts of turns, questions, and proposed results."""

from dataclasses import dataclass

from club.proposals import Proposal
from storage.session import Conflict, TableQueries, to_json


@dataclass(frozen=True, slots=True)
class PendingQuestion:
    """A command that waits for its sender's `confirm`."""

    code: str
    person: int
    community: int | None
    """Where it can be answered; None for anywhere."""
    about: str
    """A few words that distinguish it from the person's other questions."""
    command: str
    values: dict[str, str]
    asked_at: float
    game: str | None = None
    stage: int | None = None


class Drafts(TableQueries):
    async def get(self, game: str, stage: int) -> str:
        """The steps so far, in coordinates; empty if there are none at this stage."""
        sql = "SELECT steps FROM drafts WHERE game = ? AND stage = ?"
        return await self._sql.value(sql, game, stage) or ""

    async def replace(self, game: str, stage: int, old: str, new: str) -> None:
        """Raises Conflict unless the game is still at this stage and the draft is still `old`."""
        if await self.get(game, stage) != old or not await self._sql.all(
            "INSERT OR REPLACE INTO drafts"
            " SELECT id, stage, ? FROM games WHERE id = ? AND stage = ? RETURNING 1",
            *(new, game, stage),
        ):
            raise Conflict

    async def clear(self, game: str) -> None:
        await self._sql.all("DELETE FROM drafts WHERE game = ?", game)


class Questions(TableQueries):
    async def of(self, person: int) -> list[PendingQuestion]:
        """All of a person's questions, oldest first, including those that have lapsed."""
        sql = "SELECT state FROM questions WHERE person = ? ORDER BY serial"
        return await self._sql.decoded(PendingQuestion, sql, person)

    async def current(self, person: int) -> list[PendingQuestion]:
        """A person's questions, except those whose game has changed since they were asked."""
        return await self._sql.decoded(
            PendingQuestion,
            "SELECT questions.state FROM questions LEFT JOIN games ON games.id = game WHERE person = ?"
            " AND (game = '' OR stage = json_extract(questions.state, '$.stage')) ORDER BY serial",
            person,
        )

    async def ask(self, question: PendingQuestion) -> None:
        """Store a question, replacing the one about the same game.

        Any question about no game is dropped too, because no move would ever make it lapse.
        """
        await self.drop(question.person, None)
        sql = "INSERT OR REPLACE INTO questions VALUES (NULL, ?, ?, ?)"
        await self._sql.all(sql, question.person, question.game or "", to_json(question))

    async def lapse(self, person: int, game: str) -> None:
        sql = "UPDATE questions SET state = json_remove(state, '$.stage') WHERE person = ? AND game = ?"
        await self._sql.all(sql, person, game)

    async def drop(self, person: int, game: str | None) -> None:
        await self._sql.all("DELETE FROM questions WHERE person = ? AND game = ?", person, game or "")


class Proposals(TableQueries):
    async def _where(self, condition: str, value: object) -> list[Proposal]:
        sql = f"SELECT state FROM proposals WHERE {condition} ORDER BY made_at"
        return await self._sql.decoded(Proposal, sql, value)

    async def of(self, person: int) -> list[Proposal]:
        """The proposals that a person made or was sent, including answered and lapsed ones."""
        return await self._where("proposer = ?1 OR opponent = ?1", person)

    async def coded(self, code: str) -> Proposal | None:
        return next(iter(await self._where("code = ?", code)), None)

    async def about(self, subject: str) -> Proposal | None:
        return next(iter(await self._where("subject = ?", subject)), None)

    async def put(self, proposal: Proposal) -> None:
        """Store a proposal, replacing any with the same subject."""
        sql = "INSERT OR REPLACE INTO proposals VALUES (?, ?, ?, ?, ?, ?)"
        row = (proposal.subject, proposal.code, proposal.proposer, proposal.opponent, proposal.made_at)
        await self._sql.all(sql, *row, to_json(proposal))

    async def remove(self, proposal: Proposal) -> None:
        """Delete a proposal, or raise Conflict if it has changed since it was read."""
        sql = "DELETE FROM proposals WHERE subject = ? AND state = ? RETURNING 1"
        if not await self._sql.all(sql, proposal.subject, to_json(proposal)):
            raise Conflict

    async def prune(self, before: float) -> None:
        await self._sql.all("DELETE FROM proposals WHERE made_at < ?", before)
