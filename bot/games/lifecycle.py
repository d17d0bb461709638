"""The one way in which a game starts, moves on and ends: saved, rated, timed and announced together."""

from collections.abc import Sequence

from msgspec import structs

from bot.chat.messages import Choice, Message, Text, lines, parts
from bot.games import clocks, holiday_allowance, ratings
from bot.games import text as game_text
from bot.games.game_with_players import GameWithPlayers, reachable, seat, user_of
from bot.runtime.app import App
from bot.runtime.transaction import AT_ONCE, Announcement, Transaction
from club import game as games
from club.challenge import Terms, new_code
from club.game import Game, Ply, Status
from club.people import Person
from rules import Outcome, Position

TOURNAMENT_NEWS = "tournament-news"
"""The timer that falls due, with the tournament's id as its subject, when one of its games ends."""


async def free_code(app: App, change: Transaction) -> str:
    attempt = 0
    while await change.tables.games.code_taken(code := new_code(app.rng, attempt)):
        attempt += 1
    return code


async def start(
    app: App,
    change: Transaction,
    terms: Terms,
    players: tuple[int, int],
    *,
    place: int,
    community: int,
    code: str | None = None,
    tournament: int | None = None,
    occasion: Text = None,
    actor: int | None = None,
) -> GameWithPlayers:
    """Start a game between White and Black. A tournament's first boards are bulk announcements."""
    tables = change.tables
    home, address = await tables.communities.get(community), await tables.communities.address(place)
    code = code or await free_code(app, change)
    blank = Game(
        code,
        home.platform,
        community,
        place,
        *players,
        terms,
        change.now,
        app.rng.getrandbits(32),
        tournament,
    )
    game = await app.off_loop(games.begin, blank)
    await tables.games.add(game)
    if game.status is not Status.SETUP:
        await log_start(change, game)
    await clocks.arm(change, game)
    sitting = await seat(tables, game)
    if tournament is not None:
        await tables.unseen.add(game)
    for player in (sitting.white, sitting.black) if game.between_people else ():
        await holiday_allowance.extend(change, player, community)
        if player.focus:  # Their next move may well be meant for the new board.
            await tables.people.set_focus(player.id, None)
    news = lines(
        (game_text.heading(game), ": ", game_text.pairing(sitting), "."),
        occasion,
        f"Terms: {game_text.terms_words(terms)}.",
    )
    lesson = game_text.first_lesson(game) if game.status is not Status.OVER else None
    threaded = home.rules.threads and not (address.direct or address.thread)
    thread = sitting.title[:100] if threaded else None
    await _announce_board(
        app, change, sitting, news, actor, lesson, thread=thread, bulk=tournament is not None
    )
    return sitting


async def log_start(change: Transaction, game: Game) -> None:
    await change.tables.games.add_ply(game.id, Ply(0, game.fen, game.position().key, change.now))


async def advance(
    app: App,
    change: Transaction,
    sitting: GameWithPlayers,
    *news: Text,
    actor: int | None = None,
    last_move: str = "",
    position: Position | None = None,
    footer: Text = None,
    bulk: bool = False,
) -> GameWithPlayers:
    """Save a game that has reached a new stage, and show its board.

    `actor` is who brought that about. `last_move` and the `position` after it are given for a move only.
    """
    game = sitting.game
    if game.status is Status.OVER and game.unseen is None:
        game = await _concluded(change, game)
    sitting = sitting.with_game(await change.tables.games.save(game))
    await clocks.arm(change, game)
    text = game_text.heading(game), " · ", news
    await _announce_board(
        app, change, sitting, text, actor, footer, last_move=last_move, position=position, bulk=bulk
    )
    return sitting


async def show_again(app: App, change: Transaction, sitting: GameWithPlayers) -> None:
    """Announce the present board once more, when it could not be delivered."""
    game = sitting.game
    news = (
        game_text.heading(game),
        ": ",
        game_text.pairing(sitting),
        ". I could not deliver this board before.",
    )
    lesson = None if game.both_moved or game.outcome else game_text.first_lesson(game)
    await _announce_board(app, change, sitting, news, None, lesson)


