"""`tournament say` and `tournament appeal`: messages between an event's organisers and its players."""

from bot.chat.limits import APPEALS, MESSAGES
from bot.chat.messages import File, Moment, Privacy, lines
from bot.commands.tournament import select
from bot.dispatch import Arguments, Context, Registry, Replies, TextOption
from bot.games.game_with_players import name_of
from bot.tournaments.event_with_players import EventWithPlayers
from bot.tournaments.update import updating
from club.durations import moment_in_words
from club.powers import Power
from club.tournament.reports import one_line
from club.tournament.values import SAID, Appeal, LogEntry
from rules import Refusal

registry = Registry(select.TOPIC)
APPEALS_SHOWN = 5
MOST_APPEALS_FILED = 1000


class WordsArgs(Arguments):
    name = select.NAME_FIRST
    text = TextOption("What you have to say", positional=True, spaces=True, limit=1000, prose=True)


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
    select.APPEAL,
    "Write to a tournament's organisers in private",
    privacy=Privacy.SECRET,
    example="tournament appeal Cup I was in hospital when my time ran out",
    more="The log shows that you appealed, but not your words. On Matrix, send it to me by direct message. "
    "An organiser who leaves out the text reads the latest appeals.",
)
async def appeal(ctx: Context, args: WordsArgs, reply: Replies) -> None:
    stored, text = await select.split_text(ctx, args.name, args.text)
    if not text and ctx.person.id in stored.event.organisers:
        return await _show_appeals(ctx, reply, await EventWithPlayers.of(ctx.read, stored))
    text, me = _words(ctx, text), ctx.person
    if me.id not in (*stored.event.people, *stored.event.removed):
        raise Refusal(f"Only those who have entered {stored.event.name} can appeal.")
    if not (readers := [each for each in stored.event.organisers if each != me.id]):
        raise Refusal(f"{stored.event.name} has no other organiser to hear you. Ask an admin.")
    ctx.spend(APPEALS)
    async with updating(ctx.store, ctx.clocks, stored.id, me.id) as update:
        roster = await update.roster()
        kept = Appeal(text, tuple(roster.people[each].account_id for each in readers))
        update.pending.log(LogEntry(update.tx.now, "appealed", me.id, appeal=kept))
        waiting = "I cannot send you a direct message. An appeal is waiting: ", roster.typed("appeal")
        await roster.write_to(update.tx, readers, name_of(me), f" appeals: {text}", otherwise=waiting)
    reply.say(
        roster.title, " · I am sending your appeal to ", roster.listed(readers), ", and to nobody else."
    )


async def _show_appeals(ctx: Context, reply: Replies, roster: EventWithPlayers) -> None:
    """Those that were sent to the asker. Older ones come as a file, so that none is pushed out of sight."""
    mine = {each.account_id for each in await ctx.read.people.accounts(ctx.person.id)}
    sent = [
        (entry.at, entry.by, entry.appeal.words)
        for entry in await ctx.read.tournaments.log(roster.stored.id)
        if entry.by and entry.appeal and mine.intersection(entry.appeal.readers)
    ][-MOST_APPEALS_FILED:]
    if not sent:
        how = roster.typed("appeal", "TEXT")
        return reply.say(roster.title, " · No appeal has been sent to you. To make one: ", how)
    people = await ctx.read.people.many({by for _, by, _ in sent}, ctx.community.id)
    latest = [(Moment(at), " · ", name_of(people[by]), f": {text}") for at, by, text in sent[-APPEALS_SHOWN:]]
    heading, files = "Appeals to you:", []
    if len(sent) > APPEALS_SHOWN:
        heading = f"The latest {APPEALS_SHOWN} appeals to you. The file has {len(sent)}."
        whole = (f"{moment_in_words(at)} · {one_line(people[by].name)}: {text}\n" for at, by, text in sent)
        files.append(File("appeals.txt", "".join(whole).encode(), "text/plain"))
    reply.say(roster.title, " · ", lines(heading, *latest), files=tuple(files))


def _words(ctx: Context, text: str) -> str:
    if not (words := one_line(text)):
        raise Refusal("Write your message after the tournament's name.", ctx.commands[ctx.call.name].example)
    return words
