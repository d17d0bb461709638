"""Tune a game's evaluation from self-play, or measure its pieces and armies from the games played so far.

The first round plays the present weights against themselves. Each later one fits new weights to all games so
far and plays them against the present ones. They are kept only if they win that match beyond its error.
"""

import argparse
import json
from pathlib import Path

from benchmarks.matches.tally import score_interval, summary
from benchmarks.tuning.fit import fit
from benchmarks.tuning.self_play import Samples, self_play
from benchmarks.tuning.values import measure
from engine.weights import TUNED, WeightTable, first_guess, tuned_weights
from rules import VARIANTS, Variant, find_variant

MEASURED = Path(__file__).resolve().parents[2] / "docs" / "games" / "measured"
SEEDS_A_ROUND = 1_000_000


def tune(variant: Variant, folder: Path, games: int, nodes: int) -> None:
    """One round."""
    game = variant.patterns(variant.terms(variant.position().diagram.extra))
    files = _rounds(variant, folder)
    present = tuned_weights(variant, game)
    candidate = fit(Samples.load(files), first_guess(game)) if files else present
    first = len(files) * SEEDS_A_ROUND
    points, samples = self_play(variant, candidate, present, nodes, range(first, first + games))
    samples.save(folder / f"{variant.id}-{len(files):03}.npz")
    kept = bool(files) and score_interval(points)[0] > 0.5
    if kept:
        _write(TUNED / f"{variant.id}.json", candidate)
    print(
        f"| {variant.id} | round {len(files)} | {summary(points)} | {'kept' if kept else 'no change'} |",
        flush=True,
    )


def _rounds(variant: Variant, folder: Path) -> list[Path]:
    return sorted(folder.glob(f"{variant.id}-*.npz"))


def _write(file: Path, table: WeightTable | dict[str, object]) -> None:
    """JSON with one line for each name."""
    lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in table.items())
    file.parent.mkdir(exist_ok=True)
    file.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tuning", description=__doc__)
    parser.add_argument("variant", choices=[variant.id for variant in VARIANTS])
    parser.add_argument("--data", type=Path, default=Path("data/self-play"), help="where the games are kept")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--games", type=int, default=600, help="in a round")
    parser.add_argument("--nodes", type=int, default=1_500, help="for a move")
    parser.add_argument("--measure", action="store_true", help="then write the figures for the game's page")
    options = parser.parse_args()
    if min(options.games, options.nodes) < 1:
        parser.error("--games and --nodes must be at least 1")
    variant = find_variant(options.variant)
    options.data.mkdir(parents=True, exist_ok=True)
    for _ in range(options.rounds):
        tune(variant, options.data, options.games, options.nodes)
    if options.measure:
        if not (files := _rounds(variant, options.data)):
            parser.error(f"{options.data} holds no games of {variant.id}: play at least one round")
        _write(MEASURED / f"{variant.id}.json", measure(variant, Samples.load(files)))


if __name__ == "__main__":
    main()
