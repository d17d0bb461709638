"""Turns input lines into requests, and answers each completely before it reads the next."""

import asyncio
import re
import secrets
import time
import unicodedata
from collections.abc import Sequence
from typing import TextIO

from msgspec.structs import replace

from bot.adapters.terminal.printer import Printer, TerminalOptions
from bot.chat.interfaces import Finding, LastShown, Request, TerminalHost
from bot.chat.messages import COMPUTER_USER, Message, Place, Privacy, User
from bot.chat.parser import COMMAND_MARKS
from bot.chat.refusals import FormattedRefusal
from club.durations import moment_in_words, read_duration
from rules.text import looks_like_a_move

PLATFORM = "terminal"
FIRST_NAME = "player"
ROOM = Place(PLATFORM, "terminal", "terminal")
LONGEST_SKIP = 100 * 365 * 86_400
_SPEAKER = re.compile(r"\s*(?![/!])(.{1,80}?)\s*[:：]\s*(?=[/!])|\s*@?([^\s/!:=]{1,80})\s*:\s+", re.DOTALL)
_PLACE = re.compile(r"\[\s*([^\[\]]{1,80}?)\s*\]\s*")
_MENTION = re.compile(r"(?<![^\s=\"“'‘,])@[^\s,]+")


class TerminalClock:
    """Real time, or a stopped clock that only `+15d` lines move."""

    def __init__(self, stopped_at: float | None) -> None:
        self.stopped_at = stopped_at

    def __call__(self) -> float:
        return time.time() if self.stopped_at is None else self.stopped_at


