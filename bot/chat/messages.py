"""Messages as data. Each adapter writes them in its own markup, and escapes all text as it does so."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from club.people import COMPUTER_NAME

MENU_LENGTH = 25
"""The most choices that one menu holds. A longer list is split into pages."""


class User(Struct, frozen=True, omit_defaults=True):
    """An account on a platform. The names are only for display."""

    platform: str
    id: str
    name: str
    nickname: str | None = None
    """Their name in a request's community: empty if they have none there, None if that is not known."""


COMPUTER_USER = User(COMPUTER_NAME, COMPUTER_NAME, COMPUTER_NAME)
"""The user that a mention of the bot itself stands for."""


class Place(Struct, frozen=True):
    """Where something is said, by the platform's own ids.

    `community` is the Discord server or the Matrix room; for a direct message it repeats `channel`.
    In a thread, `channel` is still the parent.
    """

    platform: str
    community: str
    channel: str
    thread: str | None = None
    direct: bool = False


class Code(Struct, frozen=True, tag="code"):
    """A move, an id or a FEN, in fixed width."""

    text: str


class Bold(Struct, frozen=True, tag="bold"):
    text: str


class Block(Struct, frozen=True, tag="block"):
    """Several lines in fixed width."""

    text: str


class Typed(Struct, frozen=True, tag="typed"):
    """A command for the reader to type, such as `move e4`. The adapter adds its own prefix."""

    line: str


class Name(Struct, frozen=True, tag="name"):
    """A person: a mention if the message notifies them, else their name as plain text."""

    user: User


class Moment(Struct, frozen=True, tag="moment"):
    """A time in seconds since the epoch, shown in the reader's zone where the platform can."""

    at: float


class Link(Struct, frozen=True, tag="link"):
    """A link to another place. A platform without such links shows only the label."""

    place: Place
    label: str


Part = str | Code | Bold | Block | Typed | Name | Moment | Link
"""A plain `str` is literal text, never markup. It may hold line breaks."""


class Privacy(StrEnum):
    PUBLIC = "public"
    QUIET = "quiet"
    """For the sender alone where the platform has private replies, else in the room."""
    SECRET = "secret"
    """For what would reveal a player's thinking: a private reply or a direct message, never the room."""


class YesNo(Struct, frozen=True):
    """Marks a choice as the yes or the no to its message's question, which a reply or a thumb can pick."""

    yes: bool
    person: int | None
    """Who is asked; None for anyone."""


class Choice(Struct, frozen=True, omit_defaults=True):
    """Something the reader can do next: a button where there are buttons, else a command to type.

    Pressing it sends `line`, which has no prefix, with `stage` as the request's stage. An adapter may
    shorten the label, and leaves out a choice whose line is too long for its platform.
    """

    label: str
    line: str
    stage: int | None = None
    typed: str | None = None
    """What to show where there are no buttons: None for `line` itself, empty for nothing."""
    tone: str = "plain"
    """plain, main or danger."""
    detail: str = ""
    answer: YesNo | None = None

    @property
    def shown(self) -> str:
        return self.line if self.typed is None else self.typed


class File(Struct, frozen=True):
    """An attachment. Text from users must be filtered before it goes into the name."""

    name: str
    data: bytes
    media_type: str
    alt: str = ""
    size: tuple[int, int] | None = None
    spoiler: bool = False


class GameBrief(Struct, frozen=True):
    """A summary of the game that a message is about, as the game stood when the message was made."""

    id: str
    variant: str
    white: str
    black: str
    status: str
    turn: str | None
    fen: str
    result: str
    ending: str | None
    stage: int

    @property
    def public(self) -> dict[str, Any]:
        """As the terminal's JSON shows it."""
        return {name: getattr(self, name) for name in self.__struct_fields__ if name != "stage"}


class ExerciseBrief(Struct, frozen=True):
    """The lesson or puzzle that a message is about."""

    id: str
    fen: str
    """The position that waits for an answer, or that the last answer was given in."""
    solved: bool


class Message(Struct, frozen=True, omit_defaults=True):
    text: tuple[Part, ...]
    ok: bool = True
    """False for a refusal."""
    privacy: Privacy = Privacy.PUBLIC
    notify: tuple[User, ...] = ()
    """The only people whom the message may ping."""
    choices: tuple[Choice, ...] = ()
    """Shown as buttons."""
    menu: tuple[Choice, ...] = ()
    """Shown as a list to pick from."""
    replaces: bool = False
    """Takes the place of the private message whose button asked for it, where the platform can."""
    page_of: str = ""
    """Without buttons: it takes the place of the last message, if that was a page of the same thing."""
    shared_by: str = ""
    """With private replies and buttons, the sender alone sees it, and this line shows it to everyone."""
    files: tuple[File, ...] = ()
    board_text: str = ""
    """The pictured board in characters, for the terminal and for where a picture is refused."""
    routine: bool = False
    """The picture says all that matters, so the text may go in a caption, which some clients hide."""
    sign: str = ""
    """A short stand-in for the whole reply, which a platform may send as a reaction to the request."""
    starts_clock: bool = False
    """This reply shows the board to the player to act, so their clock starts when it is posted."""
    game: GameBrief | None = None
    exercise: ExerciseBrief | None = None
    extra: dict[str, Any] | None = None
    """More fields for the terminal's JSON line."""

    @property
    def answers(self) -> tuple[Choice, ...]:
        return tuple(choice for choice in self.choices if choice.answer)


Text = Part | Iterable["Text"] | None


def parts(*pieces: Text) -> tuple[Part, ...]:
    """Flatten parts and groups of parts into one text, leaving out None and empty strings."""
    flat: list[Part] = []
    for piece in pieces:
        if isinstance(piece, str | Struct):
            if piece != "":
                flat.append(piece)
        elif piece is not None:
            flat.extend(parts(*piece))
    return tuple(flat)


def joined(separator: str, pieces: Iterable[Text]) -> tuple[Part, ...]:
    """The pieces that are not empty, with `separator` between them."""
    flat: list[Part] = []
    for piece in pieces:
        if text := parts(piece):
            flat.extend((separator, *text) if flat else text)
    return tuple(flat)


def lines(*pieces: Text) -> tuple[Part, ...]:
    return joined("\n", pieces)


def plain_text(message: Message, why: str) -> Message:
    """The message as text alone, for when its files or buttons were refused. `why` gives the reason."""
    choices = (*message.menu, *message.choices)
    if not (message.files or choices):
        return message
    board: Text = Block(message.board_text) if message.board_text else None
    if message.game and message.files and not board:
        board = Typed("board text=yes"), " shows the board in words."
    typed = joined(" · ", (Typed(choice.shown) for choice in choices if choice.shown))
    missing = f"The attachment is missing: {why}" if message.files else None
    text = lines(message.text, board, typed, missing)
    return replace(message, text=text, files=(), choices=(), menu=(), routine=False)


def redirected(message: Message, place: Place, why: str) -> Message:
    """The message with a note that `place` refused it, for sending by direct message instead."""
    if any(isinstance(part, str) and why in part for part in message.text):
        return message
    note = "I could not post this in ", Link(place, "its channel"), f": {why}"
    here = " You can play here: " if message.game and message.game.turn else ""
    return replace(message, text=lines(message.text, (note, here, here and Typed("next"))), routine=False)
