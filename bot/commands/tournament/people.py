"""`tournament coorganiser`, `say` and `appeal`: who runs an event, and words between them and its players."""

from msgspec.structs import replace

from bot.chat.limits import APPEALS, MESSAGES
from bot.chat.messages import Privacy
from bot.commands.tournament import select
from bot.commands.tournament.select import Synonym
from bot.dispatch import Arguments, Context, FlagOption, Registry, Replies, TextOption
from bot.games.game_with_players import name_of, reachable
from bot.tournaments.update import updating
from club.powers import Power
from club.tournament.reports import one_line
from club.tournament.values import SAID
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


class WordsArgs(Arguments):
    name = select.NAME_FIRST
    text = TextOption("What you have to say", positional=True, spaces=True, limit=1000)


@registry.command(
    "tournament say",
    "For the organiser: send a message to all players",
    example="tournament say Cup Round 3 begins on Monday",
    more="It is posted where the tournament is held, and sent to each player.",
)
async def say(ctx: Context, args: WordsArgs, reply: Replies) -> None:
    stored, text = await select.split_text(ctx, args.name, args.text)
    await ctx.require(Power.ADDRESS, stored)
    text, me = _words(ctx, text), ctx.person
    ctx.app.limiter.spend(MESSAGES, f"tournament {stored.id}")
    ctx.spend(MESSAGES)
    async with updating(ctx.store, ctx.clocks, stored.id, me.id) as update:
        update.apply(SAID, update.event, detail=text)
        await update.announce(name_of(me), f" says: {text}")
        others = [each for each in update.event.active if each != me.id]
        willing = [each for each in others if not await update.tx.tables.people.blocks(each, me.id)]
        await (await update.roster()).write_to(
            update.tx, willing, name_of(me), f" says to all players: {text}"
        )
    await select.acknowledge(ctx, reply, stored, "Sent.")


@registry.command(
    "tournament appeal",
    "Write to a tournament's organisers in private",
    privacy=Privacy.SECRET,
    example="tournament appeal Cup I was in hospital when my time ran out",
    more="The log shows that you appealed, but not your words.",
)
async def appeal(ctx: Context, args: WordsArgs, reply: Replies) -> None:
    stored, text = await select.split_text(ctx, args.name, args.text)
    text, me = _words(ctx, text), ctx.person
    if me.id not in (*stored.event.people, *stored.event.removed):
        raise Refusal(f"Only those who have entered {stored.event.name} can appeal.")
    if not (readers := [each for each in stored.event.organisers if each != me.id]):
        raise Refusal(f"{stored.event.name} has no other organiser to hear you. Ask an admin.")
    ctx.spend(APPEALS)
    async with updating(ctx.store, ctx.clocks, stored.id, me.id) as update:
        update.apply("appealed", update.event)
        roster = await update.roster()
        await roster.write_to(update.tx, readers, name_of(me), f" appeals: {text}")
    reply.say(
        roster.title, " · I am sending your appeal to ", roster.listed(readers), ", and to nobody else."
    )


def _words(ctx: Context, text: str) -> str:
    if not one_line(text):
        raise Refusal("Write your message after the tournament's name.", ctx.commands[ctx.call.name].example)
    return one_line(text)
