"""`bar` and `unbar`: an admin keeps someone out of a community's games."""

from bot.chat.messages import Typed
from bot.commands.common.select_person import PlayerArgs, other_person
from bot.dispatch import Context, Registry, Replies
from bot.games import challenges
from bot.games.game_with_players import name_of
from club.powers import Power

registry = Registry("Admins")


@registry.command(
    "bar",
    "For admins: keep someone from new games and tournaments here",
    example="bar @name",
    more="It also ends their powers as an organiser.",
    admins_only=True,
)
async def bar(ctx: Context, args: PlayerArgs, reply: Replies) -> None:
    await ctx.require(Power.BAR)
    other = await other_person(ctx, args)
    async with ctx.transaction() as tx:
        await tx.tables.communities.set_barred(
            ctx.community.id, await tx.tables.people.accounts(other.id), True
        )
        for challenge in await tx.tables.challenges.of(other.id):
            if any(seat.community == ctx.community.id for seat in challenge.seats):
                await challenges.close(tx, challenge, "The challenge is closed.")
    advice = Typed("adjudicate"), " ends games under way."
    reply.say(name_of(other), " is barred from new games here, and from running tournaments. ", advice)


@registry.command("unbar", "For admins: lift a bar", example="unbar @name", admins_only=True)
async def unbar(ctx: Context, args: PlayerArgs, reply: Replies) -> None:
    await ctx.require(Power.BAR)
    other = await other_person(ctx, args)
    async with ctx.transaction() as tx:
        await tx.tables.communities.set_barred(
            ctx.community.id, await tx.tables.people.accounts(other.id), False
        )
    reply.say(name_of(other), " may play here.")
