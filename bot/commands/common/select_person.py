"""Finds whom a block or a bar is about. Someone from another community may be impossible to mention."""

from dataclasses import replace

from bot.commands.common.select_game import code_in
from bot.dispatch import Arguments, Context, PersonOption, TextOption
from bot.games import open_challenges
from bot.games.game_with_players import all_with_players
from club.people import COMPUTER, Person
from rules import Color, Refusal, excerpt

MOST_GAMES = 200


class PlayerArgs(Arguments):
    player = PersonOption("Mention the person", positional=True)
    name = TextOption(
        "Someone from another community: their name, or the id of their game or challenge",
        positional=True,
        spaces=True,
    )


async def other_person(ctx: Context, args: PlayerArgs) -> Person:
    mentioned = args.player and (ctx.user_named(args.player) or args.player.startswith(("@", "<@")))
    word = " ".join(filter(None, (args.player, args.name)))
    if not word:
        raise Refusal("Say whom, with @.", f"{ctx.call.name} @name")
    other = await (ctx.person_named(str(args.player)) if mentioned else _met(ctx, word))
    if other.id in (ctx.person.id, COMPUTER):
        raise Refusal("Mention another person.", f"{ctx.call.name} @name")
    return other


async def _met(ctx: Context, word: str) -> Person:
    """Among the people whom the sender has blocked or barred, or can see in a game or a challenge."""
    read, me = ctx.read, ctx.person.id
    games = [*await read.games.going(me), *await read.games.finished(me, None, MOST_GAMES)]
    games += await ctx.games_in_view(MOST_GAMES)
    games += filter(ctx.can_see, await read.games.finished_in(ctx.community.fellows, MOST_GAMES))
    met = [
        ("", person) for person in (await read.people.many(await read.people.blocked_by(me), None)).values()
    ]
    for seated in await all_with_players(read, games):
        players = [(seated.game.seat(color), seated.person(color)) for color in Color]
        guests = [
            person for seat, person in players if seat.community != ctx.community.id and person.id != me
        ]
        met += [(seated.game.id if person in guests or not guests else "", person) for _, person in players]
    met += [
        (each.challenge.code, each.person)
        for each in await open_challenges.offered(read, ctx.viewpoint, ctx.person)
    ]
    for person in await read.people.called(word) if ctx.request.admin else ():
        if await read.communities.bars([ctx.community.id], person):
            met.append(("", replace(person, name=word)))
    found = {
        person.id: person
        for code, person in met
        if person.account
        and person.id != me
        and (code == code_in(word) or person.name.casefold() == word.casefold())
    }
    if len(found) > 1:
        raise Refusal(
            f"“{excerpt(word)}” fits several people. Mention one, or give the id of your game with them."
        )
    if not found:
        raise Refusal(
            f"I cannot tell who “{excerpt(word)}” is. Mention them with @, or give the id of their game."
        )
    return found.popitem()[1]
