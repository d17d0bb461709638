"""Proposing a game: `play` and `rematch`, and what becomes of a challenge."""

from collections.abc import Sequence

from bot.chat.command_spec import Kind, Option
from bot.chat.completions import described
from bot.chat.interfaces import Suggestion
from bot.chat.limits import MAX_CHALLENGES, MAX_COMPUTER_GAMES, MAX_GAMES
from bot.chat.messages import Bold, Choice, Code, Message, Moment, Text, Typed, YesNo, lines, parts
from bot.chat.refusals import FormattedRefusal
from bot.commands.common import current_game, select_game
from bot.commands.common.options import SETUP, TIME, require_not_barred, variant_option
from bot.commands.terms import opponent_asked, terms_asked, variant_asked
from bot.dispatch.context import Context
from bot.dispatch.registry import Registry
from bot.games import fair_play, lifecycle
from bot.games.game_with_players import name_of, reachable, user_of
from bot.games.text import terms_words
from bot.runtime.app import App
from bot.runtime.transaction import Announcement, Transaction
from club.challenge import Challenge, Terms, seats
from club.people import COMPUTER, Person
from club.timecontrol import read_time_control
from engine import LEVELS
from rules import VARIANTS, Color, Refusal

features = Registry()
LAPSE_TIMER = "challenge"
_COMMON_CLOCKS = ("3d", "1d", "7d", "12h", "10d+1d", "5/15d", "10+5", "30+20", "none")


@features.command(
    "play",
    "Challenge someone, anyone or the computer, or play both sides yourself",
    variant_option("The game; leave it out to see them all"),
    Option(
        "opponent",
        "Whom to play; leave it out for anyone",
        Kind.PERSON,
        positional=True,
        choices=("computer", "solo"),
    ),
    Option("color", "Your colour", positional=True, choices=("white", "black", "random")),
    SETUP,
    TIME,
    Option("rated", "Whether it counts for ratings", Kind.FLAG),
    Option("fen", "A position to start from", spaces=True, limit=1000),
    Option("level", "The computer's strength, from 1 to 8", Kind.NUMBER, bounds=(LEVELS[0], LEVELS[-1])),
    Option("armies", "Different Armies: White's and Black's, such as fide:rookies"),
    Option("moves", "Combination Chess: moves in a turn", choices=("1", "2")),
    example="play super @bob",
    more="A challenge lapses after 7 days. Unless you say otherwise, colours are drawn by lot and the clock "
    "is the community's (at first 3 days a move). Only games between two people from a normal start are "
    "rated, once both have moved.",
    topic="Starting",
)
async def play(ctx: Context) -> None:
    if "variant" not in ctx.values:
        return _offer_games(ctx)
    variant = variant_asked(ctx.values["variant"])
    opponent = await opponent_asked(ctx)
    terms = await ctx.app.off_loop(terms_asked, ctx, variant, opponent)
    color = None if ctx.values.get("color", "random") == "random" else Color(ctx.values["color"])
    await _propose(ctx, terms, opponent, color)


@features.command(
    "rematch", "Play your last opponent again, with colours swapped", select_game.GAME, topic="Starting"
)
async def rematch(ctx: Context) -> None:
    sitting = await select_game.pick(ctx, select_game.FINISHED)
    game, color = sitting.game, select_game.side_of(ctx, sitting.game)
    opponent = sitting.person(color.other)
    if opponent.account is None:
        raise Refusal("That player has left, so there can be no rematch.", "play")
    ctx.about = None
    for waiting in await ctx.read.challenges.of(ctx.person.id):
        if waiting.rematch_of == game.id and waiting.challenger == ctx.person.id:
            raise Refusal(
                "You have asked for that rematch already. Wait for the answer.", f"cancel {waiting.code}"
            )
        if waiting.rematch_of == game.id:
            return await accept(ctx, waiting)
    await _propose(ctx, game.terms, opponent, color.other, (game.id, game.community, game.place))


