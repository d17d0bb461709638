"""The options of `play`, and how they are read into an opponent and the terms of a game."""

from typing import Any

from bot.commands.common.options import SETUP, split_variant, time_control, time_option, variant_option
from bot.dispatch import Argument, Arguments, Context, FlagOption, NumberOption, PersonOption, TextOption
from club.challenge import DEFAULT_LEVEL, SetupMode, Terms
from club.people import COMPUTER, Person
from engine import LEVELS
from rules import VARIANTS, Refusal, Variant, excerpt, find_variant

ANYWHERE = "anywhere"
_VARIANT_OPTIONS = dict(sorted((option.name, option) for variant in VARIANTS for option in variant.options))


class WithVariantOptions(Arguments):
    """Arguments that also take the options of single games, such as `armies`."""

    @classmethod
    def declared(cls) -> list[Argument[Any]]:
        """These, and the options that single games declare."""
        games = [
            TextOption(each.help, choices=each.choices).named(name) for name, each in _VARIANT_OPTIONS.items()
        ]
        return [*super().declared(), *games]

    @property
    def variant_options(self) -> dict[str, str]:
        return {name: self._texts[name] for name in _VARIANT_OPTIONS if name in self._texts}


class PlayArgs(WithVariantOptions):
    variant = variant_option("The game; leave it out to see them all")
    opponent = PersonOption(
        "Whom to play; leave it out for anyone here", positional=True, choices=("computer", "solo", ANYWHERE)
    )
    color = TextOption("Your colour", positional=True, choices=("white", "black", "random"))
    setup = SETUP
    time = time_option()
    rated = FlagOption("Whether it counts for ratings")
    fen = TextOption("A position to start from", spaces=True, limit=1000)
    level = NumberOption(f"The computer's strength, from 1 to {LEVELS[-1]}", bounds=(LEVELS[0], LEVELS[-1]))


def variant_asked(text: str) -> Variant:
    variant, rest = split_variant(text)
    if variant and rest:
        advice = "Mention an opponent with @, and give options as name=value."
        raise Refusal(
            f"I did not expect “{excerpt(rest)}”. {advice}", f"play {variant.id} @name", "help play"
        )
    return variant or find_variant(text)


async def opponent_asked(ctx: Context, args: PlayArgs) -> Person | None:
    """None for a challenge to anyone, and the sender for a solo game."""
    if args.opponent == ANYWHERE:
        return None
    if args.opponent == "solo":
        return ctx.person
    if args.opponent == "computer" or (args.opponent is None and args.level):
        return await ctx.read.people.get(COMPUTER)
    opponent = await ctx.person_named(args.opponent) if args.opponent else None
    if opponent and opponent.id == ctx.person.id:
        raise Refusal("You cannot challenge yourself, but you can play both sides.", "play VARIANT solo")
    return opponent


def terms_asked(ctx: Context, args: PlayArgs, variant: Variant, opponent: Person | None) -> Terms:
    computer = opponent is not None and opponent.id == COMPUTER
    alone = computer or (opponent is not None and opponent.id == ctx.person.id)
    if args.level and not computer:
        raise Refusal(
            "Only the computer has a level. Leave level= out.",
            f"play {variant.id} computer level={args.level}",
        )
    options, fen = variant.setup(args.variant_options).options, _start_fen(args, variant)
    if args.rated and (alone or fen):
        raise Refusal("Only a game between two people from a normal start can be rated. Leave rated= out.")
    return Terms(
        variant_id=variant.id,
        setup=args.setup or (SetupMode.CHOOSE if variant.chooses_setup else SetupMode.DEFAULT),
        time=time_control(args.time, None if alone else ctx.community.rules.time),
        rated=not (alone or fen) if args.rated is None else args.rated,
        fen=fen,
        options={name: value for name, value in options.items() if name in args.variant_options},
        level=(args.level or DEFAULT_LEVEL) if computer else None,
    )


def _start_fen(args: PlayArgs, variant: Variant) -> str | None:
    if args.fen is None:
        return None
    if clash := next(iter(args.variant_options), None):
        raise Refusal(f"A FEN says that in its last field. Put it there, and leave {clash}= out.")
    position = variant.position(args.fen)
    if outcome := position.outcome():
        raise Refusal(f"That position is already over ({outcome.ending}). Give one with a move to make.")
    return position.fen
