"""`adjudicate`: an admin ends a game, or corrects a ruling."""

from bot.commands.common import rulings
from bot.commands.common.options import GAME, REASON
from bot.commands.common.select_game import ANY_TO_WATCH, GOING_TO_WATCH, pointed_at, select_game
from bot.dispatch import Arguments, Context, Registry, Replies, TextOption, required
from club.powers import Power

registry = Registry("Admins")


class AdjudicateArgs(Arguments):
    result = required(
        TextOption("1-0, 0-1, draw, or none for no result", positional=True, choices=tuple(rulings.RESULTS))
    )
    game = GAME
    reason = REASON


@registry.command(
    "adjudicate",
    "For admins: end any game of this community, or correct an adjudication",
    example="adjudicate draw game=k3f9",
    more="It asks first. To correct a finished game, name it. In a game of your own the result needs your "
    "opponent's yes, or that of an admin who is not playing.",
    admins_only=True,
)
async def adjudicate(ctx: Context, args: AdjudicateArgs, reply: Replies) -> None:
    await ctx.require(Power.ADJUDICATE)
    named = await pointed_at(ctx, args.game, GOING_TO_WATCH)
    seated = reply.about(await select_game(ctx, args.game, ANY_TO_WATCH if named else GOING_TO_WATCH))
    await rulings.rule_on(ctx, reply, seated, args.result, args.reason or "")
