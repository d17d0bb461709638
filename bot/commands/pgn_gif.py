"""`pgn` and `gif`: a game as a file."""

from collections.abc import Sequence
from dataclasses import replace

import render
from bot.chat.limits import FILES, PICTURES
from bot.chat.messages import Bold, File, Privacy, Text, Typed, lines
from bot.commands.common.options import GAME, SHARED, complete_variant
from bot.commands.common.render_options import MAX_RECORD, first_game, names_in, outcome_of
from bot.commands.common.select_game import ANY_TO_WATCH, select_game
from bot.delivery.pictures import gif_file, style_for, style_in
from bot.dispatch import Arguments, Context, FlagOption, NumberOption, Registry, Replies, TextOption
from bot.games import text as game_text
from bot.games.export import event_tags, pgn_of, replayed, scenes_of
from bot.games.game_with_players import GameWithPlayers
from bot.tournaments.export import games_file
from club.game import Ply
from render import Style
from rules import Refusal, Result, excerpt, find_variant
from rules.records import GameRecord, numbered_length
from rules.text import counted

registry = Registry("Pictures")
GAMES_A_FILE = 500
UPLOAD_MARGIN = 64 * 1024
MAX_ANIMATED_PLIES = 600


class PgnArgs(Arguments):
    game = GAME
    all = FlagOption("All your games, in private")
    page = NumberOption(f"With all: which {GAMES_A_FILE} games, the latest first", bounds=(1, 10_000))
    shared = SHARED


@registry.command("pgn", "Get the game as a PGN file, or all your games", privacy=Privacy.PUBLIC)
async def pgn(ctx: Context, args: PgnArgs, reply: Replies) -> None:
    if args.all:
        return await _all_games(ctx, reply, args.page or 1)
    seated = reply.about(await select_game(ctx, args.game, ANY_TO_WATCH))
    ctx.spend(PICTURES)
    game = seated.game
    async with ctx.costly() as costly:
        tags = {}
        if game.tournament is not None:
            event = (await ctx.read.tournaments.get(game.tournament)).event
            tags = event_tags(event, event.pairing_with_game(game.id))
        text = await costly.run(pgn_of, seated, await ctx.read.games.log(game.id), tags)
    file = File(f"{game.id}.pgn", text.encode(), "application/x-chess-pgn")
    reply.say(game_text.heading_with_players(seated), ".", files=(file,))


async def _all_games(ctx: Context, reply: Replies, page: int) -> None:
    """They come from every community, so nobody else may see them."""
    ids = await ctx.read.games.ids_of(ctx.person.id, GAMES_A_FILE + 1, (page - 1) * GAMES_A_FILE)
    if not ids:
        raise Refusal(f"You have no games{' on that page' * (page > 1)}.", "play")
    ctx.spend(FILES)
    ids, more = (
        ids[:GAMES_A_FILE],
        (" For earlier ones: ", Typed(f"pgn all=yes page={page + 1}")) if ids[GAMES_A_FILE:] else None,
    )
    async with ctx.costly() as costly:
        state = await ctx.read.tournaments.game_versions(ids), ctx.now()
        files = await costly.run(games_file, ctx.app.db.path, ids[::-1], ctx.request.upload_limit, state)
    reply.say(f"Your {counted(len(ids), 'game')}.", more, files=files, privacy=Privacy.SECRET)


class GifArgs(Arguments):
    game = GAME
    flip = FlagOption("Black at the bottom")
    moves = TextOption("The moves of any game, or a whole PGN", spaces=True, limit=MAX_RECORD, record=True)
    variant = TextOption(
        "With moves: the game, if the record does not say", spaces=True, complete=complete_variant
    )
    fen = TextOption("With moves: the position that they start from", spaces=True, limit=1000)


@registry.command(
    "gif",
    "Get a game as an animation: one played here, or any from its moves",
    privacy=Privacy.PUBLIC,
    example="gif moves=1. f3 e5 2. g4 Qh4#",
    more=f"From moves it animates the first game given, of up to {MAX_ANIMATED_PLIES // 2} moves.",
    anywhere=True,
)
async def gif(ctx: Context, args: GifArgs, reply: Replies) -> None:
    if args.moves:
        return await _gif_of_record(ctx, args, reply, args.moves)
    if stray := next((name for name in ("variant", "fen") if name in args.given), None):
        raise Refusal(
            f"{stray}= goes with moves=. Add the moves, or leave it out for a game played here.", "help gif"
        )
    seated = reply.about(await select_game(ctx, args.game, ANY_TO_WATCH))
    ctx.spend(FILES)
    game = seated.game
    style = style_in(game, ctx.person, args.flip)
    async with ctx.costly() as costly:
        log = await ctx.read.games.log(game.id)
        file = await costly.run(_animation, seated, log, style, ctx.request.upload_limit - UPLOAD_MARGIN)
    reply.say(game_text.heading_with_players(seated), ".", files=(file,))


async def _gif_of_record(ctx: Context, args: GifArgs, reply: Replies, moves: str) -> None:
    if args.game:
        raise Refusal("Give game= or moves=, not both.")
    ctx.spend(FILES)
    style = style_for(ctx.person.preferences, flip=args.flip)
    async with ctx.costly() as costly:
        most_bytes = ctx.request.upload_limit - UPLOAD_MARGIN
        file, text = await costly.run(_record_animation, args, moves, style, most_bytes)
    reply.say(text, files=(file,))


def _record_animation(args: GifArgs, text: str, style: Style, most_bytes: int) -> tuple[File, Text]:
    variant = find_variant(args.variant) if args.variant else None
    record = first_game(text, variant, args.fen)
    start, moves, names, outcome = record.start, record.moves, names_in(record), outcome_of(record)
    length = counted(record.length, "move")
    if len(moves) > MAX_ANIMATED_PLIES:
        raise Refusal(f"That game has {length}, and I animate at most {MAX_ANIMATED_PLIES // 2}. Give fewer.")
    title = record.variant.name
    players = f"{excerpt(names[0])} (White) against {excerpt(names[1])} (Black), " if names else ""
    end = _end_of(record)
    last = f" Last move: {moves[-1].san}." if moves else ""
    data = render.gif(scenes_of(start, moves, style, names, outcome), most_bytes)
    file = gif_file(record.variant.id, data, f"An animation of {title}, {length} long.{last} {end}.")
    return file, lines((Bold(title), f": {players}{length}. {end}."), *record.notes)


def _end_of(record: GameRecord) -> str:
    if outcome := outcome_of(record):
        return game_text.result_words(outcome)
    if record.result is Result.NONE:
        return f"{record.end.turn.label} to move"
    return f"{record.result.winner.label} won" if record.result.winner else "Drawn"


def _animation(seated: GameWithPlayers, log: Sequence[Ply], style: Style, most_bytes: int) -> File:
    game = seated.game
    if log:
        start, moves = replayed(game, log)
        scenes = scenes_of(start, moves, style, seated.names, game.outcome)
        length = numbered_length(start, moves)
    else:
        scenes, length = [replace(game_text.board_picture(seated, seated.white).scene(), style=style)], 0
    end = game_text.result_words(game.outcome) if game.outcome else f"{game.turn.label} to move"
    last = f" Last move: {log[-1].san}." if length else ""
    alt = f"An animation of {seated.title}, {counted(length, 'move')} long.{last} {end}."
    return gif_file(game.id, render.gif(scenes, most_bytes), alt)
