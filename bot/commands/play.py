"""`play` and `rematch`."""

from dataclasses import replace

from bot.chat.messages import Bold, Choice, Code, Typed, lines
from bot.commands.common.game_actions import accept_challenge
from bot.commands.common.options import GAME, require_lobby, time_control
from bot.commands.common.play_terms import ANYWHERE, PlayArgs, opponent_asked, terms_asked, variant_asked
from bot.commands.common.propose import propose
from bot.commands.common.select_game import FINISHED, select_game, side_of
from bot.dispatch import Arguments, Context, Registry, Replies, TextOption
from bot.tasks import off_loop
from club.challenge import Terms
from club.game import Game
from rules import VARIANTS, Color, Refusal

registry = Registry("Starting")


@registry.command(
    "play",
    "Challenge someone, anyone or the computer, or play both sides yourself",
    example="play super @bob",
    more="A challenge lapses after 7 days. Unless you say otherwise, colours are drawn by lot and the clock "
    "is the community's (at first 3 days a move). Only games between two people from a normal start are "
    "rated, once both have moved. With “anywhere” it is open to every community in the lobby.",
)
async def play(ctx: Context, args: PlayArgs, reply: Replies) -> None:
    if args.variant is None:
        return _offer_games(reply)
    variant, opponent = variant_asked(args.variant), await opponent_asked(ctx, args)
    terms = await off_loop(terms_asked, ctx, args, variant, opponent)
    color, anywhere = None if args.color in (None, "random") else Color(args.color), args.opponent == ANYWHERE
    if anywhere:
        require_lobby(ctx, f"play {variant.id}")
    await propose(ctx, reply, terms, opponent, color, anywhere=anywhere)


class RematchArgs(Arguments):
    game = GAME
    level = PlayArgs.level
    time = PlayArgs.time
    color = TextOption("Your colour", choices=("white", "black", "random"))
    setup = PlayArgs.setup
    rated = PlayArgs.rated


@registry.command(
    "rematch",
    "Play your last opponent again, with colours swapped",
    example="rematch level=3",
    more="The terms stay the same, but for those that you give.",
)
async def rematch(ctx: Context, args: RematchArgs, reply: Replies) -> None:
    seated = await select_game(ctx, args.game, FINISHED)
    game, color = seated.game, side_of(ctx, seated.game)
    opponent = seated.person(color.other)
    if opponent.account is None:
        reply.about(seated)
        raise Refusal("That player has left, so there can be no rematch.", "play")
    own = await ctx.read.challenges.of(ctx.person.id)
    waiting = next((each for each in reversed(own) if each.rematch_of == game.id), None)
    if waiting is None or (args.given - {"game"} and waiting.challenger != ctx.person.id):
        wanted = None if args.color == "random" else Color(args.color or color.other)
        return await propose(ctx, reply, _changed(game, args), opponent, wanted, game, anywhere=game.anywhere)
    if waiting.challenger == ctx.person.id:
        raise Refusal(
            "You have asked for that rematch already. Wait for the answer.", f"cancel {waiting.code}"
        )
    await accept_challenge(ctx, reply, waiting)


def _changed(game: Game, args: RematchArgs) -> Terms:
    terms = game.terms
    if args.level and not game.against_computer:
        raise Refusal("Only the computer has a level. Leave level= out.")
    if args.rated and (terms.fen or not game.between_people):
        raise Refusal("Only a game between two people from a normal start can be rated. Leave rated= out.")
    return replace(
        terms,
        level=args.level or terms.level,
        time=time_control(args.time, terms.time),
        setup=args.setup or terms.setup,
        rated=terms.rated if args.rated is None else args.rated,
    )


def _offer_games(reply: Replies) -> None:
    games = ((Bold(each.name), " (", Code(each.id), f"): {each.summary}") for each in VARIANTS)
    challenge = "Challenge someone with ", Typed("play super @name"), ", or anyone with ", Typed("play super")
    practise = "To practise: ", Typed("play super computer"), " or ", Typed("play super solo")
    choices = tuple(Choice(f"Try {each.name}", f"play {each.id} computer", typed="") for each in VARIANTS)
    reply.say(lines("The games:", *games, (challenge, "."), (practise, ".")), choices=choices)
