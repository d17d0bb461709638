"""`block`, `unblock` and `forget`."""

from bot.chat.messages import Typed
from bot.commands.common.select_person import PlayerArgs, other_person
from bot.dispatch import Arguments, Context, Registry, Replies
from bot.games import challenges
from bot.games.forget import erase_person, leave_games
from bot.games.game_with_players import name_of
from bot.tournaments import withdrawals
from rules.text import counted

registry = Registry("You")


@registry.command("block", "Take no more challenges from someone", example="block @name")
async def block(ctx: Context, args: PlayerArgs, reply: Replies) -> None:
    other = await other_person(ctx, args)
    async with ctx.transaction() as tx:
        await tx.tables.people.set_blocked(ctx.person.id, other.id, True)
        for challenge in await tx.tables.challenges.of(ctx.person.id):
            if other.id in (challenge.challenger, challenge.opponent):
                await challenges.close(tx, challenge, "The challenge is closed.")
    advice = Typed("unblock"), " undoes it."
    reply.say(name_of(other), " can no longer challenge you. Games under way go on. ", advice)


@registry.command("unblock", "Take challenges from someone again", example="unblock @name")
async def unblock(ctx: Context, args: PlayerArgs, reply: Replies) -> None:
    other = await other_person(ctx, args)
    async with ctx.transaction() as tx:
        await tx.tables.people.set_blocked(ctx.person.id, other.id, False)
    reply.say(name_of(other), " can challenge you.")


@registry.command(
    "forget",
    "Erase your data",
    more="It asks first. Your games are resigned; past ones stay for your opponents, without your name.",
)
async def forget(ctx: Context, args: Arguments, reply: Replies) -> None:
    me = ctx.person
    if not ctx.confirmed:
        going = len(await ctx.read.games.going(me.id))
        resigns = f"resigns your {counted(going, 'game')} in play and " if going else ""
        linked = len(await ctx.read.people.accounts(me.id))
        accounts = f" and for all your {linked} accounts" * (linked > 1)
        return reply.say(
            f"In every community{accounts}, this {resigns}erases your name, ratings and settings. "
            "Your opponents keep past games, without your name. It cannot be undone. Go on?",
            choices=await reply.ask("erase your data"),
        )
    async with ctx.transaction() as tx:
        await erase_person(tx, me)
        await withdrawals.leave_all(tx, me)
        await leave_games(ctx.clocks, tx, me)
    ctx.app.costly.clear_cache()
    await ctx.app.db.scrub()
    reply.say(
        "You are forgotten. Messages already posted in the chat are the platform's to delete.", replaces=True
    )
