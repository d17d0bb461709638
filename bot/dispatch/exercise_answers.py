"""Keeps an answer to an exercise out of the sender's games, also when it is sent as a move."""

from bot.chat.command_spec import Call
from bot.chat.messages import Choice, Code
from bot.chat.refusals import FormattedRefusal
from bot.dispatch.bare_text import replied_game
from bot.dispatch.context import Context
from bot.games.game_with_players import all_with_players
from club.durations import MINUTE
from club.game import Status
from rules import excerpt

LINGERS = 10 * MINUTE
"""For this long after an exercise has ended, a move may still be meant for it."""
MOST_GAMES = 4


async def routed(ctx: Context) -> Call:
    """The call to run in place of the request's. If it could be meant either way, a refusal that asks."""
    call, request = ctx.call, ctx.request
    if call.name not in ("move", "step", "hint"):
        return call
    answer = {"move": "hint" if call.name == "hint" else call.values.get(call.name, "")}
    replied = request.reply_to and await ctx.app.receipts.exercise(request.sender.platform, request.reply_to)
    if replied and "game" not in call.values:
        return Call("solve", {**answer, "id": replied})
    if not ctx.person.practising:
        return call
    exercise = (await ctx.read.learners.get(ctx.person.id)).exercise
    stale = exercise and exercise.ended_at is not None and ctx.now() > exercise.ended_at + LINGERS
    if exercise is None or stale or await _names_a_game(ctx, exercise.thread):
        # Not the request's own transaction, which would mark it as done before its move is.
        async with ctx.app.db.write() as tables:
            await tables.people.set_practising(ctx.person.id, False)
        return call
    going = await ctx.read.games.going(ctx.person.id)
    waiting = [game for game in going if game.waiting_for == ctx.person.id and game.status is Status.PLAYING]
    if call.name == "hint" or not waiting:
        return call if exercise.ended_at is not None and going else Call("solve", answer)
    games = (
        Choice(each.title, f"{call.name} {answer['move']} game={each.game.id}", each.game.stage)
        for each in await all_with_players(ctx.read, waiting[:MOST_GAMES])
    )
    raise FormattedRefusal(
        (
            "Is ",
            Code(excerpt(answer["move"] or call.name)),
            " for your exercise, or for a game? I have played nothing.",
        ),
        choices=(Choice("The exercise", f"solve {answer['move']}".strip()), *games),
        secret=not all(ctx.can_see(game) for game in waiting),
    )


async def _names_a_game(ctx: Context, exercise_thread: str | None) -> bool:
    """By its id, by a reply to its board, or by its thread, unless the exercise was shown there too."""
    thread = ctx.request.place.thread
    return bool(
        "game" in ctx.call.values
        or await replied_game(ctx.read, ctx.app.receipts, ctx.request)
        or (thread and thread != exercise_thread and await ctx.read.games.in_thread(ctx.community.id, thread))
    )
