"""`holiday`: books one, ends one, or shows what is left of the allowance."""

from bot.chat.messages import Moment, Text, Typed, lines
from bot.dispatch import Arguments, Context, Registry, Replies, TextOption
from bot.games import holiday_allowance, holidays
from club import holidays as booking
from club.clock import Span
from club.durations import DAY, HOUR, MINUTE, in_words, read_date, read_duration
from club.timecontrol import LONGEST
from rules import Refusal, excerpt
from rules.text import counted
from storage.database import Tables

registry = Registry("Time")


class HolidayArgs(Arguments):
    days = TextOption(
        "How many days, or end; leave it out to see what you have left",
        positional=True,
        spaces=True,
        limit=40,
    )
    from_ = TextOption("The first day, such as 2027-01-31; leave it out to start now", spaces=True, limit=40)


@registry.command(
    "holiday",
    "Pause your correspondence clocks for some days, or end the pause",
    example="holiday 7",
    more="The allowance is the community's: 30 days in a calendar year at first. Your opponents are told. "
    "Nobody can nudge you or claim a game meanwhile. Moving on a paused clock ends a holiday, and the days "
    "that you did not use come back.",
)
async def holiday(ctx: Context, args: HolidayArgs, reply: Replies) -> None:
    text, _, date = (args.days or "").lower().partition(" from ")
    date = args.from_ or date
    if text in ("end", "stop", "cancel", "off"):
        await _end_holiday(ctx, reply)
    elif text or date:
        await _book(ctx, reply, _planned(ctx.now(), text, date))
    else:
        await _report_holidays(ctx, reply)


def _planned(now: float, text: str, date: str) -> Span:
    seconds = read_duration(text, DAY)
    if not seconds or not HOUR <= seconds <= LONGEST:
        raise Refusal("Give the length in days, from 1 to 365.", "holiday 7", "holiday end")
    if date.lower() in ("", "now", "today"):
        return booking.plan(seconds, None, now)
    if (start := read_date(date, now)) is None:
        raise Refusal(
            f"I cannot read “{excerpt(date)}” as a date. Write year, month and day.",
            "holiday 7 from=2027-01-31",
        )
    return booking.plan(seconds, start, now)


async def _book(ctx: Context, reply: Replies, span: Span) -> None:
    """Book a holiday here, and wherever the sender has a game, event or challenge and enough allowance."""
    me = ctx.person
    async with ctx.transaction() as tx:
        here = [] if ctx.request.place.direct else [ctx.community.id]
        ties = await _communities_of(tx.tables, me.id)
        if not (here or ties):
            raise Refusal(
                "You have no game to pause. To book ahead, ask in the server or room where you play."
            )
        granted: list[int] = []
        refusals: list[Refusal] = []
        for community in dict.fromkeys([*here, *ties]):
            try:
                await holiday_allowance.book(tx.tables, me, community, span)
            except Refusal as refusal:
                refusals.append(refusal)
            else:
                granted.append(community)
        if not granted or not set(here) <= set(granted):
            raise refusals[0]
        news = f" {'will be' if span.start > tx.now else 'is'} on holiday ", _dates(span)
        await holidays.tell_opponents(tx, me, granted, news, ", with their clock paused.")
    missed = len(ties - set(granted))
    effect = ", and nobody can nudge you or claim a game. Moving on a paused clock ends it."
    gaps = f"That leaves out {counted(missed, 'place')} where you play, whose allowance does not cover it."
    reply.say(lines(("Your correspondence clocks are paused ", _dates(span), effect), gaps * bool(missed)))


async def _communities_of(tables: Tables, person: int) -> set[int]:
    return {
        *(game.community for game in await tables.games.going(person) if game.pauses_for_holidays),
        *(
            each.community
            for each in await tables.tournaments.of(person)
            if not each.event.over and person in (*each.event.organisers, *each.event.people)
        ),
        *(each.community for each in await tables.challenges.of(person)),
    }


async def _end_holiday(ctx: Context, reply: Replies) -> None:
    async with ctx.transaction() as tx:
        ahead = await tx.tables.holidays.ahead(ctx.person.id, tx.now)
        if not ahead:
            raise Refusal("You are not on holiday, and have none booked.", "holiday 7")
        begun = [span for span in ahead if span.start <= tx.now]
        await holidays.end(tx, ctx.person, begun or ahead[:1])
    cancelled = "I have cancelled your holiday ", _dates(ahead[0]), "."
    reply.say("Welcome back: your clocks are running." if begun else cancelled)


async def _report_holidays(ctx: Context, reply: Replies) -> None:
    now = ctx.now()
    booked = await ctx.read.holidays.of(ctx.person.id, ctx.community.id)
    used = await ctx.read.holidays.used(ctx.person, ctx.community.id)
    left = booking.left_in(booking.year_of(now), booked, ctx.community.rules.holiday_days, used)
    remains = f"You have {in_words(left) if left >= MINUTE else 'no days'} of holiday left here this year. "
    rows = [("Booked: ", _dates(span), ".") for span in await ctx.read.holidays.ahead(ctx.person.id, now)]
    reply.say(lines(*rows, (remains * (not ctx.request.place.direct), Typed("holiday 7"), " takes a week.")))


def _dates(span: Span) -> Text:
    return "from ", Moment(span.start), " to ", Moment(span.end)
