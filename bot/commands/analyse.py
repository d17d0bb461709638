"""`analyse`: the best lines of any position that is not in a game between people."""

from collections.abc import Sequence
from dataclasses import replace

from bot.chat.limits import ANALYSES
from bot.chat.messages import Bold, Code, Privacy, Text, lines
from bot.commands.common.engine_access import asking_about, require_nobody_helped
from bot.commands.common.options import GAME, split_variant, variant_option
from bot.commands.common.render_options import MAX_POSITION, RenderArgs, scene_from_game, scene_from_options
from bot.commands.common.select_game import ANY_TO_WATCH, select_game
from bot.commands.common.show_board import draw
from bot.delivery.pictures import numbered, style_for, style_in
from bot.dispatch import Arguments, Context, Registry, Replies
from bot.games import text as game_text
from bot.games.opinions import Care, best_lines
from bot.tasks import off_loop
from club.game import Status
from club.training.opinion import Opinion
from club.training.reasons import purpose
from engine.pool import Priority
from render import Scene, Style
from rules import Move, Position, Refusal, find_variant

registry = Registry("Learning")
LINES = 3
PLIES_SHOWN = 6


class AnalyseArgs(Arguments):
    variant = variant_option("The game; it can be left out where only one fits", limit=MAX_POSITION)
    fen = RenderArgs.fen
    moves = RenderArgs.moves
    game = GAME
    move = RenderArgs.move

    @property
    def for_render(self) -> RenderArgs:
        return RenderArgs(self._texts)


@registry.command(
    "analyse",
    "Get the computer's best lines in a position",
    privacy=Privacy.SECRET,
    example="analyse super moves=1. Df4 De7",
    more="With no position it takes your current game. It serves no game between people until that is over.",
    anywhere=True,
)
async def analyse(ctx: Context, args: AnalyseArgs, reply: Replies) -> None:
    scene = await _asked_for(ctx, args, reply)
    position = await off_loop(scene.diagram.variant.position, scene.diagram.fen)
    if outcome := await off_loop(position.outcome):
        raise Refusal(
            f"There the game is over: {game_text.result_words(outcome)}. Choose an earlier one with move=."
        )
    await require_nobody_helped(ctx, position)
    ctx.spend(ANALYSES)
    async with ctx.costly(), asking_about(ctx, position) as engine:
        found = await best_lines(engine, position, Care.ANALYSIS, Priority.QUESTION, LINES)
    text, first = await off_loop(_written, position, found)
    scene = replace(scene, actions=(), advised=(first.actions,), banner="")
    picture = await draw(
        ctx, scene, position.variant.id, f"The best move for {position.turn.label}: {first.words}."
    )
    reply.say(text, picture=picture, extra={"fen": position.fen})


async def _asked_for(ctx: Context, args: AnalyseArgs, reply: Replies) -> Scene:
    if args.game or not args.given & {"variant", "fen", "moves"}:
        seated = reply.about(await select_game(ctx, args.game, ANY_TO_WATCH))
        game = seated.game
        if game.between_people and game.status is not Status.OVER:
            raise Refusal(
                "The computer looks at a game between people only when it is over. You can still look ahead.",
                "try MOVES",
            )
        log = await ctx.read.games.log(game.id)
        async with ctx.costly():
            return (
                await off_loop(scene_from_game, seated, log, args.for_render, style_in(game, ctx.person))
            ).scene
    async with ctx.costly() as costly:
        variant_id, fen = await costly.run(_position, args.variant or "", args.for_render)
    return Scene(find_variant(variant_id).diagram(fen), style_for(ctx.person.preferences))


def _position(text: str, args: RenderArgs) -> tuple[str, str]:
    variant, rest = split_variant(text)
    if rest and (args.fen or "/" not in rest):
        variant = find_variant(text)
    diagram = scene_from_options(variant, args.with_fen(rest) if "/" in rest else args, Style()).scene.diagram
    return diagram.variant.id, diagram.fen


def _written(position: Position, found: Sequence[Opinion]) -> tuple[Text, Move]:
    """The reply's text, and the best move."""
    rows: list[Text] = []
    for line in found:
        first, *rest = line.moves(position, 2 if position.variant.stepped else PLIES_SHOWN)
        written = " ".join([numbered(position, first), *(move.san for move in rest)])
        rows.append((Code(written), f" · {line.words(position.turn)}"))
    best = position.move(found[0].line[0])
    why = "Best is ", Code(best.san), f", which {purpose(position, found[0])}."
    return lines((Bold(position.variant.name), f", {position.turn.label} to move. ", why), *rows), best
