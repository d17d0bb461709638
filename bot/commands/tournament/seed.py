"""`tournament seed`: the organiser sets the order of strength."""

import re
from collections.abc import Sequence

from bot.chat.messages import Text, joined
from bot.commands.tournament import select
from bot.commands.tournament.select import Synonym
from bot.dispatch import Arguments, Context, Registry, Replies, TextOption
from bot.games.game_with_players import name_of
from bot.tournaments.event_with_players import EventWithPlayers
from bot.tournaments.update import ratings_of, updating
from club.powers import Power
from club.tournament import entries
from club.tournament.values import SEEDING, EventStage
from rules import Refusal

registry = Registry(select.TOPIC)
_PLACE = re.compile(r"#?([0-9]{1,4})[.:)]?")
_BY_RATING = (["rating"], ["ratings"], ["clear"], ["reset"], ["none"])


class SeedArgs(Arguments):
    name = select.NAME_FIRST
    players = TextOption(
        "Players from first down, or one and a place, or: rating", positional=True, spaces=True, limit=4000
    )
    player = Synonym()
    order = Synonym()
    seeds = Synonym()
    seed = Synonym()
    place = Synonym()
    position = Synonym()
    rank = Synonym()


@registry.command(
    "tournament seed",
    "For the organiser: set the order of strength",
    more="Those whom you do not place follow by rating. With no players it shows the order.",
    example="tournament seed Cup @first @second",
)
async def seed(ctx: Context, args: SeedArgs, reply: Replies) -> None:
    stored, words = await select.split(ctx, args, args.name, args.players)
    actor = await ctx.require(Power.RUN_EVENT, stored)
    roster = await EventWithPlayers.of(ctx.read, stored)
    if not words:
        return reply.say(roster.title, " · ", await _seeding(ctx, roster))
    by_rating = [word.lower() for word in words] in _BY_RATING
    places = {} if by_rating else _places(await select.players_among(ctx, roster, words, _PLACE.fullmatch))
    async with updating(ctx.store, ctx.clocks, stored.id, ctx.person.id) as update:
        detail = ", ".join(map(str, places.values())) or "by rating"
        seeded = entries.seed(update.event, places).with_ruling(SEEDING, by_admin=actor.admin)
        actor.require_free_hand(update.event, SEEDING)
        update.apply("seeded", seeded, places, detail=detail)
        await update.announce(
            name_of(ctx.person), " sets the seeding. ", await _seeding(ctx, await update.roster())
        )
    await select.acknowledge(ctx, reply, stored, "Seeded.")


def _places(read: Sequence[int | str]) -> dict[int, int]:
    """Each player's place. Players are given in order, or each with a number before or after their name."""
    people = [each for each in read if isinstance(each, int)]
    numbers = [int(each.strip("#.:)")) for each in read if isinstance(each, str)]
    if len(set(people)) < len(people):
        raise Refusal("A player is named twice. Name each once.")
    if numbers and len(numbers) != len(people):
        raise Refusal("Give a place for each player, or only the players in order.", "help tournament seed")
    return dict(zip(people, numbers or range(1, len(people) + 1), strict=True))


async def _seeding(ctx: Context, roster: EventWithPlayers) -> Text:
    event = roster.event
    if event.stage is EventStage.ENTRIES:
        event = entries.seeded(event, await ratings_of(ctx.read, roster.stored, event.people))
    order = ((f"{number}. ", roster.name(person)) for person, number in event.numbers.items())
    return ("The order is: ", joined(", ", order), ".") if event.entrants else "Nobody has joined yet."
