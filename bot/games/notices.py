"""Posts a game's boards and other news: in each player's place, and to those who watch it."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from bot.chat.messages import Block, Choice, Message, Name, Text, joined, lines, parts
from bot.delivery.announcement import Announcement
from bot.games import text as game_text
from bot.games.clocks import Clocks
from bot.games.game_with_players import GameWithPlayers, name_of, reachable, user_of
from bot.runtime.transaction import Transaction
from club.game import Game, LastMove
from club.people import Person, Seat
from rules import Position


class BoardNews(NamedTuple):
    """What goes with a board. See `lifecycle.advance`."""

    text: Text
    footer: Text = None
    actor: int | None = None
    last_move: str = ""
    position: Position | None = None
    earlier: LastMove | None = None
    choices: Sequence[Choice] = ()
    first: bool = False
    """The first board opens the game's thread."""
    bulk: bool = False
    actor_has_more: bool = False
    """Whether another game waits for the actor."""


async def announce_board(
    clocks: Clocks, tx: Transaction, seated: GameWithPlayers, news: BoardNews, only_in: int | None = None
) -> None:
    """It notifies the player who must act next or, at the start and the end, both; but never the actor."""
    game, waiting = seated.game, seated.waiting_for
    state = game_text.state(seated, tx.now, await clocks.pauses(game) if game.clock else [], news.position)
    for seat in _one_for_each_place(game):
        if only_in not in (None, seat.place):
            continue
        present = seated.present_in(seat.place)
        concerned = [each for each in present if waiting in (None, each)]
        told = [each for each in (*concerned, *(present if news.first else ())) if each.id != news.actor]
        readers = list({each.id: each for each in told}.values()) if game.between_people else []
        viewer = next(filter(reachable, (*(concerned if waiting else readers), *present)), seated.white)
        text = lines(news.text, state, news.footer)
        shown = _board(seated, news, lines(text, _naming(readers, text)), viewer, present)
        acts_here = seat.place == game.acting_seat.place
        flipped = bool(shown.board and shown.board.flip)
        buttons = *news.choices, *game_text.board_buttons(game, flipped, acts_here=acts_here)
        if news.actor_has_more and any(each.id == news.actor for each in present):
            buttons = *buttons, game_text.NEXT_GAME
        rules = await tx.tables.communities.rules(seat.community)
        announcement = replace(
            shown,
            message=replace(shown.message, choices=buttons),
            opens_thread=seated.title
            if news.first and rules.threads and await _is_channel(tx, seat)
            else None,
            supersedes=f"board {game.id}" if rules.latest_board_only else None,
            readers=tuple(dict.fromkeys(map(user_of, filter(reachable, concerned)))),
            starts_clock=acts_here and bool(waiting or game.unseen),
        )
        await _post(tx, seat, announcement, readers, game.id, bulk=news.bulk)
    if only_in is None and not news.first:
        await _show_watchers(tx, seated, news, lines(news.text, state))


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
    """Announce something without a board. The `choices` are for `to`.

    A `personal` message goes only where `to` is, or to them alone if they prefer direct messages. With
    `own_stream`, it does not wait behind the game's earlier messages.
    """
    game = seated.game
    body, stream = parts(game_text.heading(game), " · ", text), game.id + " notice" * own_stream
    for seat in _one_for_each_place(game):
        readers = [each for each in seated.present_in(seat.place) if to and each.id == to.id][:1]
        if readers or not personal:
            message = Message(body, choices=tuple(choices) if readers else (), game=seated.brief, extra=extra)
            await _post(tx, seat, Announcement(message), readers, stream, personal=personal)


def _naming(readers: Sequence[Person], text: Text) -> Text:
    """A line for the readers whom the text does not name, since Discord notifies only those that it does."""
    named = {part.user for part in parts(text) if isinstance(part, Name)}
    missing = [name_of(each) for each in readers if user_of(each) not in named]
    return ("This concerns ", joined(" and ", missing), ".") if missing else None


def _one_for_each_place(game: Game) -> list[Seat]:
    """The place of the player to act comes last, so that the terminal's last board is theirs."""
    seats = sorted(game.seats, key=lambda seat: seat == game.acting_seat)
    return list({seat.place: seat for seat in seats}.values())


def _board(
    seated: GameWithPlayers, news: BoardNews, text: Text, viewer: Person, audience: Sequence[Person]
) -> Announcement:
    game, in_words = seated.game, any(each.preferences.text_board for each in audience)
    board = replace(game_text.board_picture(seated, viewer, news.last_move), earlier=news.earlier)
    routine = not (in_words or news.choices) and bool(
        news.position and game_text.is_routine(game, news.position)
    )
    text = lines(text, game.diagram().describe() if in_words else None)
    if not viewer.preferences.pictures:
        return Announcement(Message(lines(text, Block(game.diagram().text())), game=seated.brief))
    return Announcement(Message(text, routine=routine, game=seated.brief), board)


async def _is_channel(tx: Transaction, seat: Seat) -> bool:
    address = await tx.tables.communities.address(seat.place)
    return not (address.direct or address.thread)


async def _show_watchers(tx: Transaction, seated: GameWithPlayers, news: BoardNews, text: Text) -> None:
    game = seated.game
    if not (accounts := await tx.tables.watchers.of(game.id)):
        return
    stop = () if game.outcome else (game_text.button("Stop watching", "watch off", game, pinned=False),)
    for watcher in (await tx.tables.people.many(accounts, None)).values():
        shown = _board(seated, news, text, watcher, [watcher])
        shown = replace(shown, message=replace(shown.message, choices=stop))
        stream = f"{game.id} watched"
        await tx.announce(
            shown, platform=watcher.platform, stream=stream, person=watcher.account_id, bulk=True
        )
    if game.outcome and game.unseen is None:
        await tx.tables.watchers.clear(game.id)


async def _post(
    tx: Transaction,
    seat: Seat,
    announcement: Announcement,
    readers: Sequence[Person],
    stream: str,
    *,
    bulk: bool = False,
    personal: bool = False,
) -> None:
    """Post in a seat's place, and notify each reader there or, if they prefer, by direct message."""

    def notifying(people: Sequence[Person]) -> Announcement:
        return replace(
            announcement, message=replace(announcement.message, notify=tuple(map(user_of, people)))
        )

    readers = list(filter(reachable, readers))
    apart = [each for each in readers if each.preferences.direct_notices]
    if apart and (await tx.tables.communities.address(seat.place)).direct:
        apart = []
    if not (personal and apart):
        here = notifying([each for each in readers if each not in apart])
        served = set(map(user_of, apart))
        here = replace(here, readers=tuple(each for each in here.readers if each not in served))
        await tx.announce(here, platform=seat.platform, stream=stream, place=seat.place, bulk=bulk)
    for reader in apart:
        copy = replace(notifying([reader]), opens_thread=None, readers=())
        await tx.announce(copy, platform=seat.platform, stream=stream, person=reader.account_id, bulk=bulk)
