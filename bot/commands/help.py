"""`help` and `rules`, and the bot's introduction."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from bot.chat.command_spec import Command, Option
from bot.chat.completions import described
from bot.chat.interfaces import Suggestion
from bot.chat.messages import MENU_LENGTH, Bold, Choice, Code, Message, Privacy, Text, Typed, joined, lines
from bot.chat.parser import find_command, usage
from bot.commands.common.options import split_variant, variant_choices, variant_option
from bot.commands.common.show_board import draw
from bot.delivery.pictures import style_for
from bot.dispatch import Arguments, Context, Registry, Replies, TextOption
from bot.tasks import off_loop
from render import LegendRow, Scene
from rules import VARIANTS, Variant, find_variant
from rules.guide import PieceGuide, find_group, find_piece, guide
from rules.text import listing

registry = Registry("Learning")
_FIRST_GAMES = Typed("play super @name"), Typed("play super computer")
_MORE = ("rulings", "advice")


def introduction() -> Message:
    names = listing(each.name for each in VARIANTS)
    someone, computer = _FIRST_GAMES
    text = lines(
        ("Hello, I am ", Bold("Oddboard"), f". I host games of {names}, and teach them as you go."),
        (someone, " challenges someone; ", computer, " starts at once."),
        (
            Typed("learn"),
            " teaches a game in ten minutes, ",
            Typed("rules super"),
            " explains one, and ",
            Typed("help"),
            " lists all that I do.",
        ),
    )
    return Message(
        text,
        choices=(
            Choice("Learn a game", "learn", typed="", tone="main"),
            Choice("The games", "play", typed=""),
            Choice("Help", "help", typed=""),
        ),
    )


def by_topic(commands: Iterable[Command]) -> dict[str, list[Command]]:
    topics = defaultdict(list)
    for command in commands:
        if not command.hidden:
            topics[command.topic].append(command)
    return topics


async def _complete_command(ctx: Context, args: Arguments, typed: str) -> Sequence[Suggestion]:
    shown = (each for each in ctx.commands.values() if not each.hidden)
    return [described(each.name, each.help) for each in shown if typed.lower() in each.name]


class HelpArgs(Arguments):
    command = TextOption("The command to explain", positional=True, spaces=True, complete=_complete_command)


@registry.command("help", "List the commands, or explain one", example="help play", anywhere=True)
async def help_(ctx: Context, args: HelpArgs, reply: Replies) -> None:
    commands = ctx.commands
    name = (args.command or "").lower().lstrip("/!")
    if not name:
        reply.say(_overview(commands.values()))
    elif group := [each for each in commands.values() if each.name.startswith(f"{name} ")]:
        rows = ((Typed(each.name), f": {each.help}.") for each in group)
        reply.say(lines(*rows, (Typed(f"help {group[0].name}"), " says more.")))
    elif name not in commands and (variant := split_variant(name)[0]):
        await _show_game(ctx, reply, variant)
    else:
        reply.say(_explanation(find_command(name, commands)[0]))


async def _complete_piece(ctx: Context, args: RulesArgs, typed: str) -> Sequence[Suggestion]:
    names = await off_loop(_topics, find_variant(args.variant or ""))
    return [Suggestion(name, name) for name in names if typed.lower() in name.lower()]


class RulesArgs(Arguments):
    variant = variant_option("The game", spaces=False)
    piece = TextOption(
        "A piece, an army or a topic, or rulings, or advice",
        positional=True,
        spaces=True,
        complete=_complete_piece,
    )


@registry.command(
    "rules",
    "Learn a game, or one of its pieces",
    privacy=Privacy.PUBLIC,
    example="rules super cyclops",
    anywhere=True,
)
async def rules(ctx: Context, args: RulesArgs, reply: Replies) -> None:
    text = " ".join(filter(None, (args.variant, args.piece)))
    variant, topic = split_variant(text)
    if (
        variant is None
        and (going := await ctx.read.games.going(ctx.person.id))
        and len({game.variant for game in going}) == 1
    ):
        variant = going[0].variant
    if variant is None and not text:
        games = ((Typed(f"rules {each.id}"), " ", Bold(each.name), f": {each.summary}") for each in VARIANTS)
        return reply.say(
            lines("Which game?", *games), choices=variant_choices("rules"), privacy=Privacy.QUIET
        )
    variant = variant or find_variant(args.variant or text)
    if not topic:
        await _show_game(ctx, reply, variant)
    elif topic.lower() in _MORE:
        page = guide(variant)
        points = page.rulings if topic.lower() == "rulings" else page.advice
        heading = Bold(f"{variant.name}: {topic.lower()}")
        reply.say(lines(heading, *(f"• {each}" for each in points)), privacy=_privacy(ctx))
    elif group := await off_loop(find_group, variant, topic):
        await _show_group(ctx, reply, variant, group)
    else:
        await _show_piece(ctx, reply, variant, topic)


def _overview(commands: Iterable[Command]) -> Text:
    topics = (
        (Bold(topic), ": ", joined(" ", map(Typed, dict.fromkeys(each.name.split()[0] for each in members))))
        for topic, members in by_topic(commands).items()
    )
    begin = "To begin: ", joined(" or ", _FIRST_GAMES), ". Then ", Typed("move e4"), "."
    new = "New to these games? ", Typed("learn"), " teaches one in ten minutes."
    several = "With several games going, add ", Code("game=@name"), " or ", Code("game=ID"), "."
    return lines(new, begin, *topics, (Typed("help play"), " explains one command. ", several))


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
    """A page that is opened by a button is shown only to the person who pressed it."""
    return Privacy.QUIET if ctx.request.pressed else Privacy.PUBLIC


def _topics(variant: Variant) -> list[str]:
    page = guide(variant)
    return [
        *(each.title for each in (*page.pieces, *page.topics)),
        *(each.capitalize() for each in _MORE if getattr(page, each)),
    ]


def _menu(variant: Variant) -> tuple[Choice, ...]:
    """The game's topics. If they are too many, pieces are left out, and the rulings and advice are kept."""
    names = _topics(variant)
    del names[MENU_LENGTH - len(_MORE) : -len(_MORE)]
    return tuple(Choice(name, f"rules {variant.id} {name}", typed="") for name in names)


