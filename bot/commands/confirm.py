"""`confirm`: saying yes to the bot's own question."""

from collections.abc import Sequence

from bot.chat.command_spec import Call, Option
from bot.chat.messages import Code, Typed, lines
from bot.chat.refusals import FormattedRefusal
from bot.commands.common import after_restore, select_game
from bot.dispatch.context import Context
from bot.dispatch.registry import Registry
from bot.games import attendance, proposals
from club.durations import HOUR
from rules import Refusal
from storage.pending import PendingQuestion

features = Registry()
QUESTION_LIFETIME = HOUR
"""For a question that is about no game."""


@features.command(
    "confirm",
    "Say yes to the bot's question",
    Option("code", "Which question, if you have several", positional=True),
    select_game.GAME,
    more="A question belongs to one game at one move, and lapses when that changes. "
    "Any other lapses after an hour, or with the next question.",
)
async def confirm(ctx: Context) -> None:
    question = await _question_meant(ctx)
    ctx.call = Call(question.command, question.values)
    ctx.answering, ctx.stage = question, question.stage
    await ctx.app.features.handlers[question.command](ctx)


async def open_questions(ctx: Context) -> list[PendingQuestion]:
    """The sender's questions that have not lapsed, and that can be answered here."""
    return [
        each
        for each in await ctx.read.questions.current(ctx.person.id)
        if each.game or (each.community == ctx.community.id and _is_recent(each, ctx.app.now()))
    ]


def _is_recent(question: PendingQuestion, now: float) -> bool:
    return 0 <= now - question.asked_at < QUESTION_LIFETIME


async def _proposed(ctx: Context) -> dict[str, tuple[PendingQuestion, bool]]:
    """By code, the results that wait for the sender's yes, each with whether a bare yes will do."""
    me, now = ctx.person.id, ctx.app.now()
    sent = [each for each in await proposals.open_of(ctx) if each.opponent == me]
    just_asked = bool(sent) and any(_is_recent(each, now) for each in await ctx.read.questions.of(me))
    found = {}
    for each in sent:
        about, values = f"accept {await proposals.words(ctx.read, each)}", {"code": each.code}
        question = PendingQuestion(
            each.code, me, each.community, about, "accept", values, now, each.pairing.game
        )
        found[each.code] = question, each.takes_a_bare_yes(now) and not just_asked
    return found


async def _question_meant(ctx: Context) -> PendingQuestion:
    own, proposed = await open_questions(ctx), await _proposed(ctx)
    live = [*own, *(question for question, _ in proposed.values())]
    if word := select_game.code_in(ctx.values.get("code", "")):
        meant = [each for each in live if word in (each.code, each.game)]
    elif game := await select_game.pointed_at(ctx, select_game.GOING):
        about = (game.id,) if "game" in ctx.values else (game.id, None)
        meant = [each for each in live if each.game in about]
    else:
        meant = live
        # A yes that was meant for a newer question, lapsed since, must not fall on an older one.
        if len(live) == 1 and own and own != (await ctx.read.questions.of(ctx.person.id))[-1:]:
            raise _which_question(live, "My last question has lapsed. An older one is still open:")
        if any(each.game for each in live) and await after_restore.may_mean_a_lost_game(ctx):
            raise _which_question(live, f"{after_restore.WHY_ASKED} Do you mean:")
    if not meant:
        raise Refusal(
            "I have no open question for you there. If its game has moved on, it has lapsed: "
            "send the command again."
        )
    if len(meant) > 1 and any(each.command != attendance.COMMAND for each in meant):
        raise _which_question(meant, "Which question?")
    code = meant[0].code
    if code in proposed and not (word == code or proposed[code][1]):
        raise _which_question(meant, "A result needs a yes with its code:")
    return meant[0]


def _which_question(questions: Sequence[PendingQuestion], lead: str) -> FormattedRefusal:
    def name(question: PendingQuestion) -> str:
        """Its game's id where that is enough, since the player knows it already."""
        alone = sum(each.game == question.game for each in questions) == 1
        return question.game if question.game and alone and question.command != "accept" else question.code

    listed = ((Typed(f"confirm {name(each)}"), " to ", Code(each.about)) for each in questions)
    return FormattedRefusal(lines(lead, *listed), secret=True)
