"""`confirm`: a yes to the bot's question. The dispatcher then runs the command that asked it."""

from collections.abc import Sequence

from bot.chat.messages import Code, Typed, lines
from bot.chat.refusals import FormattedRefusal
from bot.commands.common import after_restore
from bot.commands.common.options import GAME
from bot.commands.common.questions import is_recent, open_questions
from bot.commands.common.select_game import GOING, code_in, pointed_at
from bot.dispatch import Arguments, Context, Registry, Replies, TextOption
from bot.games import attendance, proposals
from rules import Refusal
from storage.pending import PendingQuestion

registry = Registry("Playing")


class ConfirmArgs(Arguments):
    code = TextOption("Which question, if you have several", positional=True)
    game = GAME


@registry.command(
    "confirm",
    "Say yes to the bot's question",
    more="A question belongs to one game at one move, and lapses when that changes. "
    "Any other lapses after an hour, or with the next question.",
)
async def confirm(ctx: Context, args: ConfirmArgs, reply: Replies) -> PendingQuestion:
    return await _question_meant(ctx, args)


async def _proposed(ctx: Context) -> dict[str, tuple[PendingQuestion, bool]]:
    """The proposed results that wait for the sender's yes, as questions by code.

    With each comes whether a yes without its code is enough.
    """
    me, now = ctx.person.id, ctx.now()
    sent = [each for each in await proposals.open_of(ctx.store, me) if each.opponent == me]
    just_asked = bool(sent) and any(is_recent(each, now) for each in await ctx.read.questions.of(me))
    found = {}
    for each in sent:
        about, values = f"accept {await proposals.words(ctx.read, each)}", {"code": each.code}
        question = PendingQuestion(
            each.code, me, each.community, about, "accept", values, now, each.pairing.game
        )
        found[each.code] = question, each.takes_a_bare_yes(now) and not just_asked
    return found


async def _question_meant(ctx: Context, args: ConfirmArgs) -> PendingQuestion:
    own, proposed = await open_questions(ctx), await _proposed(ctx)
    live = [*own, *(question for question, _ in proposed.values())]
    if word := code_in(args.code or ""):
        meant = [each for each in live if word in (each.code, each.game)]
    elif game := await pointed_at(ctx, args.game, GOING):
        about = (game.id,) if args.game else (game.id, None)
        meant = [each for each in live if each.game in about]
    else:
        meant = live
        # A yes that was meant for a newer question, which has lapsed, must not confirm an older one.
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
        """What to type for a question: its game's id if that is unambiguous, and otherwise its code."""
        alone = sum(each.game == question.game for each in questions) == 1
        return question.game if question.game and alone and question.command != "accept" else question.code

    listed = ((Typed(f"confirm {name(each)}"), " to ", Code(each.about)) for each in questions)
    return FormattedRefusal(lines(lead, *listed), secret=True)
