"""`moves`, `perft` and `replay`."""

import json
import sys
from argparse import Namespace

from bot.cli import REFUSED
from bot.cli.files import games_in
from rules import RulesError, find_variant
from rules.text import counted


def moves(options: Namespace) -> None:
    legal = find_variant(options.variant).position(options.fen).legal_moves()
    if options.json:
        print(
            json.dumps([{"move": move.coordinates, "san": move.san, "fen": move.after.fen} for move in legal])
        )
        return
    for move in legal:
        print(f"{move.coordinates:<12} {move.san:<14} {move.words}")


def perft(options: Namespace) -> None:
    position = find_variant(options.variant).position(options.fen)
    if not (options.divide and options.depth):
        print(position.perft(options.depth))
        return
    counts = position.divide(options.depth)
    for move in sorted(counts):
        print(f"{move}: {counts[move]}")
    print(sum(counts.values()))


def replay(options: Namespace) -> int:
    status = 0
    for number, record in enumerate(games_in(options), 1):
        if isinstance(record, RulesError):
            print(f"oddboard: {record}", file=sys.stderr)
            status = REFUSED
            continue
        for note in record.notes:
            print(f"oddboard: game {number}: {note}", file=sys.stderr)
        if options.json:
            fields = {"variant": record.variant.id, "fen": record.end.fen, "plies": len(record.moves)}
            print(json.dumps({**fields, "result": record.result, "ending": record.ending}))
        else:
            ending = f" ({record.ending})" if record.ending else ""
            length = counted(record.length, "move")
            print(f"Game {number}: {record.variant.name}, {length}, {record.result}{ending}")
            print(f"  {record.end.fen}")
    return status
