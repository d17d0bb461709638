"""Looking without touching: `board`, `moves` and `try`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from bot.chat.command_spec import Kind, Option
from bot.chat.completions import described
from bot.chat.interfaces import Suggestion
from bot.chat.limits import PICTURES
from bot.chat.messages import Bold, Code, Privacy, Text, Typed, lines
from bot.commands.common import current_game, select_game
from bot.commands.common.show_board import after_line, draft_of, next_steps, reach_of, show_game
from bot.delivery.pictures import BoardPicture, Shown, numbered
from bot.dispatch.context import Context
from bot.dispatch.registry import Registry
from bot.games import clocks
from bot.games import text as game_text
from bot.games.game_with_players import GameWithPlayers
from club.game import Game, Status
from rules import Diagram, Move, ReachKind, Refusal, Square, Step, find_variant
from rules.records import read_line

features = Registry()
_IN_PLAY = select_game.Need((Status.PLAYING,), watching=True)
_REACH_WORDS = {
    ReachKind.MOVE: "Moves to",
    ReachKind.CAPTURE: "Captures on",
    ReachKind.SHOT: "Shoots",
    ReachKind.RETREAT: "Retreats to",
    ReachKind.TOKEN: "With conkers",
    ReachKind.SECOND_STEP: "With a second step",
}


@features.command(
    "board",
    "Show the position",
    select_game.GAME,
    Option("flip", "Black at the bottom", Kind.FLAG),
    Option("text", "List the position in words too, for a screen reader", Kind.FLAG),
    privacy=Privacy.PUBLIC,
    more="If it is one of your games, it becomes your current game.",
)
async def board(ctx: Context) -> None:
    await show_board(ctx, await select_game.pick(ctx, select_game.ANY_TO_WATCH))


@features.command(
    "moves",
    "List the legal moves, or draw where one piece of either colour can go",
    Option("square", "The square of a piece, such as g1", positional=True, suggested=True),
    select_game.GAME,
    example="moves g1",
)
async def moves(ctx: Context) -> None:
    sitting = await select_game.pick(ctx, select_game.GOING_TO_WATCH if "square" in ctx.values else _IN_PLAY)
    game = sitting.game
    draft = await draft_of(ctx, game) if game.variant.stepped and game.status is Status.PLAYING else None
    diagram = draft.diagram if draft else game.diagram()
    await current_game.note_board(ctx, game)
    if "square" in ctx.values:
        return await _show_reach(ctx, sitting, diagram, game.variant.square(ctx.values["square"]))
    steps = await next_steps(ctx, game, draft) if draft else None
    listing = await ctx.app.off_loop(
        lambda: _listing(diagram, game.position().legal_moves() if steps is None else steps)
    )
    drafting = bool(draft and draft.coordinates)
    what = "next steps" if drafting else "first steps" if draft else "moves"
    ctx.say(
        lines(
            (game_text.heading(game), f" · {game.turn.label}’s {what}:"),
            listing,
            (Typed("moves SQUARE"), " draws one piece’s."),
        ),
        privacy=Privacy.SECRET if drafting else Privacy.QUIET,
    )


@features.command(
    "try",
    "See, in private, the game after some moves; nothing is played",
    Option(
        "moves",
        "Moves for both sides, such as e4 e5 Nf3",
        required=True,
        positional=True,
        spaces=True,
        limit=2000,
    ),
    select_game.GAME,
    privacy=Privacy.SECRET,
    example="try e4 e5 Nf3",
)
async def try_moves(ctx: Context) -> None:
    sitting = await select_game.pick(ctx, _IN_PLAY)
    ctx.spend(PICTURES)
    await current_game.note_board(ctx, sitting.game)
    async with ctx.costly() as costly:
        shown, written = await costly.run(
            _tried, game_text.board_picture(sitting, ctx.person), ctx.values["moves"]
        )
    ctx.present(shown, game_text.heading(sitting.game), " · After ", written, " Nothing is played.")


@features.completer("moves.square")
async def complete_square(ctx: Context, typed: str) -> Sequence[Suggestion]:
    game = (await select_game.pick(ctx, select_game.GOING_TO_WATCH)).game
    diagram = game.diagram()
    squares = sorted(diagram.pieces, key=lambda square: diagram.pieces[square].color is not game.turn)
    offered = (described(square.name, _piece_name(diagram, square)) for square in squares)
    return [each for each in offered if typed.lower() in each.label.lower()]


async def show_board(ctx: Context, sitting: GameWithPlayers, footer: str = "") -> None:
    game = sitting.game
    written, words = await ctx.app.off_loop(_last_move, game)
    flip = ctx.flag("flip")
    if flip is None:
        flip = game_text.board_picture(sitting, ctx.person).flip
    text = lines(
        (game_text.heading(game), ": ", game_text.pairing(sitting), "."),
        written and ("Last move: ", Code(written), f": {words}."),
        game_text.state(sitting, ctx.app.now(), await clocks.pauses(ctx.app, game)),
        await _why_waiting(ctx, sitting),
        footer,
    )
    await show_game(
        ctx,
        sitting,
        text,
        change=lambda scene: replace(scene, style=replace(scene.style, flip=flip)),
        last_move=written and f"{written}, {words}",
        as_text=bool(ctx.flag("text")),
        choices=game_text.board_buttons(game, flip),
        privacy=Privacy.PUBLIC if ctx.call.name == "board" and not ctx.request.pressed else Privacy.QUIET,
        replaces=True,
    )


async def _why_waiting(ctx: Context, sitting: GameWithPlayers) -> Text:
    game = sitting.game
    if game.waiting_for in (None, ctx.person.id) or not game.awaits_board(ctx.app.now()):
        return None
    unreached = await ctx.read.unreached.get(game.id)
    return unreached and game_text.unreached(sitting, unreached.reason)


def _last_move(game: Game) -> tuple[str, str]:
    if game.last is None:
        return "", ""
    before = game.variant.position(game.last.fen_before)
    move = before.move(game.last.coordinates)
    return numbered(before, move), move.words


def _piece_name(diagram: Diagram, square: Square) -> str:
    piece = diagram.pieces[square]
    return f"{piece.color.label}’s {diagram.variant.kinds[piece.letter].name}"


def _piece_words(diagram: Diagram, square: Square) -> str:
    return f"{_piece_name(diagram, square)} on {square.name}"


async def _show_reach(ctx: Context, sitting: GameWithPlayers, diagram: Diagram, square: Square) -> None:
    if square not in diagram.pieces:
        raise Refusal(
            f"There is no piece on {square.name}. Name the square that the piece stands on.", "board"
        )
    reach = await reach_of(ctx, diagram, square)
    kinds = (
        (label, [each.square.name for each in reach if each.kind is kind])
        for kind, label in _REACH_WORDS.items()
    )
    ways = [f"{label} {', '.join(squares)}." for label, squares in kinds if squares] or [
        "It has no square to go to."
    ]
    kind = diagram.variant.kinds[diagram.pieces[square].letter]
    await show_game(
        ctx,
        sitting,
        lines(
            Bold(_piece_words(diagram, square)),
            *ways,
            ("How it moves: ", Typed(f"rules {diagram.variant.id} {kind.name.lower()}")),
        ),
        change=lambda scene: replace(scene, diagram=diagram, actions=(), focus=square, reach=reach),
        alt=f"{_piece_words(diagram, square)}. {' '.join(ways)} {sitting.game.turn.label} to move.",
        privacy=Privacy.SECRET,
    )


def _listing(diagram: Diagram, options: Sequence[Move | Step]) -> Text:
    """A line for each kind of piece."""
    by_kind = defaultdict(list)
    for option in options:
        by_kind[diagram.variant.kinds[diagram.pieces[option.origin].letter].name].append(option.san)
    return lines(*((f"{name}: ", Code(", ".join(sans))) for name, sans in sorted(by_kind.items()))) or "None."


def _tried(picture: BoardPicture, text: str) -> tuple[Shown, Text]:
    position = find_variant(picture.variant).position(picture.fen)
    line = read_line(position, text)
    if not line:
        raise Refusal("I found no move in that.", "try e4 e5")
    outcome = line[-1].after.outcome()
    written = " ".join([numbered(position, line[0]), *(move.san for move in line[1:])])
    return after_line(picture, line, "What if"), (
        Code(written),
        ".",
        f" That would end the game: {game_text.result_words(outcome)}." if outcome else None,
    )
