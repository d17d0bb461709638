"""`tournament bye` and `tournament apart`: wishes for a Swiss pairing."""

from bot.commands.common.options import REASON
from bot.commands.tournament import select
from bot.commands.tournament.select import Synonym
from bot.dispatch import Arguments, Context, FlagOption, NumberOption, Registry, Replies, TextOption, required
from bot.games.game_with_players import name_of
from bot.tasks import off_loop
from bot.tournaments.update import EventUpdate, updating
from club.powers import Power
from club.tournament import wishes
from club.tournament.values import APART, MAX_ROUNDS
from rules import Refusal
from storage.session import Conflict

registry = Registry(select.TOPIC)
_UNDO = FlagOption("Take it back")


class ByeArgs(Arguments):
    name = select.NAME
    round = required(NumberOption("The round that you will miss", bounds=(1, MAX_ROUNDS)))
    undo = _UNDO
    reason = REASON


@registry.command(
    "tournament bye",
    "Sit out a round of a Swiss, for half a point",
    example="tournament bye Cup round=3",
    more="Ask before that round is paired.",
)
async def bye(ctx: Context, args: ByeArgs, reply: Replies) -> None:
    stored, me = await select.find(ctx, args.name), ctx.person
    change = wishes.give_up_bye if args.undo else wishes.ask_for_bye
    async with updating(ctx.store, ctx.clocks, stored.id, me.id, args.reason) as update:
        action = "bye given up" if args.undo else "bye asked for"
        update.apply(action, change(update.event, me.id, args.round), detail=f"Round {args.round}")
        news = "will play in round {} after all." if args.undo else "will sit out round {}, for half a point."
        await update.announce(name_of(me), f" {news.format(args.round)}")
    await select.acknowledge(ctx, reply, stored, "Noted.")


class ApartArgs(Arguments):
    name = select.NAME_FIRST
    players = TextOption("The two players", positional=True, spaces=True)
    player = Synonym()
    undo = _UNDO
    reason = REASON


@registry.command(
    "tournament apart",
    "For the organiser: keep two players from meeting in a Swiss",
    example="tournament apart Cup @ann @bob",
    more="You cannot do so for yourself.",
)
async def apart(ctx: Context, args: ApartArgs, reply: Replies) -> None:
    stored, words = await select.split(ctx, args, args.name, args.players)
    actor = await ctx.require(Power.KEEP_APART, stored)
    roster = await (await EventUpdate.begin(ctx.read, stored.id)).roster()
    words = [word for word in words if word.lower() not in ("and", "&")]
    people = sorted(set(map(int, await select.players_among(ctx, roster, words))))
    if len(people) != 2:
        raise Refusal("Name two players.", "tournament apart NAME @one @other")
    one, other = people
    if args.undo:
        actor.require_free_hand(roster.event, APART)
    elif not actor.decides_alone(Power.KEEP_APART, (one, other)):
        raise Refusal(
            "You cannot choose your own opponents. Ask an admin or an organiser who is not playing."
        )
    event = await off_loop(wishes.let_meet if args.undo else wishes.keep_apart, roster.event, one, other)
    event = event.with_ruling(APART, by_admin=True) if actor.admin else event
    async with updating(ctx.store, ctx.clocks, stored.id, ctx.person.id, args.reason) as update:
        if update.event != roster.event:
            raise Conflict
        update.apply("may meet" if args.undo else "kept apart", event, people)
        both, verb = (roster.name(one), " and ", roster.name(other)), "may" if args.undo else "will not"
        await update.announce(name_of(ctx.person), " rules that ", both, f" {verb} be paired.", to=people)
    await select.acknowledge(ctx, reply, stored, "Done.")
