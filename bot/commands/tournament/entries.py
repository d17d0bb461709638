"""Who is in an event: `join`, `leave`, `add`, `remove` and `seed`, and letting go of someone forgotten."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.chat.command_spec import Option
from bot.chat.messages import Privacy, joined
from bot.commands.common.options import require_not_barred
from bot.commands.tournament import select
from bot.dispatch.context import Context
from bot.dispatch.registry import Registry
from bot.games.game_with_players import name_of, reachable
from bot.runtime.transaction import Transaction
from bot.tournaments.event_with_players import EventWithPlayers
from bot.tournaments.update import Amendment, amending, ask_first, games_named, ratings_of
from club.people import Person
from club.powers import Actor, Power
from club.tournament import entries, results
from club.tournament.entries import OpenGames
from club.tournament.values import Entrant, EventStage, LogEntry, Tournament, entry_of
from rules import Ending, Refusal
from rules.text import counted
from storage.database import Tables

features = Registry()
_PLAYERS = Option("players", "Mention one or more people", positional=True, spaces=True, limit=4000)


@features.command(
    "tournament join",
    "Enter a tournament",
    select.NAME,
    privacy=Privacy.PUBLIC,
    example="tournament join Cup",
    topic=select.TOPIC,
)
async def join(ctx: Context) -> None:
    stored = await select.find(ctx)
    await require_not_barred(ctx, stored.community)
    outages = await ctx.app.uptime.outages(ctx.community.platform, stored.community, stored.event.created)
    async with amending(ctx, stored) as act:
        event = entries.join(act.event, ctx.person.id, min(ctx.request.sent_at, act.now), outages)
        if ctx.person.id not in event.active:
            action, news = (
                "asked to return",
                " asks to come back. It is too late to join, so the organiser must add them.",
            )
        elif ctx.person.id in act.event.people:
            action, news = "rejoined", " is back. What was forfeited or missed stays lost."
        else:
            action, news = "joined", f" joins.{_field(event)}"
        act.do(action, event)
        hall = await act.hall()
    ctx.say(hall.title, " · ", name_of(ctx.person), news)


@features.command(
    "tournament leave",
    "Withdraw from a tournament",
    select.NAME,
    more="You lose your games in play. Earlier results stand.",
    example="tournament leave Cup",
    topic=select.TOPIC,
)
async def leave(ctx: Context) -> None:
    stored, me = await select.find(ctx), ctx.person
    event = stored.event
    if event.stage is EventStage.RUNNING and entries.has_more_to_do(event, me.id) and ctx.must_ask:
        warning = "You lose your games in play, and any that fall due while you are away. Leave?"
        return await ask_first(ctx, stored, "leave", warning)
    async with amending(ctx, stored) as act:
        act.do(
            "left", entries.leave(act.event, me.id, await _open_games(act.change.tables, act.event, me.id))
        )
        await act.announce(name_of(me), " leaves.", _field(act.event))
        await act.end_games(name_of(me), " has left the tournament.", ending=Ending.RESIGNATION)
    await ctx.acknowledge("You have left.", stored.place)


@features.command(
    "tournament add",
    "For the organiser: enter players, even late",
    select.NAME_FIRST,
    _PLAYERS,
    *select.synonyms("player"),
    more="Someone who has left can be added only after they have asked to join again.",
    example="tournament add Cup @name",
    topic=select.TOPIC,
)
async def add(ctx: Context) -> None:
    stored, words = await select.split(ctx, "players", "player")
    actor = await ctx.require(Power.ADD_PLAYERS, stored.event)
    named = {person.id: person for person in [await _welcome(ctx, word) for word in _some(ctx, words)]}
    ratings = await ratings_of(ctx.read, stored, named)
    async with amending(ctx, stored) as act:
        entries.require_not_over(act.event)
        new = [person for person in named if person not in act.event.active]
        if not new:
            names = ", ".join(person.name for person in named.values())
            raise Refusal(f"Already in {act.event.name}: {names}.")
        for person in new:
            actor.require_free_hand(act.event, entry_of(person))
            try:
                event = entries.add(act.event, Entrant(person, ratings[person]))
            except Refusal as refusal:
                raise Refusal(f"I cannot add {named[person].name}. {refusal.reason}") from None
            overruling = actor.admin and person in act.event.removed
            act.do("added", event.with_ruling(entry_of(person), by_admin=overruling), [person])
        listed = joined(", ", (name_of(named[person]) for person in new))
        await act.announce(name_of(ctx.person), " adds ", listed, ".", _field(act.event), to=new)
        await act.end_games("A late entry has changed this tie.")
    await ctx.acknowledge("Added.", stored.place)


@features.command(
    "tournament remove",
    "For the organiser: put players out",
    select.NAME_FIRST,
    _PLAYERS,
    *select.synonyms("player"),
    Option("entrants", "Whom the bot has asked about", hidden=True, limit=4000),
    more="It asks first. They lose their games in play, and cannot join again unless you add them. "
    "If you play too, removing a rival takes an admin who does not.",
    example="tournament remove Cup @name",
    topic=select.TOPIC,
)
async def remove(ctx: Context) -> None:
    stored, words = await select.split(ctx, "players", "player")
    actor = await ctx.require(Power.REMOVE_PLAYERS, stored.event)
    hall = await EventWithPlayers.of(ctx.read, stored)
    if ctx.confirmed:
        people = [person for person in hall.event.people if str(person) in ctx.values["entrants"].split(",")]
    else:
        people = list(dict.fromkeys(map(int, select.players_among(ctx, hall, _some(ctx, words)))))
    if not people:
        raise Refusal(f"They are no longer in {hall.event.name}.")
    for person in people:
        _check_removal(actor, hall.event, hall.people[person])
    if ctx.must_ask:
        loss = " They lose their games in play, and those to come." * (hall.event.stage is EventStage.RUNNING)
        question = "Remove ", hall.listed(people), f"?{loss} They cannot join again unless they are added."
        return await ask_first(
            ctx, stored, "remove players from", question, entrants=",".join(map(str, people))
        )
    async with amending(ctx, stored) as act:
        for person in people:
            _check_removal(actor, act.event, hall.people[person])
            event = entries.remove(act.event, person, await _open_games(act.change.tables, act.event, person))
            act.do("removed", event.with_ruling(entry_of(person), by_admin=actor.admin), [person])
        await act.announce(name_of(ctx.person), " removes ", hall.listed(people), ".", _field(act.event))
        await act.end_games("A player has been removed from the tournament.")
    await ctx.acknowledge("Removed.", stored.place)


@features.eraser
async def forget(change: Transaction, person: Person) -> None:
    """Events know people only by id. `forget` goes on to resign their games."""
    for stored in await change.tables.tournaments.of(person.id):
        amendment = await Amendment.begin(change.tables, stored.id)
        event = amendment.event
        if entries.has_more_to_do(event, person.id):
            games = await _open_games(change.tables, event, person.id)
            event = entries.withdraw(
                event, person.id, games._replace(moved_in=[p.game for p in event.in_play if p.game])
            )
            amendment.log(LogEntry(change.now, "left", person.id))
        amendment.event = replace(event, organiser=None) if event.organiser == person.id else event
        await amendment.hand_over(change, person.platform)


def _field(event: Tournament) -> str:
    if event.stage is not EventStage.ENTRIES:
        return ""
    full = " It is now full." * (len(event.entrants) >= event.capacity)
    return f" That makes {counted(len(event.entrants), 'player')}.{full}"


def _some(ctx: Context, words: Sequence[str]) -> list[str]:
    if named := [word for word in words if word.lower() not in ("and", "&")]:
        return named
    raise Refusal("Say whom, with @.", ctx.app.features.commands[ctx.call.name].example)


async def _welcome(ctx: Context, word: str) -> Person:
    person = await ctx.person_named(word)
    if not reachable(person):
        raise Refusal("The computer does not play in tournaments. Mention a person.")
    barred = await ctx.read.communities.bars(ctx.community.id, person)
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


async def _open_games(tables: Tables, event: Tournament, person: int) -> OpenGames:
    games = await games_named(
        tables, (pairing.game for pairing in event.pairings_of(person) if pairing.in_play)
    )
    return OpenGames(
        moved_in=[game.id for game in games if results.has_moved(game, person)],
        over=[game.id for game in games if game.outcome],
    )
