"""`lobby` and `notify`: finding someone to play."""

from bot.chat.messages import Choice, Text, Typed, lines
from bot.commands.common.options import split_variant, variant_option
from bot.dispatch import Arguments, Context, Registry, Replies
from bot.games import open_challenges, text as game_text
from bot.games.game_with_players import name_of
from bot.games.open_challenges import Seeker
from rules import Refusal, find_variant
from rules.text import listing

registry = Registry("Starting")
_OFF = ("off", "no", "none", "stop")


class LobbyArgs(Arguments):
    variant = variant_option("Only this game")


@registry.command(
    "lobby",
    "List the challenges that you can accept now",
    more="They come from this community, from its club and, if an admin has set lobby=yes, from every other "
    "community that has.",
)
async def lobby(ctx: Context, args: LobbyArgs, reply: Replies) -> None:
    if ctx.request.place.direct:
        raise Refusal("Games with people begin in a server or a room. Send that again there.")
    variant = find_variant(args.variant).id if args.variant else None
    mine = [
        Seeker(each, await ctx.read.people.get(each.seat.account, each.community))
        for each in await ctx.read.challenges.of(ctx.person.id)
        if each.opponent == ctx.person.id and ctx.can_see(each) and variant in (None, each.terms.variant_id)
    ]
    seekers = [*mine, *await open_challenges.offered(ctx.read, ctx.viewpoint, ctx.person, variant)]
    seekers = [each for each in seekers if each.challenge.lapses_at > ctx.now()][
        : open_challenges.MOST_OFFERED
    ]
    game, scope = variant or "super", " anywhere" * ctx.community.rules.lobby
    advice = (
        Typed(f"play {game}{scope}"),
        " seeks a game, and ",
        Typed(f"notify {game}"),
        " tells you when someone does.",
    )
    heading = (
        ("Waiting for you (", Typed("accept CODE"), "):")
        if seekers
        else "Nobody is waiting for a game just now."
    )
    choices = (
        Choice(
            f"{each.challenge.terms.variant.name} with {each.person.name}",
            f"accept {each.challenge.code}",
            typed="",
        )
        for each in seekers
    )
    reply.say(lines(heading, *(_row(ctx, each) for each in seekers), advice), choices=tuple(choices))


def _row(ctx: Context, seeker: Seeker) -> Text:
    challenge = seeker.challenge
    origin = (
        ", in the lobby"
        if challenge.anywhere
        else ", in the club" * (challenge.community != ctx.community.id)
    )
    color = f"; takes {challenge.color.label}" if challenge.color else ""
    terms = f"{origin} ({game_text.terms_words(challenge.terms)}{color})"
    return game_text.challenge_title(challenge), ": ", name_of(seeker.person), terms


class NotifyArgs(Arguments):
    variant = variant_option("The game, or off; leave it out to see what you have asked for")


@registry.command(
    "notify",
    "Hear by direct message when someone seeks a game",
    example="notify super",
    more="At most once a day, for challenges that you could accept here. “notify off” ends it for all games, "
    "and “notify super off” for one.",
)
async def notify(ctx: Context, args: NotifyArgs, reply: Replies) -> None:
    text = (args.variant or "").lower()
    variant, rest = split_variant(text)
    if rest in _OFF:
        async with ctx.transaction() as tx:
            await tx.tables.subscriptions.remove(ctx.person.id, variant.id if variant else None)
    elif text:
        if ctx.request.place.direct:
            raise Refusal("Ask for that in the server or the room where you would play.")
        wanted, seat = find_variant(text), await ctx.seat()
        async with ctx.transaction() as tx:
            await tx.tables.subscriptions.add(wanted.id, seat)
    names = [find_variant(each).name for each in await ctx.read.subscriptions.variants(ctx.person.id)]
    if not names:
        return reply.say("I will not tell you of challenges. ", Typed("notify super"), " asks for that.")
    promise = f"I will tell you, at most once a day, when someone seeks {listing(names)}. "
    reply.say(promise, Typed("notify off"), " ends that.")
