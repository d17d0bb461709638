"""`best` and `uci`. Each makes this process a worker of the engine."""

import io
import secrets
import sys
from argparse import Namespace
from importlib.metadata import version

from club.challenge import DEFAULT_LEVEL
from engine import LEVELS
from engine.cache import compiling_notice
from engine.levels import require_time
from engine.loading import load_engine
from engine.uci.session import serve
from rules import Refusal, find_variant


def best(options: Namespace) -> None:
    position = find_variant(options.variant).position(options.fen)
    if not position.can_move():
        raise Refusal(f"There is no move: that is {'checkmate' if position.in_check else 'stalemate'}.")
    seconds = None if options.seconds is None else require_time(options.seconds)
    level = options.level or (LEVELS[-1] if seconds else DEFAULT_LEVEL)
    seed = secrets.randbits(32) if options.seed is None else options.seed
    load_engine(lambda: print(f"oddboard: {compiling_notice()}", file=sys.stderr))
    from engine.player import choose

    move = position.move(choose(position, level, seed, seconds=seconds).move)
    print(f"{move.san}: {move.words} (level {level})")
    print(move.coordinates)


def uci(options: Namespace) -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    serve(sys.stdin, _write, version("oddboard"))


def _write(line: str) -> None:
    sys.stdout.write(f"{line}\n")  # In one piece, since two threads write.
    sys.stdout.flush()
