"""Writes the bot's reply and its picture into the README: `python -m docs.generate_readme_picture`."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

README = Path(__file__).parent.parent / "README.md"
PICTURE = Path(__file__).parent / "readme.png"
_COMMANDS = re.compile(r"```chat\n(.*?)```", re.DOTALL)
_QUOTE = re.compile(r"(?:^> .*\n)+", re.MULTILINE)


class ReadmeExample(NamedTuple):
    """The bot's reply to the last command of the README's chat example."""

    game_id: str
    """Random, so it differs in each run. The text and the picture's title both show it."""
    quote: str
    """The reply's text, as a Markdown quotation."""
    picture: bytes


def play_example(folder: Path) -> ReadmeExample:
    commands = _COMMANDS.findall(README.read_text("utf-8"))[0]
    chat = [sys.executable, "-m", "bot", "chat", "--json", "--now", "2027-01-01T18:00Z"]
    paths = ["--db", str(folder / "readme.db"), "--out", str(folder)]
    printed = subprocess.check_output([*chat, *paths], input=commands, text=True, cwd=README.parent)
    reply = json.loads(printed.splitlines()[-1])
    # A bare @name would look like a mention of a real account on sites that show the README.
    lines = re.sub(r"@\w+", r"`\g<0>`", reply["text"]).splitlines()
    quote = "> " + "<br>\n> ".join(lines) + "\n"
    return ReadmeExample(reply["game"]["id"], quote, Path(reply["files"][0]).read_bytes())


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        example = play_example(Path(folder))
    PICTURE.write_bytes(example.picture)
    README.write_text(_QUOTE.sub(lambda _: example.quote, README.read_text("utf-8"), count=1), "utf-8")


if __name__ == "__main__":
    main()
