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
_UNPRINTABLE = ("Cc", "Cs", "Zl", "Zp")
_WIDTH = 79


def write_pgn(
    start: Position | Variant,
    moves: Sequence[Move],
    outcome: Outcome | None,
    tags: Mapping[str, str],
    clocks: Sequence[float | None] = (),
    remark: str = "",
) -> str:
    """One game, ending in a blank line so that games can be joined.

    `start` is only the variant if no position was ever set up. `clocks` are the seconds left, by ply.
    `remark` is a closing comment, and never a user's text.
    """
    result = outcome.result if outcome else Result.NONE
    facts = {
        "Result": result.value,
        "Variant": start.variant.id if isinstance(start, Position) else start.id,
        **({"SetUp": "1", "FEN": start.fen} if isinstance(start, Position) else {}),
        **ending_tags(outcome.ending if outcome else None),
    }
    # `facts` comes twice: first to put its tags right after the roster, and last so that its values win.
    header = _ROSTER | facts | dict(tags) | facts
    played = _movetext(start, moves, clocks) if isinstance(start, Position) else ()
    movetext = _wrap([*played, *(f"{{{remark}}}".split() if remark else ()), result.value])
    return "\n".join([*(_tag(name, value) for name, value in header.items()), "", *movetext, "", ""])


def _tag(name: str, value: str) -> str:
    if not _TAG_NAME.fullmatch(name):
        raise ValueError(f"{name!r} cannot name a PGN tag")
    line = "".join(" " if unicodedata.category(c) in _UNPRINTABLE else c for c in value)
    escaped = line.replace("\\", "\\\\").replace('"', '\\"')
    return f'[{name} "{escaped}"]'


def _movetext(start: Position, moves: Sequence[Move], clocks: Sequence[float | None]) -> Iterator[str]:
    position, interrupted = start, True
    for move, clock in zip_longest(moves, clocks[: len(moves)]):
        if position.turn is Color.WHITE:
            yield f"{position.move_number}. {move.pgn}"
        else:
            yield f"{position.move_number}... {move.pgn}" if interrupted else move.pgn
        if interrupted := clock is not None:
            yield f"{{[%clk {_clock(clock)}]}}"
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
