"""`tournament coorganiser`."""

from msgspec.structs import replace

from bot.commands.tournament import select
from bot.commands.tournament.select import Synonym
from bot.dispatch import Arguments, Context, FlagOption, Registry, Replies, TextOption
from bot.games.game_with_players import name_of, reachable
from bot.tournaments.update import updating
from club.powers import Power
from rules import Refusal

registry = Registry(select.TOPIC)
MOST_COORGANISERS = 5


class CoorganiserArgs(Arguments):
    name = select.NAME_FIRST
    person = TextOption("Mention the person", positional=True, spaces=True)
    player = Synonym()
    undo = FlagOption("End their powers")


@registry.command(
    "tournament coorganiser",
    "For the organiser: share your powers with someone",
    example="tournament coorganiser Cup @name",
    more="They can do all that you can, except name organisers. They can step down with undo=yes.",
)
async def coorganiser(ctx: Context, args: CoorganiserArgs, reply: Replies) -> None:
    stored, words = await select.split(ctx, args, args.name, args.person)
    if len(words) != 1:
        raise Refusal("Mention one person, with @.", "tournament coorganiser NAME @name")
    person = await ctx.person_named(words[0])
    if not (args.undo and person.id == ctx.person.id):
        await ctx.require(Power.HAND_OVER, stored)
    barred = await ctx.read.communities.bars((ctx.community.id, stored.community), person)
    if not args.undo and (
        barred or not reachable(person) or await ctx.read.people.blocks(person.id, ctx.person.id)
    ):
        raise Refusal(f"{person.name} cannot organise a tournament with you here. Choose someone else.")
    async with updating(ctx.store, ctx.clocks, stored.id, ctx.person.id) as update:
        event = update.event
        others = tuple(each for each in event.coorganisers if each != person.id)
        if (others == event.coorganisers) if args.undo else person.id in event.organisers:
            standing = "no co-organiser" if args.undo else "already an organiser"
            raise Refusal(f"{person.name} is {standing} of {event.name}.")
        if len(others) >= MOST_COORGANISERS:
            raise Refusal(f"{event.name} has {MOST_COORGANISERS} co-organisers, which is the limit.")
        event = replace(event, coorganisers=others if args.undo else (*others, person.id))
        update.apply("co-organiser removed" if args.undo else "co-organiser added", event, [person.id])
        news = " is no longer a co-organiser." if args.undo else " is now a co-organiser."
        await update.announce(name_of(person), news, to=() if args.undo else [person.id])
    await select.acknowledge(ctx, reply, stored, "Done.")
