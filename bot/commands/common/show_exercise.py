"""Begins an exercise, and shows the one that waits for the sender's answer."""

from dataclasses import replace
from typing import NamedTuple

from bot.chat.messages import Choice, Code, Privacy, Text, Typed, lines
from bot.commands.common.move_menus import MenuPage, MoveMenus
from bot.commands.common.show_board import draw
from bot.delivery.pictures import style_for
from bot.dispatch import Context, Replies
from bot.runtime.transaction import Transaction
from bot.tasks import off_loop
from bot.training import exercises
from club.training.learner import Exercise, ExerciseKind, Learner, begun
from render import Scene
from rules import Refusal


class Picked(NamedTuple):
    """How far the sender has come through the lists of moves."""

    steps: str = ""
    piece: str | None = None
    to: str | None = None
    page: int | None = None


async def save(ctx: Context, tx: Transaction, learner: Learner) -> Learner:
    """Store a learner whose exercise is about to be shown."""
    assert learner.exercise
    await tx.tables.people.set_practising(ctx.person.id, True)
    here = replace(learner.exercise, thread=ctx.request.place.thread)
    return await tx.tables.learners.save(ctx.person.id, replace(learner, exercise=here))


async def begin(ctx: Context, learner: Learner, exercise: Exercise) -> Learner:
    """Make it the sender's exercise. A puzzle counts only the first time that it is shown."""
    current = learner.exercise
    goes_on = current and current.puzzle.id == exercise.puzzle.id and current.ended_at is None
    async with ctx.transaction() as tx:
        if exercise.kind is ExerciseKind.PUZZLE:
            fresh = exercise.puzzle.id not in await tx.tables.learners.seen(ctx.person.id)
            exercise = replace(exercise, rated=fresh, daily_in=exercise.daily_in if fresh else None)
            await tx.tables.learners.note_seen(ctx.person.id, exercise.puzzle.id)
        return await save(ctx, tx, learner if goes_on else begun(learner, exercise))


async def show_question(
    ctx: Context,
    reply: Replies,
    learner: Learner,
    lead: Text = None,
    scene: Scene | None = None,
    picked: Picked = Picked(),
) -> None:
    """`scene` takes the place of the usual picture."""
    exercise = learner.exercise
    assert exercise
    reply.exercise = await off_loop(exercises.brief, exercise)
    usual, page, drafted = await off_loop(_picking, exercise, learner.stage, picked, ctx)
    scene = scene or usual
    picture = await draw(ctx, scene, exercise.puzzle.id, f"{exercise.task} {scene.diagram.describe()}")
    commas = ", with commas between the steps" * exercise.puzzle.variant.stepped
    how = (
        page.prompt
        if picked.piece
        else None
        if lead or drafted
        else ("Answer with ", Typed("solve MOVE"), f"{commas}.")
    )
    task = "Find the next move." if exercise.played else exercise.task
    text = lines(exercises.heading(exercise), lead, task, drafted and ("So far: ", Code(drafted)), how)
    turn = (
        Choice("End the turn", f"solve {picked.steps}", learner.stage, "", "main"),
        Choice("Start again", "solve", learner.stage, ""),
    )
    ways_out = (
        Choice("Hint", "solve hint", learner.stage, "hint"),
        Choice("Show the answer", "solve show", learner.stage),
    )
    choices = *(turn if drafted else ()), *page.buttons, *ways_out
    reply.say(text, picture=picture, menu=page.items, choices=choices, privacy=Privacy.SECRET, replaces=True)


def _picking(exercise: Exercise, stage: int, picked: Picked, ctx: Context) -> tuple[Scene, MenuPage, str]:
    """The scene, the list to pick from, and the steps so far as they are written."""
    position, scene = exercise.position, exercises.question_scene(exercise, style_for(ctx.person.preferences))
    if position.variant.stepped:
        draft = position.draft(picked.steps)
        so_far, drafted = f"{draft.coordinates}," * bool(draft.coordinates), draft.san
        line = f"solve steps={draft.coordinates}" if drafted else "solve"
        menus = MoveMenus(
            draft.diagram,
            draft.steps(),
            line,
            lambda step: f"solve steps={so_far}{step.coordinates}",
            stage,
            typed="",
        )
        if drafted:
            halves = draft.halves_left, draft.halves_total
            scene = replace(scene, diagram=draft.diagram, actions=draft.actions, halves=halves)
    else:
        drafted = ""
        menus = MoveMenus(
            position.diagram,
            position.legal_moves(),
            "solve",
            lambda move: f"solve {move.coordinates}",
            stage,
            typed="",
        )
    page = menus.page(picked.piece, picked.to, picked.page)
    if picked.piece:
        if not page.items:
            raise Refusal("No move fits that.", "solve")
        square = position.variant.square(picked.piece)
        scene = replace(scene, focus=square, reach=scene.diagram.reach(square))
    return scene, page, drafted
