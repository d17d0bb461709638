"""`review` and `puzzles`. The first makes this process a worker of the engine."""

import json
import sys
from argparse import Namespace
from dataclasses import replace

from bot.cli import REFUSED
from bot.cli.files import games_in, require_ending, write
from bot.games.opinions import Care, opinion_of
from club.training.annotation import annotated_pgn
from club.training.puzzles import shipped
from club.training.review import Review, begin_review, finish_review
from engine.cache import compiling_notice
from engine.loading import load_engine
from rules import Color, Refusal, RulesError, find_variant
from rules.records import GameRecord


def review(options: Namespace) -> int:
    if options.output:
        require_ending(options.output, "pgn")
    status, annotated = 0, []
    for number, record in enumerate(games_in(options), 1):
        try:
            if isinstance(record, RulesError):
                raise record
            done = review_of(record)
        except Refusal as refusal:
            print(f"oddboard: {refusal}", file=sys.stderr)
            status = REFUSED
            continue
        annotated.append(annotated_pgn(done))
        if options.output != "-":
            print(json.dumps(_fields(done)) if options.json else _report(number, done), flush=True)
    if options.output and annotated:
        write(options.output, "".join(annotated).encode())
    return status


def review_of(record: GameRecord) -> Review:
    begun = begin_review(record.start, record.moves, record.result, record.ending, record.tags)
    load_engine(lambda: print(f"oddboard: {compiling_notice()}", file=sys.stderr))
    from engine.analysis import analyse

    positions = map(begun.position, range(begun.searched))
    opinions = (
        opinion_of(record.variant, analyse(each, Care.REVIEW.nodes(each)).lines[0]) for each in positions
    )
    return finish_review(replace(begun, opinions=tuple(opinions)))


def puzzles(options: Namespace) -> None:
    for each in shipped(find_variant(options.variant)):
        if options.json:
            print(
                json.dumps(
                    {
                        name: getattr(each, name)
                        for name in ("id", "fen", "solution", "goal", "themes", "rating")
                    }
                )
            )
        else:
            print(f"{each.id}  {each.rating:>4}  {', '.join(each.themes)}\n  {each.fen}")


def _fields(done: Review) -> dict[str, object]:
    moves = [
        {
            "ply": ply,
            "san": judged.san,
            "best": done.opinions[ply - 1].line[0],
            "score": done.for_white(ply).score,
            "judgement": judged.judgement,
        }
        for ply, judged in enumerate(done.judged, 1)
    ]
    accuracy = {color.value: round(done.accuracy(color), 1) for color in Color}
    return {"variant": done.variant_id, "accuracy": accuracy, "moves": moves}


def _report(number: int, done: Review) -> str:
    accuracy = ", ".join(f"{color.label} {done.accuracy(color):.0f}%" for color in Color)
    faults = (
        f"  {each.written} {each.reason}. Better: {each.best_san}" for each in done.judged if each.judgement
    )
    return "\n".join([f"Game {number}: {done.variant.name}. Accuracy: {accuracy}.", *faults])
