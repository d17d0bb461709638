"""Messages as text or as JSON lines, with their files saved."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TextIO

from msgspec.structs import asdict

from bot.chat.messages import Block, Bold, Code, File, Link, Message, Moment, Name, Part, Typed, User
from club.durations import moment_in_words

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@dataclass(frozen=True, slots=True)
class TerminalOptions:
    out: Path
    json: bool = False
    admins: Sequence[str] = ()


def plain(text: Sequence[Part], notify: Sequence[User] = ()) -> str:
    def word(part: Part) -> str:
        match part:
            case str():
                return part
            case Code() | Bold():
                return part.text
            case Block():
                return f"\n{part.text}\n"
            case Typed():
                return f"/{part.line}"
            case Name():
                return "@" * (part.user in notify) + part.user.name
            case Moment():
                return moment_in_words(part.at)
            case Link():
                return part.label

    return "".join(map(word, text))


class Printer:
    def __init__(self, options: TerminalOptions, output: TextIO) -> None:
        self._options = options
        self._output = output
        self._saved = count(1)

    def show(self, message: Message, reader: str | None, place: str | None, line: int) -> None:
        offered = dict.fromkeys(f"/{each.shown}" for each in (*message.choices, *message.menu) if each.shown)
        text = plain(message.text, message.notify) + (f"\nNext: {'  '.join(offered)}" if offered else "")
        try:
            files = [str(self._save(file)) for file in message.files]
        except OSError as error:
            files = []
            text += f"\nI could not save the picture under {self._options.out}: {error.strerror}."
        if self._options.json:
            fields = {"line": line, "ok": message.ok, "to": reader, "text": text, "files": files}
            about: dict[str, object] = {"game": message.game and message.game.public}
            about |= {"exercise": asdict(message.exercise)} if message.exercise else {}
            about |= {"place": place} if place else {}
            self.write(json.dumps(fields | about | (message.extra or {})))
        else:
            lead = (f"[{place}] " if place else "") + (f"(to {reader}) " if reader else "")
            lead += "(edited) " * bool(message.extra and message.extra.get("edited"))
            shown = [message.board_text, lead + text, *(f"Saved {file}" for file in files)]
            self.write(_CONTROL.sub("", "\n".join(filter(None, shown))) + "\n")

    def _save(self, file: File) -> Path:
        self._options.out.mkdir(parents=True, exist_ok=True)
        name = Path(file.name)
        path = self._options.out / name
        while True:
            try:
                with path.open("xb") as new:
                    new.write(file.data)
            except FileExistsError:
                path = path.with_name(f"{name.stem}-{next(self._saved)}{name.suffix}")
            else:
                return path

    def write(self, text: str) -> None:
        print(text, file=self._output, flush=True)
