"""The interfaces between an adapter and the rest of the bot: `Adapter` one way, `Host` the other."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from bot.chat.command_spec import Call, Command
from bot.chat.messages import Message, Place, User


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
    """The stage of the game that a pressed `Choice` was made for."""
    pressed: bool = False
    """Whether it came from a button or a menu."""
    bare: bool = False
    """The text had no prefix, and came in a direct chat or as a reply to the bot. It is ignored unless it
    looks like a command or a move.
    """
    overheard: bool = False
    """The text may be talk between people. It counts only as a move in its thread's game, or as a yes or a no
    to the message in `reply_to`.
    """
    private_thread: bool = False
    """Not everyone who can read its channel can read the thread."""
    private_channel: bool = False
    """Not everyone in the community can read the channel."""
    community_name: str = ""
    cannot_post: str = ""
    """If the bot may only reply here: why, and how to fix it. Commands that need to post are then refused."""
    upload_limit: int = 10 * 1024 * 1024
    release: Callable[[], object] = lambda: None
    """The bot calls it when later requests need not wait for this one, which a crash may then drop."""


def yes_or_no(text: str) -> bool | None:
    """True or False if the whole text is a yes or a no, such as `y` or any thumb; else None."""
    word = re.sub(r"[\s.!,\ufe0f\U0001f3fb-\U0001f3ff]", "", text.casefold())
    return {
        **dict.fromkeys(("yes", "y", "yesplease", "👍"), True),
        **dict.fromkeys(("no", "n", "nothanks", "👎"), False),
    }.get(word)


class Suggestion(NamedTuple):
    """One line of autocomplete: what is shown, and what is filled in."""

    label: str
    value: str


class Finding(NamedTuple):
    """One line of `oddboard check`. A failure says what to fix."""

    ok: bool
    text: str


class DeliveryError(Exception):
    """A message was not sent. The text is safe to log, and to show to players.

    With `refused`, the platform will not take this message here, but may take its plain text. With `gone`,
    it will take nothing here. Otherwise the fault may pass: delivery tries again, not before `retry_after`
    seconds. `advice` is a sentence that tells players how the fault can be fixed.
    """

    def __init__(
        self,
        reason: str,
        *,
        refused: bool = False,
        gone: bool = False,
        retry_after: float = 0,
        advice: str = "",
    ) -> None:
        super().__init__(reason)
        self.refused = refused
        self.gone = gone
        self.retry_after = retry_after
        self.advice = advice

    @property
    def passing(self) -> bool:
        """Whether the fault may be temporary."""
        return not (self.refused or self.gone)

    @property
    def explained(self) -> str:
        """The reason and the advice, to follow a colon."""
        return f"{str(self).rstrip('.')}. {self.advice}".strip()


class PlatformError(Exception):
    """A platform cannot be served until the host changes something. The text says what."""


class Adapter(Protocol):
    platform: str

    async def run(self) -> None:
        """Serve until cancelled, riding out outages. Raises only PlatformError."""

    async def send(self, to: Place | User, message: Message, key: str) -> str:
        """Post an announcement, to a user by direct message, and return its id. Raises DeliveryError.

        `key` is the same each time that one announcement is tried, at whatever address. If two addresses lead
        to the same place, the adapter must post there only once.
        """

    async def edit(self, place: Place, message_id: str, message: Message, key: str) -> None:
        """Replace what `send` posted with a message that has no files. Raises DeliveryError."""

    async def remove(self, place: Place, message_id: str) -> None:
        """Delete what `send` posted. Raises DeliveryError."""

    async def open_thread(self, place: Place, message_id: str, title: str) -> str | None:
        """Start a thread at a message that `send` posted and return its id, or None if it cannot."""

    def is_remote(self, account: str) -> bool:
        """Whether this person's messages reach the bot through another server, and so may be late."""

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
        """Completions for one option of a half-typed `Call`, best first. It never raises."""

    async def posted(self, platform: str, message_id: str | None, message: Message) -> None:
        """Report that a reply was posted. If people can answer it, give its id, so that an answer finds its
        game.
        """

    async def caught_up(self, platform: str, at: float) -> None:
        """Report that the platform worked at `at`, and that every request sent before then is handled.

        Call it at least once a minute while all is well. The first call opens delivery to the platform.
        Timers, such as a loss on time, run only up to `at`.
        """

    async def flag_due(self, platform: str) -> bool:
        """Whether a clock has run out since the last `caught_up`, so another is wanted. It never raises."""

    async def unavailable(self, platform: str, communities: Collection[str]) -> None:
        """Report all the communities that cannot use the platform now. Their clocks stand still."""

    async def went_down(self, platform: str) -> None:
        """Report a lost connection. No clock runs from the last `caught_up` to the next."""

    async def recall(self, platform: str, key: str) -> str | None:
        """Read what `remember` stored."""

    async def remember(self, platform: str, key: str, value: str | None) -> None:
        """Store a little of the adapter's own state durably; None erases it."""

    async def knows(self, user: User) -> bool:
        """Whether this person has used the bot before."""

    async def plays_in(self, user: User, community: str) -> bool:
        """Whether this person has an unfinished game in that community."""

    async def community_moved(self, platform: str, old: str, new: str) -> None:
        """Report that a room was upgraded. Its games, ratings and settings move to the new room."""


class LastShown(NamedTuple):
    """What a shared keyboard has most recently been shown."""

    game: str | None = None
    asked: str | None = None
    """The name of the person whom the bot has just asked to confirm something."""
    challenged: str | None = None
    proposal: str = ""
    """The code of a result that has just been proposed."""


class TerminalHost(Host, Protocol):
    """What the bot offers in addition to an adapter that answers one line at a time."""

    async def settle(self, platform: str) -> bool:
        """Wait until due timers have run and all is delivered. False if the platform's clocks are stopped."""

    async def next_due(self, platform: str, until: float) -> float | None:
        """When the platform's next timer is due, if that is by `until`."""

    async def name_of(self, platform: str, account: str) -> str | None:
        """The stored name of an account, if it has used the bot before."""

    async def awaited(self, platform: str, command: str, shown: LastShown) -> str | None:
        """The name of the person from whom the bot expects this command, if there is one."""
