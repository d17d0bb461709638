"""`board` and `moves`: commands that show a game and do not change it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from bot.chat.completions import described
from bot.chat.interfaces import Suggestion
from bot.chat.messages import Bold, Code, Privacy, Text, Typed, lines
from bot.commands.common import current_game
from bot.commands.common.options import GAME
from bot.commands.common.select_game import ANY_TO_WATCH, GOING_TO_WATCH, Need, select_game
from bot.commands.common.show_board import draft_of, draw_game, next_steps, reach_of, show_board
from bot.dispatch import Arguments, Context, FlagOption, Registry, Replies, TextOption
from bot.games import text as game_text
from bot.games.game_with_players import GameWithPlayers
from bot.tasks import off_loop
from club.game import Status
from rules import Color, Diagram, Move, ReachKind, Refusal, Square, Step
from rules.text import look_up

registry = Registry("Playing")
_IN_PLAY = Need((Status.PLAYING,), watching=True)
_FACING = re.compile(r"\([NSEW]+\).*")
_REACH_WORDS = {
    ReachKind.MOVE: "Moves to",
    ReachKind.CAPTURE: "Captures on",
    ReachKind.SHOT: "Shoots",
    ReachKind.RETREAT: "Retreats to",
    ReachKind.TOKEN: "With conkers",
    ReachKind.SECOND_STEP: "With a second step",
}


class BoardArgs(Arguments):
    game = GAME
    flip = FlagOption("Black at the bottom")
    text = FlagOption("List the position in words too, for a screen reader")


@registry.command(
    "board",
    "Show the position",
    privacy=Privacy.PUBLIC,
    more="If it is one of your games, it becomes your current game.",
)
async def board(ctx: Context, args: BoardArgs, reply: Replies) -> None:
    seated = reply.about(await select_game(ctx, args.game, ANY_TO_WATCH))
    await show_board(
        ctx, reply, seated, flip=args.flip, in_words=bool(args.text), public=not ctx.request.pressed
    )


async def _complete_square(ctx: Context, args: MovesArgs, typed: str) -> Sequence[Suggestion]:
    game = (await select_game(ctx, args.game, GOING_TO_WATCH)).game
    diagram = game.diagram()
    squares = sorted(diagram.pieces, key=lambda square: diagram.pieces[square].color is not game.turn)
    offered = (described(square.name, _piece_name(diagram, square)) for square in squares)
    return [each for each in offered if typed.lower() in each.label.lower()]


class MovesArgs(Arguments):
    square = TextOption(
        "A piece, by its square or its name", positional=True, spaces=True, complete=_complete_square
    )
    game = GAME


@registry.command(
    "moves", "List the legal moves, or draw where one piece of either colour can go", example="moves g1"
)
async def moves(ctx: Context, args: MovesArgs, reply: Replies) -> None:
    seated = reply.about(await select_game(ctx, args.game, GOING_TO_WATCH if args.square else _IN_PLAY))
    game = seated.game
    draft = await draft_of(ctx, game) if game.variant.stepped and game.status is Status.PLAYING else None
    diagram = draft.diagram if draft else game.diagram()
    await current_game.note_board(ctx, game)
    if args.square:
        side, by_name = game.color_of(ctx.person.id) or game.turn, not any(map(str.isdigit, args.square))
        square, *others = (
            _squares_of(diagram, args.square, side) if by_name else [game.variant.square(args.square)]
        )
        return await _show_reach(ctx, reply, seated, diagram, square, others)
    steps = await next_steps(ctx, game, draft) if draft else None
    listing = await off_loop(
        lambda: _listing(diagram, game.position().legal_moves() if steps is None else steps)
    )
    drafting = bool(draft and draft.coordinates)
    what = "next steps" if drafting else "first steps" if draft else "moves"
    heading = game_text.heading(game), f" · {game.turn.label}’s {what}:"
    text = lines(heading, listing, (Typed("moves SQUARE"), " draws one piece’s."))
    reply.say(text, privacy=Privacy.SECRET if drafting else Privacy.QUIET)


def _piece_name(diagram: Diagram, square: Square) -> str:
    piece = diagram.pieces[square]
    return f"{piece.color.label}’s {diagram.variant.kinds[piece.letter].name}"


def _piece_words(diagram: Diagram, square: Square) -> str:
    return f"{_piece_name(diagram, square)} on {square.name}"


async def _show_reach(
    ctx: Context,
    reply: Replies,
    seated: GameWithPlayers,
    diagram: Diagram,
    square: Square,
    others: Sequence[Square],
) -> None:
    if square not in diagram.pieces:
        raise Refusal(
            f"There is no piece on {square.name}. Name the square that the piece stands on.", "board"
        )
    reach = await reach_of(ctx, diagram, square)
    squares = {kind: ", ".join(each.square.name for each in reach if each.kind is kind) for kind in ReachKind}
    ways = [f"{label} {squares[kind]}." for kind, label in _REACH_WORDS.items() if squares[kind]]
    ways = ways or ["It has no square to go to."]
    kind = diagram.variant.kinds[diagram.pieces[square].letter]
    picture = await draw_game(
        ctx,
        seated,
        lambda scene: replace(scene, diagram=diagram, actions=(), focus=square, reach=reach),
        alt=f"{_piece_words(diagram, square)}. {' '.join(ways)} {seated.game.turn.label} to move.",
    )
    how = "How it moves: ", Typed(f"rules {diagram.variant.id} {kind.name.lower()}")
    alike = tuple(
        game_text.button(
            f"The one on {each.name}", f"moves {each.name}", seated.game, typed=f"moves {each.name}"
        )
        for each in others
    )
    text = lines(Bold(_piece_words(diagram, square)), *ways, how)
    reply.say(text, picture=picture, choices=alike, privacy=Privacy.SECRET)


def _listing(diagram: Diagram, options: Sequence[Move | Step]) -> Text:
    """The moves as text, with a line for each kind of piece. Those that differ only in a facing are one."""
    by_kind: dict[str, dict[str, None]] = defaultdict(dict)
    facing = set()
    for option in options:
        piece = diagram.pieces[option.origin]
        name = diagram.variant.kinds[piece.letter].name
        by_kind[name][_FACING.sub("", option.san) if piece.facing else option.san] = None
        facing |= {name} if piece.facing else set()
    rows = (
        (
            f"{name}: ",
            Code(", ".join(sans)),
            (", each with a facing such as ", Code("(N)")) if name in facing else None,
        )
        for name, sans in sorted(by_kind.items())
    )
    return lines(*rows) or "None."


def _squares_of(diagram: Diagram, name: str, color: Color) -> list[Square]:
    """Where the pieces called `name` stand: those of that colour, if it has any."""
    kinds = {kind.name: letter for letter, kind in diagram.variant.kinds.items()}
    named = kinds | {f"{each}s": letter for each, letter in kinds.items()}
    letter = look_up(name, named, "square or piece", {letter: each for each, letter in kinds.items()})
    squares = sorted(square for square, piece in diagram.pieces.items() if piece.letter == letter)
    if not squares:
        raise Refusal(f"There is no {diagram.variant.kinds[letter].name} on the board.", "moves")
    return [square for square in squares if diagram.pieces[square].color is color] or squares
