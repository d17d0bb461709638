"""An in-game picture beside python-chess's SVG through CairoSVG, at the same number of pixels."""

import io
import math
import random
import time
from collections.abc import Iterator
from statistics import mean

import cairosvg
import chess
import chess.svg
from PIL import Image

from benchmarks.chance import random_move
from render import Scene, gif, png
from rules import VARIANTS, Move, Piece, Variant, find_variant

PLIES = 60
WARM_UP_GAMES = 3
UPLOAD_LIMIT = 10 * 2**20


def random_game(variant: Variant, seed: int, plies: int = PLIES) -> Iterator[tuple[Move, Scene]]:
    """Each move of a seeded game, with the picture that a chat would show after it."""
    rng, position = random.Random(seed), variant.position()
    lost: tuple[Piece, ...] = ()
    for _ in range(plies):
        if position.outcome():
            return
        move = random_move(position, rng)
        position, lost = move.after, lost + move.removed
        names = (f"Player {seed}", "Opponent")
        yield move, Scene(position.diagram, actions=move.actions, lost=lost, names=names)


def _warm_up(variant: Variant) -> None:
    """Fill the cache by drawing other games, as in a running bot. The measured game is not among them."""
    for seed in range(1, WARM_UP_GAMES + 1):
        for _, scene in random_game(variant, seed):
            png(scene)


def _timed(scene: Scene) -> tuple[float, bytes]:
    start = time.process_time()
    data = png(scene)
    return 1000 * (time.process_time() - start), data


def _timed_peer(board: chess.Board, side: int) -> tuple[float, bytes]:
    start = time.process_time()
    check = board.king(board.turn) if board.is_check() else None
    drawing = chess.svg.board(board, lastmove=board.peek(), check=check, size=side)
    data: bytes = cairosvg.svg2png(bytestring=drawing.encode())
    return 1000 * (time.process_time() - start), data


def _means(results: list[tuple[float, bytes]]) -> tuple[float, float]:
    """The mean time in milliseconds and the mean size in kilobytes."""
    return mean(taken for taken, _ in results), mean(len(data) for _, data in results) / 1000


def _beside_peer() -> None:
    variant, board = find_variant("chess"), chess.Board()
    _warm_up(variant)
    ours, theirs = [], []
    for move, scene in random_game(variant, 0):
        board.push_uci(move.coordinates)
        ours.append(_timed(scene))
        width, height = Image.open(io.BytesIO(ours[-1][1])).size
        theirs.append(_timed_peer(board, math.isqrt(width * height)))
    (our_time, our_size), (peer_time, peer_size) = _means(ours), _means(theirs)
    print(f"picture, {width}×{height}: {our_time:.1f} ms, {our_size:.0f} kB")
    print(f"python-chess and CairoSVG, as many pixels: {peer_time:.1f} ms, {peer_size:.0f} kB")
    print(f"  {peer_time / our_time:.1f}× its speed (target 20×)")
    print(f"  {our_size / peer_size:.0%} of its bytes (target at most 70%)")


def _each_game() -> None:
    for variant in VARIANTS:
        _warm_up(variant)
        scenes = [scene for _, scene in random_game(variant, 0)]
        taken, size = _means([_timed(scene) for scene in scenes])
        start = time.process_time()
        animation = gif(scenes, UPLOAD_LIMIT)
        frame_time = 1000 * (time.process_time() - start) / len(scenes)
        frame_size = len(animation) / 1000 / len(scenes)
        print(
            f"{variant.id:12} PNG {taken:4.1f} ms, {size:3.0f} kB;"
            f" GIF frame {frame_time:4.1f} ms, {frame_size:4.1f} kB"
        )


def main() -> None:
    _beside_peer()
    _each_game()


if __name__ == "__main__":
    main()
