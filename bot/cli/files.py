"""Files named on the command line, where `-` is standard input or output."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from rules import Refusal, RulesError, find_variant
from rules.records import MAX_BYTES, GameRecord, decode, read_games

_FORMATS = {
    *("png", "gif", "jpg", "jpeg", "webp", "avif", "heic", "bmp", "tif", "tiff", "ico", "svg", "eps", "ps"),
    *("pdf", "mp4", "webm", "mov", "avi", "mkv", "htm", "html", "md", "txt", "json", "pgn", "fen", "epd"),
    *("zip", "gz"),
}


def games_in(options: Namespace) -> Iterator[GameRecord | RulesError]:
    variant = find_variant(options.variant) if options.variant is not None else None
    # One byte past the limit is enough for `decode` to refuse it.
    if options.file == "-":
        data = sys.stdin.buffer.read(MAX_BYTES + 1)
    else:
        with Path(options.file).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    return read_games(decode(data), variant, options.fen)


def require_ending(name: str, ending: str) -> None:
    """Refuse an output name that promises another format than the one that will be written."""
    given = Path(name).suffix[1:].lower()
    if given in _FORMATS - {ending}:
        raise Refusal(
            f"This command writes only {ending.upper()}, and “{name}” names the format {given.upper()}. "
            f"Give -o {Path(name).with_suffix(f'.{ending}')}, and convert that file if you need to."
        )


def write(name: str, data: bytes) -> None:
    if name == "-":
        sys.stdout.buffer.write(data)
    else:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(data)
