"""Tune a game's evaluation from self-play, or measure its pieces and armies from the games played so far.

The first round plays the present evaluation against itself. Each later one fits a new one to all games so
far and plays it against the present one. It is kept only if it wins that match beyond its error.
"""

import argparse
import json
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.matches.tally import score_interval, summary
from benchmarks.tuning.fit import find_targets, fit
from benchmarks.tuning.samples import Samples
from benchmarks.tuning.self_play import QuickPlayer, self_play
from benchmarks.tuning.training import train
from benchmarks.tuning.values import measure
from engine.boards import GameBoard
from engine.weights import TUNED, Evaluation, WeightTable, tuned_evaluation
from rules import VARIANTS, Variant, find_variant

MEASURED = Path(__file__).resolve().parents[2] / "docs" / "games" / "measured"
SEEDS_A_ROUND = 1_000_000
NETWORK_SPEED = 1.3
"""A search with a network gets this many times the nodes, which it searches in about the same time."""


def tune(
    variant: Variant, folder: Path, games: int, nodes: int, training: int = 0, like: Variant | None = None
) -> None:
    """One round. With `training`, the new evaluation has a network, which begins as that of `like`."""
    files, present = _rounds(variant, folder), _present(variant)
    candidate = _learn(variant, Samples.load(files), training, like or variant) if files else present
    first = len(files) * SEEDS_A_ROUND
    player, opponent = (
        QuickPlayer(
            partial(GameBoard, variant, evaluation=each),
            round(nodes * (NETWORK_SPEED if each.network else 1)),
        )
        for each in (candidate, present)
    )
    points, samples = self_play(variant, player, opponent, range(first, first + games))
    samples.save(folder / f"{variant.id}-{len(files):03}.npz")
    kept = bool(files) and score_interval(points)[0] > 0.5
    if kept:
        _keep(variant, candidate)
    verdict = "kept" if kept else "no change"
    print(f"| {variant.id} | round {len(files)} | {summary(points)} | {verdict} |", flush=True)


def _learn(variant: Variant, samples: Samples, training: int, like: Variant) -> Evaluation:
    targets = find_targets(samples)
    weights = fit(_board(variant), samples, targets)
    if not training:
        return Evaluation(weights)
    board = _board(variant, Evaluation(weights))
    return Evaluation(weights, train(board, samples, targets, _present(like).network, training))


def _any_terms(variant: Variant) -> str:
    """A game's pieces have the same codes on all terms."""
    return variant.terms(variant.position().diagram.extra)


def _board(variant: Variant, evaluation: Evaluation | None = None) -> GameBoard:
    return GameBoard(variant, _any_terms(variant), evaluation)


def _present(variant: Variant) -> Evaluation:
    return tuned_evaluation(variant, variant.patterns(_any_terms(variant)))


def _keep(variant: Variant, evaluation: Evaluation) -> None:
    _write(TUNED / f"{variant.id}.json", evaluation.weights)
    network = TUNED / f"{variant.id}.npz"
    network.unlink(missing_ok=True)
    if evaluation.network:
        np.savez_compressed(network, allow_pickle=False, **evaluation.network)


def _rounds(variant: Variant, folder: Path) -> list[Path]:
    return sorted(folder.glob(f"{variant.id}-*.npz"))


def _write(file: Path, table: WeightTable | dict[str, object]) -> None:
    """JSON with one line for each name."""
    lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in table.items())
    file.parent.mkdir(exist_ok=True)
    file.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tuning", description=__doc__)
    ids = [variant.id for variant in VARIANTS]
    parser.add_argument("variant", choices=ids)
    parser.add_argument("--data", type=Path, default=Path("data/self-play"), help="where the games are kept")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--games", type=int, default=600, help="in a round")
    parser.add_argument("--nodes", type=int, default=1_500, help="for a move")
    parser.add_argument("--train", type=int, default=0, metavar="N", help="train a network on N positions")
    parser.add_argument("--like", choices=ids, help="begin the network as this game's, on the same board")
    parser.add_argument("--measure", action="store_true", help="then write the figures for the game's page")
    options = parser.parse_args()
    if min(options.games, options.nodes) < 1:
        parser.error("--games and --nodes must be at least 1")
    variant = find_variant(options.variant)
    like = find_variant(options.like or variant.id)
    if options.train and (variant.stepped or (like.files, like.ranks) != (variant.files, variant.ranks)):
        parser.error("a network needs a game whose turn is one move, and --like a board of the same size")
    options.data.mkdir(parents=True, exist_ok=True)
    for _ in range(options.rounds):
        tune(variant, options.data, options.games, options.nodes, options.train, like)
    if options.measure:
        if not (files := _rounds(variant, options.data)):
            parser.error(f"{options.data} holds no games of {variant.id}: play at least one round")
        _write(MEASURED / f"{variant.id}.json", measure(variant, _board(variant), Samples.load(files)))


if __name__ == "__main__":
    main()
