"""Starts, advances and ends games. Each step saves, rates, sets timers and announces in one transaction."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from bot.chat.messages import Choice, Text, lines
from bot.games import holiday_allowance, ratings, text as game_text
from bot.games.clocks import PROGRESS_TIMER, Clocks, set_turn_timer
from bot.games.game_with_players import GameWithPlayers, with_players
from bot.games.notices import BoardNews, announce_board
from bot.runtime.transaction import AT_ONCE, Store, Transaction
from bot.tasks import off_loop
from club import game as games
from club.challenge import Terms, new_code
from club.game import Game, LastMove, Ply, Status
from club.people import COMPUTER, Seat
from rules import Outcome, Position
from storage.database import Tables
from storage.session import Conflict
from storage.time import ANY_PLATFORM


async def free_code(tables: Tables, rng: Random) -> str:
    """A code that no game, challenge or review has."""
    attempt = 0
    while await tables.games.code_taken(code := new_code(rng, attempt)):
        attempt += 1
    return code


async def prepare(
    store: Store,
    terms: Terms,
    players: tuple[int, int],
    community: int,
    code: str,
    tournament: int | None = None,
    *,
    anywhere: bool = False,
) -> Game:
    """A new game for `start`, with White first in `players`. It is slow: call it before the transaction."""
    seed = store.rng.getrandbits(32)
    blank = Game(code, community, 0, *players, terms, store.now(), seed, tournament, anywhere)
    return await off_loop(games.begin, blank)


async def start(
    clocks: Clocks,
    tx: Transaction,
    game: Game,
    place: int,
    seats: Mapping[int, Seat],
    *,
    occasion: Text = None,
    actor: int | None = None,
) -> GameWithPlayers:
    """Store a game from `prepare`, as belonging to `place`, and announce it at each player's seat."""
    tables, game = tx.tables, games.placed(game, place, (seats[game.white], seats[game.black]), tx.now)
    if await tables.games.code_taken(game.id):
        raise Conflict
    await tables.games.add(game)
    if game.status is not Status.SETUP:
        await log_start(tx, game)
    await set_turn_timer(tx, game)
    seated = await with_players(tables, game)
    if game.tournament is not None:
        await tables.unseen.add(game)
    for player in (seated.white, seated.black) if game.between_people else ():
        await holiday_allowance.extend(tx, player, game.community)
        if player.focus:  # Their next move may well be meant for the new board.
            await tables.people.set_focus(player.id, None)
    news = lines(
        (game_text.heading_with_players(seated), "."),
        occasion,
        f"Terms: {game_text.terms_words(game.terms)}." if game.tournament is None else None,
    )
    lesson = await lesson_for(tables, game) if game.status is not Status.OVER else None
    told = BoardNews(news, lesson, actor, first=True, bulk=game.tournament is not None)
    await announce_board(clocks, tx, seated, told)
    return seated


async def lesson_for(tables: Tables, game: Game) -> Text:
    """How to move, if this is a player's first game of its kind."""
    people = {game.white, game.black} - {COMPUTER}
    taught = [await tables.games.played_before(person, game) for person in people]
    return None if all(taught) else game_text.first_lesson(game)


async def log_start(tx: Transaction, game: Game) -> None:
    await tx.tables.games.add_ply(game.id, Ply(0, game.fen, game.position().key, tx.now))


async def save(tx: Transaction, seated: GameWithPlayers) -> GameWithPlayers:
    """Save a game that has reached a new stage, and announce nothing."""
    game = seated.game
    if game.status is Status.OVER and game.unseen is None:
        game = await _concluded(tx, game)
    seated = seated.with_game(await tx.tables.games.save(game))
    await set_turn_timer(tx, game)
    return seated


async def advance(
    clocks: Clocks,
    tx: Transaction,
    seated: GameWithPlayers,
    *news: Text,
    actor: int | None = None,
    last_move: str = "",
    position: Position | None = None,
    footer: Text = None,
    bulk: bool = False,
    earlier: LastMove | None = None,
    choices: Sequence[Choice] = (),
    actor_has_more: bool = False,
) -> GameWithPlayers:
    """Save a game that has reached a new stage, and show its board.

    `actor` is the person who caused this, who is not notified. For a move, give `last_move` in words and the
    `position` after it. The picture shows an `earlier` move too, and `choices` come before the usual buttons.
    """
    seated = await save(tx, seated)
    text = game_text.heading(seated.game), " · ", news
    told = BoardNews(
        text, footer, actor, last_move, position, earlier, choices, bulk=bulk, actor_has_more=actor_has_more
    )
    await announce_board(clocks, tx, seated, told)
    return seated


async def show_again(clocks: Clocks, tx: Transaction, seated: GameWithPlayers) -> None:
    """Announce the present board once more to the player to act, when it could not be delivered."""
    game = seated.game
    news = (game_text.heading_with_players(seated), ". I could not deliver this board before.")
    lesson = None if game.both_moved or game.outcome else game_text.first_lesson(game)
    await announce_board(clocks, tx, seated, BoardNews(news, lesson), only_in=game.acting_seat.place)


async def rule(
    clocks: Clocks, tx: Transaction, game: Game, outcome: Outcome, *news: Text, bulk: bool = False
) -> GameWithPlayers:
    """End a game with a given outcome, or correct that of a finished one, ratings included."""
    ruled = await with_players(tx.tables, games.ruled(game, outcome, tx.now))
    return await advance(clocks, tx, ruled, *news, bulk=bulk)


async def reopen(clocks: Clocks, tx: Transaction, game: Game, *news: Text) -> GameWithPlayers:
    """Put a game that ended on time back in play, and undo what it did to ratings."""
    if game.rating_changes:
        game = await ratings.rate(tx.tables, replace(game, outcome=None))
    await tx.tables.games.note_reopened(game.id)
    return await advance(clocks, tx, await with_players(tx.tables, games.reopened(game, tx.now)), *news)


async def _concluded(tx: Transaction, game: Game) -> Game:
    """Clear up after a finished game, tell its tournament, and rate it."""
    tables = tx.tables
    await tables.drafts.clear(game.id)
    await tables.notebook.close(game.id)
    if game.tournament is not None:
        await tx.set_timer(PROGRESS_TIMER, str(game.tournament), ANY_PLATFORM, AT_ONCE)
        await tables.unseen.clear(game)
    return await ratings.rate(tables, game)
