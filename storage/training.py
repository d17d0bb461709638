"""Learners, daily puzzles and reviews."""

from collections.abc import Sequence
from dataclasses import replace

from club.training.daily import Daily
from club.training.learner import Learner
from club.training.review import Review
from storage.session import Conflict, TableQueries, to_json


class Learners(TableQueries):
    async def get(self, person: int) -> Learner:
        found = await self._sql.decoded(Learner, "SELECT state FROM learners WHERE person = ?", person)
        return found[0] if found else Learner()

    async def save(self, person: int, learner: Learner) -> Learner:
        """Store the next version, or raise Conflict if it has changed since it was read."""
        saved = replace(learner, version=learner.version + 1)
        if not await self._sql.exists(
            "INSERT INTO learners VALUES (?1, ?2, ?3) ON CONFLICT (person) DO UPDATE"
            " SET version = ?2, state = ?3 WHERE version = ?2 - 1 RETURNING 1",
            *(person, saved.version, to_json(saved)),
        ):
            raise Conflict
        return saved

    async def seen(self, person: int) -> set[str]:
        """The ids of the puzzles that a person has been shown."""
        return set(await self._sql.column("SELECT puzzle FROM seen_puzzles WHERE person = ?", person))

    async def note_seen(self, person: int, puzzle: str) -> None:
        await self._sql.all("INSERT OR IGNORE INTO seen_puzzles VALUES (?, ?)", person, puzzle)


class ExercisePosts(TableQueries):
    async def add(self, posts: Sequence[tuple[str, str, str, float]]) -> None:
        """Record sent messages, each as its platform, its id there, the exercise's id and the time."""
        await self._sql.each("INSERT OR REPLACE INTO exercise_posts VALUES (?, ?, ?, ?)", posts)

    async def get(self, platform: str, message: str) -> str | None:
        sql = "SELECT exercise FROM exercise_posts WHERE platform = ? AND message = ?"
        exercise: str | None = await self._sql.value(sql, platform, message)
        return exercise

    async def prune(self, before: float) -> None:
        await self._sql.all("DELETE FROM exercise_posts WHERE at < ?", before)


class Dailies(TableQueries):
    async def get(self, community: int) -> Daily | None:
        sql = "SELECT state FROM dailies WHERE community = ?"
        return next(iter(await self._sql.decoded(Daily, sql, community)), None)

    async def put(self, community: int, daily: Daily) -> None:
        sql = "INSERT INTO dailies VALUES (?1, ?2) ON CONFLICT (community) DO UPDATE SET state = ?2"
        await self._sql.all(sql, community, to_json(daily))

    async def add_solver(self, community: int, person: int) -> None:
        await self._sql.all("INSERT OR IGNORE INTO daily_solvers VALUES (?, ?)", community, person)

    async def take_solvers(self, community: int) -> int:
        """Forget who solved the puzzle, and return how many did."""
        return len(
            await self._sql.all("DELETE FROM daily_solvers WHERE community = ? RETURNING 1", community)
        )


class Reviews(TableQueries):
    async def get(self, review: str, owner: int | None = None) -> Review | None:
        """With `owner`, only one of that person's records."""
        sql = "SELECT state FROM reviews WHERE id = ?1 AND (?2 IS NULL OR owner = ?2)"
        return next(iter(await self._sql.decoded(Review, sql, review, owner)), None)

    async def add(self, review_id: str, review: Review, owner: int | None, most_owned: int) -> None:
        """An owner's oldest reviews beyond `most_owned` are deleted. Raises Conflict if the id is taken."""
        sql = "INSERT OR IGNORE INTO reviews VALUES (?, ?, ?) RETURNING 1"
        if not await self._sql.exists(sql, review_id, owner, to_json(review)):
            raise Conflict
        older = "SELECT rowid FROM reviews WHERE owner = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?"
        await self._sql.all(f"DELETE FROM reviews WHERE rowid IN ({older})", owner, most_owned)

    async def save(self, review_id: str, review: Review) -> bool:
        """Returns False if it has been deleted."""
        sql = "UPDATE reviews SET state = ? WHERE id = ? RETURNING 1"
        return await self._sql.exists(sql, to_json(review), review_id)

    async def awaited_by(self, person: int) -> str | None:
        review: str | None = await self._sql.value(
            "SELECT review FROM review_requests WHERE person = ?", person
        )
        return review

    async def request(self, person: int, review: str) -> None:
        """Raises Conflict if the person is waiting for a review already."""
        sql = "INSERT OR IGNORE INTO review_requests VALUES (?, ?) RETURNING 1"
        if not await self._sql.exists(sql, person, review):
            raise Conflict

    async def take_requests(self, review: str) -> list[int]:
        """Forget who is waiting for a review, and return them."""
        return await self._sql.column("DELETE FROM review_requests WHERE review = ? RETURNING person", review)
