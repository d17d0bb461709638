"""The commands and flags of the command line."""

import argparse
import math
from collections.abc import Callable
from importlib import metadata
from pathlib import Path

from bot.chat.command_spec import Kind
from club.challenge import DEFAULT_LEVEL
from club.durations import read_moment
from engine import LEVELS
from rules import VARIANTS
from rules.text import listing

MAX_DEPTH = 20
CLIENT_URI = "https://oddboard.invalid/"
"""Matrix asks each client that registers for its home page. Oddboard has none, so the name is invalid."""
_VARIANT = f"a game's id or name: {listing((each.id for each in VARIANTS), 'or')}"
_RECORD = "PGN or a bare score; - for standard input"


def parser(first_word: str = "") -> argparse.ArgumentParser:
    """If the first word is a command that needs only the rules, the others are left out.

    Declaring them would import Pillow and SQLite, which slows the start.
    """
    top = argparse.ArgumentParser(prog="oddboard", description="A chat bot for five rare chess variants.")
    top.add_argument("--version", action="version", version=f"oddboard {metadata.version('oddboard')}")
    commands = top.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def add(name: str, module: str, help: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=help, description=help, allow_abbrev=False)
        command.set_defaults(handler=f"{module}:{name}")
        return command

    if first_word not in ("moves", "replay", "perft", "best", "uci", "review", "puzzles"):
        _add_serving(add)
        _add_matrix(add("matrix", "matrix", "look after the bot's Matrix account"))
        _add_pictures(add)
    _add_positions(add)
    return top


Adder = Callable[[str, str, str], argparse.ArgumentParser]


def _add_serving(add: Adder) -> None:
    run = add("run", "serve", "serve every configured platform until stopped")
    run.add_argument(
        "--or-chat", action="store_true", help="with no platform configured, open the terminal chat"
    )

    chat = add("chat", "chat", "the same bot in the terminal; no account needed")
    _add_db(chat)
    chat.add_argument(
        "--out", type=Path, default=Path("out"), metavar="DIR", help="where pictures are saved (default: out)"
    )
    chat.add_argument("--json", action="store_true", help="one JSON line for each message")
    chat.add_argument("--admin", action="append", default=[], metavar="NAME", help="make NAME an admin")
    chat.add_argument(
        "--now", type=_moment, metavar="TIME", help="stop the clock at TIME; +15d then moves it"
    )

    check = add("check", "maintenance", "test the configuration, credentials, permissions and database")
    backup = add("backup", "maintenance", "write a consistent copy of all that the bot stores")
    backup.add_argument("file", metavar="FILE", help="the ZIP file to write; - for standard output")
    restore = add("restore", "maintenance", "put a backup back")
    restore.add_argument("file", metavar="FILE", help="a backup; - for standard input")
    for command in (check, backup, restore):
        _add_db(command)


def _add_matrix(matrix: argparse.ArgumentParser) -> None:
    commands = matrix.add_subparsers(
        title="commands", metavar="COMMAND", required=True, help="login or reset-identity"
    )

    def add(name: str, help: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=help, description=help, allow_abbrev=False)
        command.set_defaults(handler=f"matrix:{name.replace('-', '_')}")
        _add_db(command)
        return command

    add("login", "log in through the browser, where the homeserver has no passwords").add_argument(
        "--client-uri",
        default=CLIENT_URI,
        metavar="URL",
        help="an HTTPS page about your bot, which the homeserver shows when it asks for approval",
    )
    add("reset-identity", "replace the account's cross-signing keys").add_argument(
        "--yes", action="store_true", help="do not ask first"
    )


def _add_pictures(add: Adder) -> None:
    from bot.commands.common.render_options import RenderArgs

    render = add("render", "pictures", "draw a position as a PNG")
    render.add_argument("variant", nargs="?", metavar="VARIANT", help=_VARIANT)
    _add_db(render)
    gif = add("gif", "pictures", "animate a game record")
    gif.add_argument("file", metavar="FILE", help=_RECORD)
    gif.add_argument("--variant", metavar="VARIANT", help=_VARIANT)
    for option in (each.option for each in RenderArgs.declared() if each is not RenderArgs.variant):
        for command in (render, gif) if option.name in ("fen", "flip", "theme", "letters") else (render,):
            if option.kind is Kind.FLAG:
                command.add_argument(
                    f"--{option.name}", action=argparse.BooleanOptionalAction, help=option.help
                )
            else:
                command.add_argument(f"--{option.name}", choices=option.choices or None, help=option.help)
    for command in (render, gif):
        command.add_argument("-o", "--output", required=True, metavar="FILE", help="- for standard output")


def _add_positions(add: Adder) -> None:
    moves = add("moves", "positions", "list the legal moves")
    replay = add("replay", "positions", "check PGN or a bare score")
    perft = add("perft", "positions", "count the legal move sequences of a given length")
    best = add("best", "computer", "ask the computer for a move")
    add("uci", "computer", "run the computer as a UCI engine")
    review = add("review", "training", "judge the moves of game records")
    puzzles = add("puzzles", "training", "list the puzzles that ship")
    for command in (moves, perft, best, puzzles):
        command.add_argument("variant", metavar="VARIANT", help=_VARIANT)
    for command in (moves, replay, perft, best, review):
        command.add_argument("--fen", help="the position to start from")
    for command in (moves, replay, review, puzzles):
        command.add_argument("--json", action="store_true", help="answer in JSON")
    for command in (replay, review):
        command.add_argument("file", metavar="FILE", help=_RECORD)
        command.add_argument("--variant", metavar="VARIANT", help=_VARIANT)
    review.add_argument("-o", "--output", metavar="FILE", help="write annotated PGN; - for standard output")
    perft.add_argument("depth", type=_depth, metavar="DEPTH", help="how many plies")
    perft.add_argument("--divide", action="store_true", help="count each first move apart")
    best.add_argument(
        "--level",
        type=int,
        choices=LEVELS,
        metavar="N",
        help=f"1 to {LEVELS[-1]} (default: {DEFAULT_LEVEL}; with --seconds, {LEVELS[-1]})",
    )
    best.add_argument("--seconds", type=_seconds, metavar="S", help="think for at most this long")
    best.add_argument("--seed", type=int, help="the same seed gives the same move")


def _add_db(command: argparse.ArgumentParser) -> None:
    command.add_argument("--db", type=Path, metavar="FILE", help="the database (default: ODDBOARD_DB)")


def _moment(text: str) -> float:
    if (moment := read_moment(text)) is None:
        raise argparse.ArgumentTypeError("give a time such as 2027-01-01T12:00Z")
    return moment


def _depth(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 9 and int(text) <= MAX_DEPTH):
        raise argparse.ArgumentTypeError(f"give a whole number from 0 to {MAX_DEPTH}")
    return int(text)


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise argparse.ArgumentTypeError("give a number of seconds above 0")
    return seconds
