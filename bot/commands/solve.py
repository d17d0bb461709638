"""`solve`: an answer to a lesson or a puzzle. Nothing here can change a game."""

from dataclasses import replace

from bot.chat.messages import Bold, Choice, Code, Privacy, Text, lines
from bot.commands.common.judge_answer import WrongAnswer, judge
from bot.commands.common.show_board import draw
from bot.commands.common.show_exercise import Picked, begin, save, show_question
from bot.commands.common.turn_draft import ENDS_TURN
from bot.delivery.pictures import style_for
from bot.dispatch import Arguments, Context, NumberOption, Registry, Replies, TextOption
from bot.tasks import off_loop
from bot.training import exercises
from club.training import learner as learners
from club.training.deeds import deed, is_mate
from club.training.learner import Exercise, ExerciseKind, Learner
from club.training.lessons import course, find_lesson
from club.training.puzzles import find_puzzle
from render import Scene
from rules import Move, Position, Refusal

registry = Registry("Learning")
_GIVING_UP = ("show", "answer", "solution", "give up", "skip")


class SolveArgs(Arguments):
    move = TextOption(
        "Your move, or hint, or show; leave it out to see the exercise again", positional=True, spaces=True
    )
    id = TextOption("The exercise that a reply belongs to", hidden=True)
    steps = TextOption("The steps that have been picked", hidden=True)
    piece = TextOption("The square of the piece that has been picked", hidden=True)
    to = TextOption("Where it goes", hidden=True)
    page = NumberOption("Which part of a long list", hidden=True)


@registry.command(
    "solve",
    "Answer your lesson or puzzle",
    privacy=Privacy.SECRET,
    example="solve Axf7",
    more="In Combination Chess give the whole turn. “solve show” gives up, and draws the answer.",
    anywhere=True,
)
async def solve(ctx: Context, args: SolveArgs, reply: Replies) -> None:
    learner, exercise = await _open_exercise(ctx, args.id)
    reply.exercise = await off_loop(exercises.brief, exercise)
    if exercise.ended_at is not None:
        raise Refusal("That exercise is over.", exercise.again)
    if ctx.stage not in (None, learner.stage):
        raise Refusal("That button belongs to an earlier position, so I did nothing.", "solve")
    text, position = (args.move or "").partition(" · ")[0].strip(), await off_loop(lambda: exercise.position)
    if text.lower() == "hint":
        await _hint(ctx, reply, await _saved(ctx, learners.hinted(learner, exercise)))
    elif text.lower() in _GIVING_UP:
        await _end(ctx, reply, learner, exercise, None)
    elif move := await off_loop(_read, position, text, args.steps):
        await _answer(ctx, reply, learner, exercise, position, move)
    else:
        picked = Picked(args.steps or "", args.piece, args.to, args.page)
        await show_question(ctx, reply, await _saved(ctx, learner), picked=picked)


async def _open_exercise(ctx: Context, replied: str | None) -> tuple[Learner, Exercise]:
    """The sender's exercise; or the one that they replied to, or the daily puzzle, which is then begun."""
    learner = await ctx.read.learners.get(ctx.person.id)
    if learner.exercise and replied in (None, learner.exercise.puzzle.id):
        return learner, learner.exercise
    daily = await ctx.read.dailies.get(ctx.community.id)
    todays = daily.puzzle if daily else None
    if todays and replied in (None, todays.id):
        exercise = replace(await off_loop(exercises.of_puzzle, todays), daily_in=ctx.community.id)
    elif replied and (puzzle := await off_loop(find_puzzle, replied)):
        exercise = await off_loop(exercises.of_puzzle, puzzle)
    elif replied and (lesson := find_lesson(replied)):
        exercise = await off_loop(exercises.of_lesson, lesson)
    else:
        raise Refusal(
            "That exercise is no longer open." if replied else "You have no exercise to answer.",
            "learn",
            "puzzle",
        )
    learner = await begin(ctx, learner, exercise)
    assert learner.exercise
    return learner, learner.exercise


def _read(position: Position, text: str, steps: str | None) -> Move | None:
    """The move that was typed, or the turn that was picked if nothing can be added to it."""
    if text:
        return position.read(ENDS_TURN.sub("", text)).move
    draft = position.draft(steps) if steps else None
    return draft.finish() if draft and draft.spent and not draft.problem else None


async def _saved(ctx: Context, learner: Learner) -> Learner:
    async with ctx.transaction() as tx:
        return await save(ctx, tx, learner)


