"""Keeping someone out of a community's games: `bar` and `unbar`."""

from bot.chat.messages import Typed
from bot.commands import play
from bot.commands.common.options import PLAYER, other_person
from bot.dispatch.context import Context
from bot.dispatch.registry import Registry
from bot.games.game_with_players import name_of
from club.powers import Power

features = Registry()


@features.command(
    "bar",
    "For admins: keep someone from new games and tournaments here",
    PLAYER,
    example="bar @name",
    more="It also ends their powers as an organiser.",
    topic="Admins",
    admins_only=True,
)
async def bar(ctx: Context) -> None:
    await ctx.require(Power.BAR)
    other = await other_person(ctx)
    async with ctx.change() as change:
        await change.tables.communities.set_barred(ctx.community.id, other, True)
        for challenge in await change.tables.challenges.of(other.id):
            if challenge.community == ctx.community.id:
                await play.close(change, challenge, "The challenge is closed.")
    ctx.say(
        name_of(other),
        " is barred from new games here, and from running tournaments. ",
        Typed("adjudicate"),
        " ends games under way.",
    )


@features.command(
    "unbar", "For admins: lift a bar", PLAYER, example="unbar @name", topic="Admins", admins_only=True
)
async def unbar(ctx: Context) -> None:
    await ctx.require(Power.BAR)
    other = await other_person(ctx)
    async with ctx.change() as change:
        await change.tables.communities.set_barred(ctx.community.id, other, False)
    ctx.say(name_of(other), " may play here.")
