"""One chat move in each game: read algebraic, check it, play it, write algebraic and FEN, test for the end.

The moves are those of seeded random games. python-chess plays the orthodox ones, and pyffish those of
Different Armies; pyffish cannot read algebraic, so it is handed coordinates.
"""

import random
import time
from collections.abc import Callable
from functools import partial

import chess
import pyffish

from benchmarks.chance import random_move
from rules import VARIANTS, Move, Position, find_variant

GAMES = 10
PLIES = 80
ROUNDS = 7
TARGETS = {"chess": 1, "combination": 20}
USUAL_TARGET = 5
PYFFISH_TARGET = 30
PYFFISH_PLIES = 40
PYFFISH_ARMIES = """
[default-armies:chess]
startFen = dwackawd/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQ - 0 1
customPiece1 = d:BD
customPiece2 = w:WA
customPiece3 = a:FAD
customPiece4 = c:BN
promotionPieceTypes = qrbndwac
"""

Replay = Callable[[], int]
"""Replays some games and returns the number of moves."""


def random_game(start: Position, seed: int) -> list[Move]:
    rng, position, game = random.Random(seed), start, list[Move]()
    while len(game) < PLIES and not position.outcome():
        game.append(random_move(position, rng))
        position = game[-1].after
    return game


def oddboard(start: Position, scores: list[list[str]]) -> int:
    for score in scores:
        position = start
        for text in score:
            move = position.read(text).move
            position = move.after
            _ = move.san, position.fen, position.outcome()
    return sum(map(len, scores))


def python_chess(scores: list[list[str]]) -> int:
    for score in scores:
        board = chess.Board()
        for text in score:
            _ = board.san_and_push(board.parse_san(text)), board.fen(), board.outcome()
    return sum(map(len, scores))


def fairy_stockfish(moves: list[str]) -> int:
    variant = "default-armies"
    fen = pyffish.start_fen(variant)
    for move in moves:
        if move not in pyffish.legal_moves(variant, fen, []):
            raise AssertionError(f"pyffish refuses {move} in {fen}")
        pyffish.get_san(variant, fen, move)
        fen = pyffish.get_fen(variant, fen, [move])
        _ = pyffish.legal_moves(variant, fen, []), pyffish.has_insufficient_material(variant, fen, [])
    return len(moves)


def replays() -> dict[str, Replay]:
    found: dict[str, Replay] = {}
    for variant in VARIANTS:
        start = variant.position()
        scores = [[move.san for move in random_game(start, seed)] for seed in range(GAMES)]
        found[variant.id] = partial(oddboard, start, scores)
        if variant.id == "chess":
            found["python-chess"] = partial(python_chess, scores)
    pyffish.load_variant_config(PYFFISH_ARMIES)
    armies = find_variant("armies")
    game = random_game(armies.position(armies.start_fen.replace("KQkq", "KQ")), 0)[:PYFFISH_PLIES]
    return found | {"pyffish": partial(fairy_stockfish, [move.coordinates for move in game])}


def main() -> None:
    entrants = replays()
    best = dict.fromkeys(entrants, float("inf"))
    for _ in range(ROUNDS):
        for name, replay in entrants.items():
            start = time.process_time()
            moves = replay()
            best[name] = min(best[name], (time.process_time() - start) / moves)
    peer = best["python-chess"]
    print(f"{'':<14}{'µs a move':>10}{'of python-chess':>17}{'target':>14}")
    print(f"{'python-chess':<14}{peer * 1e6:>10.0f}")
    for variant in VARIANTS:
        seconds, target = best[variant.id], f"at most {TARGETS.get(variant.id, USUAL_TARGET)}×"
        print(f"{variant.id:<14}{seconds * 1e6:>10.0f}{seconds / peer:>16.2f}×{target:>14}")
    print(f"{'pyffish':<14}{best['pyffish'] * 1e6:>10.0f}")
    ratio = best["pyffish"] / best["armies"]
    print(f"Different Armies: {ratio:.0f}× pyffish's speed (target {PYFFISH_TARGET}×)")


if __name__ == "__main__":
    main()
