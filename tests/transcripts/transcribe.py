"""Write the transcripts again: `python3 manage.py transcripts`.

A transcript is its own script. Its lines that begin with `> ` are typed into the terminal chat, as a player
types them, and all else is what the bot answered. To add to one, add such lines and run the command. The help
and rules pages are listed here, from the declarations, so that none is missed.
"""

import asyncio
import io
import re
import tempfile
from pathlib import Path

from bot.adapters.terminal import PLATFORM, TerminalAdapter, TerminalClock, TerminalOptions
from bot.commands import REGISTRY
from bot.hosting.service import open_bot
from bot.runtime.app import RunMode
from rules import VARIANTS
from rules.guide import guide
from tests.support.chat import NEW_YEAR

FOLDER = Path(__file__).parent
PROMPT = "> "
COUNT = "# count"
"""This line reports how many public messages there have been."""
_TEXT_FILES = (".pgn", ".csv", ".trf", ".txt")


def scripts():
    """Each transcript's name, and its input lines."""
    found = {path.stem: typed_in(path.read_text("utf-8")) for path in sorted(FOLDER.glob("*.txt"))}
    shown = [command.name for command in REGISTRY.commands.values() if not command.hidden]
    groups = dict.fromkeys(name.split()[0] for name in shown if " " in name)
    found["help"] = [f"ann: /help {name}".strip() for name in ("", *groups, *shown)]
    for variant in VARIANTS:
        page = guide(variant)
        groups = list(page.legend) if len(page.legend) > 1 else []
        topics = ["", *groups, *(each.title for each in (*page.pieces, *page.topics)), "rulings", "advice"]
        found[f"rules-{variant.id}"] = [f"ann: /rules {variant.id} {topic}".strip() for topic in topics]
    return found


def typed_in(transcript):
    return [line.removeprefix(PROMPT) for line in transcript.splitlines() if line.startswith(PROMPT)]


async def transcript(lines, folder):
    """`root` is an admin. `GAME`, `CODE` and `SECRET` are the last game, challenge and secret code."""
    clock, output, out = TerminalClock(NEW_YEAR), io.StringIO(), folder / "out"
    async with open_bot(
        folder / "oddboard.db", clock, RunMode(terminal=True, steady_clock=True, seed=1)
    ) as bot:
        terminal = TerminalAdapter(bot, clock, TerminalOptions(out, admins=["root"]), output)
        bot.app.adapters[PLATFORM] = terminal
        await terminal.run()
        public, show = 0, terminal.printer.show

        def counting(message, reader, *where):
            nonlocal public
            public += reader is None and "edited" not in (message.extra or {})
            show(message, reader, *where)

        terminal.printer.show = counting
        for line in lines:
            so_far = output.getvalue()
            output.write(f"{PROMPT}{line}\n")
            if line == COUNT:
                output.write(f"Public messages since the last count: {public}.\n\n")
                public = 0
            await terminal.answer(_filled_in(line, so_far))
    saved = re.compile(rf"Saved ({re.escape(str(out))}.*)")
    return saved.sub(lambda match: _attachment(Path(match[1])), output.getvalue()).rstrip() + "\n"


def _filled_in(line, so_far):
    for word, pattern in (
        ("GAME", r"Saved .*\b((?:[a-z][2-9]){2})-\d"),
        ("SECRET", r"The code is ((?:[a-z][2-9]){5})"),
        ("CODE", r"/accept ((?:[a-z][2-9])+)"),
    ):
        if word in line:
            line = line.replace(word, re.findall(pattern, so_far)[-1])
    return line


def _attachment(path):
    if path.suffix not in _TEXT_FILES:
        return f"[{path.suffix[1:]}]"
    return "\n".join(
        [f"[{path.name}]", *(f"    {line}".rstrip() for line in path.read_text("utf-8").splitlines())]
    )


async def write_all():
    for name, lines in scripts().items():
        with tempfile.TemporaryDirectory() as folder:
            (FOLDER / f"{name}.txt").write_text(await transcript(lines, Path(folder)), "utf-8")


if __name__ == "__main__":
    asyncio.run(write_all())
