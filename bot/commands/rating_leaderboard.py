"""`rating` and `leaderboard`."""

from bot.chat.messages import Bold, Privacy, Text, Typed, lines
from bot.commands.common.options import variant_option
from bot.dispatch import Arguments, Context, PersonOption, Registry, Replies
from bot.games.game_with_players import name_of
from club.rating import RatingRecord
from rules import VARIANTS, Variant, find_variant

registry = Registry("Ratings")
_PROVISIONAL = "A ? marks a rating that is still provisional."
ONE_GAME, EACH_GAME = 25, 5


class RatingArgs(Arguments):
    player = PersonOption("Whose; leave it out for your own", positional=True)


@registry.command(
    "rating", "Show someone's ratings in this community, with wins, draws and losses", privacy=Privacy.PUBLIC
)
async def rating(ctx: Context, args: RatingArgs, reply: Replies) -> None:
    person = await ctx.person_named(args.player) if args.player else ctx.person
    everywhere = ctx.request.place.direct and person.id == ctx.person.id
    found = await ctx.read.ratings.of(person.id)
    records = [
        (variant, record)
        for community, variant, record in found
        if everywhere or community == ctx.community.id
    ]
    if not records:
        return reply.say(
            name_of(person), " has finished no rated game here yet. ", Typed("play"), " starts one."
        )
    rows = ((Bold(find_variant(variant).name), ": ", _words(ctx, record)) for variant, record in records)
    reply.say(lines((name_of(person), "’s ratings:"), *rows, _PROVISIONAL))


class LeaderboardArgs(Arguments):
    variant = variant_option("One game, for a longer list")


@registry.command("leaderboard", "Show this community's best players", privacy=Privacy.PUBLIC)
async def leaderboard(ctx: Context, args: LeaderboardArgs, reply: Replies) -> None:
    if args.variant:
        boards = lines(await _board(ctx, find_variant(args.variant), ONE_GAME))
    else:
        boards = lines(*[await _board(ctx, variant, EACH_GAME) for variant in VARIANTS])
    if boards:
        reply.say(lines(boards, _PROVISIONAL))
    else:
        reply.say("No rated game has finished here yet. ", Typed("play"), " starts one.")


async def _board(ctx: Context, variant: Variant, length: int) -> Text:
    best = await ctx.read.ratings.best(ctx.community.id, variant.id, length)
    people = await ctx.read.people.many((person for person, _ in best), ctx.community.id)
    rows = (
        (f"{rank}. ", name_of(people[person]), " ", _words(ctx, record))
        for rank, (person, record) in enumerate(best, 1)
    )
    return lines(Bold(variant.name), *rows) if best else None


def _words(ctx: Context, record: RatingRecord) -> str:
    return f"{record.rating_at(ctx.now())} ({record.wins} won, {record.draws} drawn, {record.losses} lost)"