async def accept(ctx: Context, challenge: Challenge) -> None:
    challenge.check_acceptor(ctx.person.id)
    if ctx.app.now() >= challenge.lapses_at and ctx.request.sent_at >= challenge.lapses_at:
        raise Refusal("That challenge has lapsed. Make a new one.", "play")
    await _check_welcome(
        ctx, challenge.community, await ctx.read.people.get(challenge.challenger, challenge.community)
    )
    await _check_room_for_a_game(ctx, challenge.terms)
    players = seats(challenge.challenger, ctx.person.id, challenge.color, ctx.app.rng)
    async with ctx.change() as change:
        await _remove(change, challenge)
        ctx.about = await lifecycle.start(
            ctx.app,
            change,
            challenge.terms,
            players,
            place=challenge.place,
            community=challenge.community,
            code=challenge.code,
            actor=ctx.person.id,
        )
    await ctx.acknowledge("The game has begun.")


async def close(change: Transaction, challenge: Challenge, *news: Text, to: Person | None = None) -> None:
    """Remove a challenge and say why."""
    await _remove(change, challenge)
    notify = (user_of(to),) if to and reachable(to) else ()
    await _announce(change, challenge, Message(parts(title(challenge), " · ", news), notify=notify))


def title(challenge: Challenge) -> Text:
    return Bold(challenge.terms.variant.name), " ", Code(challenge.code)


@features.timer(LAPSE_TIMER)
async def lapse(app: App, code: str) -> None:
    if challenge := await app.db.read.challenges.get(code):
        challenger = await app.db.read.people.get(challenge.challenger, challenge.community)
        async with app.change() as change:
            await close(change, challenge, name_of(challenger), "’s challenge has lapsed unanswered.")


@features.completer("variant")
async def complete_variant(ctx: Context, typed: str) -> Sequence[Suggestion]:
    fitting = (
        each for each in VARIANTS if typed.lower() in " ".join((each.id, each.name, *each.aliases)).lower()
    )
    return [Suggestion(each.name, each.id) for each in fitting]


@features.completer("time")
async def complete_time(ctx: Context, typed: str) -> Sequence[Suggestion]:
    texts = [each for each in _COMMON_CLOCKS if each.startswith(typed.lower())] or [typed]
    controls = ((text, read_time_control(text)) for text in texts)
    return [described(text, control.words if control else "no clock") for text, control in controls]


def _offer_games(ctx: Context) -> None:
    ctx.say(
        lines(
            "The games:",
            *((Bold(each.name), " (", Code(each.id), f"): {each.summary}") for each in VARIANTS),
            (
                "Challenge someone with ",
                Typed("play super @name"),
                ", or anyone with ",
                Typed("play super"),
                ".",
            ),
            ("To practise: ", Typed("play super computer"), " or ", Typed("play super solo"), "."),
        ),
        choices=tuple(Choice(f"Try {each.name}", f"play {each.id} computer", typed="") for each in VARIANTS),
    )


async def _propose(
    ctx: Context,
    terms: Terms,
    opponent: Person | None,
    color: Color | None,
    earlier: tuple[str, int, int] | None = None,
) -> None:
    """Make a challenge, or start at once if nobody need agree. `earlier` is a game's id, community, place."""
    me = ctx.person
    rematch_of, community, place = earlier or (None, ctx.community.id, None)
    alone = opponent is not None and opponent.id in (me.id, COMPUTER)
    if ctx.request.place.direct and not (alone or earlier):
        ways = (f"play {terms.variant_id} {word}" for word in ("computer", "solo"))
        raise Refusal("Challenge people in a channel that you share with them. Here you can practise.", *ways)
    await _check_welcome(ctx, community, opponent)
    await _check_room_for_a_game(ctx, terms, challenging=not alone)
    if terms.level and terms.fen:
        await fair_play.require_no_live_game(ctx, await ctx.app.off_loop(terms.variant.position, terms.fen))
    async with ctx.change() as change:
        place = place or await ctx.place_id(change)
        if opponent and alone:
            players = seats(me.id, opponent.id, color, ctx.app.rng)
            ctx.about = await lifecycle.start(
                ctx.app, change, terms, players, place=place, community=community
            )
            await current_game.note_start(ctx, change, ctx.about.game)
        else:
            code, invited = await lifecycle.free_code(ctx.app, change), opponent.id if opponent else None
            challenge = Challenge(
                code, me.platform, community, place, me.id, invited, color, terms, change.now, rematch_of
            )
            await change.tables.challenges.add(challenge)
            await change.set_timer(LAPSE_TIMER, code, me.platform, challenge.lapses_at)
            await _announce(change, challenge, _invitation(challenge, me, opponent))
    await ctx.acknowledge("The game has begun." if alone else "Your challenge is made.", place)