async def rule(
    app: App, change: Transaction, game: Game, outcome: Outcome, *news: Text, bulk: bool = False
) -> GameWithPlayers:
    """End a game with a given outcome, or correct that of a finished one, ratings included."""
    ruled = await seat(change.tables, games.ruled(game, outcome, change.now))
    return await advance(app, change, ruled, *news, bulk=bulk)


async def tell(
    change: Transaction,
    sitting: GameWithPlayers,
    *text: Text,
    to: Person | None = None,
    choices: Sequence[Choice] = (),
    personal: bool = False,
    own_stream: bool = False,
    extra: dict[str, str] | None = None,
) -> None:
    """Announce something without a board.

    What is `personal` goes only where `to` takes their notices. With `own_stream` it does not wait for the
    game's earlier messages.
    """
    body = parts(game_text.heading(sitting.game), " · ", text)
    announcement = Announcement(Message(body, choices=tuple(choices), game=sitting.brief, extra=extra))
    stream = f"{sitting.game.id} notice" if own_stream else None
    await _send(change, sitting.game, announcement, [to] if to else [], personal=personal, stream=stream)


async def _concluded(change: Transaction, game: Game) -> Game:
    tables = change.tables
    await tables.drafts.clear(game.id)
    if game.tournament is not None:
        await change.set_timer(TOURNAMENT_NEWS, str(game.tournament), game.platform, AT_ONCE)
        await tables.unseen.clear(game)
    return await ratings.rate(tables, game)


async def _announce_board(
    app: App,
    change: Transaction,
    sitting: GameWithPlayers,
    news: Text,
    actor: int | None,
    footer: Text,
    *,
    last_move: str = "",
    position: Position | None = None,
    thread: str | None = None,
    bulk: bool = False,
) -> None:
    """Show the board to whoever must act next or, at the end, to those who do not know yet."""
    game, waiting = sitting.game, sitting.waiting_for
    concerned = [waiting] if waiting else [sitting.white, sitting.black]
    readers = [each for each in concerned if each.id != actor and game.between_people]
    viewer = next(filter(reachable, (*readers, *concerned, sitting.white, sitting.black)), sitting.white)
    board = game_text.board_picture(sitting, viewer, last_move)
    in_words = sitting.white.preferences.text_board or sitting.black.preferences.text_board
    text = lines(
        news,
        game_text.state(sitting, change.now, await clocks.pauses(app, game) if game.clock else [], position),
        footer,
        game.diagram().describe() if in_words else None,
    )
    buttons = game_text.board_buttons(game, board.flip)
    routine = position is not None and not in_words and game_text.is_routine(game, position)
    message = Message(text, choices=buttons, routine=routine, game=sitting.brief)
    announcement = Announcement(
        message,
        board,
        opens_thread=thread,
        readers=tuple(dict.fromkeys(map(user_of, filter(reachable, concerned)))),
        starts_clock=bool(waiting or game.unseen),
    )
    await _send(change, game, announcement, readers, bulk=bulk)


async def _send(
    change: Transaction,
    game: Game,
    announcement: Announcement,
    readers: Sequence[Person],
    *,
    bulk: bool = False,
    personal: bool = False,
    stream: str | None = None,
) -> None:
    """Post in the game's place, and notify each reader there or, if they prefer, directly."""

    def notifying(people: Sequence[Person]) -> Announcement:
        message = structs.replace(announcement.message, notify=tuple(map(user_of, people)))
        return structs.replace(announcement, message=message)

    readers, stream = list(filter(reachable, readers)), stream or game.id
    apart = [each for each in readers if each.preferences.direct_notices]
    if apart and (await change.tables.communities.address(game.place)).direct:
        apart = []
    if not (personal and apart):
        here = notifying([each for each in readers if each not in apart])
        served = set(map(user_of, apart))
        here = structs.replace(here, readers=tuple(each for each in here.readers if each not in served))
        await change.announce(here, platform=game.platform, stream=stream, place=game.place, bulk=bulk)
    for reader in apart:
        copy = structs.replace(notifying([reader]), opens_thread=None, readers=())
        await change.announce(copy, platform=game.platform, stream=stream, person=reader.id, bulk=bulk)
