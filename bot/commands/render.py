"""`render`: any position, for anyone."""

from collections.abc import Mapping, Sequence

from bot.chat.limits import PICTURES
from bot.chat.messages import Bold, Code, Privacy, Text, lines
from bot.commands.common import current_game, render_options, select_game
from bot.commands.common.options import split_variant, variant_option
from bot.commands.common.render_options import Sketch
from bot.delivery.pictures import Shown, style_for
from bot.dispatch.context import Context
from bot.dispatch.registry import Registry
from bot.games.game_with_players import GameWithPlayers
from club.game import Ply
from render import Style
from rules import find_variant

features = Registry()


@features.command(
    "render",
    "Draw any position: from a FEN, a list of pieces, a grid, moves, or a game's past",
    variant_option("The game; it can be left out where only one fits", limit=render_options.MAX_POSITION),
    *render_options.OPTIONS,
    privacy=Privacy.PUBLIC,
    example="render europan pieces=White: Kh1, Gd4; Black: Kh14",
    more="The answer gives the position back as a FEN. A diagram needs no Kings.",
    topic="Pictures",
    anywhere=True,
)
async def render(ctx: Context) -> None:
    values, style = dict(ctx.values), style_for(ctx.person.preferences)
    variant, rest = split_variant(values.get("variant", ""))
    if rest and ("fen" in values or "pieces" in values or not any(mark in rest for mark in "/:\n")):
        variant = find_variant(values["variant"])
    elif rest:
        values["fen"] = rest
    sitting = await select_game.pick(ctx, select_game.ANY_TO_WATCH) if "game" in values else None
    ctx.spend(PICTURES)
    if sitting:
        await current_game.note_board(ctx, sitting.game)
    async with ctx.costly() as costly:
        if sitting:
            log = await ctx.read.games.log(sitting.game.id)
            shown, text, fen = await costly.run(_draw_game, sitting, log, values, style)
        else:
            shown, text, fen = await costly.run(_draw, variant.id if variant else None, values, style)
    ctx.present(shown, text, extra={"fen": fen})


def _draw(variant: str | None, values: Mapping[str, str], style: Style) -> tuple[Shown, Text, str]:
    return _reply(render_options.sketch(find_variant(variant) if variant else None, values, style), values)


def _draw_game(
    sitting: GameWithPlayers, log: Sequence[Ply], values: Mapping[str, str], style: Style
) -> tuple[Shown, Text, str]:
    return _reply(render_options.sketch_game(sitting, log, values, style), values)


def _reply(drawn: Sketch, values: Mapping[str, str]) -> tuple[Shown, Text, str]:
    """The picture, its words and its FEN."""
    diagram, spoiler = drawn.scene.diagram, values.get("spoiler") == "yes"
    last = None if spoiler or not drawn.last_move else f" after {drawn.last_move}"
    text = lines((Bold(drawn.scene.title or diagram.variant.name), last), *drawn.notes, Code(diagram.fen))
    return Shown.of(drawn.scene, diagram.variant.id, drawn.alt, spoiler), text, diagram.fen