async def _answer(
    ctx: Context, reply: Replies, learner: Learner, exercise: Exercise, position: Position, move: Move
) -> None:
    if (wrong := await judge(ctx, exercise, position, move)) is not None:
        return await _not_it(ctx, reply, learner, exercise, move, wrong)
    if exercise.played + 1 == len(exercise.puzzle.solution) or await off_loop(is_mate, move):
        return await _end(ctx, reply, learner, exercise, move)
    defence = (await off_loop(exercise.puzzle.line))[1][exercise.played + 1]
    lead = (
        Code(move.san),
        f" is right. {move.after.turn.label} answers ",
        Code(defence.san),
        f": {defence.words}.",
    )
    await show_question(ctx, reply, await _saved(ctx, learners.advanced(learner, exercise)), lead)


async def _not_it(
    ctx: Context, reply: Replies, learner: Learner, exercise: Exercise, move: Move, wrong: WrongAnswer
) -> None:
    """The picture keeps the position, so that the sender can try again from it."""
    after, scene = await _saved(ctx, learners.missed(learner, exercise)), await _scene(ctx, exercise)
    tried = tuple(each.actions for each in (move, wrong.reply) if each)
    ends = (move.target, wrong.reply.target) if wrong.reply else ()
    scene = replace(scene, actions=(), opposed=tried, numbered=ends, marked=wrong.squares or scene.marked)
    verdict = Code(await off_loop(lambda: move.san)), " is not it. ", wrong.why
    await show_question(ctx, reply, after, lines(verdict, exercises.standing(learner, after)), scene)


async def _hint(ctx: Context, reply: Replies, learner: Learner) -> None:
    """First the piece and where it can go, and then the move."""
    exercise = learner.exercise
    assert exercise
    scene, move = await _scene(ctx, exercise), (await off_loop(exercise.puzzle.line))[1][exercise.played]
    if exercise.hints > 1:
        return await show_question(
            ctx, reply, learner, "Hint: follow the green arrow.", replace(scene, advised=(move.actions,))
        )
    origin = move.actions[0].origin
    scene = replace(scene, actions=(), focus=origin, reach=await off_loop(scene.diagram.reach, origin))
    await show_question(ctx, reply, learner, f"Hint: look at the {scene.diagram.name_on(origin)}.", scene)


async def _end(ctx: Context, reply: Replies, learner: Learner, exercise: Exercise, move: Move | None) -> None:
    """`move` is the right move that ends it, or None if the sender gives up."""
    async with ctx.transaction() as tx:
        after = await save(ctx, tx, learners.ended(learner, exercise, tx.now, solved=bool(move)))
        daily = await tx.tables.dailies.get(exercise.daily_in) if move and exercise.daily_in else None
        if exercise.daily_in and daily and daily.puzzle == exercise.puzzle:
            await tx.tables.dailies.add_solver(exercise.daily_in, ctx.person.id)
    assert after.exercise
    reply.exercise = await off_loop(exercises.brief, after.exercise)
    style, variant, lesson = style_for(ctx.person.preferences), exercise.puzzle.variant, exercise.lesson
    verdict, scene = (
        await off_loop(_verdict, exercise, move),
        await off_loop(exercises.solution_scene, exercise, style),
    )
    if move and exercise.kind is not ExerciseKind.PUZZLE:
        scene = Scene(move.after.diagram, scene.style, move.actions, title=scene.title, shows_turn=False)
    finished = lesson and all(each.id in after.lessons for each in course(variant))
    text = lines(
        exercises.heading(exercise),
        verdict,
        await off_loop(exercises.sequel_words, exercise.puzzle),
        lesson.moral if lesson else None,
        f"Themes: {', '.join(exercise.puzzle.themes)}." if exercise.puzzle.themes else None,
        exercises.standing(learner, after),
        Bold(f"That is the whole course. Now try a game of {variant.name}!") if finished else None,
    )
    label = {ExerciseKind.LESSON: "Next lesson", ExerciseKind.PUZZLE: "Next puzzle"}.get(
        exercise.kind, "Next mistake"
    )
    onwards = Choice(
        label,
        exercise.again,
        typed="review retry" if exercise.kind is ExerciseKind.RETRY else None,
        tone="main",
    )
    picture = await draw(ctx, scene, exercise.puzzle.id, f"The answer. {scene.diagram.describe()}")
    choices = exercises.after_course(variant) if finished else (onwards,)
    reply.say(text, picture=picture, choices=choices, privacy=Privacy.SECRET, replaces=True)


def _verdict(exercise: Exercise, move: Move | None) -> Text:
    position, wanted = exercise.position, exercise.puzzle.line()[1][exercise.played]
    whole = exercises.solution_words(exercise.puzzle) if len(exercise.puzzle.solution) > 1 else None
    if move is None:
        return "The answer: ", whole or (Code(wanted.san), f", which {deed(position, wanted)}"), "."
    done = f": {move.words}." if exercise.lesson else f" {deed(position, move)}."
    return Bold("Right!"), " ", Code(move.san), done, whole and (" The whole line: ", whole, ".")


async def _scene(ctx: Context, exercise: Exercise) -> Scene:
    return await off_loop(exercises.question_scene, exercise, style_for(ctx.person.preferences))
