"""`tournament join`, `leave`, `add` and `remove`."""

from collections.abc import Sequence

from bot.chat.messages import Bold, Privacy, joined
from bot.commands.common.options import REASON
from bot.commands.tournament import select
from bot.commands.tournament.select import EventArgs, Synonym, ask_first
from bot.dispatch import Arguments, Context, Registry, Replies, TextOption
from bot.games import challenges
from bot.games.game_with_players import name_of, reachable
from bot.tournaments.event_with_players import EventWithPlayers
from bot.tournaments.update import ratings_of, updating
from bot.tournaments.withdrawals import open_games
from club.people import Person, Seat
from club.powers import Actor, Power
from club.tournament import entries
from club.tournament.values import Entrant, EventStage, Tournament, entry_of
from rules import Ending, Refusal
from rules.text import counted
from storage.tournaments import StoredEvent

registry = Registry(select.TOPIC)
_PLAYERS = TextOption("Mention one or more people", positional=True, spaces=True, limit=4000)


@registry.command("tournament join", "Enter a tournament", example="tournament join Cup")
async def join(ctx: Context, args: EventArgs, reply: Replies) -> None:
    stored = await select.find(ctx, args.name)
    await challenges.require_not_barred(ctx.read, ctx.person, (ctx.community.id, stored.community))
    seat = stored.seats.get(ctx.person.id) or await _seat(ctx, stored, ctx.person)
    host = await ctx.read.communities.get(stored.community)
    outages = await ctx.app.uptime.outages(host.platform, host.id, stored.event.created)
    async with updating(ctx.store, ctx.clocks, stored.id, ctx.person.id) as update:
        event = entries.join(
            update.event, ctx.person.id, min(ctx.request.sent_at, update.tx.now), outages, seat
        )
        if ctx.person.id not in event.active:
            action = "asked to return"
            news = " asks to come back. It is too late to join, so the organiser must add them."
        elif ctx.person.id in update.event.people:
            action, news = "rejoined", " is back. What was forfeited or missed stays lost."
        else:
            action, news = "joined", f" joins.{_entry_count(event)}"
        update.apply(action, event)
        roster = await update.roster()
    listed = event.stage is EventStage.ENTRIES and action == "joined"
    privacy = Privacy.QUIET if listed else Privacy.PUBLIC
    reply.say(roster.title, " · ", name_of(ctx.person), news, privacy=privacy, sign="✅" * listed)


@registry.command(
    "tournament leave",
    "Withdraw from a tournament",
    more="You lose your games in play. Earlier results stand.",
    example="tournament leave Cup",
)
async def leave(ctx: Context, args: EventArgs, reply: Replies) -> None:
    stored, me = await select.find(ctx, args.name), ctx.person
    event = stored.event
    if event.stage is EventStage.RUNNING and entries.has_more_to_do(event, me.id) and ctx.must_ask:
        warning = "You lose your games in play, and any that fall due while you are away. Leave?"
        return await ask_first(ctx, reply, stored, "leave", warning)
    async with updating(ctx.store, ctx.clocks, stored.id, ctx.person.id) as update:
        games = await open_games(update.tx.tables, update.event, me.id)
        update.apply("left", entries.leave(update.event, me.id, games))
        news = name_of(me), " leaves.", _entry_count(update.event)
        if update.event.stage is EventStage.ENTRIES:
            return reply.say(Bold(event.name), " · ", news, sign="✅")
        await update.announce(news)
        await update.end_games(name_of(me), " has left the tournament.", ending=Ending.RESIGNATION)
    await select.acknowledge(ctx, reply, stored, "You have left.")


class AddArgs(Arguments):
    name = select.NAME_FIRST
    players = _PLAYERS
    player = Synonym()


@registry.command(
    "tournament add",
    "For the organiser: enter players, even late",
    more="Someone who has left can be added only after they have asked to join again.",
    example="tournament add Cup @name",
)
async def add(ctx: Context, args: AddArgs, reply: Replies) -> None:
    stored, words = await select.split(ctx, args, args.name, args.players)
    actor = await ctx.require(Power.ADD_PLAYERS, stored)
    named = {
        person.id: person for person in [await _addable(ctx, stored, word) for word in _names(ctx, words)]
    }
    ratings = await ratings_of(ctx.read, stored, named)
    seats = {number: await _seat(ctx, stored, person) for number, person in named.items()}
    async with updating(ctx.store, ctx.clocks, stored.id, ctx.person.id) as update:
        entries.require_not_over(update.event)
        new = [person for person in named if person not in update.event.active]
        if not new:
            names = ", ".join(person.name for person in named.values())
            raise Refusal(f"Already in {update.event.name}: {names}.")
        for person in new:
            actor.require_free_hand(update.event, entry_of(person))
            try:
                event = entries.add(update.event, Entrant(person, ratings[person], seat=seats[person]))
            except Refusal as refusal:
                raise Refusal(f"I cannot add {named[person].name}. {refusal.reason}") from None
            overruling = actor.admin and person in update.event.removed
            update.apply("added", event.with_ruling(entry_of(person), by_admin=overruling), [person])
        listed = joined(", ", (name_of(named[person]) for person in new))
        await update.announce(name_of(ctx.person), " adds ", listed, ".", _entry_count(update.event), to=new)
        await update.end_games("A late entry has changed this tie.")
    await select.acknowledge(ctx, reply, stored, "Added.")


