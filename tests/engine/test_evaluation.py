"""The evaluation and its weights, and the script that tunes them."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.matches.games import random_start
from benchmarks.tuning import __main__ as tuning
from benchmarks.tuning.fit import chances, fit
from benchmarks.tuning.odds import training_opening
from benchmarks.tuning.self_play import Samples
from benchmarks.tuning.values import measure
from engine.compiled.terms import ONE
from engine.player import open_tree
from engine.scores import DRAW, PAWN
from engine.weights import TUNED, first_guess, term_names
from rules import FACINGS, VARIANTS, Piece, Square, find_variant
from tests.support.engine import GAMES
from tests.support.rules import placed, random_game

CHESS = find_variant("chess")
GUESS = first_guess(CHESS.patterns(""))
every_game = pytest.mark.parametrize("variant", VARIANTS, ids=GAMES)


def with_sides_swapped(here):
    diagram, top = here.diagram, here.variant.ranks - 1
    pieces = {
        Square(file, top - rank): Piece(
            letter, color.other, facing and FACINGS[(4 - FACINGS.index(facing)) % 8]
        )
        for (file, rank), (letter, color, facing) in diagram.pieces.items()
    }
    extra = diagram.extra.swapcase() if diagram.tokens else ":".join(diagram.extra.split(":")[::-1])
    passed = tuple(Square(file, top - rank) for file, rank in diagram.en_passant)
    state = {"turn": diagram.turn.other, "castling": diagram.castling.swapcase(), "en_passant": passed}
    return here.variant.position(replace(diagram, pieces=pieces, extra=extra, **state).fen)


@every_game
def test_neither_colour_is_favoured(variant):
    for here, _ in random_game(random_start(variant, random.Random(1)), 1, 40 if variant.stepped else 150):
        assert open_tree(here).evaluate() == open_tree(with_sides_swapped(here)).evaluate(), here.fen


@pytest.mark.parametrize(
    ("game", "pieces"),
    [("chess", "Nc3"), ("chess", "Bc1 Be3 bf8"), ("super", "Ac3"), ("europan", "Bc3"), ("combination", "")],
)
def test_a_dead_position_is_a_draw(game, pieces):
    here = placed(game, f"Ka1 kh7 {pieces}")
    assert here.is_dead() and open_tree(here).evaluate() == DRAW


@every_game
def test_every_term_of_every_game_has_been_tuned(variant):
    game = variant.patterns(variant.terms(variant.position().diagram.extra))
    tuned = json.loads((TUNED / f"{variant.id}.json").read_bytes())
    assert list(tuned) == term_names(game)


@every_game
def test_uneven_openings_are_playable_and_differ_in_material(variant):
    starts = [training_opening(variant, seed, uneven=True).start for seed in range(4)]
    assert len({tuple(sorted(start.diagram.pieces.values(), key=str)) for start in starts}) > 1


def invented_samples(knight, games=20_000):
    """Games of one position each, which White wins as often as it would if a Knight were worth that much."""
    rng, names = np.random.default_rng(1), list(GUESS)
    terms = np.zeros((games, len(names)), np.int16)
    for letter in "QRBNP":
        terms[:, names.index(f"{letter} value")] = (
            ONE * rng.integers(-1, 2, games) * (1 + 2 * (letter == "P"))
        )
    values = {"Q": 900, "R": 500, "B": 300, "N": knight, "P": PAWN}
    scores = sum(terms[:, names.index(f"{letter} value")] // ONE * value for letter, value in values.items())
    results = (rng.random(games) < chances(scores / 300)).astype(float)
    return Samples(
        results,
        np.full(games, ""),
        scores,
        np.arange(games),
        np.ones(games, bool),
        np.full(games, 0.5),
        terms,
    )


@pytest.mark.parametrize("knight", [200, 450])
def test_fitting_and_measuring_find_a_value_that_was_hidden_in_the_results(knight):
    samples = invented_samples(knight)
    fitted = fit(samples, GUESS)
    assert sum(fitted["N value"]) / sum(fitted["P value"]) == pytest.approx(knight / PAWN, rel=0.15)
    value, low, high = measure(CHESS, samples)["values"]["N"]
    on_the_rules_scale = knight * 39 / (3300 + 2 * knight)
    assert low < value < high and low < on_the_rules_scale < high


@pytest.mark.slow
@pytest.mark.parametrize(("points", "kept"), [([1] * 12, True), ([1, 1, 0] * 4, False)])
def test_new_weights_are_kept_only_if_they_win_their_match_beyond_doubt(tmp_path, monkeypatch, points, kept):
    self_play = tuning.self_play
    monkeypatch.setattr(tuning, "TUNED", tmp_path)
    monkeypatch.setattr(tuning, "self_play", lambda *arguments: (points, self_play(*arguments)[1]))
    tuning.tune(CHESS, tmp_path, games=2, nodes=200)
    assert not (tmp_path / "chess.json").exists()
    tuning.tune(CHESS, tmp_path, games=2, nodes=200)
    assert (tmp_path / "chess.json").exists() == kept
