"""Whether a legal move answers an exercise, and if not, why."""

from contextlib import suppress
from typing import NamedTuple

from bot.chat.messages import Code, Text
from bot.commands.common.engine_access import asking_about
from bot.dispatch import Context
from bot.games.coach import reason_text
from bot.games.opinions import Care, opinion
from bot.tasks import off_loop
from club.training.learner import Exercise, ExerciseKind
from club.training.lessons import flaw_in
from club.training.opinion import Opinion, loss_between
from club.training.reasons import refutation
from club.training.review import Judgement
from engine.pool import Priority
from rules import Move, Position, Refusal, Square


class WrongAnswer(NamedTuple):
    why: Text = None
    squares: tuple[Square, ...] = ()
    reply: Move | None = None
    """The other side's move that shows it."""


async def judge(ctx: Context, exercise: Exercise, position: Position, move: Move) -> WrongAnswer | None:
    """None if it is right."""
    if lesson := exercise.lesson:
        flaw = await off_loop(flaw_in, lesson, move)
        return flaw and WrongAnswer(*flaw)
    if await off_loop(exercise.puzzle.accepts, exercise.played, move):
        return None
    if exercise.kind is ExerciseKind.RETRY:
        best, reply = await _opinions(ctx, position, move, Care.REVIEW)
        good = loss_between(best, reply) < Judgement.INACCURACY.least_loss
        return None if good else await off_loop(_refuted, position, move, best, reply)
    with suppress(Refusal):  # The answer is wrong also when the computer cannot be asked why.
        return await off_loop(_refuted, position, move, *await _opinions(ctx, position, move, Care.GLANCE))
    return WrongAnswer()


async def _opinions(ctx: Context, position: Position, move: Move, care: Care) -> tuple[Opinion, Opinion]:
    async with asking_about(ctx, position) as engine:
        best = await opinion(engine, position, care, Priority.QUESTION)
        return best, await opinion(engine, move.after, care, Priority.QUESTION)


def _refuted(position: Position, move: Move, best: Opinion, reply: Opinion) -> WrongAnswer:
    if not reply.line:
        return WrongAnswer("It only draws.")
    answer, reason = move.after.move(reply.line[0]), refutation(position, move, best, reply)
    if reason:
        return WrongAnswer(("It ", reason_text(reason), "."), reply=answer)
    turn = move.after.turn
    return WrongAnswer(
        (f"{turn.label} answers ", Code(answer.san), f". Then: {reply.words(turn)}."), reply=answer
    )
