"""Showing a game to the one who asks, in a reply."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar, TypeVarTuple

from bot.chat.messages import Text
from bot.commands.common import current_game
from bot.delivery.pictures import BoardPicture, Shown
from bot.dispatch.context import Context
from bot.games import text as game_text
from bot.games.game_with_players import GameWithPlayers
from club.game import Game, lost_pieces
from render import Scene
from rules import Diagram, Draft, Move, Reach, Square, Step, find_variant

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


async def draft_of(ctx: Context, game: Game) -> Draft:
    """The turn that the sender is building; an empty one for anyone whose turn it is not."""
    steps = await ctx.read.drafts.get(game.id, game.stage) if game.waiting_for == ctx.person.id else ""
    return await ctx.app.off_loop(lambda: game.position().draft(steps))


async def next_steps(ctx: Context, game: Game, draft: Draft) -> Sequence[Step]:
    return await _search(ctx, draft.diagram, _steps, game.terms.variant_id, game.fen, draft.coordinates)


async def reach_of(ctx: Context, diagram: Diagram, square: Square) -> tuple[Reach, ...]:
    return await _search(ctx, diagram, _reach, diagram.variant.id, diagram.fen, square)


async def _search(
    ctx: Context, diagram: Diagram, work: Callable[[*Arguments], T], *arguments: *Arguments
) -> T:
    """In a stepped game, each step out of check is a search of its own. Together they can take a second."""
    if not (diagram.variant.stepped and diagram.checks):
        return await ctx.app.off_loop(work, *arguments)
    async with ctx.costly() as costly:
        return await costly.run(work, *arguments)


def _steps(variant: str, fen: str, drafted: str) -> Sequence[Step]:
    return find_variant(variant).position(fen).draft(drafted).steps()


def _reach(variant: str, fen: str, square: Square) -> tuple[Reach, ...]:
    return find_variant(variant).diagram(fen).reach(square)


async def show_game(
    ctx: Context,
    sitting: GameWithPlayers,
    *text: Text,
    change: Callable[[Scene], Scene] = lambda scene: scene,
    alt: str | None = None,
    last_move: str = "",
    **fields: Any,
) -> None:
    """Reply with the board as the sender likes it drawn, after `change` has marked it up."""
    await current_game.note_board(ctx, sitting.game)
    picture = game_text.board_picture(sitting, ctx.person, last_move)
    scene = await ctx.app.off_loop(lambda: change(picture.scene()))
    await ctx.show(scene, *text, name=picture.name, alt=alt or picture.alt, **fields)


def after_line(picture: BoardPicture, moves: Sequence[Move], title: str) -> Shown:
    """A game's board after moves that have not been played. Slow."""
    last = moves[-1]
    lost = (*lost_pieces(picture.lost or ""), *(piece for move in moves for piece in move.removed))
    scene = replace(picture.scene(), diagram=last.after.diagram, actions=last.actions, lost=lost, title=title)
    alt = f"{title}, not played. Last move: {last.words}. {last.after.turn.label} to move."
    return Shown.of(scene, picture.name, alt)
