"""`help` and `rules`, and the bot's introduction."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from bot.chat.command_spec import Command, Option
from bot.chat.completions import described
from bot.chat.interfaces import Suggestion
from bot.chat.messages import MENU_LENGTH, Bold, Choice, Code, Message, Privacy, Text, Typed, joined, lines
from bot.chat.parser import COMMAND_MARKS, find_command, usage
from bot.commands.common.options import SHARED, split_variant, variant_choices, variant_option
from bot.commands.common.show_board import draw
from bot.delivery.pictures import style_for
from bot.dispatch import Arguments, Context, Registry, Replies, TextOption
from bot.tasks import off_loop
from render import LegendRow, Scene
from rules import VARIANTS, RulesError, Variant, find_variant
from rules.guide import PieceGuide, find_group, find_piece, guide
from rules.text import listing

registry = Registry("Learning")
_FIRST_GAMES = Typed("play super @name"), Typed("play super computer")
_FILLERS = re.compile(r"\b(?:an?|and|can|do|does|for|help|how|i[fnst]?|me|my|of|or|the|this|to|what|your?)\b")
_SYNONYMS = {"undo": "takeback", "back": "takeback", "start": "play", "challenge": "play", "quit": "resign"}
_SYNONYMS |= {
    "vacation": "holiday",
    "pause": "holiday",
    "castle": "move",
    "conditional": "if",
    "premove": "if",
}
_FEW = 3
"""A piece that more games than this have is much the same in all."""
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
    command = TextOption(
        "The command to explain, a question, or all", positional=True, spaces=True, complete=_complete_command
    )
    shared = SHARED


@registry.command(
    "help", "Say how to begin, list all commands, or explain one", example="help play", anywhere=True
)
async def help_(ctx: Context, args: HelpArgs, reply: Replies) -> None:
    commands = ctx.commands
    name = (args.command or "").lower().lstrip(COMMAND_MARKS)
    if not name:
        reply.say(_first_steps(), choices=(Choice("All commands", "help all", typed=""),))
    elif name in ("all", "commands", "more"):
        reply.say(_overview(commands.values()))
    elif group := [each for each in commands.values() if each.name.startswith(f"{name} ")]:
        rows = ((Typed(each.name), f": {each.help}.") for each in group)
        reply.say(lines(*rows, (Typed(f"help {group[0].name}"), " says more.")))
    elif name not in commands and (variant := split_variant(name)[0]):
        await _show_game(ctx, reply, variant)
    elif name not in commands and (asked := _asked_about(name, commands)):
        others = (
            ("See also ", joined(", ", (Typed(f"help {each.name}") for each in asked[1:4])), ".")
            if asked[1:]
            else None
        )
        reply.say(lines(_explanation(asked[0]), others))
    else:
        reply.say(_explanation(find_command(name, commands)[0]))


def _asked_about(question: str, commands: Mapping[str, Command]) -> list[Command]:
    """The commands that a question in words may be about, the likeliest first."""
    if " " not in question and question not in _SYNONYMS:
        return []
    words = set(re.findall(r"[a-z]+", _FILLERS.sub("", question)))
    words |= {_SYNONYMS[word] for word in words if word in _SYNONYMS}

    def fit(command: Command) -> int:
        named = set(command.name.split())
        described = set(re.findall(r"[a-z]+", command.help.lower()))
        return 4 * len(named) * (named <= words) + len(words & (described | named))

    fitting = [each for each in commands.values() if not each.hidden and fit(each)]
    return sorted(fitting, key=fit, reverse=True)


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
    shared = SHARED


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
    if topic == text and (owners := await off_loop(_games_with, text)) and variant not in owners:
        if owners[1:] and len(owners) <= _FEW:
            choices = tuple(Choice(each.name, f"rules {each.id} {text}") for each in owners)
            return reply.say(
                f"{listing(each.name for each in owners)} each have one. Which do you mean?", choices=choices
            )
        variant = owners[-1]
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


def _first_steps() -> Text:
    someone, computer = _FIRST_GAMES
    return lines(
        (Typed("learn"), " teaches one of the games in ten minutes."),
        (computer, " starts a game at once."),
        (someone, " challenges someone, and ", Typed("lobby"), " shows who is waiting."),
        (Typed("move e4"), " plays a move, and ", Typed("moves g1"), " shows where a piece can go."),
        (Typed("next"), " shows the board that is waiting for you."),
        (Typed("help all"), " lists every command, and ", Typed("help play"), " explains one."),
    )


def _overview(commands: Iterable[Command]) -> Text:
    topics = (
        (Bold(topic), ": ", joined(" ", map(Typed, dict.fromkeys(each.name.split()[0] for each in members))))
        for topic, members in by_topic(commands).items()
    )
    several = "With several games going, add ", Code("game=@name"), " or ", Code("game=ID"), "."
    return lines(*topics, (Typed("help play"), " explains one command. ", several))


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


def _games_with(name: str) -> list[Variant]:
    """The games that have a piece, an army or a rule of that name."""
    found = []
    for variant in VARIANTS:
        with suppress(RulesError):
            found += [variant] if find_group(variant, name) or find_piece(variant, name) else []
    return found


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
