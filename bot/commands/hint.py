"""The computer as a player: its turns, its answer to a draw, and `hint`."""

import random
from dataclasses import replace

from bot.chat.limits import COMPUTER_MOVES
from bot.chat.messages import Code, Privacy, Typed, lines
from bot.commands.common import select_game
from bot.commands.common.show_board import show_game
from bot.dispatch.context import Context
from bot.dispatch.registry import Registry
from bot.games import clocks, fair_play, turns
from bot.games import text as game_text
from bot.games.game_with_players import seat
from bot.runtime.app import App
from club.challenge import DEFAULT_LEVEL
from club.game import Game, Status
from club.people import COMPUTER
from engine.pool import Busy
from rules import Move, Position, Refusal

features = Registry()
HINT_LEVEL = 6
_BUSY = "The computer has too many games to think about just now. Try again in a minute."


@features.timer(clocks.COMPUTER_TIMER)
async def take_turn(app: App, game_id: str) -> None:
    game = await clocks.load(app, game_id)
    if game is None or game.waiting_for != COMPUTER:
        return
    sitting = await seat(app.db.read, game)
    if game.status is Status.SETUP:
        setup = game.setup()
        answer = setup.random_answer(random.Random(game.seed + game.stage))
        await turns.choose(app, app.change, sitting, setup.answer(answer), app.now())
    else:
        position, move = await _think(app, game, game.terms.level or DEFAULT_LEVEL)
        await turns.play(app, app.change, sitting, position, move, app.now())


@features.command(
    "hint", "Ask for a good move, in a game against the computer", select_game.GAME, privacy=Privacy.SECRET
)
async def hint(ctx: Context) -> None:
    sitting = await select_game.pick_own_turn(ctx, select_game.Need((Status.PLAYING,)))
    game = sitting.game
    if not game.against_computer:
        raise Refusal(
            "Hints are only for games against the computer. You can still look ahead.",
            "try MOVES",
            "moves SQUARE",
        )
    await _require_fair(ctx, game)
    ctx.spend(COMPUTER_MOVES)
    try:
        _, move = await _think(ctx.app, game, HINT_LEVEL)
    except Busy:
        raise Refusal(_BUSY) from None
    san = await ctx.app.off_loop(lambda: move.san)
    arrows = tuple(
        (action.origin, action.target) for action in move.actions if action.origin != action.target
    )
    drafted = await ctx.read.drafts.get(game.id, game.stage)
    caution = ("That is a whole turn, so first empty your draft with ", Typed("step undo"), ".")
    await show_game(
        ctx,
        sitting,
        lines(
            (game_text.heading(game), " · I would play ", Code(san), f": {move.words}."),
            caution if drafted else None,
        ),
        change=lambda scene: replace(
            scene, actions=(), arrows=arrows, marked=() if arrows else (move.origin,)
        ),
        alt=f"A hint for {game.turn.label}, who is to move: {move.words}.",
    )


async def accepts_draw(ctx: Context, game: Game) -> bool:
    await _require_fair(ctx, game)
    ctx.spend(COMPUTER_MOVES)
    color, level = select_game.side_of(ctx, game).other, game.terms.level or DEFAULT_LEVEL
    seen = await _earlier_positions(ctx.app, game, game.position())
    try:
        return await ctx.app.engine.accepts_draw(
            game.terms.variant_id, game.fen, color, level, game.seed, seen
        )
    except Busy:
        raise Refusal(_BUSY) from None


async def _require_fair(ctx: Context, game: Game) -> None:
    if game.ply or game.terms.fen:
        await fair_play.require_no_live_game(ctx, await ctx.app.off_loop(game.position))


async def _think(app: App, game: Game, level: int) -> tuple[Position, Move]:
    position = await app.off_loop(game.position)
    seen = await _earlier_positions(app, game, position)
    thought = await app.engine.think(game.terms.variant_id, game.fen, level, game.seed, seen)
    return position, await app.off_loop(position.move, thought.move)


async def _earlier_positions(app: App, game: Game, position: Position) -> list[str]:
    """Those that could still be repeated."""
    return [ply.fen for ply in await app.db.read.games.log(game.id, game.ply - position.halfmove_clock)][:-1]