def account_of(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().removeprefix("@").casefold() or name


def _place_called(name: str) -> Place:
    address = f"[{account_of(name)}]"
    return Place(PLATFORM, address, address)


def _name_of(place: Place | User) -> str | None:
    """None for the room of lines without a place, and for a direct message."""
    return place.community[1:-1] if isinstance(place, Place) and place != ROOM else None


class TerminalAdapter:
    platform = PLATFORM

    def __init__(
        self, host: TerminalHost, clock: TerminalClock, options: TerminalOptions, output: TextIO
    ) -> None:
        self._host = host
        self._clock = clock
        self._options = options
        self.printer = Printer(options, output)
        self._run = secrets.token_hex(6)
        self._line = 0
        self._speaker = FIRST_NAME
        self._shown = LastShown()
        self._replying = asyncio.Lock()
        """Keeps a line's replies ahead of its announcements."""
        self._closed = asyncio.Future[bool]()
        """Gets the error when standard output is closed, so that no announcement is retried for ever."""

    # The adapter's interface

    async def run(self) -> None:
        """Send what an earlier run left unsent, and let the computer make any moves that are due."""
        await self.catch_up()

    async def send(self, to: Place | User, message: Message, key: str) -> str:
        async with self._replying:
            try:
                self._print(message, to.name if isinstance(to, User) else None, _name_of(to))
            except OSError as error:
                if not self._closed.done():
                    self._closed.set_exception(error)
                await asyncio.Future()  # The run ends here, and the next one sends this.
        return key

    async def edit(self, place: Place, message_id: str, message: Message, key: str) -> None:
        """Printed text cannot change, so the new text is printed, and marked."""
        await self.send(place, replace(message, extra={**(message.extra or {}), "edited": True}), key)

    async def remove(self, place: Place, message_id: str) -> None:
        """What is printed stays."""

    async def open_thread(self, place: Place, message_id: str, title: str) -> str | None:
        return None

    def is_remote(self, account: str) -> bool:
        return False

    async def forget(self, account: str) -> None:
        """This adapter stores nothing."""

    async def check(self) -> Sequence[Finding]:
        return ()

    # Input

    async def catch_up(self) -> bool:
        """Let the bot do all that is due by now. Returns whether its clocks are running."""
        await self._host.caught_up(PLATFORM, self._clock())
        settled = asyncio.ensure_future(self._host.settle(PLATFORM))
        try:
            done, _ = await asyncio.wait([settled, self._closed], return_when=asyncio.FIRST_COMPLETED)
            return done.pop().result()
        finally:
            settled.cancel()

    async def answer(self, line: str) -> None:
        """Answer one line completely, the computer's reply included."""
        self._line += 1
        line = unicodedata.normalize("NFC", line).replace("\ufeff", "").strip()
        place = ROOM
        if named := _PLACE.match(line):
            place, line = _place_called(named[1]), line[named.end() :]
        if not line or line.startswith("#"):
            return None
        if line.startswith("+"):
            return await self._skip(line[1:])
        request = await self._request(line, place)
        async with self._replying:
            for reply in await self._host.handle(request):
                reader = None if reply.privacy is Privacy.PUBLIC else request.sender.name
                self._print(reply, reader, _name_of(place))
        await self.catch_up()

    def greet(self) -> None:
        self._print(self._host.introduction(), None)
        self.printer.write(
            "Type NAME: /command, so that several people can share this keyboard: alice: /play super @bob\n"
            "A line with no name comes from whoever the bot is waiting for. End with Ctrl-D.\n"
        )

    async def _request(self, line: str, place: Place) -> Request:
        named = _SPEAKER.match(line)
        if named:
            name, line = named[1] or named[2], line[named.end() :]
        else:
            command = line.split()[0].lstrip(COMMAND_MARKS).lower()
            name = await self._host.awaited(PLATFORM, command, self._shown) or self._speaker
        sender = await self._user(name, spelled=True)
        self._speaker = sender.name
        people = {
            word: await self._user(word.rstrip(".!?;:\"”'’"))
            for word in _MENTION.findall(line[:20_000])[:200]
        }
        people |= {word.rstrip("\"”'’"): user for word, user in people.items()}
        admin = sender.id in map(account_of, self._options.admins)
        if not line.startswith(("/", "!")) and looks_like_a_move("".join(line.split()[:1])):
            line = f"move {line}"
        event, title = f"{self._run}-{self._line}", _name_of(place) or PLATFORM
        return Request(event, sender, place, line, self._clock(), people, admin, community_name=title)

    async def _user(self, name: str, *, spelled: bool = False) -> User:
        """The user with this name, in any case. `spelled` is for a sender, and not for a mention."""
        account = account_of(name)
        if account == COMPUTER_USER.id and not spelled:
            return COMPUTER_USER
        typed = name.strip() if spelled else name.removeprefix("@") or name
        return User(PLATFORM, account, await self._host.name_of(PLATFORM, account) or typed)

    async def _skip(self, text: str) -> None:
        """Move the stopped clock forward, pausing at each time when a timer is due."""
        seconds, start = read_duration(text), self._clock.stopped_at
        if start is None:
            return self._refuse("The clock is the real one. To move it by hand, start with --now TIME.")
        if seconds is None or seconds > LONGEST_SKIP:
            return self._refuse("I cannot read that as a time. Write +15d, +1h or +90s.")
        while (due := await self._host.next_due(PLATFORM, start + seconds)) is not None:
            self._clock.stopped_at = max(due, self._clock())
            if not await self.catch_up():
                return self._refuse(
                    "I cannot use my database, so the clock stays where it is. Free some space."
                )
        self._clock.stopped_at = start + seconds
        await self.catch_up()
        if not self._options.json:
            self.printer.write(f"It is now {moment_in_words(self._clock())}.\n")

    # Output

    def _print(self, message: Message, reader: str | None, place: str | None = None) -> None:
        self._shown = _after(self._shown, message, reader)
        self.printer.show(message, reader, place, self._line)

    def _refuse(self, reason: str) -> None:
        self._print(FormattedRefusal(reason).message, None)


def _after(shown: LastShown, message: Message, reader: str | None) -> LastShown:
    if not message.ok:
        return shown
    asks, extra = any(choice.shown == "confirm" for choice in message.choices), message.extra or {}
    shown = shown._replace(asked=reader if asks else None, proposal=extra.get("proposal", ""))
    if message.game:
        return shown._replace(game=message.game.id, challenged=None)
    if "challenge" in extra and message.notify:
        return shown._replace(challenged=message.notify[0].name)
    return shown
