"""`rating` and `leaderboard`."""

from collections.abc import Collection
from datetime import UTC, datetime

from bot.chat.limits import PICTURES
from bot.chat.messages import Bold, Choice, File, Privacy, Text, Typed, lines
from bot.commands.common.options import SHARED, variant_option
from bot.delivery.pictures import png_file
from bot.dispatch import Arguments, Context, PersonOption, Registry, Replies
from bot.games.game_with_players import name_of
from bot.tasks import off_loop
from club.people import LOBBY, Person
from club.rating import RatingRecord
from club.tournament.values import points_text
from render import RatingGraph, rating_png
from rules import VARIANTS, Result, Variant, find_variant
from rules.text import counted

registry = Registry("Ratings")
_PROVISIONAL = "A ? marks a rating that is still provisional."
_IN_LOBBY = ", in the lobby"
ONE_GAME, EACH_GAME = 25, 5
MOST_DRAWN = 500
"""Games in a rating's history, or in a score between two people."""


class RatingArgs(Arguments):
    player = PersonOption("Whose; leave it out for your own", positional=True)
    against = PersonOption(
        "Also show the score against this person; you, if it is another's rating", positional=True
    )
    variant = variant_option("The game whose history is drawn; the most played, if you leave it out")
    shared = SHARED


@registry.command(
    "rating",
    "Show someone's ratings here, their history, and the score between two people",
    privacy=Privacy.PUBLIC,
)
async def rating(ctx: Context, args: RatingArgs, reply: Replies) -> None:
    # A game's name alone lands in the first positional option.
    words = [word for word in (args.player, args.against) if word]
    mentions = [word for word in words if ctx.user_named(word) or word.startswith(("@", "<@"))]
    people = [await ctx.person_named(word) for word in mentions]
    person, rival = (*people, ctx.person, ctx.person)[:2]
    name = " ".join(word for word in (*words, args.variant) if word and word not in mentions)
    wanted = find_variant(name).id if name else None
    everywhere = ctx.request.place.direct and person.id == ctx.person.id
    shown = {each for communities in _lists(ctx) for each in communities}
    records: dict[tuple[bool, int, str], RatingRecord] = {}
    for held in await ctx.read.ratings.of(person.id):
        if everywhere or held.community in shown:
            club = min((await ctx.read.communities.get(held.community)).fellows)
            records.setdefault((held.community == LOBBY, club, held.variant), held.record)
    score = await _score_between(ctx, person, rival) if rival.id != person.id else None
    if not records:
        return reply.say(
            lines(
                (name_of(person), " has finished no rated game here yet. ", Typed("play"), " starts one."),
                score,
            )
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
    drawn = max(
        (key for key in records if wanted in (None, key[2])), key=lambda key: records[key].games, default=None
    )
    files = (
        await _history(ctx, person, drawn[1], find_variant(drawn[2]))
        if drawn and ctx.person.preferences.pictures
        else ()
    )
    others = dict.fromkeys(key[2] for key in sorted(records) if drawn and key[2] != drawn[2])
    choices = (
        Choice(find_variant(each).name, " ".join(["rating", *mentions, f"variant={each}"]), typed="")
        for each in others
    )
    text = lines((name_of(person), "’s ratings:"), *rows, _PROVISIONAL, score)
    reply.say(text, files=files, choices=tuple(choices), replaces=True)


async def _history(ctx: Context, person: Person, community: int, variant: Variant) -> tuple[File, ...]:
    fellows = (await ctx.read.communities.get(community)).fellows
    games = await ctx.read.ratings.history(person.id, fellows, variant.id, MOST_DRAWN)
    changes = [game.changes[game.players.index(person.id)] for game in games]
    if not changes:
        return ()
    ctx.spend(PICTURES)
    values = [changes[0].before.value, *(each.after.value for each in changes)]
    first, last = (
        f"{day.day} {day:%B %Y}"
        for day in (datetime.fromtimestamp(games[at].ended_at, UTC) for at in (0, -1))
    )
    subtitle = f"{counted(len(games), 'rated game')}, {first if first == last else f'{first} to {last}'}"
    graph = RatingGraph(f"{variant.name}{_IN_LOBBY * (community == LOBBY)}: {person.name}", subtitle, values)
    alt = (
        f"{graph.title}. {subtitle}: from {values[0]:.0f} to {values[-1]:.0f}, and {max(values):.0f} at best."
    )
    return (png_file(f"{variant.id}-rating", await off_loop(rating_png, graph), alt),)


async def _score_between(ctx: Context, one: Person, other: Person) -> Text:
    """Of all their finished games that may be shown here, rated or not."""
    own = ctx.request.place.direct and ctx.person.id in (one.id, other.id)
    games = await ctx.read.games.finished(
        one.id, None if own else ctx.community.fellows, MOST_DRAWN, against=other.id
    )
    decided = [game for game in games if game.result is not Result.NONE and (own or ctx.can_see(game))]
    if not decided:
        return name_of(one), " and ", name_of(other), " have finished no game with each other here."
    wins, losses = (
        sum(game.result.winner is game.color_of(each.id) for game in decided) for each in (one, other)
    )
    draws = len(decided) - wins - losses
    score = f" {points_text(wins + draws / 2)}–{points_text(losses + draws / 2)} "
    return (
        "Between them: ",
        name_of(one),
        score,
        name_of(other),
        f" ({wins} won, {draws} drawn, {losses} lost).",
    )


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
