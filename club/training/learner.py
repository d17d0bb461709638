"""One person's progress, and the exercise that they are at. An exercise is never a `Game`."""

from dataclasses import dataclass, replace
from enum import StrEnum

from club.rating import Rating, updated
from club.training.lessons import Lesson, find_lesson
from club.training.puzzles import Puzzle
from rules import Position

FIRST_RATING = Rating(900, 300)
"""Most people who begin here have never seen these games."""
PUZZLE_DEVIATION = 150


class ExerciseKind(StrEnum):
    LESSON = "lesson"
    PUZZLE = "puzzle"
    RETRY = "retry"
    """One of the mistakes that a review found."""


@dataclass(frozen=True, slots=True)
class Exercise:
    kind: ExerciseKind
    puzzle: Puzzle
    """Its id, position and solution. That of a lesson or a retry is one of several right moves."""
    task: str
    again: str
    """The command that gives the next one."""
    rated: bool = False
    """Whether it can still change the rating and the streak: only until the first wrong move or hint."""
    daily_in: int | None = None
    """The community whose daily puzzle it is, until the first wrong move or hint."""
    played: int = 0
    """How many moves of the solution are on the board."""
    hints: int = 0
    """For the present move."""
    solved: bool = False
    ended_at: float | None = None
    thread: str | None = None
    """The thread in which it was last shown."""

    @property
    def lesson(self) -> Lesson | None:
        return find_lesson(self.puzzle.id) if self.kind is ExerciseKind.LESSON else None

    @property
    def position(self) -> Position:
        start, moves = self.puzzle.line()
        return moves[self.played - 1].after if self.played else start


@dataclass(frozen=True, slots=True)
class Learner:
    version: int = 0
    """Counts every saved change."""
    stage: int = 0
    """Counts the positions that have been set. A button belongs to one."""
    exercise: Exercise | None = None
    lessons: tuple[str, ...] = ()
    """The ids of those that are done."""
    rating: Rating = FIRST_RATING
    streak: int = 0
    best_streak: int = 0
    review: str = ""
    """The id of the review last opened."""
    review_ply: int = 0


def merged(learner: Learner, other: Learner) -> Learner:
    """For two linked accounts: the lessons of both, and the puzzle rating that is surer."""
    surer = min(learner, other, key=lambda each: each.rating.deviation)
    return replace(
        learner,
        lessons=tuple(dict.fromkeys((*learner.lessons, *other.lessons))),
        rating=surer.rating,
        streak=surer.streak,
        best_streak=max(learner.best_streak, other.best_streak),
    )


def begun(learner: Learner, exercise: Exercise) -> Learner:
    return replace(learner, exercise=exercise, stage=learner.stage + 1)


def advanced(learner: Learner, exercise: Exercise) -> Learner:
    """After a right move that is not the last, and the defence."""
    return begun(learner, replace(exercise, played=exercise.played + 2, hints=0))


def hinted(learner: Learner, exercise: Exercise) -> Learner:
    """With a hint a puzzle no longer counts, either way."""
    return replace(learner, exercise=replace(exercise, hints=exercise.hints + 1, rated=False, daily_in=None))


def missed(learner: Learner, exercise: Exercise) -> Learner:
    return replace(_scored(learner, exercise, 0), exercise=replace(exercise, rated=False, daily_in=None))


def ended(learner: Learner, exercise: Exercise, now: float, *, solved: bool) -> Learner:
    """A lesson is done also if its answer was shown."""
    learner = _scored(learner, exercise, solved)
    if exercise.kind is ExerciseKind.LESSON and exercise.puzzle.id not in learner.lessons:
        learner = replace(learner, lessons=(*learner.lessons, exercise.puzzle.id))
    return begun(learner, replace(exercise, solved=solved, ended_at=now, rated=False))


def _scored(learner: Learner, exercise: Exercise, score: int) -> Learner:
    if not exercise.rated:
        return learner
    rating = updated(learner.rating, [(Rating(exercise.puzzle.rating, PUZZLE_DEVIATION), score)])
    streak = learner.streak + 1 if score else 0
    return replace(learner, rating=rating, streak=streak, best_streak=max(learner.best_streak, streak))