class RemoveArgs(Arguments):
    name = select.NAME_FIRST
    players = _PLAYERS
    player = Synonym()
    reason = REASON
    entrants = TextOption("Whom the bot has asked about", hidden=True, limit=4000)


@registry.command(
    "tournament remove",
    "For the organiser: put players out",
    more="It asks first. They lose their games in play, and cannot join again unless you add them. "
    "If you play too, removing a rival takes an admin who does not.",
    example="tournament remove Cup @name",
)
async def remove(ctx: Context, args: RemoveArgs, reply: Replies) -> None:
    stored, words = await select.split(ctx, args, args.name, args.players)
    actor = await ctx.require(Power.REMOVE_PLAYERS, stored)
    roster = await EventWithPlayers.of(ctx.read, stored)
    if ctx.confirmed:
        people = [person for person in roster.event.people if str(person) in (args.entrants or "").split(",")]
    else:
        people = list(dict.fromkeys(map(int, await select.players_among(ctx, roster, _names(ctx, words)))))
    if not people:
        raise Refusal(f"They are no longer in {roster.event.name}.")
    for person in people:
        _check_removal(actor, roster.event, roster.people[person])
    if ctx.must_ask:
        running = roster.event.stage is EventStage.RUNNING
        loss = " They lose their games in play, and those to come." * running
        question = "Remove ", roster.listed(people), f"?{loss} They cannot join again unless they are added."
        return await ask_first(ctx, reply, stored, "remove players from", question, people)
    async with updating(ctx.store, ctx.clocks, stored.id, ctx.person.id, args.reason) as update:
        for person in people:
            _check_removal(actor, update.event, roster.people[person])
            games = await open_games(update.tx.tables, update.event, person)
            event = entries.remove(update.event, person, games)
            update.apply("removed", event.with_ruling(entry_of(person), by_admin=actor.admin), [person])
        await update.announce(
            name_of(ctx.person),
            " removes ",
            roster.listed(people),
            ".",
            _entry_count(update.event),
            to=people,
        )
        await update.end_games("A player has been removed from the tournament.")
    await select.acknowledge(ctx, reply, stored, "Removed.")


def _entry_count(event: Tournament) -> str:
    if event.stage is not EventStage.ENTRIES:
        return ""
    full = " It is now full." * (len(event.entrants) >= event.capacity)
    return f" That makes {counted(len(event.entrants), 'player')}.{full}"


def _names(ctx: Context, words: Sequence[str]) -> list[str]:
    if named := [word for word in words if word.lower() not in ("and", "&")]:
        return named
    raise Refusal("Say whom, with @.", ctx.commands[ctx.call.name].example)


async def _seat(ctx: Context, stored: StoredEvent, person: Person) -> Seat:
    if stored.community not in ctx.community.fellows:
        raise Refusal(
            f"This community has left the club of {stored.event.name}, so nobody else can enter from it."
        )
    return Seat(
        person.account_id, ctx.community.platform, ctx.community.id, await select.place_here(ctx, stored)
    )


async def _addable(ctx: Context, stored: StoredEvent, word: str) -> Person:
    person = await ctx.person_named(word)
    if not reachable(person):
        raise Refusal("The computer does not play in tournaments. Mention a person.")
    barred = await ctx.read.communities.bars((ctx.community.id, stored.community), person)
    if barred or await ctx.read.people.blocks(person.id, ctx.person.id):
        raise Refusal(f"You cannot add {person.name} here. Leave them out.")
    return person


def _check_removal(actor: Actor, event: Tournament, person: Person) -> None:
    entries.require_not_over(event)
    actor.require_free_hand(event, entry_of(person.id))
    rivals = actor.person in event.people and entries.gains_by_removing(event, actor.person, person.id)
    if rivals and not actor.decides_alone(Power.REMOVE_PLAYERS, (actor.person, person.id)):
        raise Refusal(
            f"You play in {event.name}, and would gain by removing {person.name}. They can leave, or "
            "an admin who is not playing can remove them."
        )
