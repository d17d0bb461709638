"""Teaching: `help`, `rules`, and the bot's introduction."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from bot.chat.command_spec import Command, Option
from bot.chat.completions import described
from bot.chat.interfaces import Suggestion
from bot.chat.messages import Bold, Choice, Code, Message, Privacy, Text, Typed, joined, lines
from bot.chat.parser import find_command, usage
from bot.commands.common.options import split_variant, variant_choices, variant_option
from bot.delivery.pictures import style_for
from bot.dispatch.context import Context
from bot.dispatch.registry import Registry
from render import LegendRow, Scene
from rules import VARIANTS, Variant, find_variant
from rules.guide import PieceGuide, find_group, find_piece, guide
from rules.text import listing

features = Registry()
_TOPIC = "Learning"
_MORE = ("rulings", "advice")


def introduction() -> Message:
    names = listing([each.name for each in VARIANTS])
    text = lines(
        ("Hello, I am ", Bold("Oddboard"), f". I host games of {names}, and teach them as you go."),
        (
            Typed("play super @name"),
            " challenges someone; ",
            Typed("play super computer"),
            " starts at once.",
        ),
        (Typed("rules super"), " explains a game, and ", Typed("help"), " lists all that I do."),
    )
    return Message(text, choices=(Choice("The games", "play", typed=""), Choice("Help", "help", typed="")))


def by_topic(commands: Iterable[Command]) -> dict[str, list[Command]]:
    topics = defaultdict(list)
    for command in commands:
        if not command.hidden:
            topics[command.topic].append(command)
    return topics


@features.command(
    "help",
    "List the commands, or explain one",
    Option("command", "The command to explain", positional=True, spaces=True, suggested=True),
    example="help play",
    topic=_TOPIC,
    anywhere=True,
)
async def help_(ctx: Context) -> None:
    commands = ctx.app.features.commands
    name = ctx.values.get("command", "").lower().lstrip("/!")
    if not name:
        ctx.say(_overview(commands.values()))
    elif group := [each for each in commands.values() if each.name.startswith(f"{name} ")]:
        ctx.say(
            lines(
                *((Typed(each.name), f": {each.help}.") for each in group),
                (Typed(f"help {group[0].name}"), " says more."),
            )
        )
    elif name not in commands and (variant := split_variant(name)[0]):
        await _show_game(ctx, variant)
    else:
        ctx.say(_explanation(find_command(name, commands)[0]))


@features.command(
    "rules",
    "Learn a game, or one of its pieces",
    variant_option("The game", spaces=False),
    Option(
        "piece",
        "A piece, an army or a topic, or rulings, or advice",
        positional=True,
        spaces=True,
        suggested=True,
    ),
    privacy=Privacy.PUBLIC,
    example="rules super cyclops",
    topic=_TOPIC,
    anywhere=True,
)
async def rules(ctx: Context) -> None:
    text = " ".join(ctx.values.get(name, "") for name in ("variant", "piece")).strip()
    variant, topic = split_variant(text)
    if (
        variant is None
        and (going := await ctx.read.games.going(ctx.person.id))
        and len({game.variant for game in going}) == 1
    ):
        variant = going[0].variant
    if variant is None and not text:
        games = ((Typed(f"rules {each.id}"), " ", Bold(each.name), f": {each.summary}") for each in VARIANTS)
        return ctx.say(lines("Which game?", *games), choices=variant_choices("rules"), privacy=Privacy.QUIET)
    variant = variant or find_variant(ctx.values.get("variant", text))
    if not topic:
        await _show_game(ctx, variant)
    elif topic.lower() in _MORE:
        page = guide(variant)
        points = page.rulings if topic.lower() == "rulings" else page.advice
        ctx.say(
            lines(Bold(f"{variant.name}: {topic.lower()}"), *(f"• {each}" for each in points)),
            privacy=_privacy(ctx),
        )
    elif group := await ctx.app.off_loop(find_group, variant, topic):
        await _show_group(ctx, variant, group)
    else:
        await _show_piece(ctx, variant, topic)


@features.completer("help.command")
async def complete_command(ctx: Context, typed: str) -> Sequence[Suggestion]:
    shown = (each for each in ctx.app.features.commands.values() if not each.hidden)
    return [described(each.name, each.help) for each in shown if typed.lower() in each.name]


@features.completer("rules.piece")
async def complete_piece(ctx: Context, typed: str) -> Sequence[Suggestion]:
    names = await ctx.app.off_loop(_topics, find_variant(ctx.values.get("variant", "")))
    return [Suggestion(name, name) for name in names if typed.lower() in name.lower()]


def _overview(commands: Iterable[Command]) -> Text:
    topics = (
        (Bold(topic), ": ", joined(" ", map(Typed, dict.fromkeys(each.name.split()[0] for each in members))))
        for topic, members in by_topic(commands).items()
    )
    return lines(
        (
            "To begin: ",
            Typed("play super @name"),
            " or ",
            Typed("play super computer"),
            ". Then ",
            Typed("move e4"),
            ".",
        ),
        *topics,
        (
            Typed("help play"),
            " explains one command. With several games going, add ",
            Code("game=@name"),
            " or ",
            Code("game=ID"),
            ".",
        ),
    )


def _explanation(command: Command) -> Text:
    options = (
        (Code(each.name), f": {each.help}", _unlisted_choices(each))
        for each in command.options
        if not each.hidden
    )
    example = command.example and ("For example: ", Typed(command.example))
    return lines(Code(usage(command)), f"{command.help}. {command.more}".strip(), *options, example)


def _unlisted_choices(option: Option) -> str | None:
    listed = all(choice in option.help for choice in option.choices)
    return None if listed else f" ({', '.join(option.choices)})"


def _privacy(ctx: Context) -> Privacy:
    """Pages reached by a button are for the one who pressed it."""
    return Privacy.QUIET if ctx.request.pressed else Privacy.PUBLIC


def _topics(variant: Variant) -> list[str]:
    page = guide(variant)
    return [
        *(each.title for each in (*page.pieces, *page.topics)),
        *(each.capitalize() for each in _MORE if getattr(page, each)),
    ]


def _menu(variant: Variant) -> tuple[Choice, ...]:
    names = _topics(variant)
    return tuple(
        Choice(name, f"rules {variant.id} {name}", typed="") for name in names[:23] + names[23:][-2:]
    )


async def _show_game(ctx: Context, variant: Variant) -> None:
    page, menu = await ctx.app.off_loop(lambda: (guide(variant), _menu(variant)))
    legend = tuple(LegendRow(*row) for row in page.legend.items())
    scene = Scene(
        variant.position().diagram, style_for(ctx.person.preferences), title=variant.name, legend=legend
    )
    more = (
        "More: ",
        Typed(f"rules {variant.id} PIECE"),
        ", or ",
        Code("rulings"),
        " or ",
        Code("advice"),
        " in its place.",
    )
    await ctx.show(
        scene,
        lines(Bold(variant.name), page.summary, page.credit, more),
        name=f"{variant.id}-rules",
        alt=f"The start position of {variant.name}, with a legend of its pieces. White to move.",
        menu=menu,
        privacy=_privacy(ctx),
    )


async def _show_group(ctx: Context, variant: Variant, heading: str) -> None:
    page = guide(variant)
    members = page.legend[heading]
    pieces = [each for member in members for each in page.pieces if each.kind.letter == member.letter]
    text = lines(Bold(heading), *((Bold(each.heading), f". {each.moves}") for each in pieces))
    await _show_moves(ctx, pieces[0], text, (LegendRow(heading, members),))


async def _show_piece(ctx: Context, variant: Variant, name: str) -> None:
    page = await ctx.app.off_loop(find_piece, variant, name)
    text = lines(
        Bold(page.heading),
        page.moves,
        *((Code(move), f" {effect}") for move, effect in page.examples.items()),
        *(f"Ruling: {each}" for each in page.rulings),
    )
    await _show_moves(ctx, page, text)


async def _show_moves(ctx: Context, page: PieceGuide, text: Text, legend: tuple[LegendRow, ...] = ()) -> None:
    variant, reach = page.diagram.variant, await ctx.app.off_loop(page.diagram.reach, page.square)
    scene = Scene(
        page.diagram,
        style_for(ctx.person.preferences),
        focus=page.square,
        reach=reach,
        title=page.title,
        legend=legend,
        shows_turn=False,
    )
    await ctx.show(
        scene,
        text,
        name=f"{variant.id}-rules",
        alt=f"{page.title}: the {page.kind.name} on {page.square.name} reaches "
        f"{', '.join(each.square.name for each in reach)}.",
        menu=_menu(variant),
        privacy=_privacy(ctx),
        replaces=True,
    )
