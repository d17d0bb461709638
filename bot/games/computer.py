"""The computer as a player: its turns, and its answer to an offer of a draw."""

from random import Random

from bot.games import coach, notices, text as game_text, turns
from bot.games.clocks import Clocks
from bot.games.game_with_players import GameWithPlayers, with_players
from bot.runtime.transaction import Store
from bot.tasks import Tasks, off_loop
from club.challenge import DEFAULT_LEVEL
from club.game import Game, Status
from club.people import COMPUTER
from engine.pool import Pool, Priority
from engine.scores import Thought
from rules import Color, Position
from storage.database import Tables

COMPILING = "The computer is being set up on this bot, which takes about a minute and happens only once."


async def take_turn(
    store: Store, clocks: Clocks, engine: Pool, game_id: str, *, explain_wait: bool, paired: bool
) -> None:
    """With `explain_wait`, a player who has to wait for the engine to be compiled is told so.

    For `paired`, see `turns.play`.
    """
    game = await clocks.load(game_id)
    if game is None or game.waiting_for != COMPUTER:
        return
    seated = await with_players(store.read, game)
    if game.status is Status.SETUP:
        setup = game.setup()
        answer = setup.random_answer(Random(game.seed + game.stage))
        await turns.choose(store, clocks, seated, setup.answer(answer), store.now())
    else:
        telling = Tasks()
        if explain_wait:
            telling.start(_tell_if_compiling(store, engine, seated))
        try:
            level = game.terms.level or DEFAULT_LEVEL
            position, thought = await think(store.read, engine, game, level, Priority.MOVE)
            warning = await coach.warning(engine, seated)
        finally:
            await telling.close()
        move = await off_loop(position.move, thought.move)
        await turns.play(store, clocks, seated, position, move, store.now(), paired=paired, warning=warning)


async def _tell_if_compiling(store: Store, engine: Pool, seated: GameWithPlayers) -> None:
    await engine.compiling.wait()
    async with store.transaction() as tx:
        await notices.tell(tx, seated, (game_text.heading(seated.game), f" · {COMPILING} Then it will move."))


async def think(
    tables: Tables, engine: Pool, game: Game, level: int, priority: Priority
) -> tuple[Position, Thought]:
    """The game's position, and what the computer would play in it."""
    position = await off_loop(game.position)
    seen = await _earlier_positions(tables, game, position)
    return position, await engine.think(game.terms.variant_id, game.fen, level, game.seed, seen, priority)


async def accepts_draw(tables: Tables, engine: Pool, game: Game, color: Color) -> bool:
    """Whether the computer, which plays `color`, agrees to a draw."""
    seen, level = await _earlier_positions(tables, game, game.position()), game.terms.level or DEFAULT_LEVEL
    return await engine.accepts_draw(game.terms.variant_id, game.fen, color, level, game.seed, seen)


async def _earlier_positions(tables: Tables, game: Game, position: Position) -> list[str]:
    """The FENs of the earlier positions that could still be repeated."""
    return [ply.fen for ply in await tables.games.log(game.id, game.ply - position.halfmove_clock)][:-1]
