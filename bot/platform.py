"""What an adapter and the rest of the bot promise each other."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from bot.declare import Call, Command
from bot.messages import Message, Place, User


@dataclass(frozen=True, slots=True)
class Request:
    """One thing that one person asked for."""

    event_id: str
    """Unique on its platform. A request that arrives twice acts once."""
    sender: User
    place: Place
    call: Call | str
    """A command with its options by name, or a line of text without its prefix: `move e4`."""
    sent_at: float
    people: Mapping[str, User] = field(default_factory=dict)
    """The people named in the call, by the exact word that names them there: `@bob`, `<@12>`."""
    admin: bool = False
    reply_to: str | None = None
    """The id of the message that this one answers."""
    stage: int | None = None
    """From a pressed `Choice`."""
    pressed: bool = False
    """Whether it came from a button or a menu."""
    bare: bool = False
    """The text had no prefix: a reply to a message, which is a move only if that was a board.
    Anything that does not look like a command or a move is then ignored."""
    guest: bool = False
    """The bot can only answer here, not post, so no game can be started."""
    private_replies: bool = False
    """The platform can answer the sender alone, so a receipt disturbs nobody."""
    upload_limit: int = 10 * 1024 * 1024
    release: Callable[[], object] = lambda: None
    """Called when only costly work is left, which changes nothing. Later requests need not wait for it."""


class Suggestion(NamedTuple):
    """One line of autocomplete. Both are at most 100 characters."""

    label: str
    value: str


class Finding(NamedTuple):
    """One line of `oddboard check`. A failure says what to fix."""

    ok: bool
    text: str


class DeliveryError(Exception):
    """A message was not sent. The text is safe to log.

    With `gone`, this place or person cannot be reached however often we try: a thread's messages
    then go to its parent. Otherwise delivery tries again, not before `retry_after` seconds.
    """

    def __init__(self, reason: str, *, gone: bool = False, retry_after: float = 0) -> None:
        super().__init__(reason)
        self.gone = gone
        self.retry_after = retry_after


class PlatformError(Exception):
    """A platform cannot be served until the host changes something. The text says what."""


class Adapter(Protocol):
    platform: str

    async def run(self) -> None:
        """Serve until cancelled, riding out outages. Raises only PlatformError."""

    async def send(self, to: Place | User, message: Message, key: str) -> str:
        """Post an announcement, to a user by direct message, and return its id. Raises DeliveryError.

        `key` is the same each time that one announcement is tried, at whatever address. Two addresses can
        lead to one place, and only the adapter knows when: it is to post there once.
        """

    async def open_thread(self, place: Place, message_id: str, title: str) -> str | None:
        """Start a thread at a message that `send` posted and return its id, or None if it cannot."""

    async def forget(self, account: str) -> None:
        """Erase what the adapter keeps about someone. Raises DeliveryError if it should be tried again."""

    async def check(self) -> Sequence[Finding]:
        """Test credentials and permissions without serving, and without using the host."""


class Host(Protocol):
    """The bot, as an adapter sees it."""

    @property
    def commands(self) -> Sequence[Command]: ...

    def now(self) -> float: ...

    def introduction(self) -> Message:
        """What to say on joining a server or a room."""

    async def handle(self, request: Request) -> Sequence[Message]:
        """Act on a request and return the replies. It never raises.

        What the request changed is committed by then, and is announced through `Adapter.send`,
        so a good move may have no reply at all.
        """

    async def suggest(self, request: Request, option: str) -> Sequence[Suggestion]:
        """At most 25 completions for one option of a half-typed `Call`. It never raises."""

    async def posted(self, platform: str, message_id: str, message: Message) -> None:
        """Note the id under which a reply went out, so that an answer to it finds its game."""

    async def caught_up(self, platform: str, at: float) -> None:
        """Every request sent before `at` has been handled. Call it at least every 15 s while all is well.

        The first call opens delivery to the platform. Clocks fall only up to `at`.
        """

    async def went_down(self, platform: str) -> None:
        """The connection is lost: the time from the last `caught_up` to the next costs nobody."""

    async def recall(self, platform: str, key: str) -> str | None:
        """Read what `remember` stored."""

    async def remember(self, platform: str, key: str, value: str | None) -> None:
        """Store a little of the adapter's own state durably; None erases it."""

    async def knows(self, user: User) -> bool:
        """Whether this person has used the bot before."""

    async def community_moved(self, platform: str, old: str, new: str) -> None:
        """A room was upgraded: its games, ratings and settings follow it."""
