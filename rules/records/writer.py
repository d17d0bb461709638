"""Writes a game as PGN."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest

from rules import Move, Position, Variant
from rules.records.endings import ending_tags
from rules.values import Color, Outcome, Result

_ROSTER = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?", "White": "?", "Black": "?"}
_TAG_NAME = re.compile(r"[A-Za-z0-9]\w*", re.ASCII)
_NOTE_WORD = re.compile(r"\S*\[%[^]]*]\S*|\S+")
"""A command such as `[%eval 0.3]` stays on one line."""
_UNPRINTABLE = ("Cc", "Cs", "Zl", "Zp")
_WIDTH = 79


def write_pgn(
    start: Position | Variant,
    moves: Sequence[Move],
    outcome: Outcome | Result | None,
    tags: Mapping[str, str],
    clocks: Sequence[float | None] = (),
    remark: str = "",
    notes: Sequence[str] = (),
) -> str:
    """One game, ending in a blank line so that games can be joined.

    `start` is only the variant if no position was ever set up. `clocks` are the seconds left, by ply.
    `remark` is a closing comment, and `notes` is movetext to follow each ply. Neither is ever a user's text.
    """
    result, ending = (
        (outcome.result, outcome.ending) if isinstance(outcome, Outcome) else (outcome or Result.NONE, None)
    )
    facts = {
        "Result": result.value,
        "Variant": start.variant.id if isinstance(start, Position) else start.id,
        **({"SetUp": "1", "FEN": start.fen} if isinstance(start, Position) else {}),
        **(ending_tags(ending) if ending or result is Result.NONE else {}),
    }
    # `facts` comes twice: first to put its tags right after the roster, and last so that its values win.
    header = _ROSTER | facts | dict(tags) | facts
    played = _movetext(start, moves, clocks, notes) if isinstance(start, Position) else ()
    movetext = _wrap([*played, *(f"{{{remark}}}".split() if remark else ()), result.value])
    return "\n".join([*(_tag(name, value) for name, value in header.items()), "", *movetext, "", ""])


def _tag(name: str, value: str) -> str:
    if not _TAG_NAME.fullmatch(name):
        raise ValueError(f"{name!r} cannot name a PGN tag")
    line = "".join(" " if unicodedata.category(c) in _UNPRINTABLE else c for c in value)
    escaped = line.replace("\\", "\\\\").replace('"', '\\"')
    return f'[{name} "{escaped}"]'


def _movetext(
    start: Position, moves: Sequence[Move], clocks: Sequence[float | None], notes: Sequence[str]
) -> Iterator[str]:
    position, interrupted = start, True
    for move, clock, note in zip_longest(moves, clocks[: len(moves)], notes):
        if position.turn is Color.WHITE:
            yield f"{position.move_number}. {move.pgn}"
        else:
            yield f"{position.move_number}... {move.pgn}" if interrupted else move.pgn
        after = _NOTE_WORD.findall(note or "") + ([] if clock is None else [f"{{[%clk {_clock(clock)}]}}"])
        yield from after
        interrupted = bool(after)
        position = move.after


def _clock(seconds: float) -> str:
    minutes, whole = divmod(max(0, int(seconds)), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{whole:02}"


def _wrap(tokens: Iterable[str]) -> list[str]:
    lines: list[str] = []
    for token in tokens:
        if lines and len(lines[-1]) + len(token) < _WIDTH:
            lines[-1] += f" {token}"
        else:
            lines.append(token)
    return lines
