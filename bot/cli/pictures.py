"""`render` and `gif`."""

import asyncio
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

import render as drawing
from bot import config
from bot.cli.files import games_in, require_ending, write
from bot.commands.common.render_options import (
    RenderArgs,
    names_in,
    outcome_of,
    scene_from_game,
    scene_from_options,
)
from bot.games.export import scenes_of
from bot.games.game_with_players import GameWithPlayers, with_players
from club.game import Ply
from render import Style
from rules import Refusal, RulesError, excerpt, find_variant
from storage.database import read_only

MAX_GIF = 10 * 1024 * 1024


def render(options: Namespace) -> None:
    require_ending(options.output, "png")
    args = _arguments(options)
    if args.game is not None:
        path = options.db or config.database_path(config.environment())
        requested = scene_from_game(*asyncio.run(_stored(path, args.game)), args, Style())
    else:
        requested = scene_from_options(
            None if args.variant is None else find_variant(args.variant), args, Style()
        )
    write(options.output, drawing.png(requested.scene))
    for note in requested.notes:
        print(f"oddboard: {note}", file=sys.stderr)
    if options.output != "-":
        print(requested.scene.diagram.fen)


def gif(options: Namespace) -> None:
    require_ending(options.output, "gif")
    games = games_in(options)
    record = next(games)
    if isinstance(record, RulesError):
        raise record
    style = _arguments(options).styled(Style())
    scenes = scenes_of(record.start, record.moves, style, names_in(record), outcome_of(record))
    write(options.output, drawing.gif(scenes, MAX_GIF))
    for note in record.notes:
        print(f"oddboard: {note}", file=sys.stderr)
    if next(games, None):
        print("oddboard: the file holds several games; this is the first.", file=sys.stderr)


def _arguments(options: Namespace) -> RenderArgs:
    """The flags as the arguments of the chat command."""
    given = ((each.option.name, getattr(options, each.option.name, None)) for each in RenderArgs.declared())
    return RenderArgs(
        {name: {True: "yes", False: "no"}.get(value, value) for name, value in given if value is not None}
    )


async def _stored(path: Path, game_id: str) -> tuple[GameWithPlayers, Sequence[Ply]]:
    async with read_only(path) as tables:
        game = await tables.games.get(game_id.strip().lower())
        if game is None:
            raise Refusal(
                f"{path} holds no game “{excerpt(game_id)}”. Check the id, or name the database with --db."
            )
        return await with_players(tables, game), await tables.games.log(game.id)
