"""Reading what `play` asks for: the game, the opponent and the terms."""

from bot.commands.common.options import split_variant, time_control
from bot.dispatch.context import Context
from club.challenge import DEFAULT_LEVEL, SetupMode, Terms
from club.people import COMPUTER, Person
from rules import Refusal, Variant, excerpt, find_variant

_VARIANT_OPTIONS = ("armies", "moves")


def variant_asked(text: str) -> Variant:
    variant, rest = split_variant(text)
    if variant and rest:
        advice = "Mention an opponent with @, and give options as name=value."
        raise Refusal(
            f"I did not expect “{excerpt(rest)}”. {advice}", f"play {variant.id} @name", "help play"
        )
    return variant or find_variant(text)


async def opponent_asked(ctx: Context) -> Person | None:
    word = ctx.values.get("opponent")
    if word == "solo":
        return ctx.person
    if word == "computer" or (word is None and "level" in ctx.values):
        return await ctx.read.people.get(COMPUTER)
    opponent = await ctx.person_named(word) if word else None
    if opponent and opponent.id == ctx.person.id:
        raise Refusal("You cannot challenge yourself, but you can play both sides.", "play VARIANT solo")
    return opponent


def terms_asked(ctx: Context, variant: Variant, opponent: Person | None) -> Terms:
    values = ctx.values
    computer = opponent is not None and opponent.id == COMPUTER
    alone = computer or (opponent is not None and opponent.id == ctx.person.id)
    if "level" in values and not computer:
        raise Refusal(
            "Only the computer has a level. Leave level= out.",
            f"play {variant.id} computer level={values['level']}",
        )
    options = variant.setup({name: values[name] for name in _VARIANT_OPTIONS if name in values}).options
    fen = _start_fen(ctx, variant)
    rated = ctx.flag("rated")
    if rated and (alone or fen):
        raise Refusal("Only a game between two people from a normal start can be rated. Leave rated= out.")
    return Terms(
        variant_id=variant.id,
        setup=SetupMode(
            values.get("setup", SetupMode.CHOOSE if variant.chooses_setup else SetupMode.DEFAULT)
        ),
        time=time_control(ctx, None if alone else ctx.community.rules.time),
        rated=not (alone or fen) if rated is None else rated,
        fen=fen,
        options={} if fen else {name: value for name, value in options.items() if name in values},
        level=(ctx.number("level") or DEFAULT_LEVEL) if computer else None,
    )


def _start_fen(ctx: Context, variant: Variant) -> str | None:
    if "fen" not in ctx.values:
        return None
    if clash := next((name for name in _VARIANT_OPTIONS if name in ctx.values), None):
        raise Refusal(f"A FEN says that in its last field. Put it there, and leave {clash}= out.")
    position = variant.position(ctx.values["fen"])
    if outcome := position.outcome():
        raise Refusal(f"That position is already over ({outcome.ending}). Give one with a move to make.")
    return position.fen
