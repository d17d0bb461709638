"""`tournament seed`: the organiser's order of strength."""

import re
from collections.abc import Sequence

from bot.chat.command_spec import Option
from bot.chat.messages import Text, joined
from bot.commands.tournament import select
from bot.dispatch.context import Context
from bot.dispatch.registry import Registry
from bot.games.game_with_players import name_of
from bot.tournaments.event_with_players import EventWithPlayers
from bot.tournaments.update import amending, ratings_of
from club.powers import Power
from club.tournament import entries
from club.tournament.values import SEEDING, EventStage
from rules import Refusal

features = Registry()
_NAMED = ("player", "order", "seeds", "seed", "place", "position", "rank")
_PLACE = re.compile(r"#?([0-9]{1,4})[.:)]?")
_BY_RATING = (["rating"], ["ratings"], ["clear"], ["reset"], ["none"])


@features.command(
    "tournament seed",
    "For the organiser: set the order of strength",
    select.NAME_FIRST,
    Option(
        "players",
        "Players from first down, or one and a place, or: rating",
        positional=True,
        spaces=True,
        limit=4000,
    ),
    *select.synonyms(*_NAMED),
    more="Those whom you do not place follow by rating. With no players it shows the order.",
    example="tournament seed Cup @first @second",
    topic=select.TOPIC,
)
async def seed(ctx: Context) -> None:
    stored, words = await select.split(ctx, "players", *_NAMED)
    actor = await ctx.require(Power.RUN_EVENT, stored.event)
    hall = await EventWithPlayers.of(ctx.read, stored)
    if not words:
        return ctx.say(hall.title, " · ", await _seeding(ctx, hall))
    by_rating = [word.lower() for word in words] in _BY_RATING
    places = {} if by_rating else _places(select.players_among(ctx, hall, words, _PLACE.fullmatch))
    async with amending(ctx, stored) as act:
        detail = ", ".join(map(str, places.values())) or "by rating"
        seeded = entries.seed(act.event, places).with_ruling(SEEDING, by_admin=actor.admin)
        actor.require_free_hand(act.event, SEEDING)
        act.do("seeded", seeded, places, detail=detail)
        await act.announce(name_of(ctx.person), " sets the seeding. ", await _seeding(ctx, await act.hall()))
    await ctx.acknowledge("Seeded.", stored.place)


def _places(read: Sequence[int | str]) -> dict[int, int]:
    """Players in order, or each with a place before or after them."""
    people = [each for each in read if isinstance(each, int)]
    numbers = [int(each.strip("#.:)")) for each in read if isinstance(each, str)]
    if len(set(people)) < len(people):
        raise Refusal("A player is named twice. Name each once.")
    if numbers and len(numbers) != len(people):
        raise Refusal("Give a place for each player, or only the players in order.", "help tournament seed")
    return dict(zip(people, numbers or range(1, len(people) + 1), strict=True))


async def _seeding(ctx: Context, hall: EventWithPlayers) -> Text:
    event = hall.event
    if event.stage is EventStage.ENTRIES:
        event = entries.seeded(event, await ratings_of(ctx.read, hall.stored, event.people))
    order = ((f"{number}. ", hall.name(person)) for person, number in event.numbers.items())
    return ("The order is: ", joined(", ", order), ".") if event.entrants else "Nobody has joined yet."
