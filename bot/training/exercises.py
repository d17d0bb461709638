"""Makes exercises of lessons, puzzles and mistakes, and gives their words and scenes."""

from dataclasses import replace

from bot.chat.messages import Bold, Choice, Code, ExerciseBrief, Text, joined
from bot.delivery.pictures import numbered
from club.game import LastMove
from club.training.learner import Exercise, ExerciseKind, Learner
from club.training.lessons import Lesson, course
from club.training.puzzles import Goal, Puzzle
from club.training.reasons import winnings
from club.training.review import Review
from render import Scene, Style
from rules import Color, Variant


def of_lesson(lesson: Lesson) -> Exercise:
    position = lesson.position
    answer = (position.read(lesson.answer).move.coordinates,)
    puzzle = Puzzle(
        lesson.id, lesson.variant_id, position.fen, answer, Goal.MATE if lesson.mate else Goal.WIN
    )
    return Exercise(ExerciseKind.LESSON, puzzle, lesson.task, f"learn {lesson.variant_id}")


def of_puzzle(puzzle: Puzzle, theme: str | None = None) -> Exercise:
    moves, side = (len(puzzle.solution) + 1) // 2, puzzle.variant.position(puzzle.fen).turn.label
    unit = " turn" if puzzle.variant.stepped and moves == 1 else ""
    goal = f"mate in {moves}{unit}" if puzzle.goal is Goal.MATE else "win"
    again = f"puzzle {puzzle.variant_id}" + (f" theme={theme}" if theme else "")
    return Exercise(ExerciseKind.PUZZLE, puzzle, f"{side} to move and {goal}.", again)


def of_mistake(review_id: str, review: Review, ply: int) -> Exercise:
    judged, best = review.judged[ply - 1], review.opinions[ply - 1]
    last = LastMove(review.fens[ply - 2], review.moves[ply - 2]) if ply > 1 else None
    puzzle = Puzzle(
        f"{review_id}-{ply}", review.variant_id, review.fens[ply - 1], best.line[:1], Goal.WIN, last=last
    )
    task = f"{judged.color.label} played {judged.written} here. Find a better move."
    return Exercise(ExerciseKind.RETRY, puzzle, task, f"review retry game={review_id} ply={ply + 1}")


def title(exercise: Exercise) -> str:
    puzzle, lesson = exercise.puzzle, exercise.lesson
    if lesson:
        lessons = course(puzzle.variant)
        return f"{puzzle.variant.name}, lesson {lessons.index(lesson) + 1} of {len(lessons)}"
    return (
        f"{puzzle.variant.name}, {'a second try' if exercise.kind is ExerciseKind.RETRY else exercise.kind}"
    )


def heading(exercise: Exercise) -> Text:
    puzzle = exercise.puzzle
    details = (
        (" ", Code(puzzle.id), f" ({puzzle.difficulty})") if exercise.kind is ExerciseKind.PUZZLE else None
    )
    return Bold(title(exercise)), details


def brief(exercise: Exercise) -> ExerciseBrief:
    return ExerciseBrief(exercise.puzzle.id, exercise.position.fen, exercise.solved)


def standing(before: Learner, after: Learner) -> Text:
    """The rating and the streak, if the last answer has changed them."""
    if after.rating == before.rating:
        return None
    change = round(after.rating.value) - round(before.rating.value)
    streak = f"Streak: {after.streak}, at best {after.best_streak}."
    return f"Your puzzle rating: {after.rating} ({change:+}). {streak}"


def question_scene(exercise: Exercise, style: Style) -> Scene:
    """The position that waits for an answer, from the solver's side, with the move that led to it."""
    puzzle, lesson = exercise.puzzle, exercise.lesson
    start, moves = puzzle.line()
    led_here = [puzzle.last.replay(puzzle.variant)[1] if puzzle.last else None, *moves][exercise.played]
    return Scene(
        exercise.position.diagram,
        replace(style, flip=start.turn is Color.BLACK),
        led_here.actions if led_here else (),
        marked=lesson.marked if lesson else (),
        title=title(exercise),
    )


def solution_scene(exercise: Exercise, style: Style) -> Scene:
    """The first position, with an arrow for each move: solid for the solver's, dotted for the defence."""
    moves = exercise.puzzle.line()[1]
    ends = (
        [each.target for each in moves[0].actions]
        if exercise.puzzle.variant.stepped
        else [each.target for each in moves]
    )
    return replace(
        question_scene(replace(exercise, played=0), style),
        actions=(),
        marked=(),
        advised=tuple(each.actions for each in moves[::2]),
        opposed=tuple(each.actions for each in moves[1::2]),
        numbered=tuple(ends) if len(ends) > 1 else (),
    )


def solution_words(puzzle: Puzzle) -> Text:
    start, moves = puzzle.line()
    return joined(" ", map(Code, (numbered(start, moves[0]), *(move.san for move in moves[1:]))))


def sequel_words(puzzle: Puzzle) -> Text:
    """A lone reply that takes nothing is not worth telling."""
    start, moves = puzzle.line(with_sequel=True)
    later = moves[len(puzzle.solution) :]
    if len(later) < 2 and not any(move.removed for move in later):
        return None
    gain = winnings(start, moves, start.turn).words(puzzle.variant)
    return "Best play goes on ", joined(" ", (Code(move.san) for move in later)), f". In all it {gain}."


def after_course(variant: Variant) -> tuple[Choice, ...]:
    return (
        Choice("Play the computer", f"play {variant.id} computer level=1", tone="main"),
        Choice("Try a puzzle", f"puzzle {variant.id}"),
    )
