"""How well the review's blunders agree with Stockfish's, in orthodox games between two weakened Stockfishes.

Stockfish's scores become verdicts by the curve and the limits that lichess publishes. The games and those
scores are kept in a folder, so that a second run takes only the review's own time.
"""

import argparse
import json
import time
from functools import partial
from math import exp
from pathlib import Path

import chess
import chess.engine

from benchmarks.matches.peers import program
from benchmarks.puzzles.mistakes import replayed
from benchmarks.tuning.self_play import QuickPlayer, quick_game
from bot.cli.training import review_of
from club.training.review import Judgement
from engine.boards import GameBoard
from rules import VARIANTS, Result, Variant
from rules.records import read_records

DEPTH = 16
TARGET = 0.85
MOST_PLIES = 80
SKILLS = (0, 1, 2, 3)
LICHESS_SLOPE = 0.00368208
LICHESS_MISTAKE, LICHESS_BLUNDER = 10, 15


def judged_game(seed: int) -> tuple[list[str], list[float]]:
    """A game's moves, and the chances that Stockfish says each gave away."""
    board, chances, bests = chess.Board(), [], []
    with chess.engine.SimpleEngine.popen_uci(program("stockfish")) as stockfish:
        while board.ply() < MOST_PLIES and not board.is_game_over():
            weak = {"Skill Level": SKILLS[seed % len(SKILLS)]}
            board.push(
                stockfish.play(board, chess.engine.Limit(depth=4), options=weak).move or chess.Move.null()
            )
        moves, board = list(board.move_stack), chess.Board()
        for move in (*moves, None):
            found = stockfish.analyse(board, chess.engine.Limit(depth=DEPTH), game=object())
            chances.append(100 / (1 + exp(-LICHESS_SLOPE * found["score"].relative.score(mate_score=20_000))))
            bests.append(found.get("pv", [None])[0])
            if move:
                board.push(move)
    losses = [
        0 if move == bests[ply] else chances[ply] - 100 + chances[ply + 1] for ply, move in enumerate(moves)
    ]
    return [move.uci() for move in moves], losses


def seconds_for_40_moves(variant: Variant) -> float:
    """Of one core, for the review of a quick game of self-play."""
    start, players = variant.position(), [QuickPlayer(partial(GameBoard, variant), 200) for _ in range(2)]
    plies = quick_game(start, players, lambda scores, _: Result.DRAW if len(scores) > MOST_PLIES else None)[1]
    moves = [move.coordinates for _, move in replayed(start, plies[:-1])]
    record, began = next(read_records(" ".join(moves), variant)), time.process_time()
    review_of(record)
    return MOST_PLIES * (time.process_time() - began) / len(moves)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.review", description=__doc__)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--first", type=int, default=0, help="the number of the first game")
    parser.add_argument("--data", type=Path, default=Path("data/review"), help="where the games are kept")
    options = parser.parse_args()
    options.data.mkdir(parents=True, exist_ok=True)
    pairs: list[tuple[float, float]] = []
    seconds = 0.0
    for seed in range(options.first, options.first + options.games):
        if not (file := options.data / f"{seed}.json").exists():
            file.write_text(json.dumps(judged_game(seed)), encoding="utf-8")
        (moves, losses), began = json.loads(file.read_bytes()), time.process_time()
        review = review_of(next(read_records(" ".join(moves))))
        seconds += time.process_time() - began
        pairs += zip((each.loss for each in review.judged), losses, strict=True)
    for whose, other, both, blunder, mistake in (
        (
            "Stockfish's",
            "the review",
            [each[::-1] for each in pairs],
            LICHESS_BLUNDER,
            Judgement.MISTAKE.least_loss,
        ),
        ("the review's", "Stockfish", pairs, Judgement.BLUNDER.least_loss, LICHESS_MISTAKE),
    ):
        agreed = [second >= mistake for first, second in both if first >= blunder]
        share = f"{sum(agreed) / len(agreed):.0%}; target {TARGET:.0%}"
        print(f"{sum(agreed)} of {whose} {len(agreed)} blunders ({share}) are a mistake or worse to {other}.")
    print(f"The review took {MOST_PLIES * seconds / len(pairs):.1f} s of a core for each 40 moves.")
    for variant in VARIANTS:
        print(f"{variant.name}: {seconds_for_40_moves(variant):.1f} s")


if __name__ == "__main__":
    main()
