"""Input lines as requests, each answered completely before the next."""

from __future__ import annotations

import asyncio
import re
import secrets
import time
import unicodedata
from collections.abc import Sequence
from typing import TextIO

from bot.adapters.terminal.awaited import Awaited
from bot.adapters.terminal.printer import Printer, TerminalOptions
from bot.chat.interfaces import Finding, Request
from bot.chat.messages import COMPUTER_USER, Message, Place, Privacy, User
from bot.chat.refusals import FormattedRefusal
from bot.hosting.host import Bot
from club.durations import moment_in_words, read_duration

PLATFORM = "terminal"
FIRST_NAME = "player"
ROOM = Place(PLATFORM, "terminal", "terminal")
LONGEST_SKIP = 100 * 365 * 86_400
_SPEAKER = re.compile(r"\s*(?![/!])(.{1,80}?)\s*[:：]\s*(?=[/!])|\s*@?([^\s/!:=]{1,80})\s*:\s+", re.DOTALL)
_MENTION = re.compile(r"(?<![^\s=\"“'‘,])@[^\s,]+")


class TerminalClock:
    """Real time, or a stopped clock that only `+15d` lines move."""

    def __init__(self, stopped_at: float | None) -> None:
        self.stopped_at = stopped_at

    def __call__(self) -> float:
        return time.time() if self.stopped_at is None else self.stopped_at


def account_of(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().removeprefix("@").casefold() or name


class TerminalAdapter:
    platform = PLATFORM

    def __init__(self, bot: Bot, clock: TerminalClock, options: TerminalOptions, output: TextIO) -> None:
        self._bot = bot
        self._clock = clock
        self._options = options
        self._printer = Printer(options, output)
        self._run = secrets.token_hex(6)
        self._line = 0
        self._speaker = FIRST_NAME
        self._awaited = Awaited(bot.app.db.read, PLATFORM)
        self._replying = asyncio.Lock()
        """Keeps a line's replies ahead of its announcements."""
        self._closed = asyncio.Future[None]()
        """Fails once nobody reads the output, so that no announcement is retried for ever."""

    # What delivery needs

    async def run(self) -> None:
        """Send what an earlier run left unsent, and make the moves that the computer owes."""
        await self.catch_up()

    async def send(self, to: Place | User, message: Message, key: str) -> str:
        async with self._replying:
            try:
                self._print(message, to.name if isinstance(to, User) else None)
            except OSError as error:
                if not self._closed.done():
                    self._closed.set_exception(error)
                await asyncio.Future()  # The run ends here, and the next one sends this.
        return key

    async def open_thread(self, place: Place, message_id: str, title: str) -> str | None:
        return None

    def is_remote(self, account: str) -> bool:
        return False

    async def forget(self, account: str) -> None:
        """It keeps nothing."""

    async def check(self) -> Sequence[Finding]:
        return ()

    # What the keyboard needs

    async def catch_up(self) -> None:
        await self._bot.caught_up(PLATFORM, self._clock())
        settled = asyncio.ensure_future(self._bot.app.settle())
        try:
            done, _ = await asyncio.wait([settled, self._closed], return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            settled.cancel()

    async def answer(self, line: str) -> None:
        """Answer one line completely, the computer's reply included."""
        self._line += 1
        line = unicodedata.normalize("NFC", line).replace("\ufeff", "").strip()
        if not line or line.startswith("#"):
            return None
        if line.startswith("+"):
            return await self._skip(line[1:])
        request = await self._request(line)
        async with self._replying:
            for reply in await self._bot.handle(request):
                self._print(reply, None if reply.privacy is Privacy.PUBLIC else request.sender.name)
        await self.catch_up()

    def greet(self) -> None:
        self._print(self._bot.introduction(), None)
        self._printer.write(
            "Type NAME: /command, so that several people can share this keyboard: alice: /play super @bob\n"
            "A line with no name comes from whoever the bot is waiting for. End with Ctrl-D.\n"
        )

    async def _request(self, line: str) -> Request:
        named = _SPEAKER.match(line)
        if named:
            name, line = named[1] or named[2], line[named.end() :]
        else:
            name = await self._awaited.name(line.split()[0].lstrip("/!").lower()) or self._speaker
        sender = await self._user(name, spelled=True)
        self._speaker = sender.name
        people = {
            word: await self._user(word.rstrip(".!?;:\"”'’"))
            for word in _MENTION.findall(line[:20_000])[:200]
        }
        people |= {word.rstrip("\"”'’"): user for word, user in people.items()}
        admin = sender.id in map(account_of, self._options.admins)
        if not line.startswith(("/", "!")) and re.match(r"\S*([a-n][0-9]|[oO0]-[oO0])", line):
            line = f"move {line}"
        return Request(f"{self._run}-{self._line}", sender, ROOM, line, self._clock(), people, admin)

    async def _user(self, name: str, *, spelled: bool = False) -> User:
        """Case does not matter in a name. A mention does not change how its owner spells theirs."""
        account = account_of(name)
        if account == COMPUTER_USER.id and not spelled:
            return COMPUTER_USER
        known = await self._bot.app.db.read.people.find(PLATFORM, account)
        return User(
            PLATFORM,
            account,
            known.name if known else name.strip() if spelled else name.removeprefix("@") or name,
        )

    async def _skip(self, text: str) -> None:
        """Move the stopped clock on, pausing wherever something falls due."""
        seconds, start = read_duration(text), self._clock.stopped_at
        if start is None:
            return self._refuse("The clock is the real one. To move it by hand, start with --now TIME.")
        if seconds is None or seconds > LONGEST_SKIP:
            return self._refuse("I cannot read that as a time. Write +15d, +1h or +90s.")
        while (due := await self._bot.app.timers.next_due(PLATFORM, start + seconds)) is not None:
            self._clock.stopped_at = max(due, self._clock())
            await self.catch_up()
            if self._bot.app.uptime.horizon(PLATFORM) is None:
                return self._refuse(
                    "I cannot use my database, so the clock stays where it is. Free some space."
                )
        self._clock.stopped_at = start + seconds
        await self.catch_up()
        if not self._options.json:
            self._printer.write(f"It is now {moment_in_words(self._clock())}.\n")

    # Output

    def _print(self, message: Message, reader: str | None) -> None:
        self._awaited.follow(message, reader)
        self._printer.show(message, reader, self._line)

    def _refuse(self, reason: str) -> None:
        self._print(FormattedRefusal(reason).message, None)
