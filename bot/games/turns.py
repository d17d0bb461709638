"""What a player, or the computer, does in a game: a move, a set-up choice, or something that ends it."""

from bot.chat.messages import Code, Text, lines
from bot.delivery.pictures import numbered
from bot.games import attendance, holidays, lifecycle, text as game_text
from bot.games.clocks import Clocks
from bot.games.game_with_players import GameWithPlayers, name_of
from bot.runtime.transaction import Store, Transaction
from bot.tasks import off_loop
from club import game as games
from club.game import Game, Status
from club.people import COMPUTER
from rules import Color, Move, Position, Refusal, Setup


async def flag(store: Store, clocks: Clocks, tx: Transaction, seated: GameWithPlayers) -> GameWithPlayers:
    """End a game whose player to act has run out of time."""
    game = seated.game
    unseen = await attendance.opponent_is_unseen(tx.tables, game)
    over = games.timed_out_unseen(game, tx.now) if unseen else games.timed_out(game, tx.now)
    if unseen:
        await attendance.ask(store.rng, tx, over)
    return await lifecycle.advance(
        clocks, tx, seated.with_game(over), seated.name(game.turn), " ran out of time."
    )


async def time_spent(store: Store, clocks: Clocks, seated: GameWithPlayers, sent_at: float) -> float:
    """The time that this turn had used when the request was sent. If too much, end the game and refuse."""
    game = seated.game
    if game.clock is None:
        return 0
    pauses, at = await clocks.pauses(game), min(sent_at, store.now())
    deadline = clocks.flag_time(seated, pauses)
    if deadline is not None and at >= deadline:
        async with store.transaction() as tx:
            await flag(store, clocks, tx, seated)
        raise Refusal("Your time had run out before you sent that, so the game is over.", "rematch")
    return game.spent(at, pauses)


async def play(
    store: Store,
    clocks: Clocks,
    seated: GameWithPlayers,
    position: Position,
    move: Move,
    sent_at: float,
    *,
    paired: bool,
    warning: Text = None,
) -> GameWithPlayers:
    """Play a legal move of the game's `position`, and return the saved game.

    If `paired`, a move that the computer must answer is announced only with that answer. A `warning` about
    it comes with the offer of a takeback.
    """
    game = seated.game
    spent = await time_spent(store, clocks, seated, sent_at)
    after, repetitions = move.after, 1
    if after.halfmove_clock > 1:
        repetitions += await store.read.games.occurrences(
            game.id, after.key, game.ply + 1 - after.halfmove_clock
        )
    # In a stepped game, writing the move and testing for mate are searches that can take a while.
    if game.variant.stepped:
        moved, ply = await off_loop(games.moved, game, move, repetitions, spent, store.now())
    else:
        moved, ply = games.moved(game, move, repetitions, spent, store.now())
    earlier = game.last if paired and game.waiting_for == COMPUTER else None
    told = [await off_loop(earlier.replay, game.variant)] if earlier else []
    news = lines(*(_played(seated, *each) for each in (*told, (position, move))), warning)
    takeback = game_text.button("Take it back", "takeback", moved, tone="main", typed="takeback")
    async with store.transaction() as tx:
        if paired and moved.waiting_for == COMPUTER:
            saved = await lifecycle.save(tx, seated.with_game(moved))
        else:
            saved = await lifecycle.advance(
                clocks,
                tx,
                seated.with_game(moved),
                news,
                actor=game.waiting_for,
                last_move=f"{numbered(position, move)}, {move.words}",
                position=after,
                earlier=earlier,
                choices=[takeback] if warning else (),
            )
        await tx.tables.games.add_ply(game.id, ply)
        await holidays.end_by_moving(tx, seated)
    return saved


def _played(seated: GameWithPlayers, position: Position, move: Move) -> Text:
    return seated.name(position.turn), " played ", Code(numbered(position, move)), f": {move.words}."


async def choose(
    store: Store, clocks: Clocks, seated: GameWithPlayers, setup: Setup, sent_at: float
) -> GameWithPlayers:
    """Save the set-up choice that led to `setup`."""
    game = seated.game
    spent = await time_spent(store, clocks, seated, sent_at)
    chosen = await off_loop(games.answered, game, setup, spent, store.now())
    ready = chosen.status is not Status.SETUP
    after, lesson = seated.with_game(chosen), game_text.first_lesson(chosen) if ready else None
    async with store.transaction() as tx:
        saved = await lifecycle.advance(clocks, tx, after, setup.said, actor=game.waiting_for, footer=lesson)
        if ready:
            await lifecycle.log_start(tx, chosen)
        await holidays.end_by_moving(tx, seated)
    return saved


async def conclude(
    store: Store,
    clocks: Clocks,
    seated: GameWithPlayers,
    after: Game,
    color: Color,
    sent_at: float,
    *news: Text,
) -> GameWithPlayers:
    """Save and announce a player's resignation, claim or agreement, unless their time had run out first."""
    player = seated.person(color)
    if seated.game.waiting_for == player.id:
        await time_spent(store, clocks, seated, sent_at)
    async with store.transaction() as tx:
        if after.ply < seated.game.ply:
            await tx.tables.games.cut_log(after.id, after.ply)
        return await lifecycle.advance(
            clocks, tx, seated.with_game(after), name_of(player), news, actor=player.id
        )