async def _show_game(ctx: Context, reply: Replies, variant: Variant) -> None:
    page, menu = await off_loop(lambda: (guide(variant), _menu(variant)))
    legend = tuple(LegendRow(*row) for row in page.legend.items())
    scene = Scene(
        variant.position().diagram, style_for(ctx.person.preferences), title=variant.name, legend=legend
    )
    others = joined(" or ", map(Code, _MORE))
    more = "More: ", Typed(f"rules {variant.id} PIECE"), ", or ", others, " in its place."
    alt = f"The start position of {variant.name}, with a legend of its pieces. White to move."
    picture = await draw(ctx, scene, f"{variant.id}-rules", alt)
    text = lines(Bold(variant.name), page.summary, page.credit, more)
    reply.say(text, picture=picture, menu=menu, privacy=_privacy(ctx))


async def _show_group(ctx: Context, reply: Replies, variant: Variant, heading: str) -> None:
    page = guide(variant)
    members = page.legend[heading]
    pieces = [each for member in members for each in page.pieces if each.kind.letter == member.letter]
    text = lines(Bold(heading), *((Bold(each.heading), f". {each.moves}") for each in pieces))
    await _show_moves(ctx, reply, pieces[0], text, (LegendRow(heading, members),))


async def _show_piece(ctx: Context, reply: Replies, variant: Variant, name: str) -> None:
    page = await off_loop(find_piece, variant, name)
    text = lines(
        Bold(page.heading),
        page.moves,
        *((Code(move), f" {effect}") for move, effect in page.examples.items()),
        *(f"Ruling: {each}" for each in page.rulings),
    )
    await _show_moves(ctx, reply, page, text)


async def _show_moves(
    ctx: Context, reply: Replies, page: PieceGuide, text: Text, legend: tuple[LegendRow, ...] = ()
) -> None:
    variant, reach = page.diagram.variant, await off_loop(page.diagram.reach, page.square)
    style = style_for(ctx.person.preferences)
    scene = Scene(
        page.diagram, style, focus=page.square, reach=reach, title=page.title, legend=legend, shows_turn=False
    )
    squares = ", ".join(each.square.name for each in reach)
    alt = f"{page.title}: the {page.kind.name} on {page.square.name} reaches {squares}."
    picture = await draw(ctx, scene, f"{variant.id}-rules", alt)
    reply.say(text, picture=picture, menu=_menu(variant), privacy=_privacy(ctx), replaces=True)
