"""A game to take away: `pgn` and `gif`."""

from collections.abc import Sequence
from dataclasses import replace

import render
from bot.context import Context
from bot.declare import Kind, Option
from bot.features import Features
from bot.games import captions, picking
from bot.games.records import event_tags, pgn_of, replayed, scenes_of
from bot.games.sitting import Sitting
from bot.limits import FILES, PICTURES
from bot.messages import File, Privacy
from bot.pictures import gif_file, style_for
from bot.sketching import styled
from club.durations import counted
from club.game import Ply
from render import Style
from rules.records import numbered_length

features = Features()
_TOPIC = "Pictures"
UPLOAD_MARGIN = 64 * 1024


@features.command("pgn", "Get the game as a PGN file", picking.GAME, privacy=Privacy.PUBLIC, topic=_TOPIC)
async def pgn(ctx: Context) -> None:
    sitting = await picking.pick(ctx, picking.ANY_TO_WATCH)
    ctx.spend(PICTURES)
    game = sitting.game
    async with ctx.costly() as costly:
        tags = {}
        if game.tournament is not None:
            event = (await ctx.read.tournaments.get(game.tournament)).event
            tags = event_tags(event, event.pairing_with_game(game.id))
        text = await costly.run(pgn_of, sitting, await ctx.read.games.log(game.id), tags)
    file = File(f"{game.id}.pgn", text.encode(), "application/x-chess-pgn")
    ctx.say(captions.heading(game), ": ", captions.pairing(sitting), ".", files=(file,))


@features.command(
    "gif",
    "Get the game as an animation",
    picking.GAME,
    Option("flip", "Black at the bottom", Kind.FLAG),
    privacy=Privacy.PUBLIC,
    topic=_TOPIC,
)
async def gif(ctx: Context) -> None:
    sitting = await picking.pick(ctx, picking.ANY_TO_WATCH)
    ctx.spend(FILES)
    game = sitting.game
    style = styled(style_for(ctx.person.preferences, game.color_of(ctx.person.id)), ctx.values)
    async with ctx.costly() as costly:
        log = await ctx.read.games.log(game.id)
        file = await costly.run(_animation, sitting, log, style, ctx.request.upload_limit - UPLOAD_MARGIN)
    ctx.say(captions.heading(game), ": ", captions.pairing(sitting), ".", files=(file,))


def _animation(sitting: Sitting, log: Sequence[Ply], style: Style, most_bytes: int) -> File:
    game = sitting.game
    if log:
        start, moves = replayed(game, log)
        scenes = scenes_of(start, moves, style, sitting.names, game.outcome)
        length = numbered_length(start, moves)
    else:
        scenes, length = [replace(captions.board_picture(sitting, sitting.white).scene(), style=style)], 0
    end = captions.result_words(game.outcome) if game.outcome else f"{game.turn.label} to move"
    last = f" Last move: {log[-1].san}." if length else ""
    alt = f"An animation of {sitting.title}, {counted(length, 'move')} long.{last} {end}."
    return gif_file(game.id, render.gif(scenes, most_bytes), alt)
