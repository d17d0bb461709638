"""`render` and `gif`."""

import asyncio
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

import render as drawing
from bot import config
from bot.cli.files import games_in, require_ending, write
from bot.commands.common import render_options
from bot.games.export import scenes_of
from bot.games.game_with_players import GameWithPlayers, seat
from club.game import Ply
from render import Style
from rules import Refusal, RulesError, excerpt, find_variant
from storage.database import read_only

MAX_GIF = 10 * 1024 * 1024


def render(options: Namespace) -> None:
    require_ending(options.output, "png")
    values = _values(options)
    if "game" in values:
        path = options.db or config.database_path(config.environment())
        sketch = render_options.sketch_game(*asyncio.run(_stored(path, values["game"])), values, Style())
    else:
        sketch = render_options.sketch(
            None if options.variant is None else find_variant(options.variant), values, Style()
        )
    write(options.output, drawing.png(sketch.scene))
    for note in sketch.notes:
        print(f"oddboard: {note}", file=sys.stderr)
    if options.output != "-":
        print(sketch.scene.diagram.fen)


def gif(options: Namespace) -> None:
    require_ending(options.output, "gif")
    games = games_in(options)
    record = next(games)
    if isinstance(record, RulesError):
        raise record
    style = render_options.styled(Style(), _values(options))
    scenes = scenes_of(
        record.start, record.moves, style, render_options.names_in(record), render_options.outcome_of(record)
    )
    write(options.output, drawing.gif(scenes, MAX_GIF))
    for note in record.notes:
        print(f"oddboard: {note}", file=sys.stderr)
    if next(games, None):
        print("oddboard: the file holds several games; this is the first.", file=sys.stderr)


def _values(options: Namespace) -> dict[str, str]:
    """The options as the chat command would have them."""
    given = ((option.name, getattr(options, option.name, None)) for option in render_options.OPTIONS)
    return {name: {True: "yes", False: "no"}.get(value, value) for name, value in given if value is not None}


async def _stored(path: Path, game_id: str) -> tuple[GameWithPlayers, Sequence[Ply]]:
    async with read_only(path) as tables:
        game = await tables.games.get(game_id.strip().lower())
        if game is None:
            raise Refusal(
                f"{path} holds no game “{excerpt(game_id)}”. Check the id, or name the database with --db."
            )
        return await seat(tables, game), await tables.games.log(game.id)
