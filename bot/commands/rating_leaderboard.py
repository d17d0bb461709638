"""`rating` and `leaderboard`."""

from collections.abc import Collection

from bot.chat.messages import Bold, Privacy, Text, Typed, lines
from bot.commands.common.options import variant_option
from bot.dispatch import Arguments, Context, PersonOption, Registry, Replies
from bot.games.game_with_players import name_of
from club.people import LOBBY
from club.rating import RatingRecord
from rules import VARIANTS, Variant, find_variant

registry = Registry("Ratings")
_PROVISIONAL = "A ? marks a rating that is still provisional."
_IN_LOBBY = ", in the lobby"
ONE_GAME, EACH_GAME = 25, 5


class RatingArgs(Arguments):
    player = PersonOption("Whose; leave it out for your own", positional=True)


@registry.command(
    "rating", "Show someone's ratings here, with wins, draws and losses", privacy=Privacy.PUBLIC
)
async def rating(ctx: Context, args: RatingArgs, reply: Replies) -> None:
    person = await ctx.person_named(args.player) if args.player else ctx.person
    everywhere = ctx.request.place.direct and person.id == ctx.person.id
    shown = {each for communities in _lists(ctx) for each in communities}
    records: dict[tuple[bool, int, str], RatingRecord] = {}
    for held in await ctx.read.ratings.of(person.id):
        if everywhere or held.community in shown:
            club = min((await ctx.read.communities.get(held.community)).fellows)
            records.setdefault((held.community == LOBBY, club, held.variant), held.record)
    if not records:
        return reply.say(
            name_of(person), " has finished no rated game here yet. ", Typed("play"), " starts one."
        )
    rows = (
        (
            Bold(find_variant(variant).name),
            _IN_LOBBY * lobby,
            ": ",
            _words(ctx, records[lobby, club, variant]),
        )
        for lobby, club, variant in sorted(records)
    )
    reply.say(lines((name_of(person), "’s ratings:"), *rows, _PROVISIONAL))


class LeaderboardArgs(Arguments):
    variant = variant_option("One game, for a longer list")


@registry.command(
    "leaderboard", "Show the best players of this community or its club", privacy=Privacy.PUBLIC
)
async def leaderboard(ctx: Context, args: LeaderboardArgs, reply: Replies) -> None:
    variants, length = ([find_variant(args.variant)], ONE_GAME) if args.variant else (VARIANTS, EACH_GAME)
    if boards := lines(
        *[await _board(ctx, each, variant, length) for each in _lists(ctx) for variant in variants]
    ):
        reply.say(lines(boards, _PROVISIONAL))
    else:
        reply.say("No rated game has finished here yet. ", Typed("play"), " starts one.")


def _lists(ctx: Context) -> list[Collection[int]]:
    """The rating lists that are shown here, each as the communities that share it."""
    return [ctx.community.fellows, (LOBBY,)] if ctx.community.rules.lobby else [ctx.community.fellows]


async def _board(ctx: Context, communities: Collection[int], variant: Variant, length: int) -> Text:
    best = await ctx.read.ratings.best(communities, variant.id, length)
    people = await ctx.read.people.many((each.account for each in best), ctx.community.id)
    rows = (
        (f"{rank}. ", name_of(people[each.account]), " ", _words(ctx, each.record))
        for rank, each in enumerate(best, 1)
    )
    return lines((Bold(variant.name), _IN_LOBBY * (LOBBY in communities)), *rows) if best else None


def _words(ctx: Context, record: RatingRecord) -> str:
    return f"{record.rating_at(ctx.now())} ({record.wins} won, {record.draws} drawn, {record.losses} lost)"
