"""Starts, advances and ends games. Each step saves, rates, sets timers and announces in one transaction."""

from collections.abc import Sequence
from random import Random

from msgspec import structs

from bot.chat.messages import Choice, Message, Text, lines, parts
from bot.delivery.announcement import Announcement
from bot.games import holiday_allowance, ratings, text as game_text
from bot.games.clocks import PROGRESS_TIMER, Clocks, set_turn_timer
from bot.games.game_with_players import GameWithPlayers, reachable, user_of, with_players
from bot.runtime.transaction import AT_ONCE, Store, Transaction
from bot.tasks import off_loop
from club import game as games
from club.challenge import Terms, new_code
from club.game import Game, LastMove, Ply, Status
from club.people import Person
from rules import Outcome, Position
from storage.database import Tables
from storage.session import Conflict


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
    platform: str,
    community: int,
    code: str,
    tournament: int | None = None,
) -> Game:
    """A new game for `start`, with White first in `players`. It is slow: call it before the transaction."""
    seed = store.rng.getrandbits(32)
    blank = Game(code, platform, community, 0, *players, terms, store.now(), seed, tournament)
    return await off_loop(games.begin, blank)


async def start(
    clocks: Clocks,
    tx: Transaction,
    game: Game,
    place: int,
    *,
    occasion: Text = None,
    actor: int | None = None,
) -> GameWithPlayers:
    """Store a game from `prepare`, and announce its first board in `place`."""
    tables, game = tx.tables, games.placed(game, place, tx.now)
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
        f"Terms: {game_text.terms_words(game.terms)}.",
    )
    lesson = game_text.first_lesson(game) if game.status is not Status.OVER else None
    home, address = await tables.communities.get(game.community), await tables.communities.address(place)
    thread = seated.title if home.rules.threads and not (address.direct or address.thread) else None
    await _announce_board(
        clocks, tx, seated, news, actor, lesson, thread=thread, bulk=game.tournament is not None
    )
    return seated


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
) -> GameWithPlayers:
    """Save a game that has reached a new stage, and show its board.

    `actor` is the person who caused this, who is not notified. For a move, give `last_move` in words and the
    `position` after it. The picture shows an `earlier` move too, and `choices` come before the usual buttons.
    """
    seated = await save(tx, seated)
    text = game_text.heading(seated.game), " · ", news
    await _announce_board(
        clocks,
        tx,
        seated,
        text,
        actor,
        footer,
        last_move=last_move,
        position=position,
        bulk=bulk,
        earlier=earlier,
        choices=choices,
    )
    return seated


async def show_again(clocks: Clocks, tx: Transaction, seated: GameWithPlayers) -> None:
    """Announce the present board once more, when it could not be delivered."""
    game = seated.game
    news = (game_text.heading_with_players(seated), ". I could not deliver this board before.")
    lesson = None if game.both_moved or game.outcome else game_text.first_lesson(game)
    await _announce_board(clocks, tx, seated, news, None, lesson)


async def rule(
    clocks: Clocks, tx: Transaction, game: Game, outcome: Outcome, *news: Text, bulk: bool = False
) -> GameWithPlayers:
    """End a game with a given outcome, or correct that of a finished one, ratings included."""
    ruled = await with_players(tx.tables, games.ruled(game, outcome, tx.now))
    return await advance(clocks, tx, ruled, *news, bulk=bulk)


async def tell(
    tx: Transaction,
    seated: GameWithPlayers,
    *text: Text,
    to: Person | None = None,
    choices: Sequence[Choice] = (),
    personal: bool = False,
    own_stream: bool = False,
    extra: dict[str, str] | None = None,
) -> None:
    """Announce something without a board.

    A `personal` message is left out of the channel if `to` prefers direct messages. With `own_stream`, it
    does not wait behind the game's earlier messages.
    """
    body = parts(game_text.heading(seated.game), " · ", text)
    announcement = Announcement(Message(body, choices=tuple(choices), game=seated.brief, extra=extra))
    stream = f"{seated.game.id} notice" if own_stream else None
    await _send(tx, seated.game, announcement, [to] if to else [], personal=personal, stream=stream)


async def _concluded(tx: Transaction, game: Game) -> Game:
    """Clear up after a finished game, tell its tournament, and rate it."""
    tables = tx.tables
    await tables.drafts.clear(game.id)
    if game.tournament is not None:
        await tx.set_timer(PROGRESS_TIMER, str(game.tournament), game.platform, AT_ONCE)
        await tables.unseen.clear(game)
    return await ratings.rate(tables, game)


async def _announce_board(
    clocks: Clocks,
    tx: Transaction,
    seated: GameWithPlayers,
    news: Text,
    actor: int | None,
    footer: Text,
    *,
    last_move: str = "",
    position: Position | None = None,
    thread: str | None = None,
    bulk: bool = False,
    earlier: LastMove | None = None,
    choices: Sequence[Choice] = (),
) -> None:
    """Announce the board. It notifies the player who must act next or, at the end, both but the actor."""
    game, waiting = seated.game, seated.waiting_for
    concerned = [waiting] if waiting else [seated.white, seated.black]
    readers = [each for each in concerned if each.id != actor and game.between_people]
    viewer = next(filter(reachable, (*readers, *concerned, seated.white, seated.black)), seated.white)
    board = structs.replace(game_text.board_picture(seated, viewer, last_move), earlier=earlier)
    in_words = seated.white.preferences.text_board or seated.black.preferences.text_board
    text = lines(
        news,
        game_text.state(seated, tx.now, await clocks.pauses(game) if game.clock else [], position),
        footer,
        game.diagram().describe() if in_words else None,
    )
    buttons = *choices, *game_text.board_buttons(game, board.flip)
    routine = position is not None and not (in_words or choices) and game_text.is_routine(game, position)
    message = Message(text, choices=buttons, routine=routine, game=seated.brief)
    announcement = Announcement(
        message,
        board,
        opens_thread=thread,
        readers=tuple(dict.fromkeys(map(user_of, filter(reachable, concerned)))),
        starts_clock=bool(waiting or game.unseen),
    )
    await _send(tx, game, announcement, readers, bulk=bulk)


async def _send(
    tx: Transaction,
    game: Game,
    announcement: Announcement,
    readers: Sequence[Person],
    *,
    bulk: bool = False,
    personal: bool = False,
    stream: str | None = None,
) -> None:
    """Post in the game's place, and notify each reader there or, if they prefer, by direct message."""

    def notifying(people: Sequence[Person]) -> Announcement:
        message = structs.replace(announcement.message, notify=tuple(map(user_of, people)))
        return structs.replace(announcement, message=message)

    readers, stream = list(filter(reachable, readers)), stream or game.id
    apart = [each for each in readers if each.preferences.direct_notices]
    if apart and (await tx.tables.communities.address(game.place)).direct:
        apart = []
    if not (personal and apart):
        here = notifying([each for each in readers if each not in apart])
        served = set(map(user_of, apart))
        here = structs.replace(here, readers=tuple(each for each in here.readers if each not in served))
        await tx.announce(here, platform=game.platform, stream=stream, place=game.place, bulk=bulk)
    for reader in apart:
        copy = structs.replace(notifying([reader]), opens_thread=None, readers=())
        await tx.announce(copy, platform=game.platform, stream=stream, person=reader.id, bulk=bulk)
