"""What a player, or the computer, does in a game: a move, a set-up choice, or something that ends it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.chat.messages import Code, Text, lines
from bot.delivery.pictures import numbered
from bot.games import attendance, holidays, lifecycle, text as game_text
from bot.games.clocks import Clocks
from bot.games.game_with_players import GameWithPlayers, name_of
from bot.runtime.transaction import Store, Transaction
from bot.tasks import off_loop
from club import conditionals, game as games
from club.game import Game, Offer, Ply, Status
from club.people import COMPUTER
from rules import Color, Move, Position, Refusal, Setup
from storage.session import Conflict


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
        raise Refusal("Your time had run out before you sent that, so the game is over.", "games")
    return game.spent(at, pauses)


class _Played(NamedTuple):
    position: Position
    move: Move
    game: Game
    """After the move."""
    ply: Ply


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
    with_draw: bool = False,
    has_more: bool = False,
) -> GameWithPlayers:
    """Play a legal move of the game's `position`, and the conditional moves that it sets off.

    If `paired`, a move that the computer must answer is announced only with that answer. A `warning` about
    it comes with the offer of a takeback. `with_draw` claims a draw after it, or else offers one. `has_more`
    says that another game waits for the mover. Returns the saved game.
    """
    game = seated.game
    spent = await time_spent(store, clocks, seated, sent_at)
    plans = await store.read.notebook.plans(game) if game.between_people else {}
    chain = [await _prepare(store, game, position, move, spent, ())]
    claim = (
        chain[0].move.after.claim(chain[0].game.repetitions)
        if with_draw and not chain[0].game.outcome
        else None
    )
    left = conditionals.followed(plans, move.after.key) if plans else {}
    while not (claim or (last := chain[-1]).game.outcome) and (answers := left.get(last.game.turn)):
        answer = await off_loop(last.move.after.move, answers[0][0].coordinates)
        chain.append(await _prepare(store, last.game, last.move.after, answer, 0, chain))
        left = conditionals.followed(left, answer.after.key)
    position, move, moved, _ = chain[-1]
    offered = with_draw or (Offer.DRAW, game.turn) in game.offers
    lapsed = offered and len(chain) > 1 and not moved.outcome
    if claim:
        moved = games.ended(moved, claim, store.now())
    elif with_draw and not (lapsed or moved.outcome):
        moved = replace(moved, offers=((Offer.DRAW, game.turn),))
    answered = game.last if paired and game.waiting_for == COMPUTER else None
    told = [_words(seated, *await off_loop(answered.replay, game.variant))] if answered else []
    told += [_words(seated, each.position, each.move, conditional=each is not chain[0]) for each in chain]
    if lapsed:
        told.append((seated.name(game.turn), "’s offer of a draw lapsed with the prepared answer."))
    takeback = game_text.button("Take it back", "takeback", moved, tone="main", typed="takeback")
    async with store.transaction() as tx:
        if game.between_people and await tx.tables.notebook.plans(game) != plans:
            raise Conflict
        if paired and moved.waiting_for == COMPUTER:
            saved = await lifecycle.save(tx, seated.with_game(moved))
        else:
            saved = await lifecycle.advance(
                clocks,
                tx,
                seated.with_game(moved),
                lines(*told, warning),
                actor=game.waiting_for,
                last_move=f"{numbered(position, move)}, {move.words}",
                position=move.after,
                earlier=chain[-2].game.last if chain[1:] else answered,
                choices=[takeback] if warning else (),
                actor_has_more=has_more,
            )
        for each in chain:
            await tx.tables.games.add_ply(game.id, each.ply)
        if plans and not moved.outcome:
            await tx.tables.notebook.set_plans(moved, left)
        await holidays.end_by_moving(tx, seated)
    return saved


async def _prepare(
    store: Store, game: Game, position: Position, move: Move, spent: float, unsaved: Sequence[_Played]
) -> _Played:
    """Work out the game after a move. The `unsaved` moves before it are not in the log yet."""
    after, repetitions = move.after, 1
    if after.halfmove_clock > 1:
        first = game.ply + 1 - after.halfmove_clock
        repetitions += await store.read.games.occurrences(game.id, after.key, first)
        repetitions += sum(each.ply.key == after.key and each.ply.number >= first for each in unsaved)
    # In a stepped game, writing the move and testing for mate are searches that can take a while.
    if game.variant.stepped:
        return _Played(
            position, move, *await off_loop(games.moved, game, move, repetitions, spent, store.now())
        )
    return _Played(position, move, *games.moved(game, move, repetitions, spent, store.now()))


def _words(seated: GameWithPlayers, position: Position, move: Move, *, conditional: bool = False) -> Text:
    verb = " had prepared " if conditional else " played "
    return seated.name(position.turn), verb, Code(numbered(position, move)), f": {move.words}."


async def choose(
    store: Store, clocks: Clocks, seated: GameWithPlayers, setup: Setup, sent_at: float
) -> GameWithPlayers:
    """Save the set-up choice that led to `setup`."""
    game = seated.game
    spent = await time_spent(store, clocks, seated, sent_at)
    chosen = await off_loop(games.answered, game, setup, spent, store.now())
    ready = chosen.status is not Status.SETUP
    after, lesson = (
        seated.with_game(chosen),
        await lifecycle.lesson_for(store.read, chosen) if ready else None,
    )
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
