"""The evaluation and its weights, and the script that tunes them."""

import json
import random
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from benchmarks.matches.games import random_start
from benchmarks.tuning import __main__ as tuning
from benchmarks.tuning.fit import chances, find_targets, fit
from benchmarks.tuning.odds import training_opening
from benchmarks.tuning.samples import Samples
from benchmarks.tuning.self_play import QuickPlayer, quick_game
from benchmarks.tuning.training import train
from benchmarks.tuning.values import measure
from engine.boards import GameBoard
from engine.compiled.encoding import NEURONS
from engine.compiled.evaluation.network import judge_by_network
from engine.network import OUTPUTS, input_sizes
from engine.player import open_tree
from engine.scores import DRAW, PAWN
from engine.weights import TUNED, Evaluation, first_guess, term_names
from rules import FACINGS, VARIANTS, Color, Piece, Square, find_variant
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


def mirrored(here):
    diagram, last = here.diagram, here.variant.files - 1
    pieces = {
        Square(last - file, rank): Piece(letter, color, facing and FACINGS[-FACINGS.index(facing)])
        for (file, rank), (letter, color, facing) in diagram.pieces.items()
    }
    return here.variant.position(replace(diagram, pieces=pieces, en_passant=()).fen)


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


@pytest.mark.parametrize("variant", [each for each in VARIANTS if not each.stepped], ids=lambda each: each.id)
def test_any_network_judges_alike_for_both_colours_and_in_a_mirror(variant):
    """Random weights make every input count, also in the games that ship without a network."""
    rng, start = np.random.default_rng(1), random_start(variant, random.Random(2))

    def judged(here):
        terms = variant.terms(here.diagram.extra)
        board = boards[terms] = boards.get(terms) or GameBoard(variant, terms, evaluation)
        return judge_by_network(open_tree(here, board=board).b)

    game, boards = variant.patterns(variant.terms(start.diagram.extra)), {}
    network = {
        name: rng.integers(-40, 41, (size, NEURONS), np.int16) for name, size in input_sizes(game).items()
    }
    evaluation = Evaluation(
        first_guess(game), network | {OUTPUTS: rng.integers(-99, 99, (2, 2, NEURONS), np.int16)}
    )
    scores = set()
    for here, _ in random_game(start, 1, 80):
        scores.add(judged(here))
        assert judged(here) == judged(with_sides_swapped(here)), here.fen
        assert here.diagram.castling or judged(here) == judged(mirrored(here)), here.fen
    assert len(scores) > 20


def invented_samples(knight, games=20_000):
    """Games of one position each, which White wins as often as it would if a Knight were worth that much."""
    rng, board = np.random.default_rng(1), GameBoard(CHESS, "")
    values = {"Q": 900, "R": 500, "B": 300, "N": knight, "P": PAWN}
    start = np.asarray(board.load(CHESS.position()).cells)[board.squares]
    worth = np.zeros(256)
    for code, pattern in board.game.patterns.items():
        worth[code] = values.get(pattern.piece.letter, 0) * (1 if pattern.piece.color is Color.WHITE else -1)
    cells = np.where((rng.random((games, 64)) < 0.15) & (worth[start] != 0), 0, start).astype(np.uint8)
    scores = worth[cells].sum(1)
    results = (rng.random(games) < chances(scores / 300)).astype(float)
    plies = np.arange(games, dtype=np.int32), scores.astype(np.int16), np.ones(games, bool)
    return board, Samples(
        results, np.full(games, ""), *plies, np.zeros(games, np.uint8), np.zeros(games, np.uint16), cells
    )


@pytest.mark.slow
@pytest.mark.parametrize("knight", [200, 450])
def test_fitting_and_measuring_find_a_value_that_was_hidden_in_the_results(knight):
    board, samples = invented_samples(knight)
    fitted = GameBoard(CHESS, "", Evaluation(fit(board, samples, find_targets(samples))))
    assert knight_in(fitted) == pytest.approx(knight, rel=0.2)
    value, low, high = measure(CHESS, board, samples)["values"]["N"]
    on_the_rules_scale = knight * 39 / (3300 + 2 * knight)
    assert low < value < high and low < on_the_rules_scale < high


@pytest.mark.full
def test_a_network_learns_a_value_that_its_weights_lack(monkeypatch):
    monkeypatch.setattr("benchmarks.tuning.training.SCARCE", 0)
    _, samples = invented_samples(knight=600)
    guess = GameBoard(CHESS, "", Evaluation(GUESS))
    network = train(guess, samples, find_targets(samples), None, 300_000)
    assert knight_in(guess) < 400 < 500 < knight_in(GameBoard(CHESS, "", Evaluation(GUESS, network))) < 700


def knight_in(board):
    """By how much the start is better for White with a Knight more, beside with one fewer, halved."""
    fens = (CHESS.start_fen.replace(old, new) for old, new in (("bnr", "b1r"), ("BNR", "B1R")))
    more, fewer = (open_tree(CHESS.position(fen), board=board).evaluate() for fen in fens)
    return (more - fewer) / 2


@pytest.mark.slow
@every_game
def test_the_rules_accept_every_move_of_a_quick_game_and_agree_with_its_saved_positions(variant):
    here = random_start(variant, random.Random(3))
    points, plies = quick_game(here, [QuickPlayer(partial(GameBoard, variant), 100) for _ in Color])
    for ply in plies[:-1]:
        tree = open_tree(here)
        assert (ply.cells, ply.rights) == (
            np.asarray(tree.b.cells)[tree.board.squares].tobytes(),
            tree.b.rights,
        )
        here = here.move(tree.spell(ply.choice, ())[0]).after
    assert len(plies) > 5 and points in (0, 0.5, 1)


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
