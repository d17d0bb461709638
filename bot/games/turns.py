"""Taking a turn, by a person or by the computer: a move, or a set-up choice."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager

from bot.chat.messages import Code
from bot.delivery.pictures import numbered
from bot.games import attendance, clocks, holidays, lifecycle
from bot.games import text as game_text
from bot.games.game_with_players import GameWithPlayers
from bot.runtime.app import App
from bot.runtime.transaction import Transaction
from club import game as games
from club.game import Status
from rules import Move, Position, Refusal, Setup

Opener = Callable[[], AbstractAsyncContextManager[Transaction]]


async def flag(app: App, change: Transaction, sitting: GameWithPlayers) -> GameWithPlayers:
    game = sitting.game
    unseen = await attendance.opponent_is_unseen(change.tables, game)
    over = games.timed_out_unseen(game, change.now) if unseen else games.timed_out(game, change.now)
    if unseen:
        await attendance.ask(app, change, over)
    return await lifecycle.advance(
        app, change, sitting.with_game(over), sitting.name(game.turn), " ran out of time."
    )


async def time_spent(app: App, opener: Opener, sitting: GameWithPlayers, sent_at: float) -> float:
    """What this turn had cost when the request was sent. If that was too much, the game ends here."""
    game = sitting.game
    if game.clock is None:
        return 0
    pauses, at = await clocks.pauses(app, game), min(sent_at, app.now())
    deadline = clocks.flag_time(app, sitting, pauses)
    if deadline is not None and at >= deadline:
        async with opener() as change:
            await flag(app, change, sitting)
        raise Refusal("Your time had run out before you sent that, so the game is over.", "rematch")
    return game.spent(at, pauses)


async def play(
    app: App, opener: Opener, sitting: GameWithPlayers, position: Position, move: Move, sent_at: float
) -> GameWithPlayers:
    game = sitting.game
    spent = await time_spent(app, opener, sitting, sent_at)
    after, repetitions = move.after, 1
    if after.halfmove_clock > 1:
        repetitions += await app.db.read.games.occurrences(
            game.id, after.key, game.ply + 1 - after.halfmove_clock
        )
    # Writing the move and finding the end are searches; in a stepped game they can take a while.
    if game.variant.stepped:
        moved, ply = await app.off_loop(games.moved, game, move, repetitions, spent, app.now())
    else:
        moved, ply = games.moved(game, move, repetitions, spent, app.now())
    written = numbered(position, move)
    news = sitting.name(game.turn), " played ", Code(written), f": {move.words}."
    async with opener() as change:
        saved = await lifecycle.advance(
            app,
            change,
            sitting.with_game(moved),
            news,
            actor=game.waiting_for,
            last_move=f"{written}, {move.words}",
            position=after,
        )
        await change.tables.games.add_ply(game.id, ply)
        await holidays.end_by_moving(change, sitting)
    return saved


async def choose(
    app: App, opener: Opener, sitting: GameWithPlayers, setup: Setup, sent_at: float
) -> GameWithPlayers:
    """Take the answer that led to `setup`."""
    game = sitting.game
    spent = await time_spent(app, opener, sitting, sent_at)
    chosen = await app.off_loop(games.answered, game, setup, spent, app.now())
    ready = chosen.status is not Status.SETUP
    async with opener() as change:
        saved = await lifecycle.advance(
            app,
            change,
            sitting.with_game(chosen),
            setup.said,
            actor=game.waiting_for,
            footer=game_text.first_lesson(chosen) if ready else None,
        )
        if ready:
            await lifecycle.log_start(change, chosen)
        await holidays.end_by_moving(change, sitting)
    return saved
