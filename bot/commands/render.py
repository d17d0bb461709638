"""`render`: any position, for anyone."""

from collections.abc import Sequence

from bot.chat.limits import PICTURES
from bot.chat.messages import Bold, Code, Privacy, Text, lines
from bot.commands.common import current_game
from bot.commands.common.options import split_variant
from bot.commands.common.render_options import RenderArgs, RequestedScene, scene_from_game, scene_from_options
from bot.commands.common.select_game import ANY_TO_WATCH, select_game
from bot.delivery.pictures import ReplyPicture, style_for
from bot.dispatch import Context, Registry, Replies
from bot.games.game_with_players import GameWithPlayers
from club.game import Ply
from render import Style
from rules import find_variant

registry = Registry("Pictures")


@registry.command(
    "render",
    "Draw any position: from a FEN, a list of pieces, a grid, moves, or a game's past",
    privacy=Privacy.PUBLIC,
    example="render europan pieces=White: Kh1, Gd4; Black: Kh14",
    more="The answer gives the position back as a FEN. A diagram needs no Kings.",
    anywhere=True,
)
async def render(ctx: Context, args: RenderArgs, reply: Replies) -> None:
    style = style_for(ctx.person.preferences)
    variant, rest = split_variant(args.variant or "")
    if rest and (args.fen or args.pieces or not any(mark in rest for mark in "/:\n")):
        variant = find_variant(args.variant or "")
    elif rest:  # A position was typed without `fen=`.
        args = args.with_fen(rest)
    seated = reply.about(await select_game(ctx, args.game, ANY_TO_WATCH)) if args.game else None
    ctx.spend(PICTURES)
    if seated:
        await current_game.note_board(ctx, seated.game)
    async with ctx.costly() as costly:
        if seated:
            log = await ctx.read.games.log(seated.game.id)
            picture, text, fen = await costly.run(_draw_game, seated, log, args, style)
        else:
            picture, text, fen = await costly.run(_draw, variant.id if variant else None, args, style)
    reply.say(text, picture=picture, extra={"fen": fen})


def _draw(variant: str | None, args: RenderArgs, style: Style) -> tuple[ReplyPicture, Text, str]:
    return _reply(
        scene_from_options(find_variant(variant) if variant else None, args, style), bool(args.spoiler)
    )


def _draw_game(
    seated: GameWithPlayers, log: Sequence[Ply], args: RenderArgs, style: Style
) -> tuple[ReplyPicture, Text, str]:
    return _reply(scene_from_game(seated, log, args, style), bool(args.spoiler))


def _reply(drawn: RequestedScene, spoiler: bool) -> tuple[ReplyPicture, Text, str]:
    """The picture, the text that goes with it, and its FEN."""
    diagram = drawn.scene.diagram
    last = None if spoiler or not drawn.last_move else f" after {drawn.last_move}"
    text = lines((Bold(drawn.scene.title or diagram.variant.name), last), *drawn.notes, Code(diagram.fen))
    return ReplyPicture.of(drawn.scene, diagram.variant.id, drawn.alt, spoiler), text, diagram.fen