async def _check_welcome(ctx: Context, community: int, opponent: Person | None) -> None:
    await require_not_barred(ctx, community)
    if opponent is None:
        return
    if await ctx.read.people.blocks(ctx.person.id, opponent.id):
        raise FormattedRefusal(
            "You have blocked ", name_of(opponent), ". To play them: ", Typed("unblock @name")
        )
    if await ctx.read.people.blocks(opponent.id, ctx.person.id) or await ctx.read.communities.bars(
        community, opponent
    ):
        raise FormattedRefusal(name_of(opponent), " cannot take a game with you here. Choose someone else.")


async def _check_room_for_a_game(ctx: Context, terms: Terms, *, challenging: bool = False) -> None:
    if not ctx.app.limiter.enabled:
        return
    going = await ctx.read.games.going(ctx.person.id)
    if len(going) >= MAX_GAMES:
        raise Refusal(f"You have {MAX_GAMES} games going, which is the limit. Finish one first.", "games")
    if terms.level and sum(game.against_computer for game in going) >= MAX_COMPUTER_GAMES:
        raise Refusal(
            f"You have {MAX_COMPUTER_GAMES} games against the computer, which is the limit. "
            "Finish one first.",
            "games",
        )
    made = [each for each in await ctx.read.challenges.of(ctx.person.id) if each.challenger == ctx.person.id]
    if challenging and len(made) >= MAX_CHALLENGES:
        raise Refusal(
            f"You have {MAX_CHALLENGES} challenges open, which is the limit. Withdraw one first.", "cancel"
        )


def _invitation(challenge: Challenge, challenger: Person, opponent: Person | None) -> Message:
    code, terms = challenge.code, challenge.terms
    colors = (name_of(challenger), f" takes {challenge.color.label}") if challenge.color else "colours by lot"
    text = lines(
        (
            (
                title(challenge),
                " · ",
                name_of(challenger),
                " challenges ",
                name_of(opponent) if opponent else "anyone",
            ),
            " to a rematch." if challenge.rematch_of else ".",
        ),
        terms.variant.summary,
        ("Terms: ", colors, f"; {terms_words(terms)}."),
        terms.fen and Code(terms.fen),
        ("It lapses on ", Moment(challenge.lapses_at), "."),
    )
    choices = (
        Choice("Accept", f"accept {code}", tone="main", answer=YesNo(True, challenge.opponent)),
        Choice("Decline", f"decline {code}", answer=YesNo(False, opponent.id))
        if opponent
        else Choice("Withdraw", f"cancel {code}", typed=""),
        Choice("How to play", f"rules {terms.variant_id}"),
    )
    return Message(
        text, notify=(user_of(opponent),) if opponent else (), choices=choices, extra={"challenge": code}
    )


async def _remove(change: Transaction, challenge: Challenge) -> None:
    await change.tables.challenges.remove(challenge.code)
    await change.tables.timers.clear(LAPSE_TIMER, challenge.code)


async def _announce(change: Transaction, challenge: Challenge, message: Message) -> None:
    await change.announce(
        Announcement(message), platform=challenge.platform, stream=challenge.code, place=challenge.place
    )
